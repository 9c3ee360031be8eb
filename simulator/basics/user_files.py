"""Reads the text and TOML files that users write, however their editor saved them."""

import os
import re
import stat
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from charset_normalizer import from_bytes

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.toml_syntax import fault_on, leaves_of, lines_of, parse, statements
from simulator.basics.values import printable

MAX_FILE_BYTES = 1 << 20
LONGEST_SHOWN_PATH = 200

# With ASCII among them, the library stops at UTF-8 if that reads well.
_ENCODINGS = "ascii utf_8 utf_16 utf_16_le utf_16_be utf_32 cp1252 mac_roman"
_LINE_END = re.compile("\r\n?")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f]|^{\\\\rtf|^%PDF|^ÿþ")  # the last: broken UTF-16


def read_text(path: Path, what: str) -> str:
    """A small text file's content, with `\\n` line ends. `what` is such as "rules file"."""
    # These files are mostly signs and English keys, so the library's limits for prose are lifted.
    match = from_bytes(
        _read_bytes(path, what),
        cp_isolation=_ENCODINGS.split(),
        threshold=1,
        language_threshold=1,
        preemptive_behaviour=False,
    ).best()
    text = str(match).lstrip("\ufeff").rstrip("\x1a")
    if match is None or _NOT_TEXT.search(text):
        raise InputError(
            f"The {what} {shown_path(path)} is not plain text. Save it as plain text, in UTF-8."
        )
    return _LINE_END.sub("\n", text)


def expanded(path: str | os.PathLike[str]) -> Path:
    """A shell leaves the ~ in --rules=~/box.toml alone."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's raises for unknown users


def shown_path(path: Path) -> str:
    return printable(str(path), LONGEST_SHOWN_PATH)


def _read_bytes(path: Path, what: str) -> bytes:
    named = f"{what} {shown_path(path)}"
    try:
        path = expanded(path)
        mode = path.stat().st_mode
        if stat.S_ISREG(mode):
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"The {named} does not exist.{_similar_file(path)}") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "no file can have this name"
        raise InputError(
            f"Cannot read the {named}: {cause.lower()}. Check its path and its permissions."
        ) from None
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
        raise InputError(f"The {named} is {kind}. Give the path of a saved file.")
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"The {named} is over the limit of 1 MB. Is it the right file?")
    return data


def _similar_file(path: Path) -> str:
    for suffix in (".toml", ".csv", ".txt"):  # Editors add suffixes, and file managers hide them.
        if os.path.isfile(f"{path}{suffix}"):  # noqa: PTH113 - Path's raises for long names
            return f" Did you mean {shown_path(path)}{suffix}?"
    return " Check its name and its folder."


@dataclass(frozen=True)
class Entry:
    value: object
    line: int
    text_lines: Sequence[int] = ()  # of each quoted text in the value


@dataclass(frozen=True)
class TomlFile:
    """A file's settings under flat, dotted keys, each spelt as `normal_key` spells it."""

    path: Path
    entries: dict[str, Entry] = field(default_factory=dict)
    headings: dict[str, int] = field(default_factory=dict)  # each with its line

    def place_of(self, key: str, item: int | None = None) -> str:
        """This file, with the line of an item in a key's list, or of the key, or of its table."""
        lines = []
        if entry := self.entries.get(key):
            is_listed = isinstance(entry.value, list) and len(entry.value) == len(entry.text_lines)
            lines = [entry.text_lines[item] if is_listed and item is not None else entry.line]
        for table in (key, key.rpartition(".")[0]):
            lines += [self.headings[table]] if table in self.headings else []
            lines += [at.line for name, at in self.entries.items() if name.startswith(f"{table}.")]
        return shown_path(self.path) + (f", line {lines[0]}" if lines else "")

    def error(self, key: str, message: str) -> InputError:
        """An error that names this file, and the key's line if the file has the key."""
        if key in self.entries:
            return self._error_on(self.entries[key].line, message)
        return InputError(f"{shown_path(self.path)}: {message}")

    @contextmanager
    def reading(self, key: str) -> Iterator[None]:
        """Adds the file and the key's line to any InputError raised inside."""
        try:
            yield
        except InputError as error:
            raise self.error(key, str(error)) from None

    def _error_on(self, line: int, message: str) -> InputError:
        return fault_on(shown_path(self.path), line, message)


def read_toml(
    path: Path, what: str, sections: Collection[str] = (), lists: Collection[str] = ()
) -> TomlFile:
    """Read a TOML file. An empty table is refused, but for `sections`, and those in `lists`.

    tomli gives no line numbers, so it is handed one statement at a time.
    """
    file = TomlFile(path)
    tables = file.headings
    heading = ""
    for statement, tokens in statements(read_text(path, what), shown_path(path)):
        line = tokens[0].line
        try:
            leaves = list(leaves_of(parse(statement)))
            for (key, value), lines in zip(leaves, lines_of(len(leaves), tokens), strict=True):
                line = lines[0]
                if statement.startswith("["):
                    heading = key + "."
                    if "." in key and key in tables:
                        raise InputError(
                            f"[{printable(key)}] clashes with the table of that name on line "
                            f"{tables[key]}. Give one of them another name, or join them."
                        )
                    tables.setdefault(key, line)
                elif value == {}:
                    tables.setdefault(heading + key, line)
                elif first := file.entries.get(heading + key):
                    raise InputError(
                        f"{printable(heading + key)} is given twice, here and on line "
                        f"{first.line}. Keep only one."
                    )
                else:
                    file.entries[heading + key] = Entry(value, line, lines[1:])
        except InputError as error:
            raise file._error_on(line, str(error)) from None
    filled = {key[: dot.start()] for key in file.entries for dot in re.finditer(r"\.", key)}
    for table, line in tables.items():
        if table not in sections and table not in filled and table.rpartition(".")[0] not in lists:
            if table.partition(".")[0] in sections:
                fix = " Fill it in, or remove it."
            else:
                fix = did_you_mean(table, sections) or " Remove it."
            raise file._error_on(line, f"the table [{printable(table)}] is empty.{fix}")
    return file
