"""What the studio's workers answer."""

import pytest

from vm_sim.web.tasks import measure

ROLES = {f"roles.{name}": {} for name in ("banker", "cook", "doctor", "sniper")}


@pytest.mark.parametrize(("wage", "is_unfair"), [(0, False), (3, True)])
def test_a_character_that_decides_the_game_is_warned_of(wage, is_unfair):
    power = {"when": "turn start", "if": "banker", "do": f"you gain {wage} berrys"}
    table = {"bots": "baseline", "seed": 1}
    (result,) = measure({}, ROLES | {"house.wage": power}, table, [1_000], skill=False)
    assert any("Banker wins" in each for each in result["warnings"]) == is_unfair
