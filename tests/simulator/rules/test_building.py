import subprocess
import sys

import numpy as np
import pytest

from simulator.basics.errors import InputError
from simulator.rules.building import change_rules
from simulator.rules.keys import differences, standing
from simulator.rules.model import Ending, Rules


def islands(berrys, others=0):
    return {"islands": {"berrys": berrys, "cards": others, "kuro": others, "meat": others}}


def test_only_the_named_keys_change_however_they_are_spelt():
    changes = {
        "Players": "3",
        "DECK": {"steal-crew": 2.0},
        "ending": "Launch_Together",
        "spinner.faces": np.array([0, 2]),
        "start-launcher": "true",
    }
    rules = change_rules(Rules(), changes)
    assert rules.ending is Ending.LAUNCH_TOGETHER
    assert differences(Rules(), rules) == {
        "players": 3,
        "deck.steal_crew": 2,
        "ending": "launch-together",
        "spinner.faces": [0, 2],
        "start_launcher": True,
    }


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"prices.crad": 1}, "Did you mean prices.card"),
        ({"chance": 1}, "Did you mean launch.chance"),
        ({"prices": 1}, "group of rules.*prices.meat"),
        ({3: 1}, "no rule called 3"),
        ({"ending": "colect"}, "Did you mean collect"),
        ({"ending": 2}, '"launch", "launch-together", "collect" or "own"'),
        ({"players": 7}, "from 2 to 6, not 7"),
        ({"prices.card": 0}, "from 1 to 1000"),
        ({"board.size": 65}, "from 1 to 64"),
        ({"limits.rounds": 10_001}, "to 10000"),
        ({"launch.chance": 70}, r"write 0\.7"),
        ({"spinner.faces": []}, "too few"),
        ({"spinner.faces": range(10**12)}, "too many"),
        ({"spinner.faces": [1, -1]}, "cannot hold -1"),
        ({"spinner.faces": [1, 2.5]}, "whole number"),
        ({"prices.card": 1, "prices": {"card": 2}}, "given twice"),
        ({"confirmed": ["endng"]}, "Did you mean ending"),
        (islands(4), "4 players need at least 5"),
        (islands(9, 8), "33, and the limit is 32"),
        ({"deck.storm": 219}, "251, and the limit is 250"),
        ({"wheel": dict.fromkeys(Rules().wheel.model_dump(), 0)}, "weight above 0"),
        ({"board.start_size": 16}, "does not fit"),
        ({"board.size": 8}, "hardly be laid"),
        ({"board.gap": 1000}, "hardly be laid"),
    ],
)
def test_refusals(changes, cause):
    with pytest.raises(InputError, match=cause):
        change_rules(Rules(), changes)


def test_rules_at_the_limits_are_accepted():
    changes = {"players": 6, "board.size": 64, "deck.storm": 218, "spinner.faces": [1000] * 64}
    assert change_rules(Rules(), changes | islands(8, 8)).deck.storm == 218


def test_a_full_board_is_accepted_and_one_island_more_is_not():
    # With no gap, single cells fill all of a 3 × 3 board but its centre.
    board = {"board": {"size": 3, "gap": 0, "start_size": 1, "island_size": 1}}
    assert change_rules(Rules(), board | islands(8)).islands.berrys == 8
    with pytest.raises(InputError, match="hardly be laid"):
        change_rules(Rules(), board | islands(9))


def test_a_layout_that_exists_but_is_rarely_found_is_refused():
    # 24 islands fit round the start island only as a perfect 5 × 5 tiling.
    board = {"board": {"size": 10, "gap": 0, "start_size": 2, "island_size": 2}}
    with pytest.raises(InputError, match="hardly be laid"):
        change_rules(Rules(), board | islands(24))


@pytest.mark.parametrize(
    ("changes", "key", "expected"),
    [
        ({}, "prices.card", "stated"),
        ({"prices.card": 2}, "prices.card", "changed"),
        ({"prices.card": 2, "confirmed": ["prices.card"]}, "prices.card", "confirmed"),
        ({}, "ending", "assumed"),
        ({"ending": "collect"}, "ending", "assumed"),
        ({"confirmed": ["Ending"]}, "ending", "confirmed"),
    ],
)
def test_standing(changes, key, expected):
    assert standing(change_rules(Rules(), changes), key) == expected


def test_a_key_stays_confirmed_only_while_its_value_stays():
    box = change_rules(Rules(), {"confirmed": ["ending", "players", "spinner.faces"]})
    variant = change_rules(box, {"ending": "collect", "spinner.faces": (1, 2, 3, 4, 5, 6)})
    assert variant.confirmed == {"players", "spinner.faces"}


def test_checking_rules_imports_no_heavy_library():
    script = (
        "import sys, vm_sim.pipeline.parsing, simulator.rules.building as f\n"
        "import simulator.rules.printing as p\n"
        "p.rules_file(f.load_rules(None))\n"
        "print(sorted({'numba', 'numpy', 'pandas', 'matplotlib'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
