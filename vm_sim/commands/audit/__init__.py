"""`audit`: is the game balanced? Each question is a file in questions/."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from reports.measures.thresholds import AUDIENCES, FAMILY, REPLACED, thresholds_with
from reports.measures.totals import finished_games
from reports.measures.variants import LEVELS
from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import normal_key, shown, unquoted
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.running.early_stopping import FIRST_DEALS, Sized, play_until_settled
from simulator.running.runner import Runner
from strategies.builtin import COMPETENT
from vm_sim.commands.audit.questions import Evidence, all_questions, questions_named, runs_for
from vm_sim.pipeline.command import Experiment, Plan, Result, option, shared_but
from vm_sim.pipeline.opinions import played_in_step, second_opinions
from vm_sim.pipeline.thresholds import threshold_field

log = logging.getLogger("vm_sim")

DEFAULT_GAMES = 300_000
# Games that cannot end are the slowest of all, and this many show that they cannot.
TRIAL_GAMES = 600
QUESTIONS = all_questions()
JUDGED_BY = dict.fromkeys(name for each in QUESTIONS.values() for name in each.thresholds)
NOBODY_TO_ASK = (
    "The question people needs a family. Give a bot for each seat, --ages or --dexterity, as in: "
    "--bots child,child,allrounder,allrounder --ages 7,10,38,40"
)


def _read_audience(given: object) -> str:
    name = normal_key(unquoted(given)) if isinstance(given, str) else ""
    if name not in AUDIENCES:
        raise InputError(f"--audience must be {' or '.join(AUDIENCES)}, not {shown(given)}.")
    return name


def _read_only(given: object) -> list[str]:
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


@dataclass(frozen=True)
class AuditOptions:
    only: list[str] = option(
        "A,B,...",
        f"Ask only these: {', '.join(sorted(QUESTIONS))}.",
        parse=_read_only,
        default=list(QUESTIONS),
        repeats=True,
    )
    threshold: dict[str, float] = threshold_field([*JUDGED_BY, *REPLACED.values()])
    audience: str = option(
        "WHO",
        "family (the default) or children: sets thresholds and the main bot.",
        parse=_read_audience,
        default=FAMILY,
    )
    strict: bool = option(
        help="Exit with status 1 if any verdict is a problem.", stored=False, in_python=False
    )


@dataclass(frozen=True)
class AuditOutcome:
    questions: list[str]
    given_up_after: int | None = None  # games of each arm, of which none finished


AuditSettings = Settings[AuditOptions]
AuditRecord = Record[AuditOptions, AuditOutcome]


def _plan(settings: AuditSettings) -> Plan:
    asked, games = questions_named(settings.options.only, settings), settings.games or DEFAULT_GAMES
    if "people" in asked and len(settings.bots) == 1 and not (settings.ages or settings.dexterity):
        if len(asked) == 1:
            raise InputError(NOBODY_TO_ASK)
        del asked["people"]
    early = [name for name, question in asked.items() if not question.needs_expert]
    runs = runs_for(early, settings)
    slow = runs_for([name for name in asked if name not in early], settings)
    sized = [run.sized(settings, games) for run in runs]
    later = [
        again
        for bot in LEVELS
        for run, each in zip(runs, sized, strict=True)
        if bot in run.opinions
        for again in second_opinions(settings, [each], [bot])
    ]
    later += [run.sized(settings, games) for run in slow]

    def first(runner: Runner) -> AuditRecord:
        trial = [(arm, min(deals, TRIAL_GAMES)) for arm, deals in sized]
        played = play_until_settled(runner, trial, None)
        if any(map(finished_games, played.values())):
            played = _play_until_answered(settings, early, sized, runner)
        elif any(deals > TRIAL_GAMES for _, deals in sized):
            return Record(settings, played, AuditOutcome(early, TRIAL_GAMES))
        return Record(settings, played, AuditOutcome(early))

    def play(runner: Runner) -> AuditRecord:
        record = first(runner)
        outcome = replace(record.outcome, questions=list(asked))
        rest = played_in_step(runner, [] if outcome.given_up_after else later, record.arms)
        return Record(settings, {**record.arms, **rest}, outcome)

    most = sum(deals for _, deals in [*sized, *later])
    return Plan(most, play, at_most=not settings.games, first=first if early and later else None)


def _play_until_answered(
    settings: AuditSettings, questions: list[str], sized: list[Sized], runner: Runner
) -> dict[str, Played]:
    if settings.games:
        return play_until_settled(runner, sized, None)
    # Runs with a size of their own are small, and explain a verdict rather than give it.
    small = {run.arm.name for run in runs_for(questions, settings) if run.most}
    played = play_until_settled(runner, [each for each in sized if each[0].name in small], None)
    thresholds = thresholds_with(settings.options.threshold, settings.options.audience)

    def still_open(arms: Mapping[str, Played]) -> Iterator[list[str]]:
        record = Record(settings, {**played, **arms}, AuditOutcome(questions))
        # Each run's own figure is shown too, as in the grid of styles, and must be worth reading.
        yield from ([name] for name, each in arms.items() if each.deals < FIRST_DEALS)
        for question in questions_named(questions, settings).values():
            answer = question.answer(Evidence(record, thresholds))
            for each in answer.findings:
                is_open = not each.is_settled or each.could_be_worse_than(answer.finding.verdict)
                if is_open and (names := [arm for arm in each.arms if arm in arms]):
                    yield names

    played |= play_until_settled(runner, [e for e in sized if e[0].name not in small], still_open)
    return {arm.name: played[arm.name] for arm, _ in sized}


def _fails(result: Result, options: AuditOptions) -> bool:
    if fails := bool(options.strict and result.failed):
        log.info("The audit found a problem, so --strict exits with status 1.")
    return fails


AUDIT = Experiment(
    name="audit",
    place=70,
    summary="Is the game balanced? Every check in one report.",
    help="""Is the game balanced? Each question gets a verdict (problem, watch, undecided or fine),
    and the page holds the evidence.

    Examples:
      vm-sim audit
      vm-sim audit --rules my-box.toml --strict --threshold minutes.problem=60
      vm-sim audit --audience children
      vm-sim audit --only cards,choices --bots baseline --seed 1
    """,
    options=AuditOptions,
    outcome=AuditOutcome,
    plan=_plan,
    shared=shared_but("fixed_seats"),
    refused={
        "fixed_seats": "audit moves each odd player round the seats, so that no seat's edge is "
        "taken for a card's or a bot's. Leave out --fixed-seats."
    },
    shared_help={
        "games": "Games for each run, such as 20000 or 1M. Default: 300k.",
        "bots": "The one bot that fills every seat: NAME, NAME:PARAMETER=VALUE, FILE.py or "
        "FILE.toml. Or one for each seat, to audit a family. Default: a competent one, with "
        "second opinions from a child and an expert.",
    },
    stops_early=True,
    second_opinions=True,
    default_bots=lambda _, options: [COMPETENT if options.audience == FAMILY else "child"],
    fails=_fails,
)


@AUDIT.function
def audit(**options: Any) -> Result:
    """Put every balance question to one version of the rules, and give a verdict on each.

    `only` picks questions, and `threshold` moves verdicts' lines. `audience="children"` sets those
    lines and the main bot for a young table. `games` is for each run; without it, play stops when
    the answers are known. `bots` is one bot, or a family's; without it, other kinds of player give
    second opinions. The rest are the keywords of `simulate`.

        result = vm_sim.audit(only="cards", threshold={"strong_card.watch": 3}, seed=1)
        result.tables["verdicts"], result.tables["cards"], result.failed
    """
    return AUDIT.run(options)
