"""One thread's place to practise in."""

from functools import cache
from typing import Any

from simulator.basics.structs import address_of, allocate, fields_of
from simulator.game.setup import open_box
from simulator.native.compiler import compile_driver
from simulator.rules.model import Rules
from strategies.builtin.expert.practising import Practice, practise
from strategies.builtin.expert.weights import Weights
from strategies.loading.expert_binding import choose_address

WHIMS = 0.02


class Pupil:
    def __init__(self, rules: Rules) -> None:
        self._practice = practice = allocate(Practice)
        open_box(practice.game, rules)
        practice.choose, practice.whims = choose_address(), WHIMS
        self._practise = _compiled_practise().entry_point

    def begin_batch(self, weights: Weights, watching: bool, patience: float) -> None:
        practice = self._practice
        practice.mind.net, self._weights = weights.ctypes.data, weights
        practice.watching, practice.patience = watching, patience

    def practise(self, key: int, gradient: Weights) -> int:
        """Play one deal, and put what it teaches in `gradient`. Gives the work done."""
        practice = self._practice
        gradient.fill(0)
        practice.key, practice.gradient, practice.game.effort = key, gradient.ctypes.data, 0
        return int(self._practise(address_of(practice)))


@cache
def _compiled_practise() -> Any:
    return compile_driver(practise, fields_of(Practice))
