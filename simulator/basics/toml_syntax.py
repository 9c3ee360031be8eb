"""Cuts TOML into statements that know their lines, and says how to mend those that are no TOML."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import tomli

from simulator.basics.errors import InputError, warn
from simulator.basics.values import normal_key, printable, shown

MAX_TOKENS = 50_000  # five times the fullest edition
MAX_SETTING_LENGTH = 10_000  # but for its quoted texts, one of which may be an expert's whole net
MAX_DEPTH = 8
_TOO_DEEP = "this is nested too deeply. Write key = value."
# Some editors break a line at these. They end a setting, but to TOML they end no comment.
_SEPARATORS = "\x85\u2028\u2029"
_ENDS_A_SETTING = re.compile(f"[\n{_SEPARATORS}]")
_SETTING_IN_COMMENT = re.compile(rf"[{_SEPARATORS}][ \t]*+[\w.-]++[ \t]*+=")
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


def fault_on(file: str, line: int, message: str) -> InputError:
    return InputError(f"{file}, line {line}: {message}")


class Token(NamedTuple):
    text: str
    line: int


def lines_of(values: int, tokens: list[Token]) -> list[list[int]]:
    """For each of a statement's values: its key's line, then those of its quoted texts."""
    lines: list[list[int]] = []
    for token, after in pairwise(tokens):
        if token.text == "=" and after.text != "{":
            lines.append([token.line])
        if lines and after.text[0] in "\"'":
            lines[-1].append(after.line)
    return lines if len(lines) == values else [[tokens[0].line]] * values


def statements(text: str, file: str) -> Iterator[tuple[str, list[Token]]]:
    """Each heading or `key = value`, on one line and without comments, and its tokens."""
    statement, line, depth, length = "", 1, 0, 0
    tokens: list[Token] = []
    for count, match in enumerate(_TOKEN.finditer(text + "\n")):
        if count > MAX_TOKENS:
            raise fault_on(file, line, "the file holds far too much. Is it the right file?")
        token = match[0]
        if match.lastgroup != "blank":
            if token in ("“", "”", "„", "‘", "’", "«", "»") or match.lastgroup == "unclosed":
                raise fault_on(file, line, _quote_fault(token))
            tokens.append(Token(token, line))
            length += 1 if match.lastgroup == "text" else len(token)
            depth += (token in ("[", "{")) - (token in ("]", "}"))
            statement += token.lower() if token.lower() in ("true", "false") else token
            if depth > MAX_DEPTH or (match.lastgroup == "word" and token.count(".") > MAX_DEPTH):
                raise fault_on(file, line, _TOO_DEEP)
        else:
            _warn_of_hidden_setting(token, line, file)
            if statement and _ENDS_A_SETTING.search(token) and depth <= 0:
                yield statement, tokens
                statement, depth, length, tokens = "", 0, 0, []
            elif statement:
                statement += " "
        if length > MAX_SETTING_LENGTH:
            raise fault_on(file, tokens[0].line, "this setting is far too long. Shorten it.")
        line += token.count("\n")
    if statement:
        cause = "a bracket is never closed. Close it."
        raise fault_on(file, tokens[0].line, f"{shown(statement.strip())}: {cause}")


def _warn_of_hidden_setting(blank: str, line: int, file: str) -> None:
    if hidden := _SETTING_IN_COMMENT.search(blank):
        line += blank.count("\n", 0, hidden.start())
        warn(
            f"{file}, line {line}: {printable(hidden[0].strip())} ... is part of "
            "a comment, and is ignored, though some editors show it on a line of its own. "
            "To use it, press Enter before it."
        )


def parse(statement: str) -> dict[str, Any]:
    if statement.startswith("[["):
        raise InputError("a heading takes single brackets, as in [name].")
    try:
        return tomli.loads(statement, parse_float=_float)
    except tomli.TOMLDecodeError as error:
        raise InputError(_syntax_fault(statement, str(error))) from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError:  # Python refuses to read thousands of digits.
        raise InputError("this number is far too large.") from None


def _float(text: str) -> float | str:
    # 1.000 stays text: it is a fine decimal, but unclear where a whole number is wanted.
    return text if re.fullmatch(r"[1-9][0-9]{0,2}\.000", text) else float(text)


def leaves_of(table: dict[str, Any], depth: int = 0) -> Iterator[tuple[str, object]]:
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    for name, value in table.items():
        if isinstance(value, dict) and value:
            for key, leaf in leaves_of(value, depth + 1):
                yield f"{normal_key(name)}.{key}", leaf
        else:
            yield normal_key(name), value


def _quote_fault(token: str) -> str:
    if token[0] in "\"'" and not re.search("[“”‘’«»]", token):
        return f"the quote in {printable(token)} is never closed. Close it on the same line."
    return 'curly quotes cannot be read. Type straight ones ("), in a plain-text editor.'


def _syntax_fault(statement: str, reason: str) -> str:
    if statement.startswith("```"):
        return "``` only marks the start or the end of an example on a page. Remove this line."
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
    if re.fullmatch(r"[^\W\d][\w ./:{}<>=!-]*", value) and re.search("[{<>!]|==", value):
        return f'text needs quotes. Write {key} = "{written}"'
    if re.fullmatch(r'"[^"]*"( ?+,? ?"[^"]*")+', value):
        return f'a list needs brackets and commas, as in {key} = ["one", "two"]'
    if (
        value.startswith("[")
        and re.fullmatch(r"[\[\], ]*", re.sub(r'"[^"]*"', "", value))
        and re.search(r'" ?"', value)
    ):
        return f'a comma is missing between two texts. Write {key} = ["one", "two"]'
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
