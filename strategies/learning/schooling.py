"""From a lesson to an examined net: from the cache, or learned from where it was cut off."""

import logging
import time

from simulator.records.nets import Net
from strategies.builtin.expert.layout import LAYOUT
from strategies.builtin.expert.weights import Weights
from strategies.learning.cache import cached_course, cached_net, keep_course, keep_net
from strategies.learning.course import Course, follow
from strategies.learning.exam import examined
from strategies.learning.lessons import Lesson, Progress

log = logging.getLogger("vm_sim")

CHECKPOINT_SECONDS = 3.0
KEYS_TOLD = 3


def learned(lesson: Lesson, workers: int, progress: Progress) -> Net:
    if net := cached_net(lesson):
        return net
    course = cached_course(lesson)
    log.info(f"The expert {'goes on' if course else 'is'} learning {_subject(lesson)}.")
    course = course or Course.begin(lesson)
    kept_at = time.monotonic()
    for _ in follow(course, lesson, workers):
        done = min(course.work / lesson.work, 1)
        if done == 1 or time.monotonic() - kept_at > CHECKPOINT_SECONDS:
            keep_course(lesson, course)
            kept_at = time.monotonic()
        progress(f"The expert is learning: {course.games:,} games", done)
    stages = [_net_of(lesson, *stage) for stage in course.stages]
    net = examined(_net_of(lesson, course.games, course.weights), stages, lesson, workers, progress)
    keep_net(lesson, net)
    return net


def _net_of(lesson: Lesson, games: int, weights: Weights) -> Net:
    data = weights.astype("<f4").tobytes()
    return Net(data, LAYOUT, lesson.subject, lesson.effort, games, lesson.start_digest)


def _subject(lesson: Lesson) -> str:
    keys = list(lesson.subject)
    more = f" and {len(keys) - KEYS_TOLD} more" if keys[KEYS_TOLD:] else ""
    return f"rules that change {', '.join(keys[:KEYS_TOLD])}{more}" if keys else "the printed rules"
