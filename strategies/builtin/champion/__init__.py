"""The best hand-written bot. It scores every choice by trained weights, and takes the best."""

from simulator.game.state import View
from simulator.rules.pieces import Card
from strategies.baseline import worth_taking
from strategies.builtin.appraisal import is_designed, worth_of_mirroring
from strategies.builtin.champion.preparing import best_action
from strategies.builtin.champion.sailing import best_goal
from strategies.builtin.champion.weights import Weights
from strategies.builtin.tactics import cheapest_loss, scarcest


class Champion(Weights):
    """The skill ceiling: looks ahead, and times its cards and launches."""

    def prepare(self, view: View) -> int:
        return best_action(self, view)

    def sail(self, view: View) -> int:
        return best_goal(self, view)

    def give_up(self, view: View) -> int:
        return cheapest_loss(view)

    def take(self, view: View) -> int:
        return scarcest(view, worth_taking(view))

    def mirror(self, view: View) -> bool:
        if is_designed(view, view.card):
            return worth_of_mirroring(view) > 0
        spare = self.mirror_spare * (view.hand[Card.MIRROR] - 1)
        if view.card == Card.STORM:
            return self.mirror_storm + spare > 0
        if view.card == Card.STEAL_BERRYS:
            return self.mirror_theft + spare > 0
        return True
