"""`tune`: which rules give the game that I want?"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from reports.measures.metrics import METRICS
from reports.measures.variants import AFTER, BEFORE, KeyValues, VariantsOutcome
from simulator.basics.errors import InputError
from simulator.basics.values import normal_key, one_of, unquoted
from simulator.records.record import Record, Settings
from simulator.running.runner import Runner
from vm_sim.commands.tune.checks import QUESTIONS, Checks, Dropped, Pick
from vm_sim.commands.tune.goals import MOST_UNFINISHED, Goals, pick_arm
from vm_sim.commands.tune.search import MOST_PICKS, Shortlist, Trials, most_games
from vm_sim.commands.tune.search_space import SearchSpace, read_ranges, search_space
from vm_sim.pipeline.command import Experiment, Plan, Result, option
from vm_sim.pipeline.key_ranges import as_range, read_values
from vm_sim.pipeline.parsing import parse_target, refuse_repeats
from vm_sim.pipeline.variants import Texts, texts_in, varied


def _parse_targets(given: object) -> list[tuple[str, float, float]]:
    if isinstance(given, Mapping):
        given = [as_range(name, ends) for name, ends in given.items()]
    targets = [parse_target(text, METRICS) for text in texts_in(given, "--target")]
    refuse_repeats((name for name, _, _ in targets), "--target")
    for name, low, high in targets:
        least, most = METRICS[name].bounds
        if high <= least or low >= most:
            bounds = f"from {least:g} to {most:g}" if most == 1 else f"never under {least:g}"
            fix = "Write a share as 0.3 or 30%." if most == 1 else "Give a higher range."
            raise InputError(f"--target {name}={low:g}..{high:g}: {name} is {bounds}. {fix}")
        if name == "unfinished" and low >= MOST_UNFINISHED:
            raise InputError(
                f"tune always keeps unfinished at or under {MOST_UNFINISHED}. Lower that target."
            )
    return targets


def _parse_counts(given: object) -> list[int]:
    try:
        return sorted(cast(list[int], read_values("players", given)[1]))
    except InputError as error:
        cause = str(error).rpartition('": ')[2]
        raise InputError(f"--for-players takes counts such as 2..4 or 2,4. {cause}") from None


def _parse_allowed(given: object) -> list[str]:
    parts = (part for text in texts_in(given, "--allow") for part in unquoted(text).split(","))
    return sorted({one_of(normal_key(part), QUESTIONS, "question") for part in parts})


@dataclass(frozen=True)
class TuneOptions:
    target: list[tuple[str, float, float]] = option(
        "METRIC=LOW..HIGH",
        "A range for a metric, such as minutes=20..30. It can be repeated.",
        parse=_parse_targets,
        repeats=True,
        required="tune needs --target, such as minutes=20..30.",
    )
    vary: list[KeyValues] | None = option(
        "KEY[=VALUES]",
        "A key that may move, or a group such as prices, with LOW..HIGH or A,B,C if you wish. "
        "It can be repeated. Default: prices, rewards, starting goods and an edition's numbers.",
        read=lambda given, request: read_ranges(given, request.rules),
        repeats=True,
    )
    for_players: list[int] | None = option(
        "COUNTS", "Meet the targets at each of these counts, such as 2..4.", parse=_parse_counts
    )
    allow: list[str] | None = option(
        "A,B,...",
        "Drop no pick on these questions of the audit, such as length. turn_order also allows "
        "any seat or age edge, and exploits whatever an expert does.",
        parse=_parse_allowed,
        repeats=True,
    )


@dataclass(frozen=True)
class TuneOutcome(VariantsOutcome):
    targets: list[tuple[float, float]]  # the low and high of each of `metrics`
    keys: list[str]  # those that could move
    at_limit: list[str]  # those that the first pick has at an end of their range
    candidates: int
    search_games: int
    picks: tuple[Pick, ...] = ()  # With none, the arm AFTER has rules that were not checked.
    dropped: tuple[Dropped, ...] = ()
    guarded: tuple[str, ...] = ()  # the edges that were kept too small to notice
    unfair: int = 0  # candidates that were on target, but for one of those edges
    checked: bool = True  # False in a run from before there were checks


TuneSettings = Settings[TuneOptions]
TuneRecord = Record[TuneOptions, TuneOutcome]


def _plan(settings: TuneSettings) -> Plan:
    goals, space = Goals(settings), search_space(settings.options.vary, settings.rules)
    if any(each.key == "players" for each in space):
        if settings.options.for_players:
            raise InputError("--for-players fixes the player counts. Take players out of --vary.")
        for name in ("bots", "ages", "dexterity"):
            if len(getattr(settings, name)) > 1:
                raise InputError(
                    f"--{name} names one for each seat, which cannot be combined with a varying "
                    "player count. Name just one, to fill every seat."
                )
    start = varied(settings.rules, space.changes(space.start))
    final = (MOST_PICKS + 1) * sum(deals for _, deals in goals.final_arms(AFTER, start))
    games = most_games(goals) + final
    return Plan(games, partial(_play, goals, space), at_most=True)


def _play(goals: Goals, space: SearchSpace, runner: Runner) -> TuneRecord:
    rules = goals.settings.rules
    trials, checks = Trials(runner, goals, space), Checks(goals, runner)
    found = Shortlist(trials, checks)
    found.fill()
    sides = {BEFORE: rules, AFTER: rules}  # With no pick, the rules stay as they are.
    for number, pick in enumerate(found.picks, 1):
        sides[pick_arm(number)] = varied(rules, space.changes(pick))
    stalling = [name for name in sides if sides[name] == rules and trials[space.start].stalls]
    played = goals.measure_afresh(runner, sides, stalling)
    for each in found.picks.values():
        played |= {name: checks.tables[name] for pair in each.tables.values() for name in pair}
    outcome = TuneOutcome(
        metrics=list(goals.ranges),
        targets=list(goals.ranges.values()),
        keys=[each.key for each in space],
        at_limit=space.at_limit(next(iter(found.picks), space.start)),
        candidates=sum(trial.games > 0 for trial in trials.values()),
        search_games=trials.games_played,
        picks=tuple(found.picks.values()),
        dropped=tuple(found.dropped.values()),
        guarded=tuple(goals.guarded),
        unfair=sum(trial.is_unfair and trial.is_on_target for trial in trials.values()),
    )
    return Record(goals.settings, played, outcome)


TUNE = Experiment(
    name="tune",
    place=120,
    help="""Which rules give the game that I want?

    Searches for up to three small changes, of different kinds, that meet the targets, keep the
    game fair, and pass the audit and an expert. It writes them as pick-1.toml and so on, which
    --rules loads.

    Examples:
      vm-sim tune --target minutes=20..30
      vm-sim tune --target minutes=15..35 --for-players 2..4
      vm-sim tune --target turns=80..90 --vary prices --vary launch.chance=0.6..1
    """,
    options=TuneOptions,
    outcome=TuneOutcome,
    plan=_plan,
    shared_help={
        "games": "Games for each candidate; a pick plays ten times as many. "
        "Default: as few as will do."
    },
    stops_early=True,
    steered_by="optuna",
)


@TUNE.function
def tune(
    target: Texts | Mapping[str, tuple[float, float] | str] | None = None, **options: Any
) -> Result:
    """Search for up to three small changes of rules that bring each metric into its target range.

    `vary` names the keys that may move: by default prices, rewards, starting goods and an edition's
    numbers. `for_players` ("2..4", or a list) holds the targets at each count. A pick that fails
    the audit or an expert is dropped, but not on the questions in `allow`. With `out`, the picks
    are written as pick-1.toml and so on. The other keywords are those of `simulate`.

        result = vm_sim.tune({"minutes": (20, 30)}, vary=["prices", "launch.chance"])
        result.tables["shortlist"], result.tables["picks"], result.tables["effects"]
    """
    return TUNE.run({"target": target, **options})
