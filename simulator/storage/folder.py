"""A run's folder: who may write there, run.json, and which files are vm-sim's own."""

import json
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from simulator.basics.errors import InputError, RunError, warn
from simulator.basics.files import has_locks
from simulator.basics.user_files import expanded, shown_path
from simulator.basics.version import ENGINE_VERSION, VERSION
from simulator.records.record import Settings
from simulator.storage import disk
from simulator.storage.disk import DRAFT, damaged, write_whole, writing_in
from simulator.storage.encoding import DAMAGE, Json, digest, settings_from_json, settings_to_json
from simulator.storage.games import GAMES, parts_in
from simulator.storage.migrations import BEGAN_IN, FORMAT, Migration, migrate
from simulator.storage.store import Store

RUN, STORE, LOCK = "run.json", "tallies.sqlite", ".vm-sim.lock"
JOURNAL = f"{STORE}-journal"
DEFAULT_PARENT = Path("vm-sim-out")
# run.json lists the report's files. A name that leads out of the folder is never one of them.
REPORT_FILE = re.compile(r"((tables|charts|replays)/)?[^/\\:.][^/\\:]*")
# Rules, bots and the workbook are handed over. Once edited, they are the user's own work.
EDITABLE = (".toml", ".py", ".xlsx")
NO_LOCKS = "is on a drive without file locks. Let only one vm-sim use the folder at a time."


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in str(path):
            raise InputError(f"A run's folder must be given as a path, not {path!r:.60}.")
        self.path = expanded(path)
        self.shown = shown_path(self.path)
        self._run: Json = {}
        self.migration = Migration()
        self._created: list[Path] = []

    @classmethod
    def new(cls, command: str) -> "Folder":
        """A folder of its own under vm-sim-out/, even for two runs begun in one second."""
        stem = f"{command}-{time.strftime('%Y%m%d-%H%M%S')}"
        for number in count(1):
            folder = cls(DEFAULT_PARENT / (stem if number == 1 else f"{stem}-{number}"))
            with folder._as_bad_out():
                folder._create()
            if folder.path in folder._created:
                break
        return folder

    def settings(self) -> Settings:
        """Read run.json."""
        path = self.path / RUN
        try:
            run = json.loads(path.read_bytes())
            if run["format"] > FORMAT:
                raise InputError(
                    f"{self.shown} was written by vm-sim {str(run.get('version'))[:20]}, in a "
                    f"newer format than this vm-sim {VERSION} reads. Upgrade vm-sim."
                )
            if run["checksum"] != _checksum(run):
                raise ValueError("it has been changed since vm-sim wrote it")
        except InputError:
            raise
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(
                f"There is no stored run in {self.shown}. Name the folder that holds its {RUN}."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot read {shown_path(path)}: {error.strerror}.") from None
        except KeyError as error:
            raise damaged(path, f"it has no {error}") from None
        except DAMAGE as error:
            raise damaged(path, error) from None
        self._run = run
        try:
            self.migration = migrate(run["settings"])
            return settings_from_json(self.migration, run["sources"])
        except DAMAGE as error:  # The checksum held, so this is how the file was written.
            raise InputError(
                f"{self.shown} was written by vm-sim {run.get('version')}, and holds what this "
                f"vm-sim {VERSION} does not know. Upgrade vm-sim. ({error})"
            ) from None

    @property
    def has_other_engine(self) -> bool:
        """Whether the stored run's seed gives other games today."""
        return bool(self._run["engine"] != ENGINE_VERSION)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. A new folder is removed again if nothing was stored in it."""
        # The system frees this lock when a process dies, so a killed run leaves none behind.
        lock = FileLock(self.path / LOCK, blocking=False)
        with self._as_bad_out():
            self._create()
            try:
                if has_locks(self.path):
                    lock.acquire()
                else:
                    (self.path / LOCK).touch()
                    warn(f"{self.shown} {NO_LOCKS}")
            except Timeout:
                raise InputError(
                    f"Another vm-sim is using {self.shown}. Let it finish, or use another folder."
                ) from None
        try:
            yield
        finally:
            with suppress(OSError):
                lock.release()
                if self._created and not (self.path / RUN).exists():
                    (self.path / LOCK).unlink(missing_ok=True)
                    for path in reversed(self._created):
                        path.rmdir()

    def is_in_use(self) -> bool:
        """Whether another vm-sim holds the folder just now. False if that cannot be told."""
        try:
            if (self.path / LOCK).exists() and has_locks(self.path):
                with FileLock(self.path / LOCK, blocking=False):
                    pass
        except OSError as error:
            return isinstance(error, Timeout)
        return False

    def refuse_if_used(self) -> None:
        with self._as_bad_out():
            names = {path.name for path in self.path.iterdir()} if self.path.exists() else set()
        # The store is made just before run.json, so a run killed between the two leaves one.
        if LOCK in names:
            names -= {LOCK, DRAFT} if RUN in names else {LOCK, DRAFT, STORE, JOURNAL}
        if RUN in names:
            raise InputError(
                f"{self.shown} already holds a run. Add --resume to go on with it, "
                "or --force to replace it, or choose another --out."
            )
        if names:
            raise InputError(
                f"{self.shown} is not empty. Choose another --out, or add --force, "
                "which replaces only the files that vm-sim writes."
            )

    def begin(self, settings: Settings) -> None:
        """Start a new run, in place of any that is here."""
        with suppress(InputError):
            self.settings()
        parts = [part.name for part in parts_in(self.path)]
        self._delete([*self._run.get("files", []), RUN, JOURNAL, STORE], parts)
        self._run, self.migration = {}, Migration()
        try:
            Store(self.path / STORE).close()
            self.save(settings)
        except RunError:  # A store on its own would get the next try refused as "not empty".
            self._delete([JOURNAL, STORE])
            raise

    def save(self, settings: Settings) -> None:
        sources = dict(self._run.get("sources", {}))
        began_in = self.migration.settings.get(BEGAN_IN, FORMAT)
        self._update(
            format=max(began_in, 2),  # It goes on as it began. Format 1 had no BEGAN_IN.
            version=VERSION,
            engine=ENGINE_VERSION,
            settings={BEGAN_IN: began_in} | settings_to_json(settings, sources),
            sources=sources,
            files=self._run.get("files", []),
        )

    def store(self) -> Store:
        if not (self.path / STORE).is_file():
            raise damaged(self.path, f"{STORE} is missing")
        return Store(self.path / STORE, self._run["sources"], self._update, self.migration)

    def has_written(self, name: str) -> bool:
        """Whether an earlier report of this run left such a file."""
        return name in self._run["files"] and (self.path / name).exists()

    def replay_pages(self) -> dict[str, bytes]:
        """Those that an earlier report left, by name."""
        pages = {}
        for name in filter(REPORT_FILE.fullmatch, self._run["files"]):
            if name.startswith("replays/"):
                with suppress(OSError):
                    pages[name] = (self.path / name).read_bytes()
        return pages

    def write_report(self, files: Iterable[tuple[str, bytes]], drop_others: bool) -> None:
        """Each file is listed before it is written, so that --force can always find it."""
        written = {str(name): content for name, content in files}
        listed = set(self._run["files"])
        self._update(files=sorted(listed | written.keys()))
        if drop_others:
            self._delete(listed - written.keys())
            self._update(files=sorted(written))
        for name, content in written.items():
            if name.endswith(EDITABLE):
                self._write_editable(name, content)
            else:
                write_whole(self.path, name, content)

    def _write_editable(self, name: str, content: bytes) -> None:
        """A file that the user has edited stays, or moves aside if there is a new result."""
        path, originals, fresh = self.path / name, self._run.get("originals", {}), digest(content)
        edited = f"{shown_path(path)} holds changes of yours"
        with writing_in(self.path, name):
            if self._is_users(name) and path.read_bytes() != content:
                if originals.get(name) == fresh:
                    warn(f"{edited}, so it is left as it is. Delete it to have it rebuilt.")
                    return
                names = (path.with_stem(f"{path.stem}-yours-{number}") for number in count(1))
                aside = path.rename(next(each for each in names if not os.path.lexists(each)))
                warn(f"{edited}, so it is kept as {aside.name}. The new result takes its place.")
        write_whole(self.path, name, content)
        self._update(originals=originals | {name: fresh})

    def _is_users(self, name: str) -> bool:
        path = self.path / name
        original = self._run.get("originals", {}).get(name)
        return name.endswith(EDITABLE) and path.is_file() and digest(path.read_bytes()) != original

    def _update(self, **changes: object) -> None:
        if any(self._run.get(name) != value for name, value in changes.items()):
            run = self._run | changes
            run["checksum"] = _checksum(run)
            write_whole(self.path, RUN, f"{json.dumps(run, indent=2)}\n".encode())
            self._run = run

    def _delete(self, files: Iterable[str], parts: Iterable[str] = ()) -> None:
        names = [*filter(REPORT_FILE.fullmatch, files), *parts]
        for name in names:  # So that they are deleted all together, or not at all.
            if os.path.lexists(path := self.path / name):
                with writing_in(self.path, name):
                    path.rename(path)  # Windows refuses even this while a program holds the file.
                if not os.access(path.parent, os.W_OK):
                    raise disk.cannot_write(path, "its folder is read-only", disk.MAKE_WRITABLE)
        for name in names:
            with writing_in(self.path, name):
                if not self._is_users(name):
                    (self.path / name).unlink(missing_ok=True)
        for name in ("tables", "charts", "replays", GAMES):
            with suppress(OSError):
                (self.path / name).rmdir()

    def _create(self) -> None:
        for path in [*reversed(self.path.parents), self.path]:
            if not path.is_dir():
                try:
                    path.mkdir()
                    self._created.append(path)
                except FileExistsError:
                    if not path.is_dir():
                        raise NotADirectoryError(path) from None

    @contextmanager
    def _as_bad_out(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            is_file = isinstance(error, NotADirectoryError)
            cause = "a file is in the way" if is_file else error.strerror
            raise InputError(
                f"Cannot write in the folder {self.shown}: {cause}. "
                "Use a folder that you can write to."
            ) from None


def _checksum(run: Json) -> str:
    content = {name: value for name, value in run.items() if name != "checksum"}
    return digest(json.dumps(content, sort_keys=True))
