"""A dict of scores that is built in each decision, and None for "no plan yet"."""
from vm_sim import Bot, can, distance, open_islands, ship_distance


class Tabulator(Bot):
    def __init__(self, pull: float = 0.3):
        self.pull = pull
        self.plan = None

    def sail(self, view):
        if self.plan is None or not can(view, self.plan):
            costs = {i: distance(view, i) + self.pull * ship_distance(view, i) for i in open_islands(view)}
            self.plan = min(costs, key=costs.get)
        return self.plan
