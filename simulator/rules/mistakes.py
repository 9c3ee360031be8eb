"""What to say of a key that is misspelt, or stands in the wrong place."""

import re
from collections.abc import Iterable

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import normal_key, printable, shown
from simulator.rules.effect_tables import FIELDS, GROUPS
from simulator.rules.keys import CONFIRMED, EDITION, KEYS, SECTIONS
from simulator.rules.limits import LONGEST_ID

UNDOTTED = (*(name for name in KEYS if "." not in name), EDITION, CONFIRMED)
ABOVE_HEADINGS = "In a file, it must stand above the first [heading]."


class RuleError(InputError):
    """A fault in a key, or in the table of that name, or in one `item` of the key's list."""

    def __init__(self, key: str, message: str, item: int | None = None) -> None:
        super().__init__(message)
        self.key, self.item = key, item

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return RuleError, (self.key, str(self), self.item)


def no_such_key(name: object, known: Iterable[str]) -> InputError:
    spelt = normal_key(name) if isinstance(name, str) else ""
    return InputError(f"There is no rule called {shown(name)}.{_suggestion(spelt, [*known])}")


def check_ids(name: str) -> None:
    section, *ids = name.split(".")
    for id in ids:
        if not re.fullmatch(f"[a-z0-9_]{{1,{LONGEST_ID}}}", id):
            raise InputError(
                f"{shown(id)} cannot be an ID or a number's name. Use up to {LONGEST_ID} plain "
                "letters, digits and _. Any text can go in the name field. "
                'For example: [cards.epee], with name = "Épée"'
            )
    if section in GROUPS and GROUPS[section].weights and ids[0] in UNDOTTED:
        raise InputError(
            f"The ID {ids[0]} clashes with the rule of that name. "
            f"Choose another. For example: [{section}.my_{ids[0]}]"
        )


def below_heading(spelt: str) -> str:
    """The key that was meant, if this is a line that stands under a heading by mistake."""
    section, _, rest = spelt.partition(".")
    if section in GROUPS:
        rest = rest.partition(".")[2]
    elif section not in SECTIONS:
        return ""
    elif rest in UNDOTTED:
        return rest
    return rest if "." in rest and rest.partition(".")[0] in (*SECTIONS, *GROUPS) else ""


def _suggestion(spelt: str, known: list[str]) -> str:
    if meant := below_heading(spelt):
        return f" Did you mean {printable(meant)}? {ABOVE_HEADINGS}"
    if same_end := [key for key in known if key.partition(".")[2] == spelt and spelt]:
        return f" Did you mean {' or '.join(same_end)}?"
    section, _, rest = spelt.partition(".")
    if section in GROUPS and rest.count(".") != 1:
        return (
            f" A {GROUPS[section].noun} is a table with an ID and fields. "
            f"For example: [{section}.gift], with {FIELDS['do'].example}"
        )
    if "." in rest and section not in GROUPS and (group := did_you_mean(section, GROUPS)):
        return group
    return did_you_mean(spelt, [*known, EDITION, CONFIRMED]) or " `vm-sim rules` lists them all."
