"""`audit`: is the game balanced? The questions are in reports/commands/audit/questions."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Unpack

from reports.commands.audit.question import all_questions, questions_named
from reports.measures.totals import finished_games
from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import normal_key, shown, unquoted
from simulator.records.arms import Arm
from simulator.records.commands.audit import AuditOutcome, AuditRecord, AuditSettings
from simulator.records.record import Record
from vm_sim.experiments.audit.runs import runs_for
from vm_sim.options.experiment import Experiment, Lineup, Option, Plan, Request
from vm_sim.options.people import with_people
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


def _read_only(given: object, _: Request) -> list[str]:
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


def _plan(settings: AuditSettings) -> Plan:
    if settings.fixed_seats:
        raise InputError(
            "audit moves each odd player round the seats, so that no seat's edge is taken for "
            "a card's or a bot's. Leave out --fixed-seats."
        )
    runs = runs_for(questions_named(settings.options.only), settings.rules, settings.bots[0])
    runs = [run._replace(arm=with_people(run.arm, settings)) for run in runs]
    deals = [-(-(settings.games or DEFAULT_GAMES) // run.split) for run in runs]
    return Plan(sum(deals), partial(_play, settings, [run.arm for run in runs], deals))


def _play(
    settings: AuditSettings, arms: list[Arm], deals: list[int], runner: "Runner"
) -> AuditRecord:
    given_up_after = None
    played = runner.play(arms, [min(count, TRIAL_GAMES) for count in deals])
    if any(map(finished_games, played)):
        played = runner.play(arms, deals)
    elif max(deals) > TRIAL_GAMES:
        given_up_after = TRIAL_GAMES
    outcome = AuditOutcome(settings.options.only, given_up_after)
    return Record(settings, {each.arm.name: each for each in played}, outcome)


_JUDGED_BY = dict.fromkeys(name for each in QUESTIONS.values() for name in each.thresholds)
AUDIT = Experiment(
    "audit",
    _plan,
    DEFAULT_GAMES,
    lineup=Lineup.ONE,
    options={
        "only": Option(_read_only, default=list(QUESTIONS)),
        "threshold": threshold_option(_JUDGED_BY),
    },
)
