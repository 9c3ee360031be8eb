import json
from dataclasses import dataclass, field

from simulator.records import arms
from simulator.records.additions import added_fields, read_added_fields

DESCRIBED = ("Mine", "file", "Mine", {"pull": 0.5}, "abc")


@dataclass(frozen=True)
class Entrant(arms.Entrant):
    """As a later release might have it."""

    lucky_seats: tuple[int, ...] = ()
    scribbles: object = field(default=None, compare=False)


def test_a_new_field_at_its_default_changes_nothing():
    later = Entrant(*DESCRIBED, scribbles=object())
    assert later.identity() == arms.Entrant(*DESCRIBED).identity()
    assert added_fields(later) == read_added_fields(Entrant, {"name": "Mine"}) == {}


def test_a_new_field_in_use_counts_and_is_stored():
    later = Entrant(*DESCRIBED, lucky_seats=(1, 3))
    assert later.identity() != Entrant(*DESCRIBED, lucky_seats=(1,)).identity()
    stored = json.loads(json.dumps(added_fields(later)))
    assert read_added_fields(Entrant, stored) == {"lucky_seats": (1, 3)}
