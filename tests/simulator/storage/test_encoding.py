import numpy as np
import pytest

from simulator.records.arms import Arm, Entrant, Handicap
from simulator.rules.building import load_rules
from simulator.storage.encoding import pack_arm, pack_tallies, unpack_arm, unpack_tallies


@pytest.mark.parametrize("largest", [0, 127, 128, 2**15, 2**23, 2**31 - 1, 2**31, 2**46, 10**30])
def test_tallies_come_back_exactly(largest):
    kind = object if largest > 2**46 else np.int64
    tallies = {
        "wide": np.array([[0, largest], [-largest, 1]], kind),
        "empty": np.zeros((64, 0), np.int64),
        "zeros": np.zeros(3, np.int64),
    }
    read = unpack_tallies(pack_tallies(tallies))
    assert read.keys() == tallies.keys()
    for name, tally in tallies.items():
        np.testing.assert_array_equal(read[name], tally, strict=True)


def test_an_arm_comes_back_whole_and_its_source_is_kept_once():
    bot = Entrant("Zoë", "file", "Mine", {"pull": 0.1, "on": True}, "abc", "a b.py", "# é\n")
    blank = bot.handicapped("blank", Handicap(("attack",), ("mirror",), ("sail",)))
    rules = load_rules({"players": 2, "ending": "collect", "confirmed": ["players"]})
    arm = Arm("x=1", rules, (bot, blank), ((0, 1), (1, 0)), 2, frozenset({"games"}))
    sources = {}
    read = unpack_arm(pack_arm(arm, sources), sources)
    assert read == arm
    assert read.fingerprint() == arm.fingerprint()
    assert list(sources.values()) == ["# é\n"]
