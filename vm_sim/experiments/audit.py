"""`audit`: is the game balanced? The questions are in reports/commands/audit/questions."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from reports.commands.audit.question import Cast, Question, Run, all_questions
from reports.measures.totals import finished_games
from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import normal_key, shown, unquoted
from simulator.records.record import Record, Settings
from simulator.rules.model import Rules
from strategies.builtin import COMPETENT, STYLE_NAMES
from strategies.loading.entrants import builtin
from vm_sim.options.experiment import Experiment, Lineup, Option, Plan
from vm_sim.options.shared import Shared
from vm_sim.options.thresholds import GivenThresholds, threshold_option
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

DEFAULT_GAMES = 300_000
# Games that cannot end are the slowest of all, and this many show that they cannot.
TRIAL_GAMES = 600
QUESTIONS = all_questions()


def audit(
    *,
    only: Iterable[str] | str | None = None,
    threshold: GivenThresholds | None = None,
    **shared: Unpack[Shared],
) -> Result:
    """Put every balance question to one version of the rules, and give a verdict on each.

    `only` picks questions, and `threshold` moves verdicts' lines. `games` (300,000) is for each
    run, and `bots` is one bot. The other keywords are those of `simulate`.

        result = vm_sim.audit(only="cards", threshold={"strong_card.watch": 3}, seed=1)
        result.tables["verdicts"], result.tables["cards"], result.failed
    """
    return run_experiment(AUDIT, shared, {"only": only, "threshold": threshold})


def _read_only(given: object, _: Rules) -> list[str]:
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    choose = f" Choose from {', '.join(QUESTIONS)}."
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"--only takes the names of questions.{choose}")
    parts = (part for text in texts for part in unquoted(str(text)).split(","))
    names = [normal_key(part) for part in parts if part.strip()]
    if not names:
        raise InputError(f"--only names no question.{choose}")
    for name in names:
        if name not in QUESTIONS:
            fix = did_you_mean(name, QUESTIONS) + choose
            raise InputError(f"--only: there is no question called {shown(name)}.{fix}")
    return [name for name in QUESTIONS if name in names]


def _asked(settings: Settings) -> dict[str, Question]:
    return {name: QUESTIONS[name] for name in _read_only(settings.options["only"], settings.rules)}


def _runs(settings: Settings) -> list[Run]:
    cast = Cast(settings.rules, settings.bots[0], builtin, STYLE_NAMES, COMPETENT)
    runs = (run for question in _asked(settings).values() for run in question.runs(cast))
    return list({run.arm.name: run for run in runs}.values())


def _deals(settings: Settings, runs: list[Run]) -> list[int]:
    return [-(-(settings.games or DEFAULT_GAMES) // run.split) for run in runs]


def _plan(settings: Settings) -> Plan:
    if settings.fixed_seats:
        raise InputError(
            "audit moves each odd player round the seats, so that no seat's edge is taken for "
            "a card's or a bot's. Leave out --fixed-seats."
        )
    return Plan(sum(_deals(settings, _runs(settings))))


def _play(settings: Settings, runner: "Runner") -> Record:
    runs = _runs(settings)
    arms, deals = [run.arm for run in runs], _deals(settings, runs)
    notes: dict[str, object] = {"questions": list(_asked(settings))}
    played = runner.play(arms, [min(count, TRIAL_GAMES) for count in deals])
    if any(map(finished_games, played)):
        played = runner.play(arms, deals)
    elif max(deals) > TRIAL_GAMES:
        notes["given_up_after"] = TRIAL_GAMES
    return Record(settings, {each.arm.name: each for each in played}, notes)


_JUDGED_BY = dict.fromkeys(name for each in QUESTIONS.values() for name in each.thresholds)
AUDIT = Experiment(
    "audit",
    _plan,
    _play,
    DEFAULT_GAMES,
    lineup=Lineup.ONE,
    options={
        "only": Option(_read_only, default=list(QUESTIONS)),
        "threshold": threshold_option(_JUDGED_BY),
    },
)
