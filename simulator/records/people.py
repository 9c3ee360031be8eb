"""The people at the table: their ages and dexterity, which are no part of the rules or the bots."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    age: float = 0.0  # equal ages are put in a random order in each game
    dexterity: float = 1.0


@dataclass(frozen=True)
class People:
    """Who sits where in an arm. Each seating gives every seat's place in `persons`."""

    persons: tuple[Person, ...]
    seatings: tuple[tuple[int, ...], ...]
    games_per_seating: int = 1

    def seated(self, game: int) -> list[Person]:
        seating = self.seatings[game // self.games_per_seating % len(self.seatings)]
        return [self.persons[place] for place in seating]
