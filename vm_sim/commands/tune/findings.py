"""The shortlist in sentences."""

from collections.abc import Iterator, Sequence

from reports.measures.fairness import is_clearly_less_fair, is_fair
from reports.measures.units import counted
from reports.measures.variants import SAME_AS_MINUTES
from reports.wording.captions import line_up
from reports.wording.rule_changes import label, terse
from reports.wording.words import in_words, listed
from vm_sim.commands.tune.figures import Attempt, Effect, Measured
from vm_sim.commands.tune.options import FAIRNESS, TuneRecord

MOST_EFFECTS_TOLD = 4
FEWEST_FOR_CHECKS = 4_000


def headline(record: TuneRecord, picks: Sequence[Measured]) -> str:
    first, answers = picks[0], {attempt.met for attempt in picks[0].attempts}
    if not record.outcome.picks and record.outcome.dropped:
        return "No rules were found that pass the checks: nothing is changed"
    if first.is_met:
        but = ", but fails a check" * bool(first.pick.faults)
        if not first.changes:
            return f"The rules in force already meet every target{but.replace('fails', 'fail')}"
        if but:
            return f"Changing {counted(len(first.changes), 'rule')} meets every target{but}"
        if (ways := sum(pick.is_met and not pick.pick.faults for pick in picks)) > 1:
            return f"{ways} different changes each meet every target"
        return f"Changing {counted(len(first.changes), 'rule')} meets every target"
    nearest = "the rules in force are the nearest"
    nearest = "these are the nearest found" if first.changes else nearest
    if "no" in answers:
        checked = " and pass the checks" * bool(record.outcome.dropped or record.outcome.unfair)
        return f"No rules were found that meet the targets{checked}: {nearest}"
    return f"The targets are not shown to be met: {nearest}"


def about(record: TuneRecord, pick: Measured) -> str:
    """All that a designer should know of one pick."""
    said = [f"Pick {pick.number}: {label(pick.changes)}."] if pick.changes else []
    said += _on_target(record, pick) if pick.changes else []
    said += [_shortfall(record, attempt) for attempt in pick.attempts if attempt.met != "yes"]
    said += pick.pick.faults
    said += _edges(record, pick) if pick.changes else []
    said += _side_effects(record, pick)
    return " ".join([*said, *_worse_verdicts(pick)])


def _named(record: TuneRecord, attempt: Attempt) -> str:
    count = f" with {attempt.players} players" * bool(record.settings.options.for_players)
    return attempt.metric.name + count


def _on_target(record: TuneRecord, pick: Measured) -> Iterator[str]:
    for name in (target.metric for target in record.settings.options.target):
        own = [each for each in pick.attempts if each.metric.name == name]
        show, players = terse(own[0].metric.unit).show, record.settings.rules.players
        figures = listed(show(each.after.value) for each in own)
        by_count = bool(record.settings.options.for_players)
        figures += f" with {listed(str(each.players) for each in own)} players" * by_count
        others = [
            f"{each.bot} {show(each.after)}"
            for each in pick.effects
            if each.metric.name == name and each.bot in pick.pick.tables
        ]
        tables = f" (tables of{f' {players}:' * by_count} {', '.join(others)})" * bool(others)
        yield f"It takes {name} to {figures}{tables}."


def _shortfall(record: TuneRecord, attempt: Attempt) -> str:
    name, unit = _named(record, attempt), attempt.metric.unit
    figure = f"{name} is {unit.with_interval(*attempt.after)}"
    target = unit.interval(attempt.low, attempt.high)
    if not attempt.is_measurable:
        return f"Not met: {name}, as too many games are unfinished to measure it."
    if attempt.met == "no":
        return f"Not met: {figure}, outside {target}."
    return f"Not met: {figure}, which may be outside {target}. More --games may settle it."


def _edges(record: TuneRecord, pick: Measured) -> Iterator[str]:
    """The search saw to these on its own games. Fresh ones can still show it wrong."""
    doubts: dict[str, list[str]] = {"is": [], "may be": []}
    for edge in pick.edges:
        figure = f"{_named(record, edge)} is {edge.metric.unit.with_interval(*edge.after)}"
        if is_clearly_less_fair(edge.metric, edge.before, edge.after):
            doubts["is"].append(figure)
        elif is_fair(edge.metric, edge.before) and not is_fair(edge.metric, edge.after):
            doubts["may be"].append(figure)
    yield from (f"It {verb} less fair: {listed(each)}." for verb, each in doubts.items() if each)


def _side_effects(record: TuneRecord, pick: Measured) -> Iterator[str]:
    """Our own bots' largest, and then what only another level of play notices."""
    if not pick.pick.tables:
        return
    told = set(record.outcome.metrics)
    if told & {"minutes", *SAME_AS_MINUTES}:
        told |= {"minutes", "minutes_p95"}
    told |= {*SAME_AS_MINUTES}
    own = line_up(record.settings.bots)
    for bot in (own, *pick.pick.tables):
        noticed = [
            each
            for each in pick.effects
            if each.bot == bot and each.matters == "yes" and each.metric.name not in told
        ]
        noticed.sort(key=lambda each: -abs(each.change.value) / each.metric.matters)
        if noticed:
            moves = listed(map(_moved, noticed), MOST_EFFECTS_TOLD)
            yield f"It also changes {moves}." if bot == own else f"With {bot}, also {moves}."
        if bot == own:
            told |= {each.metric.name for each in noticed}


def _moved(effect: Effect) -> str:
    unit = terse(effect.metric.unit)
    return f"{effect.metric.name} from {unit.number(effect.before)} to {unit.show(effect.after)}"


def _worse_verdicts(pick: Measured) -> Iterator[str]:
    bots: dict[tuple[str, str], list[str]] = {}
    for each in pick.pick.worsened:
        bots.setdefault((each.question, each.after), []).append(each.bot)
    if bots:
        worse = (
            f"{in_words(question)} is now {level} (with {listed(dict.fromkeys(names))})"
            for (question, level), names in bots.items()
        )
        yield f"In the audit, {listed(worse)}."


def what_was_dropped(record: TuneRecord, first: Measured) -> Iterator[str]:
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


def method(record: TuneRecord) -> str:
    outcome = record.outcome
    return (
        f"The search tried {counted(outcome.candidates, 'candidate')}, in "
        f"{counted(outcome.search_games, 'game')}. The targets were then measured on fresh seeds, "
        "and one is met only if its whole interval lies inside it."
    )


def limits_of_checks(record: TuneRecord) -> Iterator[str]:
    settings = record.settings
    if settings.began_in_format == 1:
        yield "This run is from before tune checked its picks. Run audit on best.toml."
    elif record.outcome.picks:
        if settings.games and settings.games < FEWEST_FOR_CHECKS:
            yield (
                f"With only {counted(settings.games, 'game')} a run, the checks can miss a grave "
                "fault. Leave out --games for full ones."
            )
        if settings.options.allow:
            yield f"No pick was dropped on {listed(settings.options.allow)}, as --allow asked."
        if settings.options.for_players:
            yield f"Side effects and checks are for {settings.rules.players} players."
