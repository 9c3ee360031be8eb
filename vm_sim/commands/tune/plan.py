"""`tune`: which rules give the game that I want?"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Unpack, cast

from reports.measures.metrics import METRICS
from reports.measures.variants import AFTER, BEFORE
from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import normal_key, shown, unquoted
from simulator.records.record import Record
from simulator.rules.keys import Value
from vm_sim.commands.tune import format_1
from vm_sim.commands.tune.checks import QUESTIONS, Checks, most_check_games
from vm_sim.commands.tune.goals import MOST_UNFINISHED, Goals
from vm_sim.commands.tune.knobs import (
    Knob,
    box_range,
    changes_in,
    default_keys,
    home_of,
    knobs_of,
    read_knobs,
)
from vm_sim.commands.tune.measuring import measured_afresh, sized_arms
from vm_sim.commands.tune.options import TuneRecord, TuneSettings, pick_arm
from vm_sim.commands.tune.shortlist import (
    MOST_CHECKED,
    MOST_PICKS,
    find_shortlist,
    most_search_games,
    outcome_of,
    sizes_for,
)
from vm_sim.commands.tune.trials import Trials
from vm_sim.pipeline.experiment import Experiment, Option, Plan, Request
from vm_sim.pipeline.key_ranges import as_range, read_values
from vm_sim.pipeline.parsing import parse_target
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import Shared
from vm_sim.pipeline.steps import run_experiment
from vm_sim.pipeline.variants import Texts, texts_in, varied

if TYPE_CHECKING:
    from simulator.running.runner import Runner

Ranges = Mapping[str, tuple[float, float] | str | None]


def tune(
    target: Texts | Ranges | None = None,
    *,
    vary: Texts | Ranges | None = None,
    for_players: str | int | Iterable[int] | None = None,
    allow: Texts | None = None,
    **shared: Unpack[Shared],
) -> Result:
    """Search for up to three small changes of rules that bring each metric into its target range.

    `vary` names the keys that may move: by default prices, rewards, starting goods and an edition's
    numbers. `for_players` ("2..4", or a list) holds the targets at each count. A pick that fails
    the audit or an expert is dropped, but not on the questions in `allow`. With `out`, the picks
    are written as pick-1.toml and so on. The other keywords are those of `simulate`.

        result = vm_sim.tune({"minutes": (20, 30)}, vary=["prices", "launch.chance"])
        result.tables["shortlist"], result.tables["picks"], result.tables["effects"]
    """
    own = {"target": target, "vary": vary, "for_players": for_players, "allow": allow}
    return run_experiment(TUNE, shared, own)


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


def _read_vary(given: object, request: Request) -> list[tuple[str, list[Value]]]:
    usual = format_1.usual_range if request.began_in_format == 1 else box_range
    return read_knobs(given, request.rules, usual)


def _read_counts(given: object, _: Request) -> list[int]:
    try:
        return sorted(cast(list[int], read_values("players", given)[1]))
    except InputError as error:
        cause = str(error).rpartition('": ')[2]
        raise InputError(f"--for-players takes counts such as 2..4 or 2,4. {cause}") from None


def _read_allowed(given: object, _: Request) -> list[str]:
    parts = (part for text in texts_in(given, "--allow") for part in unquoted(text).split(","))
    names = {normal_key(part) for part in parts}
    for name in sorted(names - QUESTIONS.keys()):
        raise InputError(
            f"--allow: the audit has no question called {shown(name)}."
            f"{did_you_mean(name, QUESTIONS)} Choose from {', '.join(QUESTIONS)}."
        )
    return sorted(names)


def _plan(settings: TuneSettings) -> Plan:
    goals, rules = Goals(settings), settings.rules
    if settings.began_in_format == 1:
        return format_1.plan(goals)
    given = settings.options.vary or read_knobs(default_keys(rules), rules, box_range)
    knobs = knobs_of(given, rules)
    if any(knob.key == "players" for knob in knobs):
        _refuse_varying_players(settings)
    start = varied(rules, changes_in(knobs, home_of(knobs)))
    final = sum(deals for _, deals in sized_arms(goals, AFTER, start))
    checked = (MOST_CHECKED + 1) * most_check_games(settings)
    games = most_search_games(goals) + checked + (MOST_PICKS + 1) * final
    return Plan(games, partial(_play, goals, knobs), at_most=True)


def _refuse_varying_players(settings: TuneSettings) -> None:
    if settings.options.for_players:
        raise InputError("--for-players fixes the player counts. Take players out of --vary.")
    for name in ("bots", "ages", "dexterity"):
        if len(getattr(settings, name)) > 1:
            one = "bot" if name == "bots" else "value"
            raise InputError(
                f"--{name} names a {one} for each seat, which cannot be combined with a varying "
                f"player count. Name one {one}, to fill every seat."
            )


def _play(goals: Goals, knobs: list[Knob], runner: "Runner") -> TuneRecord:
    settings, home = goals.settings, home_of(knobs)
    trials, checks = Trials(runner, goals, knobs, sizes_for(settings.games)), Checks(goals, runner)
    found = find_shortlist(goals, trials, checks)
    # With no pick, the rules stay as they are.
    sides = dict.fromkeys((BEFORE, AFTER), settings.rules)
    for number, pick in enumerate(found.picks, 1):
        sides[pick_arm(number)] = varied(settings.rules, changes_in(knobs, pick))
    unchanged = [name for name, rules in sides.items() if rules == settings.rules]
    played = measured_afresh(goals, runner, sides, unchanged if trials.tried[home].drags else [])
    for each in found.picks.values():
        played |= {name: checks.tables[name] for pair in each.tables.values() for name in pair}
    return Record(settings, played, outcome_of(goals, trials, next(iter(found.picks), home), found))


TUNE = Experiment(
    "tune",
    _plan,
    options={
        "target": Option(_read_targets, required="tune needs --target, such as minutes=20..30."),
        "vary": Option(_read_vary),
        "for_players": Option(_read_counts),
        "allow": Option(_read_allowed),
    },
    stops_early=True,
    steered_by="optuna",
)
