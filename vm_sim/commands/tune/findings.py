"""What each pick does, to the targets and to everything else: in figures, and in sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reports.measures.changes import Change, dullness
from reports.measures.findings import UNFINISHED, Answer, Finding, change_finding
from reports.measures.judging import is_clearly_less_fair, is_fair
from reports.measures.metrics import METRICS, Metric
from reports.measures.statistics import Estimate, measure
from reports.measures.units import counted
from reports.measures.variants import BEFORE, SAME_AS_MINUTES, bots_keep_seats, skill_arm
from reports.wording.captions import line_up
from reports.wording.rule_changes import label, terse
from reports.wording.words import in_words, listed
from simulator.rules.keys import differences
from vm_sim.commands.tune import TuneRecord
from vm_sim.commands.tune.checks import Pick
from vm_sim.commands.tune.goals import FAIRNESS, Target, guards_for, pick_arm, targets_for

MOST_EFFECTS_TOLD = 4
FEWEST_FOR_CHECKS = 4_000


class Attempt(NamedTuple):
    """How near a pick comes to one target."""

    target: Target
    players: int
    before: Estimate
    after: Finding

    @property
    def met(self) -> Answer:
        """A length is easily met by not counting the long games."""
        return "no" if self.after.why_not == UNFINISHED else self.after.holds


class Effect(NamedTuple):
    bot: str
    metric: Metric
    before: float
    after: float
    change: Finding


class MeasuredPick:
    def __init__(self, record: TuneRecord, number: int, pick: Pick) -> None:
        settings, outcome = record.settings, record.outcome
        self._record, self._arm, self.number, self.pick = record, pick_arm(number), number, pick
        self._by_count = bool(settings.options.for_players)
        self.rules = record.arms[self._arm].arm.rules
        self.changes = differences(settings.rules, self.rules)
        targets = targets_for(settings, dict(zip(outcome.metrics, outcome.targets, strict=True)))
        self.attempts = [self._attempt(target) for target in targets]
        self.is_met = all(attempt.met == "yes" for attempt in self.attempts)
        self.effects = list(self._effects()) if self.changes else []
        tallied = [
            m for m in METRICS.values() if not m.own_arm and m.is_tallied_in(record.arms[self._arm])
        ]
        self.dullness = dullness(Change(m, record.arms, BEFORE, self._arm) for m in tallied)

    def _attempt(self, target: Target) -> Attempt:
        arms, players = self._record.arms, target.players or self.rules.players
        before, after = target.measured(arms, BEFORE), target.finding(arms, self._arm)
        return Attempt(target, players, before, after)

    def _effects(self) -> Iterator[Effect]:
        settings, arms = self._record.settings, self._record.arms
        own, of_a_table = line_up(settings.bots), [m for m in METRICS.values() if not m.own_arm]
        keeps_seats = bots_keep_seats(settings)
        of_own = [m for m in of_a_table if not (keeps_seats and "seat_wins" in m.needs)]
        for bot, metrics, names in [
            (own, of_own, (BEFORE, self._arm)),
            (own, [METRICS["skill"]], (skill_arm(BEFORE), skill_arm(self._arm))),
            *((bot, of_a_table, names) for bot, names in self.pick.tables.items()),
        ]:
            for metric in metrics if set(names) <= arms.keys() else ():
                before, after = (arms[name] for name in names)
                if metric.is_tallied_in(before):
                    was, now = measure(metric, before).value, measure(metric, after).value
                    yield Effect(bot, metric, was, now, change_finding(metric, before, after))

    def described(self) -> str:
        """All that a designer should know of it."""
        doubts = [*self._shortfalls(), *self.pick.faults]
        if not self.changes:
            return " ".join(doubts)
        said = [f"Pick {self.number}: {label(self.changes)}.", *self._figures(), *doubts]
        said += filter(None, [self.dullness])
        return " ".join([*said, *self._unfairness(), *self._side_effects(), *self._worsened()])

    def _named(self, attempt: Attempt) -> str:
        name = attempt.target.metric.name
        return f"{name} with {attempt.players} players" if self._by_count else name

    def _stated(self, attempt: Attempt) -> str:
        after = attempt.after
        return f"{self._named(attempt)} is {after.unit.with_interval(*after.estimate)}"

    def _figures(self) -> Iterator[str]:
        for metric in (METRICS[each.metric] for each in self._record.settings.options.target):
            own = [each for each in self.attempts if each.target.metric is metric]
            show, tables = terse(metric.unit).show, "tables of"
            figures = listed(show(each.after.estimate.value) for each in own)
            if self._by_count:
                figures += f" with {listed(str(each.players) for each in own)} players"
                tables += f" {self._record.settings.rules.players}:"
            others = [e for e in self.effects if e.metric is metric and e.bot in self.pick.tables]
            if others:
                figures += f" ({tables} {', '.join(f'{e.bot} {show(e.after)}' for e in others)})"
            yield f"It takes {metric.name} to {figures}."

    def _shortfalls(self) -> Iterator[str]:
        for attempt in self.attempts:
            name, figure = self._named(attempt), self._stated(attempt)
            ends = attempt.after.unit.interval(attempt.target.low, attempt.target.high)
            if attempt.after.why_not == UNFINISHED:
                yield f"Not met: {name}, as too many games are unfinished to measure it."
            elif attempt.met == "no":
                yield f"Not met: {figure}, outside {ends}."
            elif attempt.met == "undecided":
                yield f"Not met: {figure}, which may be outside {ends}. More --games may settle it."

    def _unfairness(self) -> Iterator[str]:
        """The search saw to the edges on its own games. Fresh ones can still show it wrong."""
        doubts: dict[str, list[str]] = {"is": [], "may be": []}
        for guard in guards_for(self._record.settings, self._record.outcome.guarded):
            edge = self._attempt(guard)
            metric, before, after = guard.metric, edge.before, edge.after.estimate
            if is_clearly_less_fair(metric, before, after):
                doubts["is"].append(self._stated(edge))
            elif is_fair(metric, before) and not is_fair(metric, after):
                doubts["may be"].append(self._stated(edge))
        yield from (f"It {verb} less fair: {listed(how)}." for verb, how in doubts.items() if how)

    def _side_effects(self) -> Iterator[str]:
        """Our own bots' largest, and then what only another level of play notices."""
        told, own = set(self._record.outcome.metrics), line_up(self._record.settings.bots)
        if told & {"minutes", *SAME_AS_MINUTES}:
            told |= {"minutes", "minutes_p95"}
        told.update(SAME_AS_MINUTES)
        for bot in (own, *self.pick.tables) if self.pick.tables else ():
            noticed = [e for e in self.effects if e.bot == bot and e.change.is_flagged]
            noticed = [each for each in noticed if each.metric.name not in told]
            noticed.sort(key=lambda each: -abs(each.change.estimate.value) / each.metric.matters)
            if noticed:
                moves = listed(map(_moved, noticed), MOST_EFFECTS_TOLD)
                yield f"It also changes {moves}." if bot == own else f"With {bot}, also {moves}."
            if bot == own:
                told |= {each.metric.name for each in noticed}

    def _worsened(self) -> Iterator[str]:
        bots: dict[str, list[str]] = {}
        for each in self.pick.worsened:
            bots.setdefault(f"{in_words(each.question)} is now {each.after}", []).append(each.bot)
        if bots:
            worse = (f"{what} (with {listed(dict.fromkeys(who))})" for what, who in bots.items())
            yield f"In the audit, {listed(worse)}."


def _moved(effect: Effect) -> str:
    unit = terse(effect.metric.unit)
    return f"{effect.metric.name} from {unit.number(effect.before)} to {unit.show(effect.after)}"


def headline(record: TuneRecord, picks: Sequence[MeasuredPick]) -> str:
    outcome, first = record.outcome, picks[0]
    if outcome.dropped and not outcome.picks:
        return "No rules were found that pass the checks: nothing is changed"
    if first.is_met:
        ways = sum(each.is_met and not each.pick.faults for each in picks)
        met = f"Changing {counted(len(first.changes), 'rule')} meets every target"
        met = met if first.changes else "The rules in force already meet every target"
        if first.pick.faults:
            return f"{met}, but {'fails' if first.changes else 'fail'} a check"
        if first.dullness:
            return f"{met}, but makes a duller game"
        return f"{ways} different changes each meet every target" if ways > 1 else met
    near = "these are the nearest found" if first.changes else "the rules in force are the nearest"
    if all(attempt.met != "no" for attempt in first.attempts):
        return f"The targets are not shown to be met: {near}"
    checked = " and pass the checks" if outcome.dropped or outcome.unfair else ""
    return f"No rules were found that meet the targets{checked}: {near}"


def what_was_dropped(record: TuneRecord, first: MeasuredPick) -> Iterator[str]:
    """In full only where it stands between the user and the targets."""
    dropped, unfair = record.outcome.dropped, record.outcome.unfair
    is_solved = first.is_met and bool(record.outcome.picks)
    if dropped and is_solved:
        checks = listed(dict.fromkeys(in_words(each.check) for each in dropped))
        yield f"Dropped: {counted(len(dropped), 'candidate')}, on {checks}. See the table dropped."
    for each in () if is_solved else dropped:
        changes = each.changes or "the rules in force"
        yield f"Dropped: {changes}. {each.why} --allow {each.check} overlooks that."
    if unfair and not is_solved:
        yield (
            f"Passed over: {counted(unfair, 'candidate')} on target, for a noticeable edge of a "
            f"seat or the youngest. --allow {FAIRNESS} overlooks that."
        )
    if any(attempt.met == "no" for attempt in first.attempts):
        stuck = record.outcome.at_limit
        at_limit = f" At the end of its range: {listed(stuck)}." if stuck else ""
        yield f"Widen a target, or let more move with --vary.{at_limit}"


def limits_of_checks(record: TuneRecord) -> Iterator[str]:
    settings, outcome = record.settings, record.outcome
    if not outcome.checked:
        yield "This run is from before tune checked its picks. Run audit on best.toml."
    if outcome.picks and settings.games and settings.games < FEWEST_FOR_CHECKS:
        few = f"With only {counted(settings.games, 'game')} a run"
        yield f"{few}, the checks can miss a grave fault. Leave out --games for full ones."
    if outcome.picks and settings.options.allow:
        yield f"No pick was dropped on {listed(settings.options.allow)}, as --allow asked."
    if outcome.picks and settings.options.for_players:
        yield f"Side effects and checks are for {settings.rules.players} players."
