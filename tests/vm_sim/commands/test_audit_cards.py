"""Cards' values, against a separate implementation's and against a long run's."""

from math import hypot, isnan, sqrt

import pytest

import vm_sim
from simulator.rules.model import Deck
from tests.vm_sim.auditing import audited, column, verdicts
from vm_sim.commands.audit import DEFAULT_GAMES

GAMES = 40_000
SEEDS = 200


@pytest.fixture(scope="module")
def result():
    return audited("cards", GAMES)


@pytest.mark.parametrize(
    ("card", "reference"), [("mirror", 0.044), ("steal_crew", 0.071), ("earthquake", 0)]
)
def test_values_agree_with_the_reference(result, card, reference):
    row = result.tables["cards"].set_index("card").loc[card]
    error = hypot((row.high - row.low) / 4, 0.0005)
    assert row.value == pytest.approx(reference, abs=3 * error)


def test_the_default_size_resolves_a_value_to_three_tenths_of_a_point(result):
    cards = result.tables["cards"]
    assert ((cards.high - cards.low) / 2).max() * sqrt(GAMES / DEFAULT_GAMES) < 0.003


def test_each_card_of_the_deck_has_a_row_and_the_earthquake_is_useless(result):
    ratings = column(result, "cards", "card", "rating")
    assert set(ratings) == set(Deck.model_fields)
    assert ratings["earthquake"] == "nearly useless"


def test_the_average_copy_is_worth_the_decks_mean(result):
    cards = result.tables["cards_per_copy"]
    assert (cards.value * cards.drawn).sum() / cards.drawn.sum() == pytest.approx(1)


class Trusting(vm_sim.Bot):
    def mirror(self, view):
        return False


def test_a_card_that_is_missing_or_never_played_is_not_measured():
    result = audited("cards", 500, {"deck.storm": 0}, bots=Trusting)
    cards = result.tables["cards"].set_index("card")
    assert set(cards.index[cards.rating == "not measured"]) == {"storm", "mirror"}
    assert isnan(cards.value["mirror"])
    assert "not measured: Mirror." in verdicts(result).sentence["cards"]


def test_with_no_deck_nothing_is_measured():
    result = audited("cards", 300, {f"deck.{card}": 0 for card in Deck.model_fields})
    assert set(result.tables["cards"].rating) == {"not measured"}
    assert verdicts(result).verdict["cards"] == "undecided"


def test_no_card_is_judged_against_a_mean_of_nothing():
    deck = {f"deck.{card}": 4 * (card == "earthquake") for card in Deck.model_fields}
    verdict = verdicts(audited("cards", 2_000, deck | {"ending": "collect"})).loc["cards"]
    assert verdict.verdict == "undecided"
    assert "cannot tell the deck's mean value from nothing" in verdict.sentence


def test_intervals_cover_a_long_runs_values():
    kept = ("recruit", "steal_crew", "storm")
    rules = {f"deck.{card}": 4 * (card in kept) for card in Deck.model_fields}
    rules |= {"ending": "collect", "players": 2}

    def figures(games, seed):
        tables = audited("cards", games, rules, seed=seed).tables
        return [tables[name].set_index("card").loc[[*kept]] for name in ("cards", "cards_per_copy")]

    truths = figures(60_000, SEEDS)
    values = shares = 0
    for seed in range(SEEDS):
        value, share = (
            (found.low <= truth.value) & (truth.value <= found.high)
            for found, truth in zip(figures(600, seed), truths, strict=True)
        )
        values, shares = values + value / SEEDS, shares + share.all() / SEEDS
    print(f"Values: {values.round(3).to_dict()}. All shares of the mean at once: {shares:.3f}.")
    tolerance = 3 * sqrt(0.95 * 0.05 / SEEDS)
    assert values.tolist() == pytest.approx([0.95] * len(kept), abs=tolerance)
    assert shares > 0.95 - tolerance
