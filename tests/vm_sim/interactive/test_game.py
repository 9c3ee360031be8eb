import copy
from pathlib import Path

import pandas as pd
import pytest

import vm_sim
from simulator.engine.arm_player import ArmPlayer
from simulator.engine.one_game import OneGame
from simulator.records.arms import Handicap, one_against
from simulator.rules.building import load_rules
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin
from vm_sim.interactive.game import parse_one_game
from vm_sim.pipeline.request import described_arm

pytestmark = pytest.mark.filterwarnings("ignore:The bot .* cannot be compiled")

EDITIONS = sorted((Path(__file__).parents[2] / "editions").glob("*.toml"))


class Moody(vm_sim.Bot):
    """Its goals depend on both its memory and its luck."""

    _sailed: int = 0

    def sail(self, view):
        self._sailed += 1
        if self._sailed % 3 == 0:
            return vm_sim.random_choice(self.luck, view)
        return vm_sim.nearest_island(view)


class PlainMoody(vm_sim.Bot):
    _goals: dict = {}  # noqa: RUF012

    def sail(self, view):
        self._goals[view.turn] = sorted(vm_sim.legal_choices(view), key=lambda goal: goal % 5)
        if len(self._goals) % 3 == 0:
            return vm_sim.random_choice(self.luck, view)
        return vm_sim.nearest_island(view)


def finish(game, bot=None):
    while not game.over:
        game.play(game.ask(bot))
    return game.history


def choices_in_a_run(number, **shared):
    return list(ArmPlayer(*described_arm(parse_one_game(shared)), bind).choices(number))


@pytest.mark.parametrize("bot", ["baseline", "child", "champion", Moody, PlainMoody])
def test_asking_one_bot_gives_that_game_of_its_run(bot):
    game = vm_sim.Game(seed=4, game=7, players=3)
    assert finish(game, bot) == choices_in_a_run(7, seed=4, players=3, bots=bot)


def test_a_line_up_sits_as_in_the_run(tmp_path):
    shared = {"seed": 2, "bots": ["child", "random", Moody], "set": {"ending": "collect"}}
    vm_sim.simulate(games=6, keep_games=True, charts=False, out=tmp_path, **shared)
    for row in pd.read_parquet(tmp_path / "games").itertuples():
        game = vm_sim.Game(game=row.game, **shared)
        finish(game)
        assert (game.winner + 1, game.turns) == (row.winner_seat, row.turns)
        assert (game.seat, game.decision, game.choices) == (None, None, [])


def test_handicaps_hold_as_in_the_run():
    handicap = Handicap(("attack",), ("voucher",), ("sail", "prepare"))
    lone = builtin("child").handicapped("lone", handicap)
    arm = one_against("test", load_rules(None), lone, builtin("baseline"))
    choices = list(OneGame.of_run(arm, 3, 5, bind).start().play_out())
    assert choices == list(ArmPlayer(arm, 3, bind).choices(5))


@pytest.mark.parametrize("bot", [Moody, PlainMoody])
@pytest.mark.parametrize("duplicate", [vm_sim.Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_has_the_same_future_and_leaves_the_game_alone(bot, duplicate):
    rules = {"limits.rounds": 12}
    game = vm_sim.Game(seed=1, rules=rules)
    for _ in range(30):
        game.play(game.ask(bot))
    before, twin = bytes(game.view), duplicate(game)
    future = finish(twin, bot)
    assert (bytes(game.view), len(game.history)) == (before, 30)
    assert finish(game, bot) == future == finish(vm_sim.Game(seed=1, rules=rules), bot)


def test_asking_again_or_asking_another_changes_nothing():
    game = vm_sim.Game(seed=1)
    while not game.over:
        game.ask("random"), game.ask("child")
        game.play(game.ask("child"))
    assert game.history == choices_in_a_run(0, seed=1, bots="child")


def test_a_view_is_read_only_and_keeps_still():
    game = vm_sim.Game(seed=1)
    view = game.view
    with pytest.raises(TypeError, match="read-only"):
        view.me.berrys = 99
    with pytest.raises(TypeError, match="read-only"):
        view.hand[0] = 1
    finish(game, "baseline")
    assert view.turn == 1 < game.view.turn


def test_choices_have_words_and_bad_ones_are_refused():
    game = vm_sim.Game(seed=1, rules={"start_berrys": 0})
    assert (game.seat, game.decision) == (0, "sail")
    assert game.describe(vm_sim.SHIP) == "sail to the ship"
    for bad in (31, -1, 10**30):
        with pytest.raises(vm_sim.InputError, match=r"not legal now.* 0 \(sail to island 1\)"):
            game.play(bad)
    for bad in ("0", 1.0, None):
        with pytest.raises(vm_sim.InputError, match="whole number"):
            game.play(bad)
    with pytest.raises(vm_sim.InputError, match="Name the bot"):
        game.ask()
    assert game.history == []
    finish(game, "baseline")
    for act in (lambda: game.play(0), lambda: game.ask("baseline"), lambda: game.describe(0)):
        with pytest.raises(vm_sim.InputError, match="game is over"):
            act()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": -1}, "counts from 0"),
        ({"games": 5}, "for a run of many"),
        ({"sed": 1}, "mean seed"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(vm_sim.InputError, match=message):
        vm_sim.Game(**options)


def test_a_compiled_bots_fault_is_told_with_its_line():
    class Broken(vm_sim.Bot):
        def sail(self, view):
            return view.known[99]

    with pytest.raises(vm_sim.RunError, match=r"(?s)raised IndexError.*test_game.py, line"):
        finish(vm_sim.Game(seed=1), Broken)


@pytest.mark.parametrize("edition", EDITIONS, ids=lambda path: path.stem)
def test_under_an_edition_a_game_carried_on_by_copies_is_that_of_the_run(edition):
    game = vm_sim.Game(rules=edition, seed=3, game=2)
    while not game.over:
        assert len({game.describe(choice) for choice in game.choices}) == len(game.choices)
        game = game.copy()
        game.play(game.ask("random"))
    assert game.history == choices_in_a_run(2, seed=3, rules=edition, bots="random")


def test_a_copy_made_in_the_middle_of_an_effect_finishes_it_its_own_way():
    toll = {"target": "others", "do": ["target loses 1 berry", "you gain 1 meat"]}
    deck = dict.fromkeys(map(str.lower, vm_sim.Card.__members__), 0) | {"mirror": 9, "toll": 9}
    house = {"deal": {"when": "game start", "do": ["you gain 9 cards"]}}
    rules = {"players": 2, "start_berrys": 2, "deck": deck, "cards": {"toll": toll}, "house": house}
    game = vm_sim.Game(rules=rules, seed=1)
    game.play(next(each for each in game.choices if game.describe(each) == "play Toll"))
    assert (game.seat, game.describe(1)) == (1, "mirror seat 1's Toll")
    twin = game.copy()
    game.play(False), twin.play(True)
    assert [(each.berrys, each.meat) for each in game.view.players] == [(2, 1), (1, 0)]
    assert [(each.berrys, each.meat) for each in twin.view.players] == [(1, 1), (2, 0)]
