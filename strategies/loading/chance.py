"""Gives a bot a `random` that draws from the bot's own stream, so that the seed still decides.

The stand-in is Python's own `random` for any code that runs outside a bot.
"""

import random
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from simulator.rules import luck
from simulator.rules.luck import Stream
from strategies.helpers import LARGEST_BOUND


class _Now(threading.local):
    dice: Any = random


_now = _Now()


class Dice(random.Random):
    """All of `random` follows from these few. The compiled forms are in idioms.py."""

    def __init__(self, stream: Stream) -> None:
        super().__init__()
        self._stream = stream

    def random(self) -> float:
        return luck.fraction(self._stream)

    def getrandbits(self, k: int) -> int:
        words = [luck.next_word(self._stream) << place for place in range(0, k, 64)]
        return sum(words) & (1 << k) - 1

    def _randbelow(self, bound: int) -> int:
        if bound < LARGEST_BOUND:
            return luck.below(self._stream, bound)
        return self.getrandbits(bound.bit_length() + 64) % bound

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return self.normalvariate(mu, sigma)  # Python's keeps a number back for the next call.

    def seed(self, *given: object, **named: object) -> None:
        pass


class Random(random.Random):
    """A bot's `random.Random()` is seeded from the bot's stream, and not by the system."""

    def seed(self, a: Any = None, version: int = 2) -> None:
        is_ours = a is None and _now.dice is not random
        super().seed(_now.dice.getrandbits(64) if is_ours else a, version)


def _stand_in(name: str) -> Callable[..., Any]:
    def draw(*given: Any, **named: Any) -> Any:
        return getattr(_now.dice, name)(*given, **named)

    draw.__name__ = draw.__qualname__ = name
    return draw


DRAWS = {name: _stand_in(name) for name in random.__all__ if hasattr(Dice, name)}
RANDOM = ModuleType("random")
vars(RANDOM).update(vars(random) | DRAWS | {"Random": Random})
_STAND_INS = {id(getattr(random, name)): getattr(RANDOM, name) for name in [*DRAWS, "Random"]}
_STAND_INS[id(random)] = RANDOM


def is_stand_in(value: object) -> bool:
    return any(value is each for each in _STAND_INS.values())


def with_dice(dice: random.Random, function: Callable[..., Any], *given: Any) -> Any:
    """Calls it, with the stand-in drawing from these dice."""
    before, _now.dice = _now.dice, dice
    try:
        return function(*given)
    finally:
        _now.dice = before


def put_stand_ins_in(functions: Iterable[FunctionType]) -> None:
    """For code that imported the real `random`, as in a notebook."""
    for function in functions:
        for name, value in list(function.__globals__.items()):
            if id(value) in _STAND_INS:
                function.__globals__[name] = _STAND_INS[id(value)]
        for cell in function.__closure__ or ():
            with suppress(ValueError, KeyError):  # Not assigned yet, or nothing of `random`.
                cell.cell_contents = _STAND_INS[id(cell.cell_contents)]
        if defaults := function.__defaults__:
            function.__defaults__ = tuple(_STAND_INS.get(id(each), each) for each in defaults)
