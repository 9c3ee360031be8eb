"""The progress bar. It goes to standard error, and only to a terminal."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

RATE_SECONDS = 20  # the rate is measured over this long
REDRAW_SECONDS = 0.2


def is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int, int], None] | None]:
    if not is_watched():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (BarColumn(bar_width=None), TaskProgressColumn(), TextColumn("{task.description}"))
    bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
    task = bar.add_task("")
    samples: deque[tuple[float, int]] = deque(maxlen=int(RATE_SECONDS / REDRAW_SECONDS))

    def show(done: int, found: int, expected: int) -> None:
        now = time.monotonic()
        if samples and now - samples[-1][0] < REDRAW_SECONDS:
            return
        samples.append((now, done - found))
        words = f"{done:,} games"
        if played := done - found - samples[0][1]:
            rate = played / (now - samples[0][0])
            words += f", {rate:,.0f} a second, {_duration((expected - done) / rate)} left"
        bar.update(task, completed=done, total=expected, description=words)
        bar.start()  # Not before, or it would stand still while the game compiles.
        bar.refresh()

    try:
        yield show
    finally:
        bar.stop()


def _duration(seconds: float) -> str:
    days = seconds / 86_400
    return f"{days:,.0f} days" if days >= 2 else str(timedelta(seconds=round(max(seconds, 0))))
