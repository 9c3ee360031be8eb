"""Games played with no compiled code: the uncompiled rules, and bots as plain Python."""

from simulator.basics.structs import allocate
from simulator.game.setup import set_up
from simulator.rules.limits import MAX_PLAYERS
from simulator.rules.luck import Purpose, Stream, derive, start_stream
from strategies.loading.binding import bind
from tests.simulator.game.scene import Scene


class PlainGame:
    """Game `number` of an arm without handicaps."""

    def __init__(self, arm, seed, number):
        key = derive(seed, number // arm.games_per_deal)
        self.scene = Scene(arm.rules)
        set_up(self.scene.game, key)
        self.deciders = []
        for seat, entrant in enumerate(arm.seating_of(number)):
            binding, luck = bind(arm.entrants[entrant]), allocate(Stream)
            start_stream(luck, key, Purpose.BOT, entrant * MAX_PLAYERS + seat)
            self.deciders.append(binding.deciders(bytes(luck) + binding.memory[8:]))
        self.scene.start()

    def decide(self):
        view = self.scene.view
        return int(self.deciders[view.seat][view.decision](view))

    def choices(self):
        while not self.scene.over:
            choice = self.decide()
            self.scene.choose(choice)
            yield choice
