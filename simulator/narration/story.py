"""A game's story, in steps. Transcripts, the replay page and `play` all tell it from these."""

import ctypes
import zlib
from dataclasses import dataclass, replace
from functools import cached_property

from simulator.basics.structs import address_of, allocate
from simulator.game.state import Game, Phase
from simulator.narration.words import capitalised, cell_name, seat_name
from simulator.rules.edition import effects_of
from simulator.rules.model import Rules


@dataclass(frozen=True)
class Sentence:
    text: str
    # If only some seats may know it: those seats, and what the others are told, if anything.
    known_to: tuple[int, ...] | None = None
    for_others: str = ""
    new_map: tuple[str, ...] = ()  # the board in characters, if the islands have just moved
    in_transcript: str = ""  # if it differs: recorded transcripts never change their words

    def told_to(self, seat: int | None) -> str:
        hidden = seat is not None and self.known_to is not None and seat not in self.known_to
        return self.for_others if hidden else self.text


@dataclass(frozen=True)
class Step:
    """What happened from a choice, or from a turn's start, up to the next of either."""

    turn: int  # 0 for the set-up
    seat: int  # whose turn it is
    told: tuple[Sentence, ...]
    snapshot: bytes  # `state`, compressed: an edition may run thousands of turns with no choice
    choice_index: int | None = None  # the place in the game's history of the choice that began it
    chooser: int | None = None

    @cached_property
    def state(self) -> Game:
        """A copy of the whole game as it stands afterwards, hidden things too."""
        state, raw = allocate(Game), zlib.decompress(self.snapshot)
        ctypes.memmove(address_of(state), raw, len(raw))
        if 0 < self.turn < state.table.turn:  # A turn's last step is cut as the next turn begins.
            state.table.phase = Phase.BETWEEN_TURNS
        state.table.turn, state.table.active = self.turn, self.seat
        return state

    def sentences(self, seat: int | None = None) -> list[str]:
        """All of them, or what this seat may know. Users' names in them are not yet escaped."""
        return [text for sentence in self.told if (text := sentence.told_to(seat))]


class Story:
    def __init__(self, game: Game, rules: Rules, you: int | None) -> None:
        self.game, self.table, self.effects, self.you = game, game.table, effects_of(rules), you
        self.rules = rules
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
