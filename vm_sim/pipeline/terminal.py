"""Standard output, standard error, and the progress bar."""

import errno
import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout, suppress
from contextvars import ContextVar
from datetime import timedelta
from typing import Any, TextIO

from simulator.basics.errors import VmSimError

RATE_SECONDS = 20  # the rate is measured over this long
REDRAW_SECONDS = 0.2
READER_LEFT = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)
# What takes the bar's place, where somebody watches from elsewhere. It has a bar's show_ methods.
LISTENER = ContextVar[Any]("listener", default=None)


def say(message: str) -> None:
    """Write a line to standard error."""
    if sys.stderr is not None:
        try:
            print(message, file=sys.stderr, flush=True)
        except OSError:
            _discard(sys.stderr)


def emit(text: str) -> None:
    """Write to standard output. A reader that has left, as `head` does, changes no exit status."""
    try:
        print(text, end="" if text.endswith("\n") else "\n", flush=True)
    except OSError as error:
        give_up_on_output(error)


def give_up_on_output(error: OSError) -> None:
    _discard(sys.stdout)
    if error.errno not in READER_LEFT:
        raise VmSimError(f"Cannot write to standard output: {error.strerror}.") from None


def _discard(stream: TextIO) -> None:
    """What is left in a broken stream would fail again at exit, and change the status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def output_reserved() -> Iterator[None]:
    """Whatever bots and their libraries print meanwhile goes to standard error."""
    if sys.stdout is None or sys.stderr is None:
        yield
        return
    output = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        with suppress(OSError):
            sys.stdout.flush()
        os.dup2(output, 1)
        os.close(output)


def is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


class Bar:
    """It goes to standard error, and only to a terminal."""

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
    if LISTENER.get() or not is_watched():
        yield LISTENER.get()
        return
    with closing(Bar()) as bar:
        yield bar


def _duration(seconds: float) -> str:
    days = seconds / 86_400
    return f"{days:,.0f} days" if days >= 2 else str(timedelta(seconds=round(max(seconds, 0))))
