"""OpenSpiel's `pig` for four random players. Dice rolls are played but not counted as decisions."""

import random
import time
from collections.abc import Callable
from typing import Any

import pyspiel

GAMES = 600
PLAYERS = 4
PIG = pyspiel.load_game("pig", {"players": PLAYERS})
BOTS = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(PLAYERS)]


def play_in_cpp(state: Any, dice: random.Random) -> None:
    pyspiel.evaluate_bots(state, BOTS, dice.getrandbits(30))


def play_from_python(state: Any, dice: random.Random) -> None:
    # The die is fair, so its faces can be picked as any other legal action is.
    while not state.is_terminal():
        state.apply_action(dice.choice(state.legal_actions()))


def decisions_per_second(play: Callable[[Any, random.Random], None]) -> float:
    dice, states = random.Random(1), [PIG.new_initial_state() for _ in range(GAMES)]
    began = time.perf_counter()
    for state in states:
        play(state, dice)
    seconds = time.perf_counter() - began
    return sum(step.player >= 0 for state in states for step in state.full_history()) / seconds
