"""Bots as people write them."""

import copy
import random
import re
import warnings
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import pytest

import vm_sim
from simulator.engine.arm_player import ArmPlayer
from simulator.records.arms import lineup_arm
from simulator.rules.building import load_rules
from strategies.loading.binding import bind
from tests.plain_games import uncompiled
from vm_sim import SHIP, Bot, Card, Crew, InputError, RunError, Secret, VmSimWarning, nearest_island
from vm_sim.pipeline.lineup import load_bot

BOTS = Path(__file__).parents[2] / "bots"
# Each player's every move lands, and so explores.
FIVE_LANDINGS = {"spinner.faces": [30], "limits.rounds": 5, "deck.storm": 0}
pytestmark = pytest.mark.filterwarnings("ignore:The bot .* cannot be compiled")


def choices(bot, binder=bind, games=range(8), rules=None):
    arm = lineup_arm("test", load_rules(rules or {}), [load_bot(bot)])
    return [list(ArmPlayer(arm, 1, binder).choices(game)) for game in games]


def explorations(bot):
    result = vm_sim.simulate(bots=[bot], games=20, seed=1, rules=FIVE_LANDINGS, charts=False)
    return result.tables["events"].set_index("event").per_game["explorations"]


@pytest.mark.parametrize(
    "name",
    [
        "scorer.py",
        "banker.py",
        "greedy.py",
        "team/mate.py",
        "planner.py",
        "gambler.py",
        "moody.py:Moody",
    ],
)
def test_these_compile_and_play_as_their_python_does(name):
    assert bind(load_bot(f"{BOTS}/{name}")).functions
    played = choices(f"{BOTS}/{name}")
    assert played == choices(f"{BOTS}/{name}", uncompiled)
    assert played != choices("baseline") or name == "team/mate.py"


@pytest.mark.parametrize("name", ["pay_back.py", "diarist.py", "tabulator.py", "shared_memory.py"])
def test_a_game_does_not_depend_on_those_before_it(name):
    assert choices(BOTS / name, games=[5, 5, 0, 5])[::3] == choices(BOTS / name, games=[5]) * 2


def test_every_obstacle_is_told_at_once(bots):
    with pytest.warns(VmSimWarning) as caught:
        bind(load_bot(bots / "diarist.py"))
    source = (bots / "diarist.py").read_text().split("\n")
    lines = {source[int(n) - 1] for n in re.findall(r"line (\d+)", str(caught[0].message))}
    for culprit in ("in self.guesses", "set(", "log.debug", ".append(", "+= 1", "most_common"):
        assert any(culprit in line for line in lines), culprit


class Counting(Bot):
    def __init__(self, landings=1, *, mood="calm"):
        self.left = landings

    def sail(self, view):
        self.left -= 1
        return nearest_island(view) if self.left >= 0 else SHIP


@dataclass(frozen=True, slots=True)
class Frozen(Bot):
    landings: int = 1
    seen: set = field(default_factory=set)

    def sail(self, view):
        self.seen.add(view.turn)
        return nearest_island(view) if len(self.seen) <= self.landings else SHIP


class OnTheClass(Bot):
    landings: int = 1
    book: ClassVar = {"turns": []}

    def sail(self, view):
        self.book["turns"].append(view.turn)
        return nearest_island(view) if len(self.book["turns"]) <= self.landings else SHIP


@pytest.mark.parametrize("bot", [Counting, Frozen, OnTheClass])
def test_parameters_arrive_and_memory_is_fresh_for_each_seat_and_game(bot):
    assert load_bot(bot).parameters == {"landings": 1}
    assert (explorations(bot), explorations(bot(landings=3))) == (4, 12)


def test_a_copy_of_the_view_stays_as_it_was():
    class Nostalgic(Bot):
        first = None

        def sail(self, view):
            if self.first is None:
                self.first, self.hand = copy.deepcopy(view), copy.copy(view.hand)
                self.then = view.turn, vm_sim.distance(view, 0), list(view.hand)
            assert (self.first.turn, vm_sim.distance(self.first, 0), list(self.hand)) == self.then
            return nearest_island(view)

    assert choices(Nostalgic, games=[0]) == choices("baseline", games=[0])


def test_an_instance_counts_only_by_its_parameters():
    assert load_bot(Counting(2)).parameters == {"landings": 2}
    changed = Counting()
    changed.left = 3
    for bot, name in ((changed, "left"), (Counting(mood="wild"), "mood")):
        with pytest.raises(InputError, match=f"has no parameter {name}"):
            load_bot(bot)


@pytest.mark.parametrize("memory", ["SEEN", "Mine.seen", "seen"])
def test_memory_outside_self_is_warned_of(tmp_path, memory):
    (tmp_path / "mine.py").write_text(
        "from vm_sim import *\nSEEN = {}\nclass Mine(Bot):\n    seen = {}\n"
        f"    def guess(self, view, seen={{}}):\n        {memory}[view.turn] = 1\n        return 0"
    )
    with pytest.warns(VmSimWarning, match="(?i)changes .*(seen|guess), which all seats and games"):
        choices(tmp_path / "mine.py")


@pytest.mark.parametrize("turns", ["TURNS", "self.turns"])
def test_an_iterator_that_all_games_share_is_warned_of(tmp_path, turns):
    (tmp_path / "mine.py").write_text(
        "from itertools import cycle\nfrom vm_sim import *\nTURNS = cycle(Crew)\nclass Mine(Bot):\n"
        + "    turns = (token for token in cycle(Crew))\n" * (turns != "TURNS")
        + f"    def guess(self, view):\n        return next({turns})"
    )
    with pytest.warns(VmSimWarning, match="(?i)changes turns, which all seats and games"):
        bind(load_bot(tmp_path / "mine.py"))


class Mood:
    landings = 0


CALM, KEEN, NOBODY = Mood(), Mood(), object()
EAGERNESS = {KEEN: 1}


class Marked(Bot):
    mood, notes = CALM, Mood()
    _enemy: object = NOBODY

    def __init__(self, style=KEEN):
        self.style = style

    def sail(self, view):
        assert self.mood is CALM and self._enemy is NOBODY
        self.notes.landings += 1
        return nearest_island(view) if self.notes.landings <= EAGERNESS[self.style] else SHIP


def test_an_object_that_the_code_names_stays_itself_and_any_other_is_copied():
    assert explorations(Marked) == 4


def test_random_follows_the_seed_and_is_fair_and_is_left_alone_outside_the_bot():
    class Dice(Bot):
        def __init__(self):
            self.own = random.Random()

        def guess(self, view):
            return (random.randint(0, 2) + self.own.randrange(1) * round(random.gauss())) % 3

    def guesses(seed):
        rules = {"wheel.kuro": 1000, "limits.rounds": 100}
        return re.findall(
            r"guesses (\w+)", vm_sim.replay(game=0, seed=seed, bots=[Dice], set=rules)
        )

    random.seed(5)
    first = guesses(1)
    assert random.random() == 0.6229016948897019  # Python's first number from seed 5
    assert first == guesses(1) != guesses(2)
    counts = Counter(first)
    assert len(counts) == 3
    assert all(abs(n - len(first) / 3) < 4 * (len(first) * 2 / 9) ** 0.5 for n in counts.values())


class Remembers(Bot):
    _plan: int = 0

    def mirror(self, view):
        self._plan = Secret.CARDS
        return True

    def prepare(self, view):
        return self._plan


class Picks(Bot):
    def guess(self, view):
        return max([Card.STORM, Card.CURRENT], key=lambda card: view.hand[card])


class Launches(Bot):
    def prepare(self, view):
        return Crew.ZORO


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (BOTS / "card_as_action.py", r"Card.STORM, .* attack_action\(Card.STORM, seat\)"),
        (Remembers, "Secret.CARDS, which is no choice in prepare"),
        (Picks, "which is no choice in guess"),
        (Launches, r"launch_action\(Crew.ZORO\)"),
    ],
)
def test_a_member_of_the_wrong_enum_is_an_error(bot, message):
    with pytest.raises(RunError, match=message):
        vm_sim.check_bot(bot, games=20, seed=1, charts=False)


def test_a_card_that_is_passed_for_an_action_is_warned_of():
    class Asks(Bot):
        def mirror(self, view):
            return vm_sim.can(view, Card.MIRROR)

    with pytest.warns(VmSimWarning, match="Asks passes a card to can"):
        bind(load_bot(Asks))


def test_a_number_worked_out_from_an_enum_is_a_choice():
    class Sums(Bot):
        def guess(self, view):
            return Secret.CARDS - Secret.CARDS if view.hand[Card.STORM] else Crew.ZORO

    with warnings.catch_warnings(action="error"):
        assert choices(Sums, games=[0])


def test_the_order_of_a_set_is_not_repeatable(bots):
    with pytest.warns(VmSimWarning, match="line 9: .* set of texts"):
        result = vm_sim.check_bot(bots / "set_order.py", games=8, seed=1, charts=False)
    assert result.failed and "NOT repeatable" in result.summary()
