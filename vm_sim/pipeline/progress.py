"""The progress bar. It goes to standard error, and only to a terminal."""

import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta

RATE_SECONDS = 20  # the rate is measured over this long
REDRAW_SECONDS = 0.2


def is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


class Bar:
    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        text = TextColumn("{task.description}")
        columns = (BarColumn(bar_width=None), TaskProgressColumn(), text)
        console = Console(stderr=True)
        self._bar = Progress(*columns, console=console, transient=True, auto_refresh=False)
        self._task = self._bar.add_task("")
        self._samples: deque[tuple[float, int]] = deque(maxlen=int(RATE_SECONDS / REDRAW_SECONDS))
        self._drawn_at = -REDRAW_SECONDS

    def show_games(self, done: int, found: int, expected: int) -> None:
        now, samples = time.monotonic(), self._samples
        if now - self._drawn_at < REDRAW_SECONDS:
            return
        samples.append((now, done - found))
        words = f"{done:,} games"
        if played := done - found - samples[0][1]:
            rate = played / (now - samples[0][0])
            words += f", {rate:,.0f} a second, {_duration((expected - done) / rate)} left"
        self._draw(words, done, expected)

    def show_share(self, words: str, done: float) -> None:
        """For work between games, such as the expert's learning."""
        self._samples.clear()
        if time.monotonic() - self._drawn_at >= REDRAW_SECONDS:
            self._draw(words, done, 1)

    def close(self) -> None:
        self._bar.stop()

    def _draw(self, words: str, done: float, total: float) -> None:
        self._drawn_at = time.monotonic()
        self._bar.update(self._task, completed=done, total=total, description=words)
        self._bar.start()  # Not before, or it would stand still while the game compiles.
        self._bar.refresh()


@contextmanager
def progress_bar() -> Iterator[Bar | None]:
    if not is_watched():
        yield None
        return
    with closing(Bar()) as bar:
        yield bar


def _duration(seconds: float) -> str:
    days = seconds / 86_400
    return f"{days:,.0f} days" if days >= 2 else str(timedelta(seconds=round(max(seconds, 0))))
