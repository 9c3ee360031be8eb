"""Measures the shortlist on fresh seeds, since whatever was picked as best was partly lucky."""

from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from reports.measures.metrics import METRICS
from reports.measures.settling import is_beyond_judging, is_settled
from reports.measures.variants import AFTER, BEFORE, skill_arm
from simulator.records.tallies import Played
from simulator.rules.model import Rules
from vm_sim.commands.tune.goals import FEWEST_FINAL_GAMES, Goals, Target
from vm_sim.pipeline.opinions import Sized
from vm_sim.pipeline.variants import WITHOUT_SKILL, arms_for, chosen_metrics

if TYPE_CHECKING:
    from simulator.running.runner import Runner

STAGE = "fresh"
MOST_GAMES = 200_000  # without --games
SKILL_GAMES = 10_000  # at most, where skill is only a side effect


def sized_arms(goals: Goals, name: str, rules: Rules, drags: bool = False) -> list[Sized]:
    """Rules that do not finish are slow, and a few games show it."""
    settings = goals.settings
    games = max(10 * settings.games, FEWEST_FINAL_GAMES) if settings.games else MOST_GAMES
    every = chosen_metrics(settings, None, WITHOUT_SKILL)
    main, skill = arms_for(name, rules, settings, [*every, METRICS["skill"]])
    arms = {arm.name: arm for arm in [main, *goals.arms(name, rules, every)]}
    if drags:
        return [(arm, FEWEST_FINAL_GAMES) for arm in arms.values()]
    sized = [(arm, games) for arm in arms.values()]
    return sized if skill.name in arms else [*sized, (skill, min(games, SKILL_GAMES))]


def measured_afresh(
    goals: Goals, runner: "Runner", sides: Mapping[str, Rules], dragging: Collection[str]
) -> dict[str, Played]:
    """Without --games, until it is known whether each target is met and each edge stays small."""
    from simulator.running.early_stopping import play_until_settled

    sized = [
        each
        for name, rules in sides.items()
        for each in sized_arms(goals, name, rules, name in dragging)
    ]
    aside = {skill_arm(name) for name in sides if "skill" not in goals.ranges}
    if sides[BEFORE] == sides[AFTER]:  # Nothing has changed, so there are no side effects.
        sized = [(arm, deals) for arm, deals in sized if arm.name not in aside]
    aside |= {arm.name for name in dragging for arm, _ in sized_arms(goals, name, sides[name])}
    edges = [Target(edge, -edge.metric.matters, edge.metric.matters) for edge in goals.guards]

    def still_open(played: Mapping[str, Played]) -> Iterator[Collection[str]]:
        for name in sides.keys() - {BEFORE, *dragging}:
            for target in [*goals.targets, *edges]:
                if not _is_settled(target, played, name):
                    arms = (target.figure.arm_in(played, side) for side in (BEFORE, name))
                    yield [each.arm.name for each in arms if each.arm.name not in aside]

    looks = None if goals.settings.games else still_open
    judged = [(arm, deals) for arm, deals in sized if arm.name not in aside]
    played = play_until_settled(runner, judged, looks, STAGE)
    rest = [(arm, deals) for arm, deals in sized if arm.name in aside]
    return played | play_until_settled(runner, rest, None, STAGE)


def _is_settled(target: Target, played: Mapping[str, Played], name: str) -> bool:
    metric = target.metric
    if is_beyond_judging(metric, target.figure.arm_in(played, name)):
        return True
    ends = [end for end in (target.low, target.high) if metric.bounds[0] < end < metric.bounds[1]]
    noticeable = min(metric.matters, target.high - target.low)
    return is_settled(target.figure.measured(played, name), ends, noticeable)
