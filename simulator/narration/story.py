"""The sentences told so far, and how they speak of the players."""

from dataclasses import replace

from simulator.game.state import Game
from simulator.narration.steps import Sentence
from simulator.narration.words import capitalised, cell_name, seat_name
from simulator.rules.edition import effects_of
from simulator.rules.model import Rules


class Story:
    def __init__(self, game: Game, rules: Rules, you: int | None) -> None:
        self.game, self.table, self.effects, self.you = game, game.table, effects_of(rules), you
        self._told: list[Sentence] = []
        self._berth = self.table.berth

    def name(self, seat: int) -> str:
        return "you" if seat == self.you else seat_name(seat)

    def verb(self, seat: int, verb: str) -> str:
        """The verb as it follows that seat's name."""
        if seat == self.you:
            return verb
        return "has" if verb == "have" else verb + ("es" if verb.endswith(("s", "h")) else "s")

    def subject(self, seat: int) -> str:
        return capitalised(self.name(seat))

    def does(self, seat: int, verb: str) -> str:
        """The start of a sentence: "Seat 2 buys", or "You buy"."""
        return f"{self.subject(seat)} {self.verb(seat, verb)}"

    def say(self, sentence: str | Sentence) -> None:
        self.follow_ship()
        self._told.append(Sentence(sentence) if isinstance(sentence, str) else sentence)

    def correct(self, text: str) -> None:
        """Reword the latest sentence, now that more is known."""
        self._told[-1] = replace(self._told[-1], text=text)

    def take(self) -> tuple[Sentence, ...]:
        self.follow_ship()
        told, self._told = tuple(self._told), []
        return told

    def follow_ship(self) -> None:
        """Its move is no event."""
        if self.table.berth != self._berth:
            self._berth = self.table.berth
            self.say(f"The ship moves to {cell_name(self.table.ship_x, self.table.ship_y)}.")
