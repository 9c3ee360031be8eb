"""The third edition keeps the aims of its tutorial, on a seed that its design never saw."""

from pathlib import Path

import vm_sim

EDITION = Path(__file__).parents[1] / "seeds" / "third-edition.toml"
FAMILY = {
    "bots": "child,child:slips=0.12,allrounder,allrounder",
    "ages": [7, 10, 38, 40],
    "dexterity": [0.7, 0.9, 1, 1],
}


def test_a_family_plays_it_in_under_half_an_hour_and_everybody_has_a_chance():
    result = vm_sim.simulate(rules=EDITION, games=12_000, seed=2027, charts=False, **FAMILY)
    minutes = result.tables["length"].set_index("unit").loc["minutes"]
    people = result.tables["people"]
    assert result.unfinished == 0
    assert minutes.low >= 20 and minutes.high <= 30 and minutes.p95 <= 40
    assert len(people) == 4 and (people.low >= 0.18).all() and (people.high <= 0.32).all()
