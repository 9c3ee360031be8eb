"""Where crew wins nothing, having none is no frustration."""

import vm_sim

# The richest wins, and no token is ever found: everybody ends with no crew.
RICHES = {"ending": "own", "time_up": "leader", "progress": "berrys", "limits.rounds": 10}
RICHES |= {"wheel.flag": 0, "deck.recruit": 0}


def test_the_audit_does_not_blame_an_edition_for_players_without_crew():
    options = {"only": "frustration", "bots": "baseline", "games": 200, "seed": 1, "charts": False}
    tables = vm_sim.audit(rules=RICHES, **options).tables
    assert "no crew" not in tables["verdicts"].sentence.item()
    shut_out = tables["frustration"].set_index("figure").loc["Players shut out"]
    assert shut_out.value == 1 and shut_out.verdict not in ("watch", "problem")
