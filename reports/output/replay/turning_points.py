"""The few steps of a game at which the chances of winning moved most."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.output.replay.frames import Frame
from simulator.rules.pieces import NOBODY

MOST_POINTS = 5
LEAST_SWING = 0.05


class TurningPoint(NamedTuple):
    frame: int
    seat: int  # whose chance moved most
    before: float
    after: float

    @property
    def swing(self) -> float:
        return abs(self.after - self.before)


def turning_points(frames: Sequence[Frame]) -> list[TurningPoint]:
    """In the game's order, and at most one in a turn. The win itself is none."""
    by_turn: dict[int, TurningPoint] = {}
    for point in sorted(_swings(frames), key=lambda point: -point.swing):
        if point.swing >= LEAST_SWING:
            by_turn.setdefault(frames[point.frame]["turn"], point)
    return sorted(list(by_turn.values())[:MOST_POINTS])


def _swings(frames: Sequence[Frame]) -> list[TurningPoint]:
    swings = []
    for place, frame in enumerate(frames[1:], 1):
        if "chances" in frame and frame["changed"].get("winner", NOBODY) == NOBODY:
            seats = enumerate(zip(frames[place - 1]["chances"], frame["chances"], strict=True))
            moves = [TurningPoint(place, seat, *chances) for seat, chances in seats]
            # Between two players the moves are equal, and the mover's tells the story.
            swings.append(
                max(moves, key=lambda move: (round(move.swing, 3), move.seat == frame["seat"]))
            )
    return swings
