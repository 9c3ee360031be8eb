"""No built-in sees, or acts on, anything hidden."""

import pytest
from hypothesis import given, settings

from simulator.engine.one_game import OneGame
from simulator.game import setup
from simulator.records.arms import lineup_arm
from simulator.rules.building import load_rules
from strategies.builtin import BUILTINS
from strategies.loading.entrants import builtin
from strategies.loading.trainer import Trainer
from tests.leaks import assert_nothing_leaks
from tests.random_rules import legal_rules


def table_of(name, rules=None):
    return Trainer().ready(lineup_arm("test", rules or load_rules(None), [builtin(name)]))


@pytest.mark.parametrize("name", BUILTINS)
def test_twins_that_differ_in_hidden_things_play_alike(name):
    assert min(assert_nothing_leaks(table_of(name), games=4)) >= 10


@settings(max_examples=15, derandomize=True, database=None, deadline=None)
@given(rules=legal_rules())
def test_nothing_leaks_under_other_rules(rules):
    assert_nothing_leaks(table_of("random", rules), games=2)


def leak_a_secret(state):
    state.table.known[0] = state.secrets[0]


def leak_the_top_card(state):
    state.table.card = state.deck[state.deck_top]


def leak_a_rivals_hand(state):
    rival = state.seats[(state.table.seat + 1) % len(state.table.players)]
    state.table.card = max(range(len(rival.hand)), key=rival.hand.__getitem__)


def leak_the_luck(state):
    state.table.card = sum(seat.wheel.state + seat.bag.state for seat in state.seats) % 1_000


@pytest.mark.parametrize(
    "leak", [leak_a_secret, leak_the_top_card, leak_a_rivals_hand, leak_the_luck]
)
def test_a_planted_leak_is_caught(leak, monkeypatch):
    honest = OneGame.view

    def leaky(game):
        spoilt = game.copy()
        leak(spoilt.state)
        return honest(spoilt)

    monkeypatch.setattr(OneGame, "view", leaky)
    with pytest.raises(AssertionError, match="the views differ"):
        assert_nothing_leaks(table_of("baseline"), games=4)


def test_a_leak_planted_in_the_set_up_is_caught(monkeypatch):
    arm, honest = table_of("baseline"), setup.shuffle_secrets

    def leaky(state):
        honest(state)
        leak_a_secret(state)

    monkeypatch.setattr(setup, "shuffle_secrets", leaky)
    with pytest.raises(AssertionError, match="the views differ"):
        assert_nothing_leaks(arm, games=4)
