"""Which rules give the game that I want?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from textwrap import wrap
from typing import NamedTuple

import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import intervals, rows_height
from reports.charts.style import MEASURED, REFERENCE
from reports.contents import Report, Section, Table
from reports.measures import variants
from reports.measures.changes import Change, dullness
from reports.measures.findings import UNFINISHED, Answer, Finding, is_clearly_less_fair, is_fair
from reports.measures.metrics import METRICS
from reports.measures.statistics import Estimate
from reports.measures.units import counted
from reports.measures.variants import AFTER, BEFORE, SAME_AS_MINUTES, skill_arm, written
from reports.subjects.length import overlaid
from reports.wording.captions import footer, line_up
from reports.wording.rule_changes import label, terse, variant_warnings
from reports.wording.words import in_words, listed
from simulator.rules.keys import differences, value_of
from simulator.rules.printing import WIDTH, rules_file
from vm_sim.commands.tune import TuneRecord
from vm_sim.commands.tune.checks import Dropped, Pick, Worsened
from vm_sim.commands.tune.goals import FAIRNESS, Target, guards_for, pick_arm, targets_for

MOST_EFFECTS_TOLD = 4
FEWEST_FOR_CHECKS = 4_000
CHECKS = (
    "A pick may make no edge of a seat or of the youngest noticeable, and give the audit no new "
    "problem. An expert then learns it, and must not stretch the game, break it or make it unfair. "
    "A candidate that fails is dropped, and the search goes on. If nothing else meets the targets, "
    "one that only the audit faults is kept, and its problem is told."
)
LEVELS = (
    "The targets are met by the bots that you tuned for. Weaker and stronger players can fare "
    "quite differently, so each pick was also played by a table of each, on a few thousand deals."
)


class Attempt(NamedTuple):
    """How near a pick comes to one target."""

    target: Target
    name: str  # as a sentence has it
    players: int
    before: Estimate
    after: Finding

    @property
    def met(self) -> Answer:
        """A length is easily met by not counting the long games."""
        return "no" if self.after.why_not == UNFINISHED else self.after.holds

    def __str__(self) -> str:
        return f"{self.name} is {self.after.unit.with_interval(*self.after.estimate)}"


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
        self._own = line_up(settings.bots)
        self.effects = self._effects() if self.changes else {self._own: []}
        self.dullness = dullness(self.effects[self._own])

    def _attempt(self, target: Target) -> Attempt:
        arms, players = self._record.arms, target.players or self.rules.players
        name = target.metric.name + (f" with {players} players" if self._by_count else "")
        before, after = target.measured(arms, BEFORE), target.finding(arms, self._arm)
        return Attempt(target, name, players, before, after)

    def _effects(self) -> dict[str, list[Change]]:
        """By bot, with our own first."""
        arms = self._record.arms

        def changes(old: str, new: str) -> list[Change]:
            tallied = (m for m in METRICS.values() if not m.own_arm and m.is_tallied_in(arms[old]))
            return [Change(metric, arms, old, new) for metric in tallied]

        own = changes(BEFORE, self._arm)
        if variants.bots_keep_seats(self._record.settings):
            own = [change for change in own if "seat_wins" not in change.metric.needs]
        if {skill_arm(BEFORE), skill_arm(self._arm)} <= arms.keys():
            own.append(Change(METRICS["skill"], arms, BEFORE, self._arm))
        return {self._own: own} | {bot: changes(*names) for bot, names in self.pick.tables.items()}

    def described(self) -> str:
        """All that a designer should know of it."""
        doubts = [*self._shortfalls(), *self.pick.faults]
        if not self.changes:
            return " ".join(doubts)
        said = [f"Pick {self.number}: {label(self.changes)}.", *self._figures(), *doubts]
        said += filter(None, [self.dullness])
        return " ".join([*said, *self._unfairness(), *self._side_effects(), *self._worsened()])

    def _figures(self) -> Iterator[str]:
        for metric in (METRICS[name] for name, _, _ in self._record.settings.options.target):
            own = [each for each in self.attempts if each.target.metric is metric]
            show, tables = terse(metric.unit).show, "tables of"
            figures = listed(show(each.after.estimate.value) for each in own)
            if self._by_count:
                figures += f" with {listed(str(each.players) for each in own)} players"
                tables += f" {self._record.settings.rules.players}:"
            tried = ((bot, change) for bot in self.pick.tables for change in self.effects[bot])
            if others := [f"{bot} {show(c.values[1])}" for bot, c in tried if c.metric is metric]:
                figures += f" ({tables} {', '.join(others)})"
            yield f"It takes {metric.name} to {figures}."

    def _shortfalls(self) -> Iterator[str]:
        for each in self.attempts:
            ends = each.after.unit.interval(each.target.low, each.target.high)
            if each.after.why_not == UNFINISHED:
                yield f"Not met: {each.name}, as too many games are unfinished to measure it."
            elif each.met == "no":
                yield f"Not met: {each}, outside {ends}."
            elif each.met == "undecided":
                yield f"Not met: {each}, which may be outside {ends}. More --games may settle it."

    def _unfairness(self) -> Iterator[str]:
        """The search saw to the edges on its own games. Fresh ones can still show it wrong."""
        doubts: dict[str, list[str]] = {"is": [], "may be": []}
        for guard in guards_for(self._record.settings, self._record.outcome.guarded):
            edge = self._attempt(guard)
            metric, before, after = guard.metric, edge.before, edge.after.estimate
            if is_clearly_less_fair(metric, before, after):
                doubts["is"].append(str(edge))
            elif is_fair(metric, before) and not is_fair(metric, after):
                doubts["may be"].append(str(edge))
        yield from (f"It {verb} less fair: {listed(how)}." for verb, how in doubts.items() if how)

    def _side_effects(self) -> Iterator[str]:
        """Our own bots' largest, and then what only another level of play notices."""
        told = set(self._record.outcome.metrics)
        if told & {"minutes", *SAME_AS_MINUTES}:
            told |= {"minutes", "minutes_p95"}
        told.update(SAME_AS_MINUTES)
        for bot, changes in self.effects.items() if self.pick.tables else ():
            noticed = [each for each in changes if each.matters == "yes" and each.name not in told]
            noticed.sort(key=lambda each: -each.size)
            moves = listed(map(_moved, noticed), MOST_EFFECTS_TOLD)
            if noticed and bot == self._own:
                yield f"It also changes {moves}."
                told |= {each.name for each in noticed}
            elif noticed:
                yield f"With {bot}, also {moves}."

    def _worsened(self) -> Iterator[str]:
        bots: dict[str, list[str]] = {}
        for each in self.pick.worsened:
            bots.setdefault(f"{in_words(each.question)} is now {each.after}", []).append(each.bot)
        if bots:
            worse = (f"{what} (with {listed(dict.fromkeys(who))})" for what, who in bots.items())
            yield f"In the audit, {listed(worse)}."


def _moved(change: Change) -> str:
    unit, (before, after) = terse(change.metric.unit), change.values
    return f"{change.name} from {unit.number(before)} to {unit.show(after)}"


Picks = Sequence[MeasuredPick]


def build(record: TuneRecord) -> Report:
    stored = record.outcome.picks or [Pick({}, [], [])]
    picks = [MeasuredPick(record, number, pick) for number, pick in enumerate(stored, 1)]
    first, about = picks[0], [pick.described() for pick in picks]
    headline = _headline(record, picks)
    said = [f"{headline}.", *filter(None, about), *_what_was_dropped(record, first)]
    texts = []
    for pick, note in zip(picks, [f"{headline}. {about[0]}", *about[1:]], strict=True):
        comment = [f"# {line}" for line in wrap(f"Written by vm-sim tune. {note}", WIDTH - 2)]
        texts.append("\n".join([*comment, "#", rules_file(pick.rules)]))
    files = {"best.toml": texts[0]}
    files |= {f"pick-{n}.toml": text for n, text in enumerate(texts, 1) if record.outcome.picks}
    noticed = {c.metric for own in first.effects.values() for c in own if c.matters == "yes"}
    warned_of = [*variants.metrics_of(record), *noticed]
    method = (
        f"The search tried {counted(record.outcome.candidates, 'candidate')}, in "
        f"{counted(record.outcome.search_games, 'game')}. The targets were then measured on fresh "
        "seeds, and one is met only if its whole interval lies inside it."
    )
    warnings = [*_limits_of_checks(record), *variant_warnings(record, warned_of)]
    sections = _sections(record, picks, headline)
    return Report(record, headline, [*said, method], sections, warnings=warnings, files=files)


def _headline(record: TuneRecord, picks: Picks) -> str:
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


def _what_was_dropped(record: TuneRecord, first: MeasuredPick) -> Iterator[str]:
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


def _limits_of_checks(record: TuneRecord) -> Iterator[str]:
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


def _sections(record: TuneRecord, picks: Picks, headline: str) -> list[Section]:
    def credit(*names: str) -> str:
        return f"Fresh seeds · {footer(record, sum(record.arms[name].games for name in names))}"

    fresh = [name for name, played in record.arms.items() if played.seed == record.arms[AFTER].seed]
    labels = ["Before", *(f"Pick {pick.number}" if len(picks) > 1 else "Tuned" for pick in picks)]
    by_count = bool(record.settings.options.for_players)
    by_target = zip(*(pick.attempts for pick in picks), strict=True)
    panels = [partial(_draw_target, labels, by_count, attempts) for attempts in by_target]
    key = "Shaded: the target. Bars: 95% intervals."
    alt = f"Each metric before and after tuning, as dots beside its target. {key}"
    heights = [rows_height(labels, 0.9)] * len(panels)
    chart = Chart("targets", headline, alt, f"{key}\n{credit(*fresh)}", panels, heights)
    sides = {labels[0]: record.arms[BEFORE], labels[1]: record.arms[AFTER]}
    tables = [*_change_tables(record, picks), *_target_tables(picks, by_count)]
    lengths = overlaid(sides, credit(BEFORE, AFTER))
    sections = [Section("The shortlist", charts=[chart], tables=tables), lengths]
    if record.outcome.checked:
        sections.append(Section("What else changes", [LEVELS], tables=_effect_tables(picks)))
        sections.append(_checks_section(record, picks))
    return sections


def _draw_target(labels: list[str], by_count: bool, picks: Sequence[Attempt], ax: "Axes") -> None:
    (metric, _, low, high), _, players, before, _ = picks[0]
    found = [before, *(attempt.after.estimate for attempt in picks)]
    colours = [REFERENCE, *[MEASURED] * len(picks)]
    intervals(ax, labels, found, metric.unit, metric.unit.name, band=(low, high), colours=colours)
    met = sum(attempt.met == "yes" for attempt in picks)
    verdict = "met" if met == len(picks) else f"met by {met}" if met else "not met"
    title = f"{metric.label}, {players} players" if by_count else metric.label
    ax.set_title(f"{title}: {verdict}")


def _change_tables(record: TuneRecord, picks: Picks) -> list[Table]:
    rows = [
        (pick.number, key, written(value_of(record.settings.rules, key)), written(value))
        for pick in picks
        for key, value in pick.changes.items()
    ]
    frame = pd.DataFrame(rows, columns=["pick", "key", "before", "tuned"])
    first = frame.head(len(picks[0].changes)).drop(columns="pick")
    caption = f"The keys that could move: {', '.join(record.outcome.keys)}."
    return [
        Table("shortlist", "Shortlist", frame, caption=caption, headline=bool(rows)),
        Table("moves", "The changes of pick 1 alone", first, folded=True),
    ]


def _target_tables(picks: Picks, by_count: bool) -> list[Table]:
    """The first pick's, and then every pick's."""
    figures = ["target_low", "target_high", "before", "value", "low", "high"]
    rows, units = [], []
    for pick in picks:
        for each in pick.attempts:
            metric, _, low, high = each.target
            found = low, high, each.before.value, *each.after.estimate
            rows.append((pick.number, metric.name, *found, each.met == "yes", each.players))
            units.append(terse(metric.unit))
    frame = pd.DataFrame(rows, columns=["pick", "metric", *figures, "met", "players"])
    own, headings = len(picks[0].attempts), {"target_low": "from", "target_high": "to"}
    hidden, shown = ((), ("metric", "players")) if by_count else (("players",), ())
    table = partial(Table, headings=headings | {"value": "tuned"}, hidden=hidden)
    title = "Targets, with pick 1" if len(picks) > 1 else "Targets"
    caption = "pt stands for percentage points. The target for unfinished games is always there."
    of_first, its_units = frame.head(own).drop(columns="pick"), dict.fromkeys(figures, units[:own])
    first = table("targets", title, of_first, its_units, caption, headline=True, first=shown)
    title, all_units = "Targets, with each pick", dict.fromkeys(figures, units)
    every = table("picks", title, frame, all_units, folded=len(picks) == 1, first=("pick", *shown))
    return [first, every]


def _effect_tables(picks: Picks) -> list[Table]:
    """Those that matter, and then every effect."""
    every = [(p.number, bot, c) for p in picks for bot, own in p.effects.items() for c in own]
    columns = ["pick", "bot", "metric", "before", "after", "difference", "low", "high", "matters"]

    def table(name: str, title: str, effects: list[tuple[int, str, Change]]) -> Table:
        rows = [(n, bot, c.name, *c.values, *c.difference, c.matters) for n, bot, c in effects]
        plain = [terse(change.metric.unit) for *_, change in effects]
        signed = [terse(change.metric.unit.change) for *_, change in effects]
        units = {"before": plain, "after": plain, "difference": signed, "low": signed}
        return Table(name, title, pd.DataFrame(rows, columns=columns), units)

    noticed = [(number, bot, change) for number, bot, change in every if change.matters == "yes"]
    return [
        replace(table("side_effects", "What players would notice", noticed), hidden=("matters",)),
        replace(table("effects", "Every metric, with each pick and bot", every), folded=True),
    ]


def _checks_section(record: TuneRecord, picks: Picks) -> Section:
    rows = [(pick.number, *each) for pick in picks for each in pick.pick.worsened]
    worse = pd.DataFrame(rows, columns=["pick", *Worsened._fields])
    title, none = "The audit's verdicts that get worse", "" if rows else "None was found."
    dropped = pd.DataFrame(list(record.outcome.dropped), columns=list(Dropped._fields))
    caption = "--allow takes the name of a check." if len(dropped) else "None was dropped."
    verdicts = Table("worsened", title, worse, caption=none, wordy=("question",))
    failures = Table("dropped", "Candidates that failed a check", dropped, caption=caption)
    return Section("The checks", [CHECKS], tables=[verdicts, failures])
