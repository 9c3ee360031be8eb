"""The few steps of a game at which the chances of winning moved most."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.output.replay.frames import Frame
from simulator.rules.pieces import NOBODY

MOST_POINTS = 5
LEAST_SWING = 0.05
ROUNDS_APART = 2  # Or the last few launches would take every place.


class TurningPoint(NamedTuple):
    frame: int
    seat: int  # whose chance moved most
    before: float
    after: float

    @property
    def swing(self) -> float:
        return abs(self.after - self.before)


def turning_points(frames: Sequence[Frame], players: int) -> list[TurningPoint]:
    """In the game's order. The end itself, won or unfinished, is none."""
    by_turn: dict[int, TurningPoint] = {}
    for point in sorted(_swings(frames), key=lambda point: -point.swing):
        turn = frames[point.frame]["turn"]
        is_apart = all(abs(turn - other) >= ROUNDS_APART * players for other in by_turn)
        if point.swing >= LEAST_SWING and is_apart and len(by_turn) < MOST_POINTS:
            by_turn[turn] = point
    return sorted(by_turn.values())


def _swings(frames: Sequence[Frame]) -> list[TurningPoint]:
    swings = []
    for place, frame in enumerate(frames[1:], 1):
        if any(frame.get("chances", ())) and frame["changed"].get("winner", NOBODY) == NOBODY:
            seats = enumerate(zip(frames[place - 1]["chances"], frame["chances"], strict=True))
            moves = [TurningPoint(place, seat, *chances) for seat, chances in seats]
            # Between two players the moves are equal, and the mover's tells the story.
            swings.append(
                max(moves, key=lambda move: (round(move.swing, 3), move.seat == frame["seat"]))
            )
    return swings
