"""What the commands that try other rules share: their metrics, their arms and their size."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from reports.measures.judging import FEWEST_TO_JUDGE
from reports.measures.metrics import FEEL_METRICS, METRICS, Metric, metric_named, tallies_for
from reports.measures.settling import NARROW, change_is_settled
from reports.measures.variants import (
    Arms,
    VariantsOutcome,
    VariantsRecord,
    arm_for,
    bots_keep_seats,
    skill_arm,
)
from reports.wording.rule_changes import label
from simulator.basics.errors import InputError
from simulator.basics.values import normal_key, shown
from simulator.records.arms import Arm, Entrant, one_against
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.rules.building import change_rules
from simulator.rules.keys import Value
from simulator.rules.model import Rules, TimeUp
from simulator.running.early_stopping import OpenQuestions, play_until_settled
from strategies.builtin import EXPERT
from strategies.loading.entrants import builtin
from vm_sim.pipeline.experiment import Option, Plan, Request, users_lineup_arm
from vm_sim.pipeline.opinions import Sized, played_in_step, second_opinions
from vm_sim.pipeline.people import with_people

if TYPE_CHECKING:
    from simulator.running.runner import Runner

Texts = str | Iterable[str]

SEAT_METRICS = ("first_seat_edge", "seat_spread")
# By default a command plays at most this many games of heuristics: under two minutes on two cores.
GAMES_IN_ALL = 6_000_000
MOST_GAMES_EACH = 100_000
ARM_COST = 400  # of storing and reporting one arm, in games
CHAMPION_COST = 2.2  # of a game with one champion, in games of heuristics


def texts_in(given: object, option: str) -> list[str]:
    """An option's one text, or its several."""
    texts = [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not texts:
        raise InputError(f"{option} is empty. Give it at least one value.")
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"{option} must be text, not {shown(text)}.")
    return [str(text) for text in texts]


def _read_metrics(given: object, _: Request) -> list[str]:
    names = [name for text in texts_in(given, "--metric") for name in text.split(",")]
    return list(dict.fromkeys(metric_named(normal_key(name)).name for name in names))


METRIC_OPTION = Option(_read_metrics)
WITHOUT_SKILL = tuple(name for name, metric in METRICS.items() if not metric.own_arm)


def chosen_metrics(
    settings: Settings, asked: Sequence[str] | None, default: Iterable[str] = ()
) -> list[Metric]:
    barred = SEAT_METRICS if bots_keep_seats(settings) else ()
    for name in asked or ():
        if name in barred:
            raise InputError(
                f"{name} cannot be measured with different players in fixed seats. "
                "Leave out --fixed-seats, or name one bot."
            )
    untallied = FEEL_METRICS if settings.began_in_format == 1 else ()
    return [METRICS[name] for name in asked or default if name not in (*barred, *untallied)]


def varied(rules: Rules, changes: Mapping[str, Value]) -> Rules:
    try:
        return change_rules(rules, changes)
    except InputError as error:
        raise InputError(f"With {label(changes)}: {error}") from None


@cache
def _yardsticks() -> tuple[Entrant, Entrant]:
    return builtin("champion"), builtin("baseline")


def arms_for(name: str, rules: Rules, settings: Settings, metrics: Sequence[Metric]) -> list[Arm]:
    """The arms that measure these metrics under one variant, keeping no other tallies."""
    turns = METRICS["turns"]  # They show whether two variants played the very same games.
    of_lineup = tallies_for([turns, *(metric for metric in metrics if not metric.own_arm)])
    # The histogram of turns is large. A flat clock makes minutes of it, and where the leader wins
    # on time, it shows how many games get that far.
    if not rules.flat_clock and rules.time_up != TimeUp.LEADER:
        of_lineup -= {"lengths"}
    arms = [replace(users_lineup_arm(name, rules, settings), keep=of_lineup)]
    if own := [metric for metric in metrics if metric.own_arm]:
        arm = with_people(one_against(skill_arm(name), rules, *_yardsticks()), settings)
        arms.append(replace(arm, keep=tallies_for([turns, *own])))
    return arms


def games_each(variants: int, metrics: Sequence[Metric]) -> int:
    """The default games for each arm: fewer as the variants grow, and a round number."""
    cost = variants * (1 + CHAMPION_COST * any(metric.own_arm for metric in metrics))
    games = max(GAMES_IN_ALL / cost - ARM_COST, FEWEST_TO_JUDGE)
    return min(int(float(f"{games:.2g}")), MOST_GAMES_EACH)


def played_by_name(
    runner: "Runner", arms: Sequence[Arm], deals: int | Sequence[int], stage: str = ""
) -> dict[str, Played]:
    return {played.arm.name: played for played in runner.play(arms, deals, stage)}


def names_of(metrics: Iterable[Metric]) -> list[str]:
    return [metric.name for metric in metrics]


def plan_of_variants(
    settings: Settings,
    variants: Mapping[str, Rules],
    metrics: Sequence[Metric],
    games: int,
    outcome: VariantsOutcome,
    opinions: Sequence[str] = (),
    still_open: OpenQuestions | None = None,
) -> Plan:
    """Every variant, given by the name of its arm, plays the same deals.

    `opinions` are the bots that give second opinions, if the settings ask for those. Without
    --games, play stops short of `games` once `still_open` has no question left.
    """
    sized = [
        (arm, games)
        for name, rules in variants.items()
        for arm in arms_for(name, rules, settings, metrics)
    ]

    def first(runner: "Runner") -> VariantsRecord:
        arms = play_until_settled(runner, sized, None if settings.games else still_open)
        return Record(settings, arms, outcome)

    plan = with_later_games(first, sized, second_opinions(settings, sized, opinions))
    return replace(plan, at_most=bool(still_open and not settings.games))


def open_changes(
    arms: Arms, metrics: Sequence[Metric], before: str, after: str, share: float = NARROW
) -> Iterator[list[str]]:
    """The arms of each metric for which it is not yet known whether the change matters."""
    for metric in metrics:
        sides = old, new = [arm_for(metric, arms, side) for side in (before, after)]
        if not change_is_settled(metric, old, new, share=share):
            yield [side.arm.name for side in sides]


def played_in_full(runner: "Runner", sized: Sequence[Sized]) -> dict[str, Played]:
    return played_by_name(runner, [arm for arm, _ in sized], [deals for _, deals in sized])


def with_later_games(
    first: Callable[["Runner"], Record], sized: Sequence[Sized], later: Sequence[Sized]
) -> Plan:
    """`first` plays `sized`. Its answer need not wait for `later`, where an expert may learn."""

    def play(runner: "Runner") -> Record:
        record = first(runner)
        return replace(record, arms={**record.arms, **played_in_step(runner, later, record.arms)})

    games = sum(deals * arm.games_per_deal for arm, deals in [*sized, *later])
    is_slow = any(arm.entrants[0].kind == EXPERT for arm, _ in later)
    return Plan(games, play, first=first if is_slow else None)
