"""Listens to a game as it is played, and cuts its story into steps."""

from simulator.basics.structs import allocate, copy_into
from simulator.game.announcing import listen
from simulator.game.state import Game
from simulator.narration.steps import Sentence, Step
from simulator.narration.transcript import _Narrator


class Narrator(_Narrator):
    """Make it when the game is set up, but not yet started."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.berth = self.table.berth
        self._told: list[Sentence] = []
        self._steps: list[Step] = []
        self._turn = self._seat = self._choices = 0
        self._began: tuple[int | None, int | None] = None, None
        listen(game, self)

    def say(self, sentence: str) -> None:
        if sentence.startswith("A hit!"):
            self._told.pop()
        self.lines.append("")
        self._told.append(Sentence(sentence[0].upper() + sentence[1:]))

    def choice(self, choice: int) -> None:
        self._began = self._choices, self.table.seat
        self._choices += 1
        super().choice(choice)

    def begin_turn(self, seat: int) -> None:
        self._cut()
        self._turn, self._seat = self.table.turn, seat

    def take_steps(self) -> list[Step]:
        """The steps since the last call. Call it whenever the game waits, or is over."""
        self._cut()
        steps, self._steps = self._steps, []
        return steps

    def _cut(self) -> None:
        self.follow_ship()
        state = allocate(Game)
        copy_into(state, self.game)
        state.table.turn, state.table.active = self._turn, self._seat
        self._steps.append(Step(self._turn, self._seat, tuple(self._told), state, *self._began))
        self._told, self._began = [], (None, None)
