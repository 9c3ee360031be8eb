"""One thread's place to practise in."""

from functools import cache
from typing import Any, NamedTuple

from simulator.basics.structs import address_of, allocate, fields_of
from simulator.game.setup import open_box
from simulator.native.compiler import compile_driver
from simulator.rules.model import Rules
from strategies.builtin.expert.practising import Practice, practise
from strategies.builtin.expert.weights import Weights
from strategies.loading.expert_binding import choose_address

WHIMS = 0.02


class Batch(NamedTuple):
    """What the games of one batch share. `Practice` explains the last three."""

    playing: Weights
    learning: Weights
    watching: bool
    patience: float
    longest: float


class Pupil:
    def __init__(self, rules: Rules) -> None:
        self._practice = practice = allocate(Practice)
        open_box(practice.game, rules)
        practice.choose, practice.whims = choose_address(), WHIMS
        self._practise = _compiled_practise().entry_point

    def begin_batch(self, batch: Batch) -> None:
        practice, self._batch = self._practice, batch  # kept, for the sake of its addresses
        practice.mind.net, practice.net = batch.playing.ctypes.data, batch.learning.ctypes.data
        practice.watching, practice.patience = batch.watching, batch.patience
        practice.longest = batch.longest

    def practise(self, key: int, gradient: Weights) -> tuple[int, int]:
        """Play one deal, and put what it teaches in `gradient`. Gives its work and its moments."""
        practice = self._practice
        gradient.fill(0)
        practice.key, practice.gradient, practice.game.effort = key, gradient.ctypes.data, 0
        return self._practise(address_of(practice)), practice.length


@cache
def _compiled_practise() -> Any:
    return compile_driver(practise, fields_of(Practice))
