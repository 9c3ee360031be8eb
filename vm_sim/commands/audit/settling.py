"""Whether more games could still change the answer to one of the audit's questions."""

from reports.measures.settling import LEGIBLE, is_settled
from reports.measures.thresholds import WORST_FIRST, Level
from vm_sim.commands.audit.checks import UNFINISHED, Check
from vm_sim.commands.audit.question import Answer


def open_checks(answer: Answer) -> list[Check]:
    """Those that could yet make the verdict worse, and those too vague to be read."""
    checks = [answer.check, *answer.figures, *answer.other_checks]
    return [check for check in checks if _is_open(check, answer.check.level)]


def _is_open(check: Check, verdict: Level) -> bool:
    found, line = check.estimate, check.threshold
    if check.why_not == UNFINISHED:
        return False  # No number of games mends that.
    if not found.has_interval:
        return True
    if check.why_not:
        return False
    at_worst = min(WORST_FIRST.index(line.judge(end, end)) for end in (found.low, found.high))
    could_worsen = at_worst < WORST_FIRST.index(verdict)
    return could_worsen or not is_settled(
        found, line.lines, abs(line.problem - line.watch), LEGIBLE
    )
