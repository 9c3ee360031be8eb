"""Learning by self-play, in fixed batches, so that any number of threads gives the same net."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from simulator.rules.luck import derive
from simulator.running.threads import interruptibly
from strategies.builtin.expert.weights import Weights, fresh_weights, placed, weights_of
from strategies.learning.lessons import Lesson
from strategies.learning.pupil import Batch, Pupil

BATCH_GAMES = 8
# The net is copied after these shares of the work, for the learning curve.
STAGES = (0.0, 0.1, 0.25, 0.5, 0.75)

# Adam (Kingma and Ba, 2015). Its step rises over the first batches, then falls evenly to nothing.
STEP = 0.007
RISING_BATCHES = 20
DRIFT_KEPT, SCALE_KEPT = 0.8, 0.99
DAMPING = 0.6  # keeps an input that is seldom seen from taking whole steps
# The net that plays is a running mean over this share of the batches so far. The noise of a few
# games can make the latest weights prefer the open sea, and then a whole table stalls.
SMOOTHING = 0.1

# The first games are `baseline`'s: a net that has not learned the rules may never finish one.
WATCHED_GAMES = 500
# λ of TD(λ), for each of a turn's four or so moments. At 0.8 it ends 4 points weaker.
FIRST_PATIENCE, LAST_PATIENCE = 0.98, 0.95
LONG_GAME = 2.0  # times the mean
LEAST_WORK = 500  # Even a game that is over at once takes time.


@dataclass
class Course:
    """How far learning has come. It can be stored after any batch, and go on from there."""

    weights: Weights  # those that play
    latest: Weights  # those that learn
    drift: Weights  # the running mean of the gradient
    scale: Weights  # and of its square
    batches: int = 0
    work: int = 0
    moments: int = 0
    stages: list[tuple[int, Weights]] = field(default_factory=list)  # the games then, and the net

    @classmethod
    def begin(cls, lesson: Lesson) -> Self:
        weights = weights_of(lesson.start) if lesson.start else fresh_weights(lesson.seed)
        return cls(weights.copy(), weights.copy(), np.zeros_like(weights), np.zeros_like(weights))

    @property
    def games(self) -> int:
        return self.batches * BATCH_GAMES


def follow(course: Course, lesson: Lesson, workers: int) -> Iterator[None]:
    """Go on until the lesson's work is done, pausing after each batch."""
    pupils = interruptibly(lambda: [Pupil(lesson.rules) for _ in range(min(workers, BATCH_GAMES))])
    gradients = placed(np.zeros((BATCH_GAMES, *course.weights.shape), np.float32))
    # Longer learning has more steps in which to get there, so it takes steadier ones.
    step = STEP / math.sqrt(math.sqrt(max(lesson.effort, 1)))
    with ThreadPoolExecutor(len(pupils), "vm-sim") as threads:
        while course.work < lesson.work:
            done = course.work / lesson.work
            while len(course.stages) < len(STAGES) and done >= STAGES[len(course.stages)]:
                course.stages.append((course.games, course.weights.copy()))
            _play_batch(course, lesson, pupils, threads, gradients)
            for gradient in gradients[1:]:  # in order, which shows in the last bits of a sum
                gradients[0] += gradient
            _step(course, gradients[0], step * (1 - done))
            yield


def _play_batch(
    course: Course,
    lesson: Lesson,
    pupils: list[Pupil],
    threads: ThreadPoolExecutor,
    gradients: Weights,
) -> None:
    batch = Batch(
        playing=placed(course.weights),
        learning=placed(course.latest),
        watching=course.games < WATCHED_GAMES * min(lesson.effort, 1),
        patience=FIRST_PATIENCE + (LAST_PATIENCE - FIRST_PATIENCE) * course.work / lesson.work,
        longest=LONG_GAME * course.moments / course.games if course.games else math.inf,
    )

    def play(pupil: Pupil, games: Iterator[int]) -> list[tuple[int, int]]:
        pupil.begin_batch(batch)
        keys = ((game, derive(lesson.seed, course.games + game)) for game in games)
        return [pupil.practise(key, gradients[game]) for game, key in keys]

    games = iter(range(BATCH_GAMES))  # Each thread takes the next game that is left.
    others = [threads.submit(play, pupil, games) for pupil in pupils[1:]]
    played = play(pupils[0], games) + [game for other in others for game in other.result()]
    course.batches += 1
    course.work += sum(max(work, LEAST_WORK) for work, _ in played)
    course.moments += sum(moments for _, moments in played)


def _step(course: Course, gradient: Weights, step: float) -> None:
    """Only +, ×, / and square roots, which every processor rounds alike."""
    seen = course.batches
    drift_share, scale_share = max(1 - DRIFT_KEPT, 1 / seen), max(1 - SCALE_KEPT, 1 / seen)
    course.drift += drift_share * (gradient - course.drift)
    course.scale += scale_share * (gradient * gradient - course.scale)
    step *= min(seen / RISING_BATCHES, 1)
    course.latest += step * course.drift / (np.sqrt(course.scale) + DAMPING)
    course.weights += min(1 / (SMOOTHING * seen), 1) * (course.latest - course.weights)
