"""A pick must leave the audit no new problem, and survive an expert that has learned it.

The cheap checks come first, so that the expert learns only what has passed the others.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from reports.measures.findings import UNFINISHED_LIMIT, Finding, is_clearly_less_fair, rank
from reports.measures.metrics import METRICS
from reports.measures.statistics import measure
from reports.measures.thresholds import threshold_of, thresholds_with
from reports.measures.variants import LEVELS, variant_arm
from reports.wording.experts import shortcomings
from reports.wording.rule_changes import label
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.rules.keys import Value
from simulator.running.early_stopping import Sized, play_until_settled
from simulator.running.runner import Runner
from strategies.builtin import COMPETENT, EXPERT
from strategies.loading.entrants import builtin
from vm_sim.commands.audit.questions import MAIN_ARM, Answer, Evidence, all_questions, runs_for
from vm_sim.commands.tune.goals import EDGES, EXPLOITS, FAIRNESS, Goals
from vm_sim.pipeline.opinions import EXPERT_DEALS, replayed_by
from vm_sim.pipeline.variants import varied

Changes = Mapping[str, Value]
Answers = dict[str, Answer]

STAGE = "checks"
QUESTIONS = all_questions()
FAMILY = "people"  # A family's chances are no check: `audit` gives them.
# What one table of a bot can answer.
OF_ONE_TABLE = ["turn_order", "length", "frustration", "leader", "money"]
# Without --games, a question plays on to AUDIT_GAMES while it may be a problem, and to
# UNDECIDED_SHARE of that while it may be worth watching.
AUDIT_GAMES, UNDECIDED_SHARE = 80_000, 1 / 8
TABLE_GAMES = 5_000  # of a bot at another level
FIRST_EXPERT_DEALS = 400


class Worsened(NamedTuple):
    """A verdict of the audit, under the rules in force and under a pick."""

    question: str
    bot: str
    before: str
    after: str
    sentence: str


@dataclass(frozen=True)
class Pick:
    # By bot, the arms of its own table: under the rules in force, and under the pick.
    tables: dict[str, tuple[str, str]]
    worsened: list[Worsened]
    faults: list[str]  # of the checks that it failed and was kept all the same, in sentences


class Dropped(NamedTuple):
    changes: str  # as KEY=VALUE, KEY=VALUE
    check: str  # what --allow calls it
    why: str


def _audit_settings(goals: Goals, changes: Changes) -> Settings:
    """The audit needs a table of equals."""
    bot = builtin(COMPETENT) if goals.is_mixed else goals.settings.bots[0]
    return replace(goals.settings, rules=varied(goals.settings.rules, changes), bots=(bot,))


def most_check_games(goals: Goals) -> int:
    """For one set of rules."""
    settings, games = goals.settings, goals.settings.games or AUDIT_GAMES
    asked = [name for name in all_questions(settings.sees_dullness) if name != FAMILY]
    runs = runs_for(asked, _audit_settings(goals, {}))
    return len(LEVELS) * min(games, TABLE_GAMES) + sum(r.sized(settings, games)[1] for r in runs)


class Checks:
    def __init__(self, goals: Goals, runner: Runner) -> None:
        settings = self._settings = goals.settings
        self._goals, self._runner = goals, runner
        self._levels = [bot for bot in LEVELS if {bot} != {each.name for each in settings.bots}]
        self._questions = all_questions(settings.sees_dullness)
        self._questions.pop(FAMILY, None)
        out_of_reach = {f"{threshold_of(edge)}.watch": 1.0 for edge in goals.waived}
        self._thresholds = thresholds_with(out_of_reach)
        self._answers: dict[tuple[str, bool], Answers] = {}
        self.tables: dict[str, Played] = {}  # by the arm's name

    def examine(self, changes: Changes, lenient: bool) -> Pick | Dropped:
        """If `lenient`, only unfairness and an expert's exploits can drop it."""
        faults, allowed = [], self._settings.options.allow or []
        # These are generators, so a pick that is dropped plays no more.
        cheap, costly = (self._new_problems(changes, slow) for slow in (False, True))
        for check, why in chain(cheap, self._experts_faults(changes), costly):
            if check not in allowed and not (lenient and check not in (FAIRNESS, EXPLOITS)):
                return Dropped(label(changes), check, why)
            faults.append(why)
        if not changes:
            return Pick({}, [], faults)
        tables, worsened, own = {}, list[Worsened](), _audit_settings(self._goals, {}).bots[0].name
        for slow in (False, True):
            worsened += _worsened(own, self._audit({}, slow), self._audit(changes, slow))
        for bot in self._levels:
            before, after = self._table({}, bot), self._table(changes, bot)
            tables[bot] = before.arm.name, after.arm.name
            was = self._answered({}, OF_ONE_TABLE, {MAIN_ARM: before})
            now = self._answered(changes, OF_ONE_TABLE, {MAIN_ARM: after})
            worsened += _worsened(bot, was, now)
        return Pick(tables, list(dict.fromkeys(worsened)), faults)

    def _new_problems(self, changes: Changes, slow: bool) -> Iterator[tuple[str, str]]:
        for name, answer in self._audit(changes, slow).items() if changes else ():
            if _is_problem(answer) and not _is_problem(self._audit({}, slow)[name]):
                yield name, f"The audit finds a new problem. {answer.sentence}"

    def _experts_faults(self, changes: Changes) -> Iterator[tuple[str, str]]:
        experts, others = self._table(changes, EXPERT), self._table(changes, None)
        net = experts.arm.entrants[0].net
        stalled, usual = (measure(METRICS["unfinished"], each) for each in (experts, others))
        if stalled.low > max(UNFINISHED_LIMIT, usual.high):
            share = METRICS["unfinished"].unit.show(stalled.value)
            yield EXPLOITS, f"Experts leave {share} of their games unfinished."
        minutes = METRICS["minutes"]
        theirs, usual = measure(minutes, experts), measure(minutes, others)
        stretch = self._thresholds["stretch"].watch
        if theirs.low > max(stretch * usual.value, usual.value + minutes.matters):
            lengths = f"{minutes.unit.number(usual.value)} to {minutes.unit.show(theirs.value)}"
            yield EXPLOITS, f"Experts stretch the game from {lengths}."
        for edge in (METRICS[name] for name in EDGES if name not in self._goals.waived):
            after = measure(edge, experts)
            if is_clearly_less_fair(edge, measure(edge, self._table({}, EXPERT)), after):
                yield FAIRNESS, f"Among experts, {edge.name} is {edge.unit.with_interval(*after)}."
        if net and net.exam and net.exam.is_weaker:
            yield EXPLOITS, f"The expert could not learn it, to check it: {shortcomings(net.exam)}."

    def _table(self, changes: Changes, bot: str | None) -> Played:
        """The audit's main arm, with this built-in in every seat, or else with our own bot."""
        ((arm, _),) = self._sized(changes, ["length"])
        arm = replayed_by(bot, arm) if bot else arm
        most = EXPERT_DEALS if bot == EXPERT else TABLE_GAMES
        (played,) = self._runner.play([arm], min(self._settings.games or most, most), STAGE)
        self.tables[arm.name] = played
        return played

    def _sized(self, changes: Changes, questions: Sequence[str]) -> list[Sized]:
        settings = _audit_settings(self._goals, changes)
        games = settings.games or AUDIT_GAMES
        sized = (run.sized(settings, games) for run in runs_for(questions, settings))
        return [(replace(arm, name=_prefix(changes) + arm.name), deals) for arm, deals in sized]

    def _audit(self, changes: Changes, slow: bool) -> Answers:
        """The questions that need an expert, or all the others."""
        key = _prefix(changes), slow
        if key not in self._answers:
            asked = [name for name, each in self._questions.items() if each.needs_expert == slow]
            self._answers[key] = (self._ask_experts if slow else self._ask)(changes, asked)
        return self._answers[key]

    def _ask(self, changes: Changes, asked: list[str]) -> Answers:
        sized = self._sized(changes, asked)
        full = {arm.name: deals for arm, deals in sized}

        def still_open(played: Mapping[str, Played]) -> Iterator[Collection[str]]:
            for answer in self._answered(changes, asked, played).values():
                yield from (each.arms for each in _near_problems(answer) if each.arms)
                finding = answer.finding
                shares = [played[arm].deals / full[arm] for arm in finding.arms]
                if finding.verdict == "undecided" and min(shares, default=1) < UNDECIDED_SHARE:
                    yield finding.arms

        stopping = None if self._settings.games else still_open
        played = play_until_settled(self._runner, sized, stopping, STAGE)
        return self._answered(changes, asked, played)

    def _ask_experts(self, changes: Changes, asked: list[str]) -> Answers:
        """Their games are slow, so a few must usually do. Both counts share the chance of error."""
        arms, full = zip(*self._sized(changes, asked), strict=True)
        counts = dict.fromkeys([tuple(min(each, FIRST_EXPERT_DEALS) for each in full), full])
        for deals in counts:
            played = self._runner.play(arms, deals, STAGE)
            shared = {e.arm.name: replace(e, error_share=1 / len(counts)) for e in played}
            answers = self._answered(changes, asked, shared)
            if not any(map(_near_problems, answers.values())):
                break
        return answers

    def _answered(self, changes: Changes, asked: list[str], arms: Mapping[str, Played]) -> Answers:
        settings = _audit_settings(self._goals, changes)
        arms = {name.removeprefix(_prefix(changes)): played for name, played in arms.items()}
        evidence = Evidence(Record(settings, arms, None), self._thresholds)
        return {name: self._questions[name].answer(evidence) for name in asked}


def _prefix(changes: Changes) -> str:
    return f"{variant_arm(changes)}+audit-"


def _is_problem(answer: Answer) -> bool:
    """A figure that lies past the line counts, as a longer audit would probably show it."""
    leans = (each.is_flagged and each.at_face_value == "problem" for each in answer.findings[1:])
    return answer.finding.verdict == "problem" or any(leans)


def _near_problems(answer: Answer) -> list[Finding]:
    """The figures that look worth watching, and that more games could make a problem."""
    if answer.finding.verdict == "problem":
        return []
    doubtful = (f for f in answer.findings if not f.why_not and f.at_face_value != "fine")
    return [f for f in doubtful if f.at_worst == "problem"]


def _worsened(bot: str, before: Answers, after: Answers) -> Iterator[Worsened]:
    """A verdict that only lacked the games to show has not got worse."""
    for name, answer in after.items():
        was, now = before[name].finding.verdict, answer.finding.verdict
        likely = [each.at_face_value for each in before[name].findings if was == "undecided"]
        if answer.finding.is_flagged and rank(now) < min(map(rank, [was, *likely])):
            yield Worsened(name, bot, was, now, answer.sentence)
