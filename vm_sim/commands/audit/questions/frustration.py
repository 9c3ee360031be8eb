"""How often play brings nothing or takes something away, and which rules are behind that."""

from typing import NamedTuple

from reports.charts.chart import Chart
from reports.measures.judging import lengths_mislead
from reports.measures.metrics import FEEL_METRICS, METRICS
from reports.measures.statistics import Estimate, bonferroni, difference, measure
from reports.wording.rule_changes import label, terse
from vm_sim.commands.audit.checks import Check, flagged_faults, metric_check, worst
from vm_sim.commands.audit.options import WITHOUT
from vm_sim.commands.audit.question import Answer, Evidence, Question
from vm_sim.commands.audit.showing import AT_ONCE, checks_table, dots, table
from vm_sim.commands.audit.suspects import Suspect, suspects

# What each figure says, with a place for it.
CLAIMS = {
    "dry_turns": "{} of turns bring the player nothing",
    "droughts": "{} of players go five turns in a row with nothing",
    "setbacks": "A player loses {} crew tokens a game",
    "hobbled": "{} of turns begin under a Current or a Storm",
    "shut_out": "{} of players end with no crew to show for it",
}
MOST_CAUSES = 2
TEXT = (
    "A turn is dry if it leaves the player with no more Berrys, meat, cards, launchers or progress "
    "than before, and five in a row are a drought. A setback is a token that leaves a player's "
    "hand other than by going aboard. A player is hobbled under a Current or with a Storm waiting, "
    "and shut out if the game ends with nothing of theirs aboard (under collect, with no token).",
    "To find the causes, the same deals are played without each rule that takes something away or "
    "brings nothing. The others then come up more often, and the game may get shorter, so the "
    "changes do not add up. They are tests, not proposals: try a real change with vm-sim diff.",
)


class Cause(NamedTuple):
    suspect: Suspect
    without: float  # the figure without that rule
    change: Estimate
    helps: bool  # whether players would clearly notice that as a relief


def _causes(evidence: Evidence, name: str) -> list[Cause]:
    """The greatest relief first."""
    metric, arms, known = METRICS[name], evidence.arms(WITHOUT), suspects(evidence.rules)
    causes = []
    for id, played in arms.items():
        if id in known and not lengths_mislead(played):
            change = difference(metric, evidence.main_arm, played, bonferroni(len(arms)))
            helps = change.high < -metric.matters
            causes.append(Cause(known[id], measure(metric, played).value, change, helps))
    return sorted(causes, key=lambda cause: cause.change.value)


def _fault(check: Check, causes: list[Cause]) -> str:
    """A second cause is named only if it is at least half the size of the first."""
    helping = [cause for cause in causes if cause.helps][:MOST_CAUSES]
    named = [each for each in helping if each.change.value <= helping[0].change.value / 2]
    reliefs = "; ".join(f"{check.unit.show(c.without)} {c.suspect.without}" for c in named)
    return f"{CLAIMS[check.metric].format(check.value)}{f' ({reliefs})' * bool(named)}."


def _chart(evidence: Evidence, check: Check, causes: list[Cause]) -> Chart:
    unit = check.unit.change
    return dots(
        f"causes_of_{check.metric}",
        f"{CLAIMS[check.metric].format(check.value)}: what each rule has to do with it",
        evidence.footer(
            evidence.main_arm,
            *evidence.arms(WITHOUT).values(),
            key="Left is better. Bars: 95% intervals, all at once.",
        ),
        {_capital(cause.suspect.without): cause.change for cause in causes},
        unit,
        f"Change in {check.figure.lower()}, {unit.name}",
        reference=0,
    )


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]


def answer(evidence: Evidence) -> Answer:
    checks = [metric_check(name, evidence.main_arm, evidence.thresholds) for name in FEEL_METRICS]
    causes = {name: _causes(evidence, name) for name in FEEL_METRICS}
    check, (dry, _, setbacks, _, _) = worst(checks), checks
    flagged = flagged_faults(*((each, _fault(each, causes[each.metric])) for each in checks))
    fine = f"No: {dry.value} of turns bring nothing, and a player loses {setbacks.value} tokens."

    tables = [checks_table("frustration", "Signs of frustration", checks)]
    rows = [
        {"metric": name, "cause": each.suspect.without, "without": each.without}
        | each.change._asdict()
        | {"change": label(each.suspect.changes)}
        for name in FEEL_METRICS
        for each in causes[name]
    ]
    if rows:
        levels = [terse(METRICS[name].unit) for name in FEEL_METRICS for _ in causes[name]]
        steps = [terse(METRICS[name].unit.change) for name in FEEL_METRICS for _ in causes[name]]
        tables.append(
            table(
                "causes",
                "Each figure without each rule",
                rows,
                units={"without": levels, "value": steps, "low": steps},
                headings={"cause": "test", "without": "figure", "value": "change"},
                hidden=("change",),
                caption="The file also has each test's change of rules. A test that leaves over "
                "1% of games unfinished is left out.",
                folded=True,
                interval_heading=AT_ONCE,
            )
        )
    charts = [
        _chart(evidence, each, causes[each.metric])
        for each in checks
        if causes[each.metric] and (each.is_flagged or each is check)
    ]
    sentence = check.says(fine, flagged)
    return Answer(check, sentence, evidence.in_every_seat, TEXT, charts, tables, checks)


QUESTION = Question(25, "Frustration", "Is it frustrating to play?", FEEL_METRICS, answer)
