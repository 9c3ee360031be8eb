"""A table of weights on the class, a property, a nested function and a NamedTuple."""
import math
from typing import NamedTuple

import vm_sim
from vm_sim import Secret


class Option(NamedTuple):
    worth: float
    island: int


class Planner(vm_sim.Bot):
    WORTH = {Secret.BERRYS: 2, Secret.CARDS: 3.5, Secret.MEAT: 1, Secret.KURO: 0.5}

    def __init__(self, patience=2, *, curiosity=1.5):
        self.patience = patience
        self.curiosity = curiosity
        self.visits = [0] * 32

    @property
    def boldness(self):
        return math.sqrt(self.patience)

    def sail(self, view):
        def turns_to(island):
            return math.ceil(max(0, vm_sim.distance(view, island) - view.spin) / 4)

        options = [
            Option(self.WORTH.get(view.known[i], self.curiosity) - self.boldness * turns_to(i) - 0.1 * self.visits[i], i)
            for i in vm_sim.open_islands(view)
        ]
        options.sort(key=lambda option: option.worth, reverse=True)
        goal = options[0].island
        self.visits[goal] += 1
        return goal
