"""Writes the rules out: as a commented file that loads again, and as the manual's table."""

import json
from itertools import groupby
from textwrap import wrap

from simulator.rules.assumptions import UNKEYED_ASSUMPTIONS
from simulator.rules.keys import KEYS, TO_WIN, Key, spelt, standing, value_of
from simulator.rules.model import Rules

WIDTH = 80
HEADER = """\
# The rules of One Piece: En route pour Grand Line, as vm-sim plays them.
# Save this text, edit it, and load it with --rules FILE. A key that you leave
# out keeps its default. The rulebook breaks off before it says how to win, so
# each key is marked:
#
#   stated     the rulebook gives this value
#   assumed    the rulebook gives none, and nobody has checked this one
#   confirmed  checked against a real copy of the game
#   changed    the rulebook gives another value
#
# The marks are only comments. To confirm a key, add it to this list, as in
# confirmed = ["board.size", "ending"]"""


def rules_file(rules: Rules) -> str:
    """The rules as TOML. Keys are dotted, as in --set, so a line can stand anywhere."""
    confirmed = [json.dumps(name) for name in KEYS if name in rules.confirmed]
    lines = [HEADER, *_list("confirmed", confirmed)]
    for section, keys in groupby(KEYS.values(), lambda key: key.name.rpartition(".")[0]):
        lines += _heading(section.capitalize() or "The game")
        for key in keys:
            lines += ["", *_setting(rules, key)]
    lines += [*_heading("Also assumed, with no key to change it"), "#"]
    for rule, text in UNKEYED_ASSUMPTIONS:
        lines += wrap(
            text, WIDTH, initial_indent=f"# Rule {rule:2}: ", subsequent_indent="#".ljust(11)
        )
    return "\n".join(lines) + "\n"


def rules_table_markdown() -> str:
    rows = ["| Key | Default | Source | Rule | Meaning | Values |", "|---|---|---|---|---|---|"]
    rows += [
        f"| `{key.name}` | `{spelt(key.default)}` | {standing(Rules(), key.name)} | {key.rule} "
        f"| {key.about} | {key.allowed} |"
        for key in KEYS.values()
    ]
    return "\n".join(rows) + "\n"


def _heading(title: str) -> list[str]:
    return ["", f"# --- {title} ".ljust(WIDTH, "-")]


def _setting(rules: Rules, key: Key) -> list[str]:
    value, mark = value_of(rules, key.name), standing(rules, key.name)
    about = f"Rule {key.rule}. {key.about}. Must be {key.allowed}."
    if value != key.default:
        about += f" {'The rulebook says' if key.stated else 'The default is'} {spelt(key.default)}."
    comment = wrap(
        about, WIDTH, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False
    )
    if key.name == TO_WIN and rules.crew.follows_kinds:
        return [*comment, f"# {key.name} = {value}  # {mark}"]
    if isinstance(value, list):
        return comment + _list(key.name, [spelt(item) for item in value], f"  # {mark}")
    return [*comment, f"{key.name} = {spelt(value)}  # {mark}"]


def _list(name: str, items: list[str], comment: str = "") -> list[str]:
    joined = ", ".join(items)
    if len(line := f"{name} = [{joined}]{comment}") <= WIDTH:
        return [line]
    rows = wrap(joined, WIDTH, initial_indent="    ", subsequent_indent="    ")
    return [f"{name} = [{comment}", *rows, "]"]
