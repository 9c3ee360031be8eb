"""Writing that is all or nothing, file locks, and the cache's folder."""

import errno
import os
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_cache_path

NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EINVAL)


@contextmanager
def atomic_write(path: Path, draft: Path | None = None) -> Iterator[BinaryIO]:
    """Whatever happens, the file has either its old content or all of the new.

    `tempfile` would make the file private, and on Windows it spins on an unwritable folder.
    """
    draft = draft or path.with_name(f".vm-sim-{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def has_locks(folder: Path) -> bool:
    """Some network and virtual drives have none, which looks like a lock that is taken."""
    if sys.platform == "win32":
        return True
    import fcntl

    try:
        for lock in (fcntl.flock, fcntl.lockf):  # ours, and SQLite's
            with tempfile.TemporaryFile(dir=folder) as file:
                lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno not in NO_LOCKS
    return True


def cache_root() -> Path:
    """Where compiled code and the expert's nets are kept from run to run."""
    return Path(os.environ.get("VM_SIM_CACHE") or user_cache_path("vm-sim", appauthor=False))
