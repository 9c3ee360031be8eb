"""The two bots that all others are measured against."""

from simulator.game.state import View
from strategies.bot import Bot
from strategies.helpers import random_choice


class Baseline(Bot):
    """The fixed yardstick: every card at once, and the nearest island."""


class Random(Bot):
    """Makes any legal choice, all equally likely."""

    def prepare(self, view: View) -> int:
        return random_choice(self.luck, view)

    sail = guess = give_up = take = prepare

    def mirror(self, view: View) -> bool:
        return random_choice(self.luck, view) == 1
