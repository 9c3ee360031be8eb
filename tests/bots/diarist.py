"""Logging, a Counter, a deque and a generator that lasts all game."""
import logging
import random
from collections import Counter, deque

from vm_sim import Bot, Crew, can, distance, open_islands

log = logging.getLogger(__name__)


class Diarist(Bot):
    def __init__(self):
        self.recent = deque(maxlen=3)
        self.attackers = Counter()
        self.guesses = self.in_turn()

    def in_turn(self):
        while True:
            yield from random.sample(list(Crew), 3)

    def guess(self, view):
        return next(token for token in self.guesses if can(view, token))

    def sail(self, view):
        fresh = set(open_islands(view)) - set(self.recent) or set(open_islands(view))
        goal = min(fresh, key=lambda island: (distance(view, island), island))
        log.debug(f"turn {view.turn}: heading for {goal}")
        self.recent.append(goal)
        return goal

    def mirror(self, view):
        self.attackers[view.rival] += 1
        return view.rival == self.attackers.most_common(1)[0][0]
