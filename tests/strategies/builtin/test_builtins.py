"""The contract that every built-in keeps."""

import pytest
from hypothesis import given, settings

import vm_sim
from simulator.engine.arm_player import ArmPlayer
from simulator.engine.chunks import play_chunk
from simulator.game.choices import SHIP, Decision
from simulator.records.arms import lineup_arm, one_against
from simulator.rules.building import load_rules
from strategies.builtin import BUILTINS, STYLE_NAMES
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin
from tests.plain_games import plain_game
from tests.random_rules import legal_rules

SEED = 3
HAND_WRITTEN = [name for name in BUILTINS if name != "expert"]  # It has tests of its own.
VARIANTS = [
    {"players": 2},
    {"players": 6},
    {"ending": "collect"},
    {"ending": "launch-together"},
    {"readings.path": "straight"},
    {"readings.earthquake": "places", "readings.storm": "turn", "readings.forfeit": "kuro"},
    {"readings.mirror_chain": True, "readings.mirror_lifts_current": True},
    {"readings.miss": "bag"},
    {"readings.launcher": "spent"},
    {"wheel.ship": 0},
]


def table(name, rules):
    return lineup_arm("test", rules, [builtin(name)])


def compiled_choices(arm, game):
    return list(ArmPlayer(arm, SEED, bind).choices(game))


@pytest.mark.parametrize("name", HAND_WRITTEN)
@settings(max_examples=8, derandomize=True, database=None, deadline=None)
@given(rules=legal_rules())
def test_choices_are_legal_repeatable_and_the_same_compiled_or_not(name, rules):
    arm = table(name, rules)
    play_chunk(arm, SEED, range(200), bind)  # The driver raises at an illegal choice.
    expected = list(plain_game(arm, SEED, 1).play_out())
    assert compiled_choices(arm, 1) == expected == compiled_choices(arm, 1)


@pytest.mark.parametrize("name", [*STYLE_NAMES, "child", "champion"])
def test_plays_sensibly_under_other_rules(name):
    """A table of it finishes its games, and alone it wins a good part of a fair share.

    The weakest style wins 0.63 of one, among six. In 2,400 games that is 252 ± 15 wins, and half
    of a fair share lies 3.5 standard errors below.
    """
    games, lone_games, part = 600, 2_400, 1 / 5 if name == "child" else 1 / 2
    for changes in VARIANTS:
        rules = load_rules(changes)
        tallies = play_chunk(table(name, rules), SEED, range(games), bind).tallies
        assert tallies["unfinished"].sum() <= games / 100, changes
        arm = one_against("test", rules, builtin(name), builtin("baseline"))
        wins = play_chunk(arm, SEED, range(lone_games), bind).tallies["bot_wins"][:, 0].sum()
        assert wins > part * lone_games / rules.players, changes


@pytest.mark.parametrize(
    ("name", "islands", "turns"),
    [
        ("champion", 16, 11_459),
        ("champion", 17, 10_713),
        ("champion", 32, 8_673),
        ("allrounder", 16, 14_354),
        ("allrounder", 17, 13_387),
        ("allrounder", 32, 11_886),
    ],
)
def test_more_islands_than_one_vector_holds_are_weighed_as_in_format_1(name, islands, turns):
    """The turns in all are those that commit 2477734 plays."""
    secrets = {"islands.berrys": islands - 4, "islands.cards": 2, "islands.kuro": 1}
    rules = {"board.size": 30, "islands.meat": 1} | secrets
    result = vm_sim.simulate(bots=name, games=60, seed=1, rules=rules, charts=False)
    assert round(60 * result.tables["events"].set_index("event").per_game["turns"]) == turns
    arm = table(name, load_rules(rules))
    assert compiled_choices(arm, 0) == list(plain_game(arm, SEED, 0).play_out())


def test_the_champion_plays_its_crew_cards_when_no_shot_is_ever_good():
    rules = load_rules({"wheel.flag": 0, "launch.chance": 0.2, "prices.meat": 12})
    tallies = play_chunk(table("champion", rules), SEED, range(200), bind).tallies
    assert tallies["unfinished"].sum() < 200 / 2


def test_between_them_the_styles_make_every_kind_of_choice():
    made = set()
    for name in STYLE_NAMES:
        for number in range(3):
            game = plain_game(table(name, load_rules(None)), SEED, number)
            while not game.over:
                choice = game.ask()
                made.add((game.view().decision, choice))
                game.play(choice)
    # The printed game has no options to choose among.
    assert {decision for decision, _ in made} == set(Decision) - {Decision.CHOOSE}
    assert {(Decision.MIRROR, 0), (Decision.MIRROR, 1), (Decision.SAIL, SHIP)} <= made
    assert {(Decision.PREPARE, action) for action in range(vm_sim.launch_action(2) + 1)} <= made


def champion_against(name, games, changes=None):
    """The champion's win rate, less three standard errors."""
    arm = one_against("test", load_rules(changes), builtin("champion"), builtin(name))
    rate = play_chunk(arm, SEED, range(games), bind).tallies["bot_wins"][:, 0].sum() / games
    return rate - 3 * (rate * (1 - rate) / games) ** 0.5


def test_the_champion_wins_36_percent_against_three_baselines():
    assert champion_against("baseline", 20_000) > 0.36


@pytest.mark.parametrize("name", [name for name in HAND_WRITTEN if name != "champion"])
def test_the_champion_beats_a_table_of_any_other(name):
    assert champion_against(name, 3_000) > 0.25


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("ending", ["collect", "launch-together"])
def test_the_champion_beats_baseline_under_the_other_endings(ending, players):
    changes = {"ending": ending, "players": players}
    assert champion_against("baseline", 10_000, changes) > 1 / players
