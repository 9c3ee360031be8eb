"""Listens to a game as it is played, and cuts its story into steps."""

import zlib

from simulator.game.announcing import listen
from simulator.game.events import Event
from simulator.game.state import Game
from simulator.narration.effect_sentences import EffectSentences
from simulator.narration.event_sentences import EventSentences
from simulator.narration.steps import Step
from simulator.narration.story import Story
from simulator.rules.model import Rules


class Narrator:
    """Make it before the game starts, or when it waits. The seat `you` is called "you"."""

    def __init__(self, game: Game, rules: Rules, you: int | None = None) -> None:
        self._story = Story(game, rules, you)
        self._events, self._effects = EventSentences(self._story), EffectSentences(self._story)
        self.card, self.passed_card = self._effects.card, self._effects.passed_card
        self.effect, self.step = self._effects.effect, self._effects.step
        self._steps: list[Step] = []
        self._turn, self._seat = game.table.turn, game.table.active if game.table.turn else 0
        self._choices = 0
        self._began: tuple[int | None, int | None] = None, None
        listen(game, self)

    def choice(self, choice: int) -> None:
        """Call it just before a choice is played."""
        self._began = self._choices, self._story.table.seat
        self._choices += 1
        self._events.choice(choice)

    def event(self, event: int, seat: int, amount: int, detail: int) -> None:
        if event == Event.TURNS:
            self._cut()
            self._turn, self._seat = self._story.table.turn, seat
        elif self._effects.tells(event):
            self._effects.event(event, seat, amount, detail)
        elif amount != 0 or event in (Event.BERRYS_STOLEN, Event.MEAT_STOLEN):
            self._events.event(Event(event), seat, amount, detail)

    def take_steps(self) -> list[Step]:
        """The steps since the last call. Call it whenever the game waits, or is over."""
        self._cut()
        steps, self._steps = self._steps, []
        return steps

    def _cut(self) -> None:
        snapshot = zlib.compress(bytes(self._story.game), 1)  # type: ignore[call-overload]
        self._steps.append(Step(self._turn, self._seat, self._story.take(), snapshot, *self._began))
        self._began = None, None
