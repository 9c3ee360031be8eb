"""Learning by self-play, in fixed batches, so that any number of threads gives the same net."""

import hashlib
import io
import json
import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from simulator.basics.errors import InputError
from simulator.basics.structs import address_of, allocate, fields_of
from simulator.basics.values import as_float
from simulator.basics.version import ENGINE_VERSION
from simulator.game.setup import install_rules
from simulator.records.nets import LEAST_EFFORT, MOST_EFFORT, Net
from simulator.rules.effect_tables import GROUPS
from simulator.rules.keys import Value, differences, is_clock, is_wording
from simulator.rules.luck import derive
from simulator.rules.model import Rules
from simulator.rules.pieces import NOBODY
from strategies.builtin import BUILTINS, hash_of_builtin
from strategies.builtin.expert.features import LAYOUT
from strategies.builtin.expert.network import Weights, aligned, initial_weights, weights_of
from strategies.builtin.expert.td_lambda import Episode, play_episode

# The budget counts tables evaluated, and not games, so that long games take no longer to learn.
FIRST_WORK = 10_000_000
# Each round's work, as a multiple of the first's, and Adam's step as it begins. A small change
# needs small steps: larger ones would shake out more than they teach.
ROUNDS = ((1, 0.002), (1, 0.005), (2, 0.005), (3, 0.004), (3, 0.003))
FEWEST_IF_NEW = 3  # rounds, where there are new things to get to know, or the change proves large
LEAST_WORK = 500  # Even a game that is over at once takes time.
EFFORT_VARIABLE = "VM_SIM_EXPERT_EFFORT"

BATCH_GAMES = 8

# Adam (Kingma and Ba, 2015). Its step warms up, and falls to nothing in each round.
WARM_UP_BATCHES = 20
BETA_1, BETA_2 = 0.8, 0.99
DAMPING = 0.6  # keeps an input that is seldom seen from taking whole steps
# The net that plays is a running mean over this share of the batches so far. The noise of a few
# games can make the latest weights prefer the open sea, and then a whole table stalls.
SMOOTHING = 0.15

# A net that has not learned the rules may never finish a game. Then `baseline` plays first.
IMITATED_GAMES = 500
EPSILON = 0.02  # the share of choices that are made by lot
LAMBDA = 0.93  # of TD(λ), for each position that is recorded
LONG_GAME = 2.0  # times the mean


@dataclass(frozen=True)
class TrainingJob:
    """What is to be learned. Its seed follows from the rules alone."""

    rules: Rules
    start: Net | None = field(repr=False)  # None to start from nothing
    effort: float  # each round's work, as a multiple of the usual

    @cached_property
    def changes(self) -> dict[str, Value]:
        return rules_in_play(self.rules)

    @cached_property
    def seed(self) -> int:
        return int.from_bytes(_digest(self.changes)[:8])

    def work_in(self, rounds: int) -> int:
        return round(FIRST_WORK * self.effort * sum(work for work, _ in ROUNDS[:rounds]))

    @property
    def fewest_rounds(self) -> int:
        is_new = self.start is None or any(key.split(".")[0] in GROUPS for key in self.changes)
        return FEWEST_IF_NEW if is_new else 1

    @property
    def start_digest(self) -> str:
        return self.start.digest if self.start else ""

    @cached_property
    def key(self) -> str:
        """Names all that the net and its test games depend on."""
        code = [ENGINE_VERSION, *map(hash_of_builtin, BUILTINS)]
        return _digest(self.changes, self.start_digest, float(self.effort), code).hex()[:20]

    def net_of(self, games: int, weights: Weights) -> Net:
        data = weights.astype("<f4").tobytes()
        return Net(data, LAYOUT, self.changes, self.effort, games, self.start_digest)

    def gave(self, net: Net) -> bool:
        mine = self.changes, self.start_digest, self.effort
        return net.exam is not None and (net.rules, net.start, net.effort) == mine


def rules_in_play(rules: Rules) -> dict[str, Value]:
    """How these rules differ from the defaults, leaving out names and the clock."""
    changes = differences(Rules(), rules).items()
    return {key: value for key, value in changes if not (is_wording(key) or is_clock(key))}


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()


def read_effort(given: object, what: str) -> float:
    effort = as_float(given, what, typed=True)
    if not LEAST_EFFORT <= effort <= MOST_EFFORT:
        raise InputError(
            f"{what} is a multiple of the usual learning, from {LEAST_EFFORT} to "
            f"{MOST_EFFORT:,}, not {effort:g}."
        )
    return effort


def default_effort() -> float:
    """1, unless a test of the product has turned it down."""
    return read_effort(os.environ.get(EFFORT_VARIABLE) or 1, EFFORT_VARIABLE)


@dataclass
class Checkpoint:
    """How far learning has come. It can be stored after any batch, and go on from there."""

    weights: Weights  # those that play
    latest: Weights  # those that learn
    mean: Weights  # the running mean of the gradient
    mean_square: Weights  # and of its square
    stages: list[tuple[int, Weights]]  # at the start, and after each round: the games, and the net
    imitates: bool
    batches: int = 0
    work: int = 0
    positions: int = 0

    @classmethod
    def first(cls, job: TrainingJob) -> Self:
        weights = weights_of(job.start) if job.start else initial_weights(job.seed)
        arrays = weights.copy(), weights.copy(), np.zeros_like(weights), np.zeros_like(weights)
        return cls(*arrays, [(0, weights)], job.start is None)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(io.BytesIO(content)) as stored:
            weights, latest, mean, mean_square, *nets = stored["arrays"]
            imitates, batches, work, positions, *games = stored["counts"].tolist()
        stages = list(zip(games, nets, strict=True))
        return cls(weights, latest, mean, mean_square, stages, imitates, batches, work, positions)

    def to_bytes(self) -> bytes:
        games, nets = zip(*self.stages, strict=True)
        arrays = np.array([self.weights, self.latest, self.mean, self.mean_square, *nets])
        counts = np.array([self.imitates, self.batches, self.work, self.positions, *games])
        np.savez(packed := io.BytesIO(), arrays=arrays, counts=counts)
        return packed.getvalue()

    @property
    def games(self) -> int:
        return self.batches * BATCH_GAMES


def train_batches(
    job: TrainingJob, state: Checkpoint, rounds: int, workers: int
) -> Iterator[float]:
    """Go on to the end of this round. After each batch, gives the share of it that is done."""
    from simulator.running.threads import interruptibly

    begin, end = job.work_in(rounds - 1), job.work_in(rounds)
    count = min(workers, BATCH_GAMES)
    players = interruptibly(lambda: [SelfPlayer(job.rules) for _ in range(count)])
    gradients = aligned(np.zeros((BATCH_GAMES, *state.weights.shape), np.float32))
    # Longer learning has more steps in which to get there, so it takes steadier ones.
    step = ROUNDS[rounds - 1 if job.start else max(rounds - 1, 1)][1]
    step /= math.sqrt(math.sqrt(max(job.effort, 1)))
    with ThreadPoolExecutor(count, "vm-sim") as threads:
        while len(state.stages) <= rounds:
            done = min((state.work - begin) / (end - begin), 1)
            games = iter(range(BATCH_GAMES))  # Each thread takes the next game that is left.
            batch = job, state, aligned(np.stack([state.weights, state.latest])), games, gradients
            others = [threads.submit(player.play, *batch) for player in players[1:]]
            played = players[0].play(*batch) + [game for each in others for game in each.result()]
            state.batches += 1
            state.work += sum(max(work, LEAST_WORK) for work, _, _ in played)
            state.positions += sum(positions for _, positions, _ in played)
            state.imitates |= 2 * sum(won for _, _, won in played) <= BATCH_GAMES
            for gradient in gradients[1:]:  # in order, which shows in the last bits of a sum
                gradients[0] += gradient
            _adam_step(state, gradients[0], step * (1 - done))
            if state.work >= end:
                state.stages.append((state.games, state.weights.copy()))
            yield min((state.work - begin) / (end - begin), 1)


class SelfPlayer:
    """One thread's memory for self-play."""

    def __init__(self, rules: Rules) -> None:
        from simulator.native.compiler import compile_function
        from strategies.builtin.expert.binding import choose_address

        self._episode = episode = allocate(Episode)
        install_rules(episode.game, rules)
        episode.choose, episode.epsilon, episode.trace_decay = choose_address(), EPSILON, LAMBDA
        self._play_episode = compile_function(play_episode, fields_of(Episode)).entry_point

    def play(
        self,
        job: TrainingJob,
        state: Checkpoint,
        nets: Weights,
        games: Iterator[int],
        gradients: Weights,
    ) -> list[tuple[int, int, bool]]:
        """Fill in each game's gradient. Gives its work, its positions, and whether it was won."""
        episode, played = self._episode, []
        episode.search.net, episode.net = (weights.ctypes.data for weights in nets)
        episode.imitating = state.imitates and state.games < IMITATED_GAMES * min(job.effort, 1)
        episode.longest = LONG_GAME * state.positions / state.games if state.games else math.inf
        for game in games:
            gradients[game].fill(0)
            episode.key, episode.game.effort = derive(job.seed, state.games + game), 0
            episode.gradient = gradients[game].ctypes.data
            work = self._play_episode(address_of(episode))
            played.append((work, episode.length, episode.game.winner != NOBODY))
        return played


def _adam_step(state: Checkpoint, gradient: Weights, step: float) -> None:
    """Only +, ×, / and square roots, which every processor rounds alike."""
    seen = state.batches
    state.mean += max(1 - BETA_1, 1 / seen) * (gradient - state.mean)
    state.mean_square += max(1 - BETA_2, 1 / seen) * (gradient * gradient - state.mean_square)
    step *= min(seen / WARM_UP_BATCHES, 1)
    state.latest += step * state.mean / (np.sqrt(state.mean_square) + DAMPING)
    state.weights += min(1 / (SMOOTHING * seen), 1) * (state.latest - state.weights)
