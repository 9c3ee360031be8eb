"""What the table must remember, count and wait for, and what it cannot do at all."""

from reports.measures.findings import Finding, worst
from reports.measures.statistics import Estimate, jackknife
from reports.measures.totals import Samples, Values, mean_minutes, ratio
from reports.measures.units import COUNT, SECONDS
from reports.wording.words import MOST_NAMED, listed
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect, When, variables_in
from simulator.rules.unplayable import Unplayable, unplayable
from vm_sim.commands.audit.output import findings_table, flagged_faults
from vm_sim.commands.audit.questions import Answer, Evidence, Question

EVERY_TURN = (When.TURN_START, When.LANDING, When.TURN_END)
TEXT = (
    "A chore is a step that moves something or rolls a die: each one of a house rule, and each one "
    "after the first of an edition's card, face, option, action or secret. Every three operations "
    "in their sums are one more. The things to remember are those that no card or wheel prompts: "
    "house rules after set-up, actions and counters. A rule whose condition everybody must test in "
    "every turn counts twice. The wait is from the end of a player's turn to the start of their "
    "next, by the clock."
)


def _wait(samples: Samples) -> Values:
    turns = ratio(samples["turns"], samples.finished)
    return ratio(60 * mean_minutes(samples) * (samples.rules.players - 1), turns)


def _load(rule: Effect) -> int:
    """Twice for a test that everybody must make in every turn."""
    tested = list(variables_in(rule.condition))
    if tested and rule.when in EVERY_TURN and not any(each.role for each in tested):
        return 2
    return int(rule.when != When.GAME_START)


def _in_words(part: Unplayable) -> str:
    if part.kind == "aim":
        return f"aim in percentage points ({part.name})"
    if part.kind == "die":
        return f"a die of {part.size or 'varying'} sides ({part.name})"
    return f"a sliver of the {part.kind} ({part.name}, {part.size:.1%} of it)"


def answer(evidence: Evidence) -> Answer:
    played, effects = evidence.main_arm, effects_of(evidence.rules)

    def counted(name: str, figure: str, count: int) -> Finding:
        exact = Estimate(count, count, count)
        return evidence.judged(figure, exact, COUNT, name, played, stands=True)

    to_remember = sum(map(_load, effects.house)) + len(effects.actions) + len(effects.counters)
    parts = [_in_words(part) for part in unplayable(evidence.rules)]
    findings = chores, memory, wait, impossible = [
        evidence.finding("chores"),
        counted("to_remember", "Things to remember", to_remember),
        evidence.judged("Wait between turns", jackknife(_wait, played), SECONDS, "wait", played),
        counted("unplayable", "Things that cannot be played", len(parts)),
    ]
    finding = worst(findings)
    flagged = flagged_faults(
        (chores, f"A turn has {chores.value} chores of counting."),
        (memory, f"House rules, actions and counters make {to_remember} things to remember."),
        (wait, f"A player waits {wait.value} for the next turn."),
        (impossible, f"This cannot be played at a table: {listed(parts, MOST_NAMED)}."),
    )
    fine = f"No: a turn has {chores.value} chores, and the next comes after {wait.value}."
    signs = findings_table("upkeep", "Upkeep", findings)
    return Answer(finding, finding.says(fine, flagged), [TEXT], [], [signs], [chores, wait])


JUDGED_BY = ("chores", "to_remember", "wait", "unplayable")
QUESTION = Question(85, "Upkeep", "Is there too much to keep track of?", JUDGED_BY, answer)
EARLIER = None
