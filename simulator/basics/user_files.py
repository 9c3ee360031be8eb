"""Reads the text and TOML files that users write, however their editor saved them."""

import codecs
import os
import re
import stat
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import normal_key, printable, shown

MAX_FILE_BYTES = 1 << 20
MAX_TOKENS = 10_000  # ten times the fullest rules file
MAX_SETTING_LENGTH = 10_000
MAX_DEPTH = 8
LONGEST_SHOWN_PATH = 200

_MARKS = (  # UTF-32's mark starts with UTF-16's, so it is tried first.
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_END = re.compile("\r\n?|[\x85\u2028\u2029]")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f]|^{\\\\rtf|^%PDF")
_TOKEN = re.compile(
    "|".join(
        [
            r"(?P<blank>(?:[\s\ufeff\u200b]|#[^\n]*+)++)",
            r'(?P<text>"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}'
            r"|'''(?:[^']|'(?!''))*+'{3,5}"
            r'|"(?:[^"\\\n]|\\.)*+"'
            r"|'[^'\n]*+')",
            r"(?P<word>[\w.+-]++)",
            r"""(?P<unclosed>["'][^\n]*+)""",
            r".",
        ]
    )
)


def read_text(path: Path, what: str) -> str:
    """A small text file's content, with `\\n` line ends. `what` is such as "rules file"."""
    data = _read_bytes(path, what)
    try:
        text = _decode(data).lstrip("\ufeff").rstrip("\x1a")
    except UnicodeError:
        text = None
    if text is None or _NOT_TEXT.search(text):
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


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    if b"\0" in data:  # UTF-16 with no mark: the zero is the high half of a plain letter.
        even, odd = data[::2].count(0), data[1::2].count(0)
        if max(even, odd) * 4 >= len(data):
            return data.decode("utf-16-be" if even > odd else "utf-16-le")
    data = data.removeprefix(codecs.BOM_UTF8)
    for encoding in ("utf-8", "cp1252"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    return data.decode("mac_roman")  # as Excel for Mac saves a CSV


@dataclass(frozen=True)
class Entry:
    value: object
    line: int
    text_lines: tuple[int, ...] = ()  # of each quoted text in it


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
        return InputError(f"{shown_path(self.path)}, line {line}: {message}")


def read_toml(path: Path, what: str, sections: Collection[str] = ()) -> TomlFile:
    """Read a TOML file. An empty table is refused, unless it is among the known `sections`.

    tomllib gives no line numbers, so it is handed one statement at a time.
    """
    file = TomlFile(path)
    tables = file.headings
    heading = ""
    for line, statement, text_lines in _statements(read_text(path, what), file):
        try:
            for key, value in _leaves(_parse(statement)):
                if statement.startswith("["):
                    heading = key + "."
                    tables.setdefault(key, line)
                elif value == {}:
                    tables.setdefault(heading + key, line)
                elif first := file.entries.get(heading + key):
                    raise InputError(
                        f"{printable(heading + key)} is given twice, here and on line "
                        f"{first.line}. Keep only one."
                    )
                else:
                    file.entries[heading + key] = Entry(value, line, text_lines)
        except InputError as error:
            raise file._error_on(line, str(error)) from None
    for table, line in tables.items():
        if table not in sections and not any(key.startswith(table + ".") for key in file.entries):
            fix = did_you_mean(table, sections) or " Remove it."
            raise file._error_on(line, f"the table [{printable(table)}] is empty.{fix}")
    return file


def _statements(text: str, file: TomlFile) -> Iterator[tuple[int, str, tuple[int, ...]]]:
    """Each heading or `key = value`, without comments, with its first line and its texts' lines."""
    statement, line, first_line, depth = "", 1, 1, 0
    text_lines: list[int] = []
    for count, match in enumerate(_TOKEN.finditer(text + "\n")):
        if count > MAX_TOKENS:
            raise file._error_on(line, "the file holds far too much. Is it the right file?")
        token = match[0]
        if match.lastgroup != "blank":
            first_line = first_line if statement else line
            if token in ("“", "”", "„", "‘", "’", "«", "»") or match.lastgroup == "unclosed":
                raise file._error_on(line, _quote_fault(token))
            text_lines += [line] * (match.lastgroup == "text")
            depth += (token in ("[", "{")) - (token in ("]", "}"))
            statement += token.lower() if token.lower() in ("true", "false") else token
            if depth > MAX_DEPTH or (match.lastgroup == "word" and token.count(".") > MAX_DEPTH):
                raise file._error_on(line, "this is nested too deeply. Write key = value.")
        elif statement and "\n" in token and depth <= 0:
            yield first_line, statement, tuple(text_lines)
            statement, depth, text_lines = "", 0, []
        elif statement:
            statement += " "
        if len(statement) > MAX_SETTING_LENGTH:
            raise file._error_on(first_line, "this setting is far too long. Shorten it.")
        line += token.count("\n")
    if statement:
        cause = "a bracket is never closed. Close it."
        raise file._error_on(first_line, f"{shown(statement.strip())}: {cause}")


def _quote_fault(token: str) -> str:
    if token[0] in "\"'" and not re.search("[“”‘’«»]", token):
        return f"the quote in {printable(token)} is never closed. Close it on the same line."
    return 'curly quotes cannot be read. Type straight ones ("), in a plain-text editor.'


def _parse(statement: str) -> dict[str, Any]:
    if statement.startswith("[["):
        raise InputError("a heading takes single brackets, as in [name].")
    try:
        return tomllib.loads(statement, parse_float=_float)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_syntax_fault(statement, str(error))) from None
    except ValueError:  # Python refuses to read thousands of digits.
        raise InputError("this number is far too large.") from None


def _float(text: str) -> float | str:
    # 1.000 stays text: it is a fine decimal, but unclear where a whole number is wanted.
    return text if re.fullmatch(r"[1-9][0-9]{0,2}\.000", text) else float(text)


def _syntax_fault(statement: str, reason: str) -> str:
    if statement.startswith("["):
        return f"{shown(statement)} is no heading. Write [name], alone on its line."
    key, equals, value = (part.strip() for part in statement.partition("="))
    if not equals or not key:
        return f"{shown(statement)} is no setting. Write key = value, or start a comment with #."
    key, written = printable(key), printable(value)
    if not value:
        return f"{key} has no value. Give one after the =, or remove the line."
    if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+", value):
        return f"{written} has a comma. Write {written.replace(',', '')}, or a decimal point."
    if re.fullmatch(r"[+-]?[0-9]+,[0-9]+", value):
        return f"{written} has a decimal comma. Write {key} = {written.replace(',', '.')}"
    if re.fullmatch(r"[0-9]+([.,][0-9]+)? ?%", value):
        return f"{written} is a percentage. In a file, write a fraction, such as 0.7 for 70%."
    if re.fullmatch(r"[0-9]+( ?[,;] ?[0-9]+)+", value):
        return f"a list needs brackets and commas: {key} = [{written.replace(';', ',')}]"
    if re.fullmatch(r"[+-]?(\.[0-9]+|[0-9]+\.|0[0-9.]+)", value) and value.count(".") < 2:
        return f"{written} is not how a file spells a number. Write {key} = {float(value):g}"
    if re.fullmatch(r"[^\W\d][\w ./:-]*", value):
        return f'a word needs quotes. Write {key} = "{written}"'
    if value.startswith("[") and re.search(r"[\[,] ?[^\W\d]", value):
        return f'each word in a list needs quotes, as in {key} = ["one", "two"]'
    if "\\" in value:
        return "a backslash cannot stand in double quotes. Write / instead, or use single quotes."
    if re.match("Duplicate|Cannot", reason):
        return f"a key is given twice inside {key}. Keep only one."
    return (
        f"cannot read {shown(statement)}. Write one key = value on each line: a number, "
        'true or false, a "word" or a [list, with, commas].'
    )


def _leaves(table: dict[str, Any], depth: int = 0) -> Iterator[tuple[str, object]]:
    if depth > MAX_DEPTH:
        raise InputError("this is nested too deeply. Write key = value.")
    for name, value in table.items():
        if isinstance(value, dict) and value:
            for key, leaf in _leaves(value, depth + 1):
                yield f"{normal_key(name)}.{key}", leaf
        else:
            yield normal_key(name), value
