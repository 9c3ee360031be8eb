"""Better, worse or not to be told apart, for changes whose effects the reference figures give."""

import pytest

import vm_sim
from reports.measures.changes import Change
from reports.measures.metrics import METRICS
from reports.measures.variants import AFTER, BEFORE
from tests.vm_sim.changed_rules import BASELINE
from vm_sim.pipeline.result import record_of

NO_HOBBLING = {"deck.storm": 0, "deck.current": 0}


def arms_of(change, games):
    return record_of(vm_sim.diff(change, games=games, **BASELINE)).arms


@pytest.fixture(scope="module")
def gentler():
    """Nobody is hobbled, where six turns in ten were. Under collect, a game is a third as long."""
    return arms_of(NO_HOBBLING | {"ending": "collect"}, 400)


@pytest.mark.parametrize(
    ("metric", "there", "back"),
    [
        ("hobbled", "better", "worse"),
        ("minutes", "no worse", "worse"),  # Shorter is not called better.
        ("fights", None, None),  # Neither more nor fewer is good.
    ],
)
def test_the_effect_follows_the_direction_of_the_change(gentler, metric, there, back):
    assert Change(METRICS[metric], gentler).effect == there
    assert Change(METRICS[metric], gentler, AFTER, BEFORE).effect == back


def test_a_few_hundred_games_cannot_tell_two_edges_apart(gentler):
    assert Change(METRICS["first_seat_edge"], gentler).effect in ("open", "perhaps worse")


def test_too_few_games_give_no_verdict_on_length():
    arms = arms_of({"ending": "collect"}, 100)
    assert Change(METRICS["minutes"], arms).effect == "open"
    assert Change(METRICS["minutes"], arms, AFTER, BEFORE).effect == "perhaps worse"
