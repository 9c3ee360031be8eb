"""`rules`: what rules are in force, and which are assumed?"""

from simulator.rules.building import RulesSource, load_rules
from simulator.rules.printing import rules_file
from vm_sim.pipeline.result import Text
from vm_sim.pipeline.shared import Changes, changes_in


def rules(
    rules: RulesSource = None, *, set: Changes | None = None, players: int | str | None = None
) -> str:
    """The rules in force, as the text of a commented file that `rules=` loads."""
    return Text(rules_file(load_rules(rules, changes_in({"set": set, "players": players}))))
