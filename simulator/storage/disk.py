"""Writing that is all or nothing, and the messages for when a folder fails."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from simulator.basics.errors import InputError, RunError
from simulator.basics.user_files import shown_path

# A file is written under this name first. The folder's lock keeps it to one writer.
DRAFT = ".vm-sim.draft"


def write_whole(folder: Path, name: str, content: bytes) -> None:
    """Whatever happens, the file has either its old content or all of the new."""
    draft, path = folder / DRAFT, folder / name
    with writing_in(folder, name):
        try:
            path.parent.mkdir(exist_ok=True)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()


@contextlib.contextmanager
def writing_in(folder: Path, name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise cannot_write(folder / name, error.strerror or str(error)) from None


def cannot_write(path: Path, cause: str) -> RunError:
    return RunError(
        f"Cannot write {shown_path(path)}: {cause}. "
        "Make room on the disk, or make the folder writable."
    )


def damaged(path: Path, cause: object) -> InputError:
    return InputError(
        f"{shown_path(path)} is damaged ({str(cause)[:200]}). "
        "Restore the folder from a copy, or run the command again in a new folder."
    )
