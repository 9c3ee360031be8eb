"""`tune`: which rules give the game that I want?"""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Unpack

from reports.measures.metrics import METRICS, Metric
from simulator.basics.errors import InputError
from simulator.records.arms import Arm
from simulator.records.commands.rule_variants import AFTER, BEFORE
from simulator.records.commands.tune import TuneOutcome, TuneRecord, TuneSettings
from simulator.records.record import Record
from simulator.rules.keys import value_of
from simulator.rules.model import Rules
from vm_sim.experiments.key_ranges import as_range
from vm_sim.experiments.tune.knobs import DEFAULT_KEYS, Knob, changes_in, read_knobs
from vm_sim.experiments.tune.search import BUDGET, FINAL_FACTOR, search
from vm_sim.experiments.tune.trials import Target, Trials
from vm_sim.experiments.variant_arms import (
    Texts,
    arms_for,
    chosen_metrics,
    names_of,
    played_by_name,
    texts_in,
    varied,
)
from vm_sim.options.experiment import Experiment, Option, Plan, Request
from vm_sim.options.parsing import parse_target
from vm_sim.options.shared import Shared
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

Ranges = Mapping[str, tuple[float, float] | str | None]

DEFAULT_GAMES = 20_000
MOST_UNFINISHED = 0.001
# With fewer games, even none unfinished would not show that the share is under MOST_UNFINISHED.
FEWEST_FINAL_GAMES = 4_000


def tune(
    target: Texts | Ranges | None = None,
    *,
    vary: Texts | Ranges | None = None,
    **shared: Unpack[Shared],
) -> Result:
    """Search for a small change of rules that brings each metric into its target range.

    `vary` names the keys that may move: by default prices, rewards and starting goods. `games` is
    for each candidate, and the pick plays ten times as many, on fresh seeds. With `out`, the
    rules are written to best.toml. The other keywords are those of `simulate`.

        result = vm_sim.tune({"minutes": (20, 30)}, vary=["prices", "launch.chance"])
        result.tables["targets"], result.tables["moves"]
    """
    return run_experiment(TUNE, shared, {"target": target, "vary": vary})


def _read_targets(given: object, _: Request) -> list[tuple[str, float, float]]:
    if isinstance(given, Mapping):
        given = [as_range(name, ends) for name, ends in given.items()]
    targets = [parse_target(text, METRICS) for text in texts_in(given, "--target")]
    for name, count in Counter(name for name, _, _ in targets).items():
        if count > 1:
            raise InputError(f"--target names {name} more than once. Keep only one.")
    for name, low, high in targets:
        least, most = METRICS[name].bounds
        if high <= least or low >= most:
            fix = "Write a share as 0.3 or 30%." if most == 1 else "Give a higher range."
            raise InputError(
                f"--target {name}={low:g}..{high:g}: {name} is "
                f"{f'from {least:g} to {most:g}' if most == 1 else f'never under {least:g}'}. {fix}"
            )
        if name == "unfinished" and low >= MOST_UNFINISHED:
            raise InputError(
                f"tune always keeps unfinished at or under {MOST_UNFINISHED}. Lower that target."
            )
    return targets


def _targets(settings: TuneSettings) -> list[Target]:
    ranges = {name: (low, high) for name, low, high in settings.options.target}
    low, high = ranges.pop("unfinished", (0.0, MOST_UNFINISHED))
    ranges["unfinished"] = (low, min(high, MOST_UNFINISHED))
    return [Target(metric, *ranges[metric.name]) for metric in chosen_metrics(settings, [*ranges])]


def _knobs(settings: TuneSettings) -> list[Knob]:
    given = settings.options.vary or read_knobs(DEFAULT_KEYS, settings.rules)
    return [Knob(key, values, value_of(settings.rules, key)) for key, values in given]


def _final_arms(
    name: str, rules: Rules, settings: TuneSettings, targets: list[Target]
) -> list[Arm]:
    metrics: list[Metric] = [target.metric for target in targets]
    return arms_for(name, rules, settings, [*metrics, METRICS["minutes"], METRICS["minutes_p95"]])


def _final_games(settings: TuneSettings) -> int:
    return max(FINAL_FACTOR * (settings.games or DEFAULT_GAMES), FEWEST_FINAL_GAMES)


def _plan(settings: TuneSettings) -> Plan:
    knobs = _knobs(settings)
    if len(settings.bots) > 1 and any(knob.key == "players" for knob in knobs):
        raise InputError(
            "--bots names a bot for each seat, which cannot be combined with a varying player "
            "count. Name one bot, to fill every seat."
        )
    start = varied(settings.rules, changes_in(knobs, tuple(knob.home for knob in knobs)))
    targets = _targets(settings)
    final = 2 * len(_final_arms(AFTER, start, settings, targets)) * _final_games(settings)
    games = BUDGET * (settings.games or DEFAULT_GAMES) + final
    return Plan(games, partial(_play, settings, knobs, targets), at_most=True)


def _play(
    settings: TuneSettings, knobs: list[Knob], targets: list[Target], runner: "Runner"
) -> TuneRecord:
    trials = Trials(settings, runner, knobs, targets, settings.games or DEFAULT_GAMES)
    pick = search(trials, settings.seed)
    home = tuple(knob.home for knob in knobs)
    sides = {
        BEFORE: (settings.rules, home),
        AFTER: (varied(settings.rules, changes_in(knobs, pick)), pick),
    }
    arms: list[Arm] = []
    deals: list[int] = []
    for name, (rules, candidate) in sides.items():
        own = _final_arms(name, rules, settings, targets)
        # Rules that do not finish are slow, and a few games show it.
        games = FEWEST_FINAL_GAMES if trials.tried[candidate].drags else _final_games(settings)
        arms, deals = [*arms, *own], [*deals, *[games] * len(own)]
    outcome = TuneOutcome(
        metrics=names_of(target.metric for target in targets),
        targets=[(target.low, target.high) for target in targets],
        keys=[knob.key for knob in knobs],
        at_limit=[
            knob.key
            for knob, place in zip(knobs, pick, strict=True)
            if knob.is_ordered and place != knob.home and place in (0, len(knob.values) - 1)
        ],
        candidates=sum(trial.games > 0 for trial in trials.tried.values()),
        search_games=trials.games_played,
    )
    return Record(settings, played_by_name(runner, arms, deals, stage="fresh"), outcome)


TUNE = Experiment(
    "tune",
    _plan,
    DEFAULT_GAMES,
    options={
        "target": Option(_read_targets, required="tune needs --target, such as minutes=20..30."),
        "vary": Option(lambda given, request: read_knobs(given, request.rules)),
    },
)
