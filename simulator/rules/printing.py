"""Writes the rules out, as a commented file that loads again."""

from itertools import groupby
from textwrap import wrap

from simulator.rules.assumptions import unkeyed_assumptions
from simulator.rules.effect_tables import GROUPS
from simulator.rules.keys import EDITION, TO_WIN, Key, Value, keys_of, spelt, standing, value_of
from simulator.rules.model import Rules
from simulator.rules.wording.rulebook import house_orders

INTRODUCTION = """\
An edition adds or replaces cards, faces of the wheel and house rules. Each is
a table, and tables come last in the file. To try an example, remove the "# "
before its lines. A printed card's or face's ID replaces that one."""

EXAMPLES = {
    "A card. It has 4 copies, unless a line such as deck.toll = 2 stands above.": """\
[cards.toll]
name = "Toll"
target = "richest"
target_if = "berrys > 0"
do = ["you steal {amount} berrys"]
amount = 3""",
    "A card that happens as soon as it is drawn.": """\
[cards.tailwind]
when = "drawn"
do = ["you gain 2 wind"]""",
    "A face. Its weight is 1, unless a line such as wheel.feast = 2 stands above.": """\
[faces.feast]
do = ["you gain 1 meat", "you spin again"]""",
    "A house rule.": """\
[house.helping_hand]
when = "turn start"
if = "behind >= 2"
do = ["you gain 1 berry"]""",
}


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
#   designed   an edition, named below, departs from the default on purpose
#
# The marks are only comments. To confirm a key, add it to this list, as in
# confirmed = ["board.size", "ending"]"""


def rules_file(rules: Rules) -> str:
    """The rules as TOML. Keys are dotted, as in --set, but for effect tables, which come last."""
    keys = keys_of(rules)
    lines = [HEADER, *_assignment("confirmed", [name for name in keys if name in rules.confirmed])]
    lines += ["", "# An edition's name, for reports."]
    lines += [f"edition = {spelt(rules.edition)}" if rules.edition else '# edition = "My edition"']
    tables = []
    for section, members in groupby(keys.values(), lambda key: key.name.rpartition(".")[0]):
        if section.partition(".")[0] in GROUPS:
            tables += ["", f"[{section}]"]
            for name in (key.name for key in members):
                field = name.rpartition(".")[2]
                tables += _assignment(field, value_of(rules, name), standing(rules, name))
            continue
        lines += _heading(section.capitalize() or "The game")
        lines += [line for key in members if key.name != EDITION for line in _setting(rules, key)]
    for order in house_orders(rules):
        tables += ["", *_comment(f"{order}. It is that of their IDs.")]
    lines += [*_heading("Cards, faces and house rules"), *tables, "", *_commented(INTRODUCTION)]
    for about, example in EXAMPLES.items():
        lines += ["", f"## {about}", *_commented(example)]
    lines += [*_heading("Also assumed, with no key to change it"), "#"]
    for rule, text in unkeyed_assumptions(rules):
        lines += _comment(text, f"# Rule {rule:2}: ")
    return "\n".join(lines) + "\n"


def _heading(title: str) -> list[str]:
    return ["", f"# --- {title} ".ljust(WIDTH, "-")]


def _comment(text: str, start: str = "# ") -> list[str]:
    indent = "#".ljust(len(start))
    return wrap(text, WIDTH, initial_indent=start, subsequent_indent=indent, break_on_hyphens=False)


def _commented(text: str) -> list[str]:
    return [f"# {line}" for line in text.splitlines()]


def _setting(rules: Rules, key: Key) -> list[str]:
    value = value_of(rules, key.name)
    rule = f"Rule {key.rule}. " if key.rule else ""
    about = f"{rule}{key.about}. Must be {key.allowed}."
    if key.default not in (value, None):
        about += f" {'The rulebook says' if key.stated else 'The default is'} {spelt(key.default)}."
    lines = _assignment(key.name, value, standing(rules, key.name))
    if key.name == TO_WIN and rules.crew.follows_kinds:
        lines = _commented(lines[0])
    return ["", *_comment(about), *lines]


def _assignment(name: str, value: Value, mark: str = "") -> list[str]:
    comment = mark and f"  # {mark}"
    line = f"{name} = {spelt(value)}{comment}"
    if len(line) <= WIDTH or not isinstance(value, list):
        return [line]
    rows: list[str] = []
    for item in value:
        written = f" {spelt(item)},"
        if not rows or len(rows[-1] + written) > WIDTH or name == "do":
            rows.append("   ")
        rows[-1] += written
    return [f"{name} = [{comment}", *rows, "]"]
