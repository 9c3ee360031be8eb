"""How often play brings nothing or takes something away, and which rules are behind that."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from reports.charts.chart import Chart
from reports.contents import Table
from reports.measures.findings import Finding, lengths_mislead, tells_of_frustration, worst
from reports.measures.metrics import FEEL_METRICS, FRUSTRATIONS, METRICS, tallies_for
from reports.measures.statistics import Estimate, bonferroni, difference, measure
from reports.wording.rule_changes import label, terse
from simulator.basics.errors import InputError
from simulator.records.arms import Entrant
from simulator.records.tallies import Played
from simulator.rules.building import change_rules
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect, Verb
from simulator.rules.goods import Thing
from simulator.rules.keys import Value, differences, keys_of
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import MAX_AMOUNT
from vm_sim.commands.audit import output
from vm_sim.commands.audit.questions import Answer, Evidence, Question, Run, table_of

# What each figure says, with a place for it.
CLAIMS = {
    "dry_turns": "{} of turns leave the player with no more than before",
    "droughts": "{} of players go five turns in a row with no net gain",
    "empty_turns": "{} of turns leave the player no better off in anything of use",
    "empty_streaks": "{} of players have five empty turns in a row",
    "setbacks": "A player loses {} crew tokens a game",
    "hobbled": "{} of turns begin under a Current or a Storm",
    "shut_out": "{} of players end with no crew to show for it",
}
ARM = "without-{}"
REWARDS = (Verb.GAIN, Verb.TURN_ISLAND, Verb.SPIN_AGAIN)  # A face with none is a blank.
MOST_CAUSES = 2
# Taking a rule away changes so much that this many deals measure it.
SUSPECT_DEALS = 20_000
CAPTION = (
    "The file also has each test's change of rules. A test that leaves over 1% of games "
    "unfinished is left out."
)
TEXT = (
    "A turn is empty if the player gains nothing that is of use under these rules, and five in a "
    "row are a streak. A loss in the same turn cancels a gain, but spending does not. A turn is "
    "dry if it leaves the player with no more than before, and five in a row are a drought.",
    "A setback is a token that leaves a player's hand other than by going aboard. A player is "
    "hobbled under a Current or with a Storm waiting, and shut out if the game ends with nothing "
    "of theirs aboard (under collect, with no token).",
    "To find the causes, the same deals are played without each rule that takes something away or "
    "brings nothing. The others then come up more often, and the game may get shorter, so the "
    "changes do not add up. They are tests, not proposals: try a real change with vm-sim diff.",
)


class Suspect(NamedTuple):
    """A rule that might frustrate players, with the change that takes it away."""

    id: str
    without: str  # to follow a figure, as in "12% without Current"
    changes: Mapping[str, Value]


class Cause(NamedTuple):
    suspect: Suspect
    without: float  # the figure without that rule
    change: Estimate
    helps: bool  # whether players would clearly notice that as a relief


def _suspects(rules: Rules, dexterity: Iterable[float] = ()) -> Iterator[Suspect]:
    effects = effects_of(rules)
    for card in effects.cards:
        if card.weight and _hurts(card):
            yield Suspect(f"card-{card.id}", f"without {card.name}", {f"deck.{card.id}": 0})
    for face in effects.faces:
        if face.weight and (_hurts(face) or not any(step.verb in REWARDS for step in face.steps)):
            changes = {f"wheel.{face.id}": 0}
            yield Suspect(f"face-{face.id}", f"without {output.face_in_words(face)}", changes)
    for rule in filter(_hurts, effects.house):
        keys = dict.fromkeys(key for key in keys_of(rules) if key.startswith(f"house.{rule.id}."))
        yield Suspect(f"house-{rule.id}", f"without the house rule {rule.name}", keys)
    yield Suspect("short-spins", "if every spin reached an island", {"spinner.faces": [MAX_AMOUNT]})
    if rules.ending != Ending.COLLECT:
        is_clumsy = min(dexterity, default=1) < 1
        sure = "if only clumsiness made launches miss" if is_clumsy else "if every launch hit"
        yield Suspect("misses", sure, {"launch.chance": 1, "launch.falloff": 0})
        yield Suspect("saving-up", "with a free launcher", {"start_launcher": True})


def _hurts(effect: Effect) -> bool:
    curses, blows = (Thing.STORM, Thing.CURRENT), (Verb.LOSE, Verb.STEAL, Verb.GIVE, Verb.FIGHT)
    return any(s.verb == Verb.GAIN if s.thing in curses else s.verb in blows for s in effect.steps)


def _runs(rules: Rules, bot: Entrant) -> Iterator[Run]:
    yield Run.main(rules, bot)
    keep = tallies_for(METRICS[name] for name in (*FEEL_METRICS, *FRUSTRATIONS))
    for suspect in _suspects(rules):
        try:
            other = change_rules(rules, suspect.changes)
        except InputError:
            continue  # Such as the only face of a wheel.
        if differences(rules, other):
            arm = table_of(ARM.format(suspect.id), other, bot)
            yield Run(replace(arm, keep=keep), most=SUSPECT_DEALS)


def _tested(evidence: Evidence) -> list[tuple[Suspect, Played]]:
    suspects = {s.id: s for s in _suspects(evidence.rules, evidence.record.settings.dexterity)}
    return [(suspects[id], played) for id, played in evidence.arms(ARM, suspects).items()]


def _causes(evidence: Evidence, name: str) -> list[Cause]:
    """The greatest relief first."""
    metric, tested, causes = METRICS[name], _tested(evidence), []
    for suspect, played in tested:
        if not lengths_mislead(played):
            change = difference(metric, evidence.main_arm, played, bonferroni(len(tested)))
            helps = change.high < -metric.matters
            causes.append(Cause(suspect, measure(metric, played).value, change, helps))
    return sorted(causes, key=lambda cause: cause.change.value)


def _fault(finding: Finding, causes: list[Cause]) -> str:
    """A second cause is named only if it is at least half the size of the first."""
    helping = [cause for cause in causes if cause.helps][:MOST_CAUSES]
    named = [each for each in helping if each.change.value <= helping[0].change.value / 2]
    reliefs = "; ".join(f"{finding.unit.show(c.without)} {c.suspect.without}" for c in named)
    claim = CLAIMS[finding.metric].format(finding.value)
    return f"{claim} ({reliefs})." if named else f"{claim}."


def _chart(evidence: Evidence, finding: Finding, causes: list[Cause]) -> Chart:
    arms = [evidence.main_arm, *(played for _, played in _tested(evidence))]
    footer = evidence.footer(*arms, key="Left is better. Bars: 95% intervals, all at once.")
    title = f"{CLAIMS[finding.metric].format(finding.value)}: what each rule has to do with it"
    rows = {c.suspect.without[0].upper() + c.suspect.without[1:]: c.change for c in causes}
    unit = finding.unit.change
    axis = f"Change in {finding.figure.lower()}, {unit.name}"
    return output.dots(f"causes_of_{finding.metric}", title, footer, rows, unit, axis, reference=0)


def _table(causes: Mapping[str, list[Cause]]) -> Table:
    rows = [
        {"metric": name, "cause": each.suspect.without, "without": each.without}
        | {"value": each.change, "change": label(each.suspect.changes)}
        for name in causes
        for each in causes[name]
    ]
    units = [METRICS[name].unit for name in causes for _ in causes[name]]
    title, steps = "Each figure without each rule", [terse(unit.change) for unit in units]
    table = Table.of("causes", title, rows, steps, CAPTION, units={"without": [*map(terse, units)]})
    named = {"cause": "test", "without": "figure", "value": "change"}
    table = replace(table, headings=named, interval_heading=output.AT_ONCE)
    return replace(table, hidden=("change",), folded=True)


def answer(evidence: Evidence) -> Answer:
    asked = FRUSTRATIONS if evidence.sees_dullness else FEEL_METRICS
    names = [name for name in asked if tells_of_frustration(name, evidence.main_arm)]
    findings = [evidence.finding(name) for name in names]
    causes = {name: _causes(evidence, name) for name in (*names, *FEEL_METRICS)}
    finding, (empty, _, setbacks, *_) = worst(findings), findings
    faults = [(each, _fault(each, causes[each.metric])) for each in findings]
    blanks = CLAIMS[empty.metric].format(empty.value)
    fine = f"No: {blanks}, and a player loses {setbacks.value} tokens."

    older = [evidence.finding(name) for name in FEEL_METRICS if name not in names]
    tables = [output.findings_table("frustration", "Signs of frustration", findings, older)]
    tables += [_table(causes)] if any(causes.values()) else []
    charts = [
        _chart(evidence, each, causes[each.metric])
        for each in findings
        if causes[each.metric] and (each.is_flagged or each is finding)
    ]
    sentence = finding.says(fine, output.flagged_faults(*faults))
    return Answer(finding, sentence, TEXT, charts, tables, findings)


QUESTION = Question(25, "Frustration", "Is it frustrating to play?", FRUSTRATIONS, answer, _runs)
EARLIER = replace(QUESTION, thresholds=FEEL_METRICS)
