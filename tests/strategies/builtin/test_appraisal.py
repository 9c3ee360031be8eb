"""How the built-ins play an edition's own cards."""

import pytest

from simulator.engine.one_game import Origin
from simulator.game.choices import STOP
from simulator.records.arms import lineup_arm
from simulator.rules.pieces import Card, Crew
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin
from tests.simulator.game.editions import holding, play_new
from tests.simulator.game.scene import play

WEIGHING = pytest.mark.parametrize("bot", ["allrounder", "raider", "champion"])


def choice_of(bot, scene):
    scene.stepped.origin = Origin(lineup_arm("test", scene.rules, [builtin(bot)]), 1, 0, bind)
    return scene.stepped.ask()


@WEIGHING
@pytest.mark.parametrize(
    ("steps", "prices", "is_played"),
    [
        (["you gain 1 berry"], {}, True),
        (["you lose 1 meat"], {}, False),
        (["you gain current"], {}, False),
        (["you lose 1 meat", "you gain 3 berrys"], {"prices.meat": 2}, True),
        (["you lose 1 meat", "you gain 3 berrys"], {"prices.meat": 4}, False),
        (["you gain launcher"], {}, False),  # It has one, and may lose it.
        (["you gain 10 aim"], {}, True),
        (["you gain 1 crew", "you lose 1 meat"], {}, True),
    ],
)
def test_a_card_is_played_if_it_gains_at_the_shops_prices(bot, steps, prices, is_played):
    scene = holding(steps, prices).give(0, meat=1, launcher=True).start()
    assert choice_of(bot, scene) == (play(scene.card("new")) if is_played else STOP)


@WEIGHING
@pytest.mark.parametrize(
    ("steps", "target"),
    [
        (["you steal 5 berrys"], 3),  # who has five to steal
        (["target gains current"], 1),  # the leader
        (["target gains 1 meat", "you gain 1 meat"], 2),  # the last
    ],
)
def test_it_picks_a_sensible_target(bot, steps, target):
    scene = holding(steps, target="chosen").give(1, berrys=1, aboard=[Crew.ZORO])
    scene.give(3, berrys=5, in_hand=[Crew.NAMI]).start()
    assert choice_of(bot, scene) == play(scene.card("new"), target)


@WEIGHING
@pytest.mark.parametrize(("step", "mirrors"), [("you steal", True), ("target gains", False)])
def test_it_mirrors_a_theft_and_accepts_a_gift(bot, step, mirrors):
    scene = holding([f"{step} 6 berrys"], target="chosen").give(1, berrys=6, cards=[Card.MIRROR])
    assert choice_of(bot, play_new(scene, 1)) == mirrors


@WEIGHING
def test_a_full_hand_gets_rid_of_a_card_that_does_nothing(bot):
    scene = holding(["you gain 0 berrys"], {"hand_limit": 1}).start()
    assert choice_of(bot, scene) == play(scene.card("new"))


def test_baseline_plays_even_a_harmful_card_on_the_first_target():
    scene = holding(["you give 1 meat"], target="chosen", target_if="seat > 2").give(0, meat=1)
    assert choice_of("baseline", scene.start()) == play(scene.card("new"), 2)
