"""A game's story, in steps. Transcripts, the replay page and `play` all tell it from these."""

import ctypes
import zlib
from dataclasses import dataclass
from functools import cached_property

from simulator.basics.structs import address_of, allocate
from simulator.game.state import Game, Phase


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
