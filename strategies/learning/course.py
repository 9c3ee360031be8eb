"""Learning by self-play, in fixed batches, so that any number of threads gives the same net."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from simulator.rules.luck import derive
from simulator.running.threads import interruptibly
from strategies.builtin.expert.weights import Weights, fresh_weights, placed, weights_of
from strategies.learning.lessons import Lesson
from strategies.learning.pupil import Pupil

BATCH_GAMES = 8
# The net is copied after these shares of the work, for the learning curve.
STAGES = (0.0, 0.1, 0.25, 0.5, 0.75)

# Adam (Kingma and Ba, 2015). Its step rises over the first batches, then falls evenly to nothing.
STEP = 0.004
RISING_BATCHES = 20
DRIFT_KEPT, SCALE_KEPT = 0.8, 0.99
DAMPING = 0.3  # keeps an input that was seen once or twice from taking a whole step

# The first games are `baseline`'s: a net that has not learned the rules may never finish one.
WATCHED_GAMES = 500
# λ of TD(λ). The results themselves teach fastest at first, and the net's own judgement later.
FIRST_PATIENCE, LAST_PATIENCE = 0.95, 0.7


@dataclass
class Course:
    """How far learning has come. It can be stored after any batch, and go on from there."""

    weights: Weights
    drift: Weights  # the running mean of the gradient
    scale: Weights  # and of its square
    batches: int = 0
    work: int = 0
    stages: list[tuple[int, Weights]] = field(default_factory=list)  # the games then, and the net

    @classmethod
    def begin(cls, lesson: Lesson) -> Self:
        weights = weights_of(lesson.start).copy() if lesson.start else fresh_weights(lesson.seed)
        return cls(weights, np.zeros_like(weights), np.zeros_like(weights))

    @property
    def games(self) -> int:
        return self.batches * BATCH_GAMES


def follow(course: Course, lesson: Lesson, workers: int) -> Iterator[None]:
    """Go on until the lesson's work is done, pausing after each batch."""
    pupils = interruptibly(lambda: [Pupil(lesson.rules) for _ in range(min(workers, BATCH_GAMES))])
    gradients = placed(np.zeros((BATCH_GAMES, *course.weights.shape), np.float32))
    with ThreadPoolExecutor(len(pupils), "vm-sim") as threads:
        while course.work < lesson.work:
            done = course.work / lesson.work
            while len(course.stages) < len(STAGES) and done >= STAGES[len(course.stages)]:
                course.stages.append((course.games, course.weights.copy()))
            gradient, work = _play_batch(course, lesson, pupils, threads, gradients)
            _step(course, gradient, STEP * (1 - done))
            course.batches, course.work = course.batches + 1, course.work + work
            yield


def _play_batch(
    course: Course,
    lesson: Lesson,
    pupils: list[Pupil],
    threads: ThreadPoolExecutor,
    gradients: Weights,
) -> tuple[Weights, int]:
    weights = placed(course.weights)
    watching = course.games < WATCHED_GAMES * min(lesson.effort, 1)
    patience = FIRST_PATIENCE + (LAST_PATIENCE - FIRST_PATIENCE) * course.work / lesson.work

    def play(pupil: Pupil, games: Iterator[int]) -> int:
        pupil.begin_batch(weights, watching, patience)
        keys = ((game, derive(lesson.seed, course.games + game)) for game in games)
        return sum(pupil.practise(key, gradients[game]) for game, key in keys)

    games = iter(range(BATCH_GAMES))  # Each thread takes the next game that is left.
    others = [threads.submit(play, pupil, games) for pupil in pupils[1:]]
    work = play(pupils[0], games) + sum(other.result() for other in others)
    for gradient in gradients[1:]:  # in order, as the order of a sum shows in its last bits
        gradients[0] += gradient
    return gradients[0], work


def _step(course: Course, gradient: Weights, step: float) -> None:
    """Only +, ×, / and square roots, which every processor rounds alike."""
    seen = course.batches + 1
    drift_share, scale_share = max(1 - DRIFT_KEPT, 1 / seen), max(1 - SCALE_KEPT, 1 / seen)
    course.drift += drift_share * (gradient - course.drift)
    course.scale += scale_share * (gradient * gradient - course.scale)
    step *= min(seen / RISING_BATCHES, 1)
    course.weights += step * course.drift / (np.sqrt(course.scale) + DAMPING)
