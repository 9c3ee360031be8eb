"""Bots whose strength is known by design, and rules under which a game takes a few turns."""

from typing import Annotated

from vm_sim import SHIP, Between, Bot, nearest_island, random_fraction

QUICK = {
    "ending": "collect",
    "spinner.faces": [30],
    "wheel.flag": 100,
    "islands.berrys": 2,
    "islands.cards": 1,
    "islands.kuro": 1,
    "islands.meat": 1,
}


class Clumsy(Bot):
    """Wastes a share of its turns. With no slips, it is `baseline`."""

    slips: Annotated[float, Between(0, 1)] = 0.0

    def sail(self, view):
        return SHIP if random_fraction(self.luck) < self.slips else nearest_island(view)
