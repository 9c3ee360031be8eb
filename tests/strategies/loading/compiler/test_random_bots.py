"""Small bots, written at random, play the same games compiled as in plain Python."""

from random import Random
from string import Template
from textwrap import indent

import pytest

from simulator.engine.arm_player import ArmPlayer
from simulator.records.arms import lineup_arm
from simulator.rules.building import load_rules
from strategies.loading.binding import bind
from tests.plain_games import uncompiled
from vm_sim.pipeline.lineup import load_bot

# A grammar: each $name stands for one of that name's forms. The leaves end the nesting.
LEAVES = {
    "whole": ["a", "b", "3", "-7", "view.spin", "view.me.berrys", "self.step", "self._row[-1]"],
    "float": ["x", "0.1", "-2.5", "self._mean", "hit_chance(view)"],
    "truth": ["view.me.launcher", "(a < b)", "(view.turn % 2 == 0)"],
    "items": ["open_islands(view)", "self._row", "range(a % 4 + 1)", "view.bag"],
    "step": ["a = $whole % 41 - 20", "b = $whole % 23 - 9", "x = $float % 7.5 - 3"],
}
# Numba takes these as they are written.
SIMPLE = {
    "whole": [
        *("($whole + $whole)", "($whole - $truth)", "($whole * $whole)", "(-$whole)"),
        *("($whole // (abs($whole) + 1))", "($whole % -5)", "divmod($whole, -3)[a % 2]"),
        *("($whole >> 1)", "($whole & $whole)", "($whole ^ 5 << b % 3)", "($whole % 9) ** 2"),
        *("min($whole, $whole)", "($whole if $truth else $whole)", "($whole or $whole)"),
        *("int($float)", "round($whole / 2)", "floor($float)", "TABLE[$whole % 6 - 3]"),
        "halved($whole)",
    ],
    "float": [
        *("($float + $whole)", "($float * $float)", "($whole / 3)", "($float // 0.7)"),
        *("($float % -1.5)", "max($float, $whole)", "sqrt(abs($float))"),
    ],
    "truth": [
        *("($whole < $whole <= $whole)", "($float > $whole)", "(not $whole)"),
        *("($truth and $truth)", "($whole in TABLE)", "in_reach(view, $whole % 12)"),
    ],
    "step": [
        *LEAVES["step"],
        "self._row[$whole % 6 - 3] = $whole % 11",
        "self._mean += ($float % 9 - self._mean) / 4",
        "a, b = b, $whole % 17",
        "if $truth:\n    a -= 3\nelif $truth:\n    b += 1\nelse:\n    x = -x",
        "for n in $items:\n    if $truth:\n        continue\n    a = (3 * a + n) % 37",
        "for n in $items:\n    if n > $whole:\n        break\nelse:\n    b -= 2",
        "while a > -20 and $truth:\n    a -= 6",
    ],
}
# These must be rewritten first.
EVERYDAY = {
    "whole": [
        *("sum(n * $whole for n in $items)", "len($list)", "$list[-1]", "self._scored($whole)"),
        *("max($items, key=lambda n: (n + $whole) % 3)", "WORTH.get($whole % 5, $whole)"),
        *("min((n for n in $items if n > $whole), default=-1)", "gap($whole)", "self.twice"),
        *("next((n for n in $items if n % 3 == a % 3), 9)", "random.choice($list)"),
        *("random.randint(-2, abs(b))", "PRICES[$whole % 3]"),
    ],
    "float": ["sum(n / 7 for n in $items)", "max($float * n for n in $items)", "random.random()"],
    "truth": [
        *("any(n == $whole for n in $items)", "all($truth for _ in $items)"),
        *("($whole in {1, 4, -3})", "($whole not in $list)"),
    ],
    "list": [
        *("[n - $whole for n in $items]", "[n + m for n in $items for m in PRICES if m != n]"),
        *("sorted($items, key=lambda n: n * $whole % 3, reverse=$truth)", "list(reversed($list))"),
    ],
    "step": [
        "row = $list\nrow[0] += 1\nfor place, n in enumerate(row):\n    b = (b + place * n) % 29",
        "row = $list\nrandom.shuffle(row)\nb = row[0] % 13",
    ],
}
# Every value goes into a running sum, which picks the goal, so that no difference stays hidden.
BOT = """import random
from math import floor, sqrt
from vm_sim import *
TABLE, PRICES, WORTH = (4, -1, 9), [2, 5, 3], {{0: 7, 3: -2}}
def halved(n):
    return n // 2
class Mine(Bot):
    step: int = 2
    _sum: int = 0
    _mean: float = 0.0
    _row: list[int] = [1, 0, 2]
    def _scored(self, n):
        return n * self.step - self._row[0]
    @property
    def twice(self):
        return 2 * self._sum
    def sail(self, view):
        a, b, x = view.turn % 19, view.me.x - 9, view.spin / 4
{steps}
        goal, skipped = SHIP, self._sum % 11
        for island in open_islands(view):
            if skipped == 0:
                goal = island
            skipped -= 1
        return goal
"""
SUM = "self._sum = (31 * self._sum + 7 * a + b + int(x * 2**30)) % 1009"


def write_bot(seed, everyday):
    dice = Random(seed)

    class Forms:
        def __init__(self, depth):
            self.depth = depth

        def __getitem__(self, kind):
            if self.depth <= 0 or (kind == "items" and not everyday):
                forms = LEAVES.get(kind, ["[n for n in $items]"])
            elif kind == "items":
                forms = [*LEAVES[kind], "$list"]
            else:
                is_everyday = everyday and (kind == "list" or dice.random() < 0.4)
                forms = (EVERYDAY if is_everyday else SIMPLE)[kind]
            return Template(dice.choice(forms)).substitute(Forms(self.depth - 1))

    steps = ["def gap(n):\n    return abs(n - a)", "b += gap(1)"] if everyday else []
    steps += [f"{Forms(3)['step']}\n{SUM}" for _ in range(6)]
    return BOT.format(steps=indent("\n".join(steps), " " * 8))


@pytest.mark.parametrize("everyday", [False, True])
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.filterwarnings("error::vm_sim.VmSimWarning")  # It must not fall back on Python.
def test_a_random_bot_plays_alike_compiled_or_not(tmp_path, seed, everyday):
    (path := tmp_path / "mine.py").write_text(source := write_bot(seed, everyday))
    bot = load_bot(path)
    assert bind(bot).functions and bind(bot).is_rewritten == everyday, source
    arm = lineup_arm("test", load_rules({"limits.rounds": 20}), [bot])
    compiled, plain = (
        [list(ArmPlayer(arm, seed, binder).choices(game)) for game in range(3)]
        for binder in (bind, uncompiled)
    )
    assert compiled == plain, source
