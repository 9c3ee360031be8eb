"""Writing in a run's folder, and the messages for when a folder fails."""

import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path

from simulator.basics.errors import InputError, RunError
from simulator.basics.files import atomic_write
from simulator.basics.user_files import shown_path

# A file is written under this name first. The folder's lock keeps it to one writer.
DRAFT = ".vm-sim.draft"
MAKE_ROOM = "Make room on the disk, or make the folder writable."
MAKE_WRITABLE = "Make the folder writable."
CLOSE_IT = "If it is open in a program such as Excel, close it there. If not, make it writable."


def write_whole(folder: Path, name: str, content: bytes) -> None:
    path = folder / name
    with writing_in(folder, name):
        path.parent.mkdir(exist_ok=True)
        with atomic_write(path, folder / DRAFT) as file:
            file.write(content)


@contextlib.contextmanager
def writing_in(folder: Path, name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        path, cause = folder / name, error.strerror or str(error)
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS):
            raise cannot_write(path, cause) from None
        may_be_open = os.path.lexists(path) and error.errno != errno.EROFS
        raise cannot_write(path, cause, CLOSE_IT if may_be_open else MAKE_WRITABLE) from None


def cannot_write(path: Path, cause: str, fix: str = MAKE_ROOM) -> RunError:
    return RunError(f"Cannot write {shown_path(path)}: {cause}. {fix}")


def damaged(path: Path, cause: object) -> InputError:
    return InputError(
        f"{shown_path(path)} is damaged ({str(cause)[:200]}). "
        "Restore the folder from a copy, or run the command again in a new folder."
    )
