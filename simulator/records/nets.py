"""What an expert has learned, and how it did in its exam. Plain data, with no code."""

import base64
import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import TypeAdapter

# A shortfall is clear when it passes this many standard errors.
CLEARLY = 1.96
# So many more unfinished games than another bot leaves are not held against the expert.
UNFINISHED_ALLOWED = 0.01
LEAST_EFFORT, MOST_EFFORT = 0.001, 1_000


class Score(NamedTuple):
    """A lone expert's games at a table of one other bot."""

    wins: int
    finished: int
    games: int

    @property
    def share(self) -> float:
        """Of the finished games. With none finished, nobody was beaten."""
        return self.wins / self.finished if self.finished else 1.0


@dataclass(frozen=True)
class Exam:
    players: int
    rival: str  # the built-in whose table the expert found hardest
    score: Score  # at that table, on fresh deals
    finisher: str  # the built-in whose own table finishes most games
    games: int  # at that table, and at a table of experts
    finisher_unfinished: int
    unfinished: int

    @property
    def is_weaker(self) -> bool:
        fair, finished = 1 / self.players, self.score.finished
        return fair * finished - self.score.wins > CLEARLY * math.sqrt(finished * fair * (1 - fair))

    @property
    def stalls(self) -> bool:
        both = self.unfinished + self.finisher_unfinished
        luck = CLEARLY * math.sqrt(both * (1 - both / (2 * self.games)))
        more = self.unfinished - self.finisher_unfinished
        return more > max(luck, UNFINISHED_ALLOWED * self.games)

    @property
    def failed(self) -> bool:
        return self.is_weaker or self.stalls


@dataclass(frozen=True)
class Net:
    weights: bytes = field(repr=False)  # rows of little-endian 32-bit floats
    layout: int  # which inputs the rows stand for
    rules: Mapping[str, Any]  # those it learned: what bears on play and differs from the default
    effort: float  # 1 is what unasked learning spends
    games: int  # that it learned from, under these rules
    start: str  # the digest of the net that it started from; empty if it started from nothing
    exam: Exam | None = None  # None only while it is being examined
    # At stages of its learning: the games so far, and its score against `champion`s.
    curve: tuple[tuple[int, Score], ...] = ()

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.weights).hexdigest()[:20]

    def __hash__(self) -> int:
        return hash(self.digest)


def net_to_text(net: Net) -> str:
    """One line of JSON, in ASCII."""
    plain = asdict(net)
    weights = base64.b64encode(plain.pop("weights")).decode()
    return json.dumps(plain | {"digest": net.digest, "weights": weights})


def net_from_text(text: str) -> Net:
    """Raises one of `storage.encoding.DAMAGE` if the text is no net."""
    plain = json.loads(text)
    weights = base64.b64decode(plain["weights"], validate=True)
    net = TypeAdapter(Net).validate_python(plain | {"weights": weights})
    if net.digest != plain["digest"]:
        raise ValueError("the expert's weights have been changed since they were saved")
    return net
