"""The designer's rules file. It is the truth, so it is read again before every use."""

import hashlib
import re
import shutil
import warnings
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Table

from simulator.basics.errors import InputError
from simulator.basics.files import atomic_write
from simulator.basics.user_files import read_text, shown_path
from simulator.basics.values import normal_key
from simulator.rules.building import load_rules
from simulator.rules.changes import RuleChanges, find_key
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import GROUPS
from simulator.rules.keys import CONFIRMED, TITLES, value_of
from simulator.rules.model import Rules

UNREADABLE = "unreadable"  # in place of a revision
NOT_TEXT = (
    "This edit was not saved: the text is over 1 MB, or has an invisible control character. "
    "Take out what was last pasted in."
)
ONLY_AS_TEXT = "The way in which the file spells this keeps it from being changed here. Use Text."


class Mistake(InputError):
    line: int | None = None


class Conflict(InputError):
    """The file is no longer the one that the page was looking at."""


class EditionFile:
    """While the text has a `mistake`, `rules` are the last that made a game."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self.path, self._scratch = path, scratch
        self.text, self.revision, self.rules = "", "", Rules()
        self.mistake: Mistake | None = None

    def refresh(self) -> None:
        try:
            text = read_text(self.path, "rules file")
        except InputError as error:
            self.revision, self.mistake = UNREADABLE, Mistake(str(error))
            return
        if (revision := hashlib.sha256(text.encode()).hexdigest()[:16]) != self.revision:
            self.text, self.revision = text, revision
            effects_of.cache_clear()  # or it would keep hundreds of drafts
            try:
                self.rules, self.mistake = self.rules_in(text), None
            except Mistake as mistake:
                self.mistake = mistake

    def sound_rules(self) -> Rules:
        self.refresh()
        if self.mistake:
            raise InputError("The file has a mistake. Mend it first, under Text.")
        return self.rules

    def rules_in(self, text: str) -> Rules:
        """Through a file, so that it is read exactly as --rules reads it."""
        self._scratch.write_text(text, "utf-8", "replace")
        try:
            with warnings.catch_warnings(action="ignore"):  # that an empty file sets nothing
                return load_rules(self._scratch)
        except InputError as error:
            message = str(error).replace(shown_path(self._scratch), self.path.name, 1)
            place = re.match(rf"{re.escape(self.path.name)}(?:, line (\d+))?: ", message)
            mistake = Mistake(message[place.end() if place else 0 :])
            mistake.line = int(place[1]) if place and place[1] else None
            raise mistake from None
        finally:
            self._scratch.unlink()

    def write(self, text: str, revision: str) -> None:
        """In place of that revision, and of no other."""
        self.refresh()
        exists = self.path.exists()
        if exists and self.revision == UNREADABLE:
            raise InputError(f"This edit was not saved, and the file is untouched. {self.mistake}")
        if revision != self.revision:
            raise Conflict(f"{self.path.name} was changed elsewhere, so this edit was not saved.")
        line_end = "\r\n" if exists and b"\r\n" in self.path.read_bytes() else "\n"
        with atomic_write(self.path) as file:
            file.write(text.replace("\n", line_end).encode(errors="replace"))
            file.flush()
            try:
                read_text(Path(file.name), "rules file")
            except InputError:
                raise InputError(NOT_TEXT) from None
            if exists:
                shutil.copymode(self.path, file.name)
        self.refresh()

    def with_changes(self, changes: Mapping[str, object]) -> tuple[str, Rules]:
        """The text and the rules, with these keys set. None takes a key out of the file."""
        before, read, removed = self.sound_rules(), RuleChanges(), dict[str, None]()
        for key, new in changes.items():
            if new is None:
                removed[find_key(key).name] = None
            else:  # A number may be typed as 65% or 0,65; a name keeps its quotes.
                read.add(key, new, typed=key.partition(".")[0] not in (*GROUPS, *TITLES))
        values: dict[str, Any] = removed | read.values
        # A value that changes is no longer the one that was checked against the box.
        confirmed = before.confirmed - {*values} if read.confirmed is None else read.confirmed
        if confirmed != before.confirmed:
            values[CONFIRMED] = sorted(confirmed)
        try:
            text = reduce(lambda text, key: _with_key(text, key, values[key]), values, self.text)
        except TOMLKitError:
            raise InputError(ONLY_AS_TEXT) from None
        rules = self.rules_in(text)
        if any(value_of(rules, key) != value for key, value in read.values.items()):
            raise InputError(ONLY_AS_TEXT)
        return text, rules


def _with_key(text: str, key: str, value: Any) -> str:
    """Comments and order stay. A new table goes at the end, and an emptied one goes away."""
    heading, _, field = key.rpartition(".")
    document = tomlkit.parse(text)
    table: Any = document
    for part in filter(None, heading.split(".")):
        if (table := table.get(_as_spelt(table, part))) is None:
            with_table = f"{text.rstrip()}\n\n[{heading}]\n"
            return text if value is None else _with_key(with_table, key, value)
    # Comments at the end of a table are about what follows it, so a new key goes before them.
    body: list[Any] = table.value.body if isinstance(table, Table) else []
    after: list[Any] = []
    while body and body[-1][0] is None:
        after.insert(0, body.pop())
    if value is None:
        table.pop(_as_spelt(table, field), None)
    else:
        is_whole = isinstance(value, float) and value.is_integer()
        table[_as_spelt(table, field)] = int(value) if is_whole else value
    body += after
    text = document.as_string()
    return text if table else re.sub(rf"(?im)^\n?\[{re.escape(heading)}\] *\n?", "", text)


def _as_spelt(table: Any, name: str) -> str:
    return next((key for key in table if normal_key(key) == name), name)
