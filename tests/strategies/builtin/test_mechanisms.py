"""How the built-ins play counters, dice, choices and endings, with no hint from the designer."""

from math import sqrt
from pathlib import Path

import pytest

from simulator.engine.chunks import play_chunk
from simulator.engine.one_game import Origin
from simulator.game.choices import BUY_MEAT, STOP, Decision
from simulator.records.arms import lineup_arm, one_against
from simulator.rules.building import load_rules
from simulator.rules.goods import FIRST_COUNTER
from simulator.rules.ideas import all_ideas
from simulator.rules.pieces import Card, Crew, Secret
from simulator.storage.migrations import BEGAN_IN, migrate
from strategies.bot import Bot
from strategies.builtin import STYLE_NAMES
from strategies.builtin.champion import Champion
from strategies.builtin.styles import Raider
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin, from_class
from strategies.loading.worths import has_new_things, measure_worths
from tests.plain_games import plain_game
from tests.simulator.game.editions import holding, play_new
from tests.simulator.game.scene import arranged, play
from tests.strategies.builtin.test_appraisal import choice_of

MECHANISMS = sorted((Path(__file__).parents[2] / "mechanisms").glob("*.toml"))
WEIGHING = pytest.mark.parametrize("bot", ["allrounder", "champion"])
MISSION = {"if": "meat >= 2", "do": ["you gain 2 crew", "you gain 50 aim", "you gain 10 berrys"]}


def tallies(rules, bot="allrounder", games=300):
    arm = lineup_arm("test", load_rules(rules), [builtin(bot)])
    return {key: each.sum() for key, each in play_chunk(arm, 1, range(games), bind).tallies.items()}


def choosing(do, options, rules=None, **fields):
    tables = {name: {"do": steps} for name, steps in options.items()}
    return holding(do, {"options": tables, **(rules or {})}, **fields)


@pytest.mark.parametrize("file", MECHANISMS, ids=lambda file: file.stem)
def test_a_lone_allrounder_beats_three_baselines(file):
    games = 16_000
    arm = one_against("test", load_rules(file), builtin("allrounder"), builtin("baseline"))
    wins = play_chunk(arm, 1, range(games), bind).tallies["bot_wins"].sum(axis=0)[0]
    assert wins / games > 0.25 + 4 * sqrt(0.25 * 0.75 / games)


@pytest.mark.parametrize("bot", [*STYLE_NAMES, "champion"])
def test_every_style_takes_the_larger_of_two_gifts(bot):
    options = {"pittance": {"do": "you gain 1 berry"}, "fortune": {"do": "you gain 4 berrys"}}
    rules = {"faces.bones.do": "you choose pittance or fortune", "options": options}
    counted = tallies(rules, bot, games=20)
    assert counted["events.picks_of_option_fortune"] == counted["events.choices"] > 0


@WEIGHING
def test_it_saves_up_for_a_strong_card(bot):
    counted = tallies({"cards.mission": MISSION}, bot)
    assert counted["cards.mission.played"] >= 0.4 * counted["cards.mission.drawn"]


@WEIGHING
@pytest.mark.parametrize(
    ("prize", "buys"), [("you gain 30 berrys", True), ("you gain 1 wind", False)]
)
def test_it_buys_what_a_card_asks_for_only_if_the_prize_is_worth_it(bot, prize, buys):
    scene = holding([prize], if_="meat >= 2").give(0, berrys=4, meat=1).start()
    assert (choice_of(bot, scene) == BUY_MEAT) == buys


@WEIGHING
@pytest.mark.parametrize("berrys", [9, 20])
def test_it_keeps_its_berrys_where_berrys_win(bot, berrys):
    victory = {"when": "turn end", "if": "berrys >= 20", "do": "you win"}
    scene = arranged({"ending": "own", "house.victory": victory}).give(0, berrys=berrys).start()
    assert choice_of(bot, scene) == STOP


@pytest.mark.parametrize(("haul", "place"), [(3, 1), (5, 1), (7, 0), (12, 0)])
def test_it_stops_a_gamble_when_one_more_try_would_lose_on_average(haul, place):
    """Two times in three it adds 3, and else loses all: 2/3 × (haul + 3) > haul below 6."""
    again = "if roll > 2: you choose surface or dive"
    dive = [
        "you roll 6",
        "if roll < 3: you lose (haul) haul",
        "if roll > 2: you gain 3 haul",
        again,
    ]
    options = {"dive": dive, "surface": ["you gain (haul) berrys", "you lose (haul) haul"]}
    scene = choosing("you choose surface or dive", options, {"counters.haul.max": 30})
    scene.players[0].goods[FIRST_COUNTER] = haul
    assert choice_of("allrounder", play_new(scene)) == place


@pytest.mark.parametrize(
    ("payment", "meat", "sells"), [(5, 1, True), (3, 1, False), (3, 6, True), (0, 6, False)]
)
def test_the_target_of_an_offer_sells_above_the_shops_price_or_what_it_can_spare(
    payment, meat, sells
):
    options = {"sell": [f"you give {payment} berrys", "you steal 1 meat"]}
    scene = choosing("target chooses nothing or sell", options, target="chosen")
    scene.give(0, berrys=5, meat=meat).give(1, meat=meat)
    assert play_new(scene, 1).asked == (1, Decision.CHOOSE)
    assert choice_of("allrounder", scene) == sells


@pytest.mark.parametrize(("progress", "place"), [("fame", 1), ("berrys", 0)])
def test_it_plays_for_whatever_counts_as_progress(progress, place):
    options = {"loot": "you gain 2 berrys", "boast": "you gain 1 fame"}
    rules = {"ending": "own", "time_up": "leader", "limits.rounds": 10, "progress": progress}
    fame = {"when": "landing", "if": "fame < 0", "do": "you gain 1 berry"}
    rules |= {"counters.fame.max": 9, "house.fame": fame}
    assert (
        choice_of("allrounder", play_new(choosing("you choose loot or boast", options, rules)))
        == place
    )


@WEIGHING
def test_it_takes_a_win_before_any_riches(bot):
    options = {"loot": "you gain 200 berrys", "board": "you board 1 crew"}
    scene = choosing("you choose loot or board", options)
    scene.give(0, in_hand=[Crew.NAMI], aboard=[Crew.ZORO, Crew.USOPP])
    assert choice_of(bot, play_new(scene)) == 1


@WEIGHING
@pytest.mark.parametrize("rich", [1, 3])
def test_it_sails_to_the_face_up_island_that_gives_most(bot, rich):
    rules = {"board.face_up": True, "islands.meat": 2, "secrets.hoard.do": "you gain 20 berrys"}
    rules |= {"house.ashore": {"when": "landing", "do": "you turn the island"}, "start_berrys": 0}
    scene = arranged(rules).start()
    for island in range(scene.view.island_count):
        scene.view.known[island] = Secret.UNKNOWN + 1 if island == rich else Secret.KURO
    assert choice_of(bot, scene) == rich


@WEIGHING
@pytest.mark.parametrize(
    "void", ["target gains 1 card", "you give 1 card", "you give 1 meat", "target gains storm"]
)
def test_a_step_that_would_do_nothing_does_not_put_it_off(bot, void):
    scene = holding([void, "you gain 1 wind"], {"hand_limit": 3}, target="next", mirror=False)
    scene.give(0, cards=[Card.MIRROR]).give(1, cards=[Card.MIRROR] * 3, storm=True).start()
    assert choice_of(bot, scene) == play(scene.card("new"))


@WEIGHING
@pytest.mark.parametrize("void", ["you gain 1 crew", "you fight", "you steal 2 cards"])
def test_it_pays_nothing_for_a_step_that_would_do_nothing(bot, void):
    scene = holding([void, "you lose 1 berry"], {"rewards.fight": 20}, target="next")
    for token in Crew:
        scene.view.bag[token] = 0
    assert choice_of(bot, scene.give(0, berrys=1).start()) == STOP


def test_the_printed_game_and_plain_cards_need_no_measuring():
    assert not any(has_new_things(load_rules(each)) for each in ({}, {"cards.mission": MISSION}))


def worth_of_first_counter(idea):
    curve = measure_worths(load_rules(all_ideas()[idea].path), bind).counters[0]
    return [*curve.worth][: int(curve.last) + 1]


def test_a_curse_costs_at_most_the_berrys_that_it_takes():
    assert all(-n <= each <= -n / 3 for n, each in enumerate(worth_of_first_counter("curse")))


def test_part_of_a_prizes_price_is_worth_part_of_the_prize():
    """Three clovers buy a crew token, which bots price at three cards: 9 Berrys."""
    none, one, two, three, *_ = worth_of_first_counter("pity-tokens")
    assert 0 == none < one < two < three <= 9


def test_measuring_again_gives_the_same():
    rules = load_rules(MECHANISMS[-1])
    assert bytes(measure_worths.__wrapped__(rules, bind)) == bytes(measure_worths(rules, bind))


@pytest.mark.parametrize("file", MECHANISMS[2:], ids=lambda file: file.stem)
def test_it_plays_the_same_uncompiled(file):
    arm = one_against("test", load_rules(file), builtin("allrounder"), builtin("baseline"))
    game = plain_game(arm, 1, 0)
    list(game.play_out())
    assert game.state.table.turn == play_chunk(arm, 1, range(1), bind).tallies["turns"].sum()


class Inheriting(Bot):
    def choose(self, view):
        return super().choose(view)


class Uncompiled(Bot):
    def guess(self, view):
        self.seen = {view.turn: view.seat}
        return super().guess(view)


@pytest.mark.filterwarnings("ignore:.*plain Python")
@pytest.mark.parametrize(("bot", "compiles"), [(Inheriting, True), (Uncompiled, False)])
def test_a_users_bot_inherits_a_sensible_choice(bot, compiles):
    """Only measuring shows that a pearl, which is cashed for 9, beats 2 Berrys."""
    options = {"coins": {"do": "you gain 2 berrys"}, "pearl": {"do": "you gain 1 pearl"}}
    cash = {
        "when": "turn start",
        "if": "pearls > 0",
        "do": ["you lose 1 pearl", "you gain 9 berrys"],
    }
    rules = {"faces.bones.do": "you choose coins or pearl", "counters.pearls.max": 5}
    arm = lineup_arm(
        "test", load_rules(rules | {"options": options, "house.cash": cash}), [from_class(bot)]
    )
    counted = play_chunk(arm, 1, range(5), bind).tallies
    assert bool(bind(arm.entrants[0]).functions) == compiles
    assert counted["events.picks_of_option_pearl"].sum() == counted["events.choices"].sum() > 0


class Extended(Raider):
    def __init__(self, greed=1):
        self.greed = greed


@pytest.mark.parametrize("bot", [Champion, Raider, Extended])
def test_a_bot_of_an_older_run_does_not_save_up(bot):
    """Release 753c1d0's bots bought meat only to launch."""
    older = migrate({"command": "run", BEGAN_IN: 2}).bot(from_class(bot))
    scene = holding(["you gain 30 berrys"], if_="meat >= 2").give(0, berrys=4, meat=1).start()
    scene.stepped.origin = Origin(lineup_arm("test", scene.rules, [older]), 1, 0, bind)
    assert scene.stepped.ask(from_class(bot)) == BUY_MEAT != scene.stepped.ask(older)


def test_it_pays_off_a_counter_that_wins_at_zero():
    rules = {"ending": "own", "counters.debt.start": 5}
    rules |= {"actions.repay": {"price": 3, "do": "you lose 1 debt"}}
    rules |= {"house.free": {"when": "turn end", "do": "if debt == 0: you win"}}
    assert tallies(rules, games=100)["unfinished"] == 0
