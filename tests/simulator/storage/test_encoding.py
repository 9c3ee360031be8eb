from dataclasses import fields, replace

import numpy as np
import pytest

from simulator.records.arms import Arm, Entrant, Handicap, People, Person
from simulator.records.nets import Net
from simulator.rules.building import load_rules
from simulator.storage.encoding import (
    fingerprint,
    pack_arm,
    pack_tallies,
    unpack_arm,
    unpack_tallies,
)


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
    assert fingerprint(read) == fingerprint(arm)
    assert list(sources.values()) == ["# é\n"]


BOT = Entrant("a", "file", "Mine", {}, "abc")
ARM = Arm("a", load_rules({"players": 2}), (BOT,), ((0, 0),))
# Another value for each field that bears on play, and the fields that are only told or checked.
OF_AN_ARM = {
    "rules": load_rules({"players": 2, "start_meat": 3}),
    "seatings": ((0, 0), (0, 0)),
    "games_per_deal": 2,
    "keep": frozenset({"games"}),
    "people": People((Person(7.0, 0.5), Person()), ((0, 1),)),
    "followed": True,
    "counts_gains": True,
}
OF_A_BOT = {
    "kind": "Other",
    "parameters": {"pull": 1},
    "source_hash": "abd",
    "handicap": Handicap(at_random=("sail",)),
    "net": Net(b"1234", 1, {}, 1.0, 10, ""),
    "helpers": {"helper.py": ""},
    "files_read": {"data.csv": "abc"},
}
OTHERS = {"name", "entrants", "origin", "path", "source"}


def test_every_field_that_bears_on_play_is_stored_and_changes_the_fingerprint():
    declared = {field.name for kind in (Arm, Entrant) for field in fields(kind) if field.compare}
    assert declared == {*OF_AN_ARM, *OF_A_BOT, *OTHERS}
    bots = [replace(BOT, **{name: value}) for name, value in OF_A_BOT.items()]
    arms = [ARM, *(replace(ARM, **{name: value}) for name, value in OF_AN_ARM.items())]
    arms += [replace(ARM, entrants=(bot,)) for bot in bots]
    sources = {}
    assert [unpack_arm(pack_arm(arm, sources), sources) for arm in arms] == arms
    assert len(set(map(fingerprint, arms))) == len(arms)
