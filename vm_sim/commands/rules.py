"""`rules`: what rules are in force, and which are assumed?"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill
from typing import Any

from simulator.rules.building import RulesSource, load_rules
from simulator.rules.ideas import all_ideas, changes_of_ideas
from simulator.rules.keys import toml_escape
from simulator.rules.printing import rules_file
from vm_sim.pipeline.command import Command, Given, option
from vm_sim.pipeline.result import Text
from vm_sim.pipeline.terminal import emit


@dataclass(frozen=True)
class RulesOptions:
    idea: Sequence[str] = option(
        "NAME", "Add a well-known mechanism. It can be repeated. `list` names them.", repeats=True
    )


def _main(given: Given) -> None:
    text = rules(**given)
    if str(getattr(sys.stdout, "encoding", "")).lower() != "utf-8":
        # Another encoding, as Windows gives to `> file`, would lose letters of a card's name.
        text = "".join(letter if letter.isascii() else toml_escape(letter) for letter in text)
    emit(text)


RULES = Command(
    name="rules",
    place=15,
    summary="What rules are in force, and which are assumed?",
    help="""Print the rules in force as a commented file, with the assumed ones marked.

    It ends with an example of a new card, a new face of the wheel and a house rule.

    Examples:
      vm-sim rules > my-box.toml
      vm-sim rules --rules my-box.toml --set ending=collect
      vm-sim rules --rules seeds/editions/tribute.toml
      vm-sim rules --idea press-your-luck --idea characters > my-edition.toml
    """,
    options=RulesOptions,
    shared=["rules", "set", "players"],
    main=_main,
)


@RULES.function
def rules(rules: RulesSource = None, **options: Any) -> str:
    """The rules in force, as the text of a commented file that `rules=` loads."""
    RULES.check_keywords(options)
    given = options.get("idea") or ()
    listed = [given] if isinstance(given, str) else given
    names = [name.strip() for each in listed for name in str(each).split(",")]
    if "list" in names:
        rows = (f"{name:21}{idea.summary}" for name, idea in all_ideas().items())
        return Text("".join(fill(row, 80, subsequent_indent=" " * 21) + "\n" for row in rows))
    changes = changes_of_ideas(names, rules) | dict(RULES.parse_shared(options).changes)
    return Text(rules_file(load_rules(rules, changes)))
