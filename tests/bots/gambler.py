"""`from random import`, a list of priorities, and append."""
from random import choice, randint, random, shuffle

from vm_sim import *

PRIORITIES = [Card.STEAL_CREW, Card.STEAL_BERRYS, Card.STORM]


def attacks(view):
    found = []
    rivals = list(opponents(view))
    shuffle(rivals)
    for card in PRIORITIES:
        for seat in rivals:
            if can(view, attack_action(card, seat)):
                found.append(attack_action(card, seat))
    return found


class Gambler(Bot):
    daring: float = 0.7

    def prepare(self, view):
        options = attacks(view)
        if options and random() < self.daring:
            return choice(options[:2])
        return super().prepare(view)

    def guess(self, view):
        return choice(legal_choices(view))

    def mirror(self, view):
        return randint(1, 6) > 1
