"""Some network and virtual drives have no file locks, which looks like a lock that is taken."""

import errno
import sys
import tempfile
from pathlib import Path

NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP, errno.EINVAL)


def has_locks(folder: Path) -> bool:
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
