"""A game's story, in steps. Transcripts, the replay page and `play` all tell it from these."""

from dataclasses import dataclass

from simulator.game.state import Game


@dataclass(frozen=True)
class Sentence:
    text: str
    # If only some seats may know it: those seats, and what the others are told, if anything.
    known_to: tuple[int, ...] | None = None
    for_others: str = ""

    def told_to(self, seat: int | None) -> str:
        hidden = seat is not None and self.known_to is not None and seat not in self.known_to
        return self.for_others if hidden else self.text


@dataclass(frozen=True)
class Step:
    """What happened from a choice, or from a turn's start, up to the next of either."""

    turn: int  # 0 for the set-up
    seat: int  # whose turn it is
    told: tuple[Sentence, ...]
    state: Game  # a copy of the whole game as it stands afterwards, hidden things too
    choice_index: int | None = None  # the place in the game's history of the choice that began it
    chooser: int | None = None

    def sentences(self, seat: int | None = None) -> list[str]:
        """All of them, or what this seat may know. Users' names in them are not yet escaped."""
        return [text for sentence in self.told if (text := sentence.told_to(seat))]
