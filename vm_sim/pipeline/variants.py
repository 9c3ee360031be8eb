"""What the commands that try other rules share: their metrics, their arms and their size."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reports.measures.findings import FEWEST_TO_JUDGE, Finding, open_arms
from reports.measures.metrics import DULLNESS_METRICS, FEEL_METRICS, METRICS, Metric, tallies_for
from reports.measures.variants import OTHER_HABITS, VariantsOutcome, bots_keep_seats, skill_arm
from reports.wording.rule_changes import label
from reports.wording.words import listed
from simulator.basics.errors import InputError, warn
from simulator.basics.values import normal_key, one_of, shown
from simulator.records.arms import Arm, one_against
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.rules.building import RulesSource, change_rules, explicit_values, load_rules
from simulator.rules.keys import Value, differences
from simulator.rules.model import Rules, TimeUp
from simulator.running.early_stopping import Sized, play_until_settled
from simulator.running.runner import Runner
from strategies.builtin import EXPERT
from strategies.loading.entrants import builtin
from vm_sim.pipeline.command import Experiment, Plan, Request
from vm_sim.pipeline.lineup import users_lineup_arm, with_people
from vm_sim.pipeline.opinions import played_in_step, second_opinions
from vm_sim.pipeline.options import option
from vm_sim.pipeline.request import rules_for

Texts = str | Iterable[str]

SEAT_METRICS = ("first_seat_edge", "seat_spread")
WITHOUT_SKILL = tuple(name for name, metric in METRICS.items() if not metric.own_arm)
# By default a command plays at most this many games of heuristics: under two minutes on two cores.
GAMES_IN_ALL = 6_000_000
MOST_GAMES_EACH = 100_000
ARM_COST = 400  # of storing and reporting one arm, in games
CHAMPION_COST = 2.2  # of a game with one champion, in games of heuristics
# These draw the subjects of a run for each variant, so their line-ups keep every tally.
WITH_EVERY_SUBJECT = ("diff", "editions")


def command(each: str, most: str = "100k", **declared: Any) -> Experiment[Any]:
    """It stops early, and gives second opinions. --games is for `each`, and at `most` that."""
    games = f"Games for each {each}. Default: until the answers are known, up to {most}."
    declared = {"outcome": VariantsOutcome, "shared_help": {"games": games}, **declared}
    return Experiment(stops_early=True, second_opinions=True, **declared)


def texts_in(given: object, option: str) -> list[str]:
    """An option's one text, or its several."""
    texts = [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not texts:
        raise InputError(f"{option} is empty. Give it at least one value.")
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"{option} must be text, not {shown(text)}.")
    return [str(text) for text in texts]


def _read_metrics(given: object) -> list[str]:
    names = [name for text in texts_in(given, "--metric") for name in text.split(",")]
    return list(dict.fromkeys(one_of(normal_key(name), METRICS, "metric") for name in names))


def metric_option() -> Any:
    about = "What to measure, such as minutes or skill. Default: all but skill, which is slow."
    return option("A,B,...", about, parse=_read_metrics, repeats=True)


def changes_in_file(
    source: RulesSource, request: Request, what: str = "--against"
) -> dict[str, Value]:
    """Where rules that take the place of --rules depart from those in force."""
    after = rules_for(source, request.changes, request.bots)
    in_both = request.changes.keys() & explicit_values(source).keys()
    with suppress(InputError):  # The file may need --set, to make a game at all.
        if in_both:
            in_both &= differences(load_rules(source), after).keys()
    if overridden := sorted(in_both):
        warn(f"--set applies to both sides, so it overrides {listed(overridden)} in {what} too.")
    return differences(request.rules, after)


def chosen_metrics(
    settings: Settings, asked: Sequence[str] | None, default: Iterable[str] = WITHOUT_SKILL
) -> list[Metric]:
    barred = SEAT_METRICS if bots_keep_seats(settings) else ()
    for name in asked or ():
        if name in barred:
            raise InputError(
                f"{name} cannot be measured with different players in fixed seats. "
                "Leave out --fixed-seats, or name one bot."
            )
    untallied = [name for name in FEEL_METRICS if METRICS[name].needs & settings.untallied]
    untallied += [] if settings.sees_dullness else DULLNESS_METRICS
    return [METRICS[name] for name in asked or default if name not in (*barred, *untallied)]


def varied(rules: Rules, changes: Mapping[str, Value]) -> Rules:
    try:
        return change_rules(rules, changes)
    except InputError as error:
        raise InputError(f"With {label(changes)}: {error}") from None


def arms_for(name: str, rules: Rules, settings: Settings, metrics: Sequence[Metric]) -> list[Arm]:
    """The arms that measure these metrics under one variant, keeping no other tallies."""
    turns = METRICS["turns"]  # They show whether two variants played the very same games.
    of_lineup = tallies_for([turns, *(metric for metric in metrics if not metric.own_arm)])
    # The histogram of turns is large. A flat clock makes minutes of it, and where the leader wins
    # on time, it shows how many games get that far.
    if not rules.flat_clock and rules.time_up != TimeUp.LEADER:
        of_lineup -= {"lengths"}
    lineup = users_lineup_arm(name, rules, settings)
    if settings.command in WITH_EVERY_SUBJECT and "arc" not in settings.untallied:
        arms = [replace(lineup, counts_gains=True)]
    else:
        arms = [replace(lineup, keep=of_lineup)]
    if own := [metric for metric in metrics if metric.own_arm]:
        arm = one_against(skill_arm(name), rules, builtin("champion"), builtin("baseline"))
        arms.append(replace(with_people(arm, settings), keep=tallies_for([turns, *own])))
    return arms


def _games_each(variants: int, metrics: Sequence[Metric]) -> int:
    """The default games for each arm: fewer as the variants grow, and a round number."""
    cost = variants * (1 + CHAMPION_COST if any(metric.own_arm for metric in metrics) else 1)
    games = max(GAMES_IN_ALL / cost - ARM_COST, FEWEST_TO_JUDGE)
    return min(int(float(f"{games:.2g}")), MOST_GAMES_EACH)


def played_by_name(
    runner: Runner, arms: Sequence[Arm], deals: int | Sequence[int], stage: str = ""
) -> dict[str, Played]:
    return {played.arm.name: played for played in runner.play(arms, deals, stage)}


def plan(
    settings: Settings,
    variants: Mapping[str, Mapping[str, Value]],
    metrics: Sequence[Metric],
    awaited: Callable[[Metric, Mapping[str, Played]], Iterable[Finding]],
    opinions: Sequence[str] = OTHER_HABITS,
    most_games: int | None = None,
    outcome: Callable[[list[str]], VariantsOutcome] = VariantsOutcome,
    last: Iterable[Sized] = (),
) -> Plan:
    """Every variant, given as its changes by the name of its arm, plays the same deals.

    Without --games, play stops short of `most_games` once the `awaited` findings are settled.
    `opinions` are the bots that give second opinions, if the settings ask; `last` follows those.
    """
    games = settings.games or most_games or _games_each(len(variants), metrics)
    sized = [
        (arm, games)
        for name, changes in variants.items()
        for arm in arms_for(name, varied(settings.rules, changes), settings, metrics)
    ]

    def still_open(arms: Mapping[str, Played]) -> Iterable[tuple[str, ...]]:
        return open_arms(finding for metric in metrics for finding in awaited(metric, arms))

    def first(runner: Runner) -> Record:
        arms = play_until_settled(runner, sized, None if settings.games else still_open)
        return Record(settings, arms, outcome([metric.name for metric in metrics]))

    capped = [(arm, min(games, deals)) for arm, deals in last]
    return with_opinions(settings, first, sized, opinions, capped)


def with_opinions(
    settings: Settings,
    first: Callable[[Runner], Record],
    sized: Sequence[Sized],
    bots: Sequence[str] = OTHER_HABITS,
    last: Sequence[Sized] = (),
) -> Plan:
    """`first` plays `sized`. Its answer need not wait for other `bots`, as an expert must learn."""
    later = [*second_opinions(settings, sized, bots), *last]

    def play(runner: Runner) -> Record:
        record = first(runner)
        return replace(record, arms={**record.arms, **played_in_step(runner, later, record.arms)})

    games = sum(deals * arm.games_per_deal for arm, deals in [*sized, *later])
    is_slow = any(arm.entrants[0].kind == EXPERT for arm, _ in later)
    return Plan(games, play, at_most=not settings.games, first=first if is_slow else None)
