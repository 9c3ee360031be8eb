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
PATIENCE = 0.8


class Pupil:
    def __init__(self, rules: Rules) -> None:
        self._practice = practice = allocate(Practice)
        open_box(practice.game, rules)
        practice.choose, practice.whims, practice.patience = choose_address(), WHIMS, PATIENCE
        self._practise = _compiled_practise().entry_point

    def practise(self, weights: Weights, key: int, watching: bool, gradient: Weights) -> int:
        """Play one deal, and put what it teaches in `gradient`. Gives the work done."""
        practice = self._practice
        gradient.fill(0)
        practice.mind.net, practice.gradient = weights.ctypes.data, gradient.ctypes.data
        practice.key, practice.watching, practice.game.effort = key, watching, 0
        return int(self._practise(address_of(practice)))


@cache
def _compiled_practise() -> Any:
    return compile_driver(practise, fields_of(Practice))
