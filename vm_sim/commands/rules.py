"""`rules`: what rules are in force, and which are assumed?"""

import sys
from typing import Any

from simulator.rules.building import RulesSource, load_rules
from simulator.rules.keys import toml_escape
from simulator.rules.printing import rules_file
from vm_sim.pipeline.command import Command
from vm_sim.pipeline.options import Given
from vm_sim.pipeline.result import Text
from vm_sim.pipeline.terminal import emit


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
    """,
    shared=["rules", "set", "players"],
    main=_main,
)


@RULES.function
def rules(rules: RulesSource = None, **options: Any) -> str:
    """The rules in force, as the text of a commented file that `rules=` loads."""
    RULES.check_keywords(options)
    return Text(rules_file(load_rules(rules, RULES.parse_shared(options).changes)))
