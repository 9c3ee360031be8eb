"""Four editions with decisions in them, against an implementation that shares no code with ours."""

from functools import cache
from math import sqrt
from pathlib import Path

import pytest

from simulator.engine.chunks import play_chunk
from simulator.engine.one_game import OneGame
from simulator.game.events import event_keys
from simulator.records.arms import lineup_arm
from simulator.rules.building import load_rules
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin
from tests.plain_games import uncompiled

MECHANISMS = Path(__file__).parents[2] / "mechanisms"
GAMES, REFERENCE_GAMES = 24_000, 12_000
ERRORS = 4 * sqrt(1 / GAMES + 1 / REFERENCE_GAMES)  # times a game's standard deviation

# Turns and minutes, each with its standard deviation; then explorations, launches and hits.
ROWS = {
    "bargains": ((110.92, 41.6), (45.85, 17.7), (88.36, 13.45, 4.90)),
    "characters": ((109.04, 33.8), (38.18, 12.2), (83.48, 14.36, 5.86)),
    "pearls": ((109.67, 31.9), (39.15, 11.6), (80.72, 9.41, 3.52)),
    "treasure": ((65.57, 20.0), (18.07, 6.2), (49.15, 5.07, 1.84)),
}
ROLES = {"cook": 0.407, "sniper": 0.302, "swordsman": 0.228, "doctor": 0.173, "navigator": 0.140}


def arm_of(edition, bot):
    return lineup_arm("test", load_rules(MECHANISMS / f"{edition}.toml"), [builtin(bot)])


@cache
def played(edition):
    chunk = play_chunk(arm_of(edition, "baseline"), 2, range(GAMES), bind, keep_games=True)
    return {name: tally.sum() for name, tally in chunk.tallies.items()}, chunk.games


@pytest.mark.parametrize("edition", ROWS)
def test_baseline_gives_the_reference_figures(edition):
    (turns, minutes, events), (totals, games) = ROWS[edition], played(edition)
    assert (totals["unfinished"], totals["events.effects_cut_short"]) == (0, 0)
    for column, (mean, sd) in (("turns", turns), ("minutes", minutes)):
        assert games[column].mean() == pytest.approx(mean, abs=ERRORS * sd), column
        assert games[column].std() == pytest.approx(sd, abs=ERRORS * sd + 0.05), column
    for event, mean in zip(("explorations", "launches", "hits"), events, strict=True):
        # At most, a count varies as a Poisson count over a game of varying length.
        spread = sqrt(mean + (mean * turns[1] / turns[0]) ** 2)
        assert totals[f"events.{event}"] / GAMES == pytest.approx(mean, abs=ERRORS * spread), event


@pytest.mark.parametrize(("role", "rate"), ROLES.items())
def test_each_role_wins_as_often_as_in_the_reference(role, rate):
    totals, dealt = played("characters")[0], 4 / 5
    deals, wins = totals[f"events.deals_of_role_{role}"], totals[f"events.wins_of_role_{role}"]
    assert deals / GAMES == pytest.approx(dealt, abs=4 * sqrt(dealt * (1 - dealt) / GAMES))
    assert wins / deals == pytest.approx(rate, abs=ERRORS * sqrt(rate * (1 - rate) / dealt))


@pytest.mark.parametrize(
    ("edition", "thing"), [("pearls", "pearls"), ("treasure", "gold"), ("treasure", "navy")]
)
def test_what_is_left_of_a_counter_is_what_came_less_what_went(edition, thing):
    totals = played(edition)[0]
    came, went = (
        sum(totals[name] for name in totals if name.startswith(f"events.{thing}_{way}"))
        for way in ("from", "lost_to")
    )
    assert totals[f"{thing}_left"] == came - went > 0


@pytest.mark.parametrize("bot", ["baseline", "allrounder"])
@pytest.mark.parametrize("edition", ROWS)
def test_a_game_in_plain_python_is_the_compiled_one(edition, bot):
    arm = arm_of(edition, bot)
    tallies = play_chunk(arm, 3, range(1), bind).tallies
    game = OneGame.of_run(arm, 3, 0, uncompiled).start()
    assert list(game.play_out())
    counts = dict(zip(event_keys(arm.rules), game.state.counts, strict=False))
    assert counts == {key: tallies[f"events.{key}"].sum() for key in counts}
