"""Nets, and learning that was cut off, in the user's cache. Losing it costs only time."""

import io
import os
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np

from simulator.basics.cache_folder import cache_root
from simulator.records.nets import Net, net_from_text, net_to_text
from simulator.storage.encoding import DAMAGE
from strategies.learning.course import Course
from strategies.learning.lessons import Lesson

UNREADABLE = (OSError, EOFError, zipfile.BadZipFile, *DAMAGE)


def cached_net(lesson: Lesson) -> Net | None:
    try:
        net = net_from_text(_path(lesson, ".json").read_text("ascii"))
    except UNREADABLE:
        return None
    return net if lesson.gave(net) else None


def keep_net(lesson: Lesson, net: Net) -> None:
    _write(_path(lesson, ".json"), net_to_text(net).encode())
    with suppress(OSError):
        _path(lesson, ".npz").unlink()


def cached_course(lesson: Lesson) -> Course | None:
    try:
        with np.load(io.BytesIO(_path(lesson, ".npz").read_bytes())) as stored:
            weights, latest, drift, scale, *stages = stored["arrays"]
            batches, work, moments, *games = stored["counts"].tolist()
        curve = list(zip(games, stages, strict=True))
        return Course(weights, latest, drift, scale, batches, work, moments, curve)
    except UNREADABLE:
        return None


def keep_course(lesson: Lesson, course: Course) -> None:
    arrays = [course.weights, course.latest, course.drift, course.scale]
    arrays += [net for _, net in course.stages]
    counts = [course.batches, course.work, course.moments, *(games for games, _ in course.stages)]
    np.savez(packed := io.BytesIO(), arrays=np.array(arrays), counts=np.array(counts))
    _write(_path(lesson, ".npz"), packed.getvalue())


def _path(lesson: Lesson, suffix: str) -> Path:
    return cache_root() / "nets" / f"{lesson.key}{suffix}"


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all, as another run may be reading it. The compiler warns of a bad cache."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent)
        try:
            with os.fdopen(handle, "wb") as draft:
                draft.write(content)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
