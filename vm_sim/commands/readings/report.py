"""Which findings survive if our assumptions are wrong?"""

from collections.abc import Iterator, Mapping, Sequence
from math import isfinite
from typing import NamedTuple

import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import intervals, rows_height
from reports.charts.style import FINE, INK, PROBLEM, UNDECIDED
from reports.contents import Report, Section, Table
from reports.measures.findings import Answer
from reports.measures.units import counted
from reports.measures.variants import DEPENDS, IN_FORCE, Opinions, first_opinion, metrics_of
from reports.subjects.opinions import one_kind_of_player, opinions_section, range_over
from reports.wording.captions import footer
from reports.wording.rule_changes import terse, variant_warnings
from reports.wording.words import MOST_NAMED, listed
from simulator.rules.edition import effects_of
from simulator.rules.effects import Verb
from simulator.rules.keys import KEYS, keys_of, standing
from simulator.rules.model import Rules
from vm_sim.commands.readings import ReadingsRecord
from vm_sim.commands.readings.claims import FIGURES, Claim, claims, second_opinions

COLOURS: dict[Answer, str] = {"no": PROBLEM, "undecided": UNDECIDED, "yes": FINE}
MOST_ROWS = 12
MOST_QUESTIONS = 5
METHOD = (
    "Each reading changes one assumption alone, and plays the same deals. A finding holds when the "
    "whole interval stays on its side of the audit's thresholds, fails when none of it does, and "
    "is undecided otherwise. The intervals are widened, so that those of a finding are 95% sure "
    "to be right under all the readings at once.",
    "The best style comes from a table that mixes the built-in styles. It was picked on other "
    "games than it is judged on, and its figure is its lead over the best other style.",
)
ONE_AT_A_TIME = (
    "Assumptions were changed one at a time, and only the main ones that have a key. Several "
    "wrong at once, or an ending that we did not think of, could overturn more."
)
# What to check against a real copy of the game, in a designer's words.
QUESTIONS = {
    "ending": "How is the game won: by launching the crew one by one, all at once, or just by "
    "collecting it?",
    "start_berrys": "How many Berrys does a player start with?",
    "start_meat": "Does a player start with any meat?",
    "start_launcher": "Does a player start with a launcher?",
    "seconds_per_turn": "How many seconds does a turn take at a real table?",
    "board.size": "How many cells are there along a side of the board?",
    "islands.kuro": "How many islands hide Kuro?",
    "deck.steal_crew": "How many Steal crew cards are in the deck?",
    "deck.recruit": "How many Recruit cards are in the deck?",
    "spinner.faces": "Which numbers are on the spinner?",
    "wheel.berrys": "How much of the exploration wheel gives Berrys?",
    "wheel.cards": "How much of the exploration wheel gives cards?",
    "wheel.flag": "How much of the exploration wheel is the flag, which draws a crew token?",
    "wheel.kuro": "How much of the exploration wheel starts a fight?",
    "launch.meat": "How much meat does a launch use up?",
    "launch.per_turn": "How many launches may a player try in a turn?",
    "launch.chance": "How often does a launch hit from next to the ship?",
    "launch.falloff": "How much harder is a launch from further away?",
    "readings.path": "May a pawn change direction in the middle of a move?",
    "readings.earthquake": "Does an Earthquake move the islands, or only shuffle what they hide?",
    "readings.storm": "Does a Storm stop only sailing, or the whole turn?",
    "readings.forfeit": "Who picks the token that is lost in a fight?",
    "readings.mirror_chain": "Can a Mirror answer a Mirror?",
    "readings.mirror_lifts_current": "Can a Mirror lift a Current that was played earlier?",
    "readings.miss": "Does a token that misses the ship go back to its owner, or into the bag?",
    "readings.launcher": "Is a launcher kept, or used up by each launch?",
}


class Question(NamedTuple):
    question: str
    key: str
    overturns: list[str]  # the findings that another answer would overturn
    might_overturn: list[str]
    largest_shift: float  # of any finding's figure, beyond luck, in noticeable differences


def build(record: ReadingsRecord) -> Report:
    keys = {reading.arm: reading.key for reading in record.outcome.variants}
    found = claims(record)
    charted = [claim for claim in found if claim.name != "unfinished" or claim.readings("no")]
    charts = [_chart(claim, footer(first_opinion(record))) for claim in charted]
    sections = [Section("What holds", METHOD, charts, [_summary(found), _table(found)])]
    opinions = [second_opinions(record, claim) for claim in found]
    every = [opinion for each in opinions for opinion in each]
    sections += opinions_section(every, "Each figure is a finding's, under one reading.")
    findings = [*map(_verdict, found, opinions)] if keys else ["No assumption is left to try."]
    findings += _left_alone(record.settings.rules)
    if asked := _questions(found, keys):
        order = "First by the findings that another answer would overturn, then by how far."
        sections.append(Section("What to check in a real copy", [order], tables=[_asked(asked)]))
        for rank, (question, key, overturns, *_) in enumerate(asked[:MOST_QUESTIONS], 1):
            at_stake = "was not shown to overturn a finding"
            if topics := listed(dict.fromkeys(FIGURES[name][1] for name in overturns)):
                at_stake = f"can overturn what we say of {topics}"
            findings.append(f"Check {rank}: {question} ({key}) Another answer {at_stake}.")
    warnings = [*variant_warnings(record, metrics_of(record)), ONE_AT_A_TIME]
    warnings += one_kind_of_player(record)
    title = "Which findings survive if our assumptions are wrong"
    return Report(record, title, findings, sections, warnings=warnings)


def _questions(claims: Sequence[Claim], keys: Mapping[str, str]) -> list[Question]:
    """`keys` has each reading's key. The more findings hang on a key, the earlier it comes."""
    asked = []
    for key in dict.fromkeys(keys.values()):
        readings = [name for name in keys if keys[name] == key]
        answers = {c.name: set(map(c.holds, readings)) for c in claims if c.is_made}
        overturns = [name for name in answers if "no" in answers[name]]
        unsettles = [name for name in answers if answers[name] - {"yes"} == {"undecided"}]
        shift = max(claim.sure_shift(name) for claim in claims for name in readings)
        words = QUESTIONS.get(key, f"{KEYS[key].about}?")
        asked.append(Question(words, key, overturns, unsettles, shift))
    return sorted(asked, key=lambda each: (-len(each.overturns), -each.largest_shift))


def _left_alone(rules: Rules) -> Iterator[str]:
    keys = [name for name, key in keys_of(rules).items() if key.rule]
    for mark in ("confirmed", "designed"):
        if marked := [key for key in keys if standing(rules, key) == mark]:
            yield f"Left alone, as {mark}: {listed(marked, MOST_NAMED)}."
    if standing(rules, "ending") == "assumed" and effects_of(rules).uses(Verb.BOARD):
        yield "No other ending is tried, as the edition puts crew aboard one at a time."


def _standing(claim: Claim, which: str = "") -> str:
    if not claim.is_made:
        return "no finding, as these games do not settle it under the rules in force"
    tried = counted(len(claim.findings) - 1, "reading")
    if failed := claim.readings("no"):
        return f"fails under {len(failed)} of {tried}{which}"
    if undecided := claim.readings("undecided"):
        rest = ", and holds under the rest" if claim.readings("yes") else ""
        return f"undecided under {len(undecided)} of {tried}{which}{rest}"
    return f"holds under all {tried}" if len(claim.findings) > 1 else "no other reading to try"


def _verdict(claim: Claim, by_reading: Sequence[Opinions]) -> str:
    """`by_reading` has any second opinions, with the rules in force first."""
    failed = [name + claim.asides.get(name, "") for name in claim.readings("no")]
    named = failed or claim.readings("undecided")
    which = f" ({listed(named, 2, '; ')})" if named and claim.is_made else ""
    said = f"{claim.words}: {_standing(claim, which)}."
    if by_reading and by_reading[0].depends:
        said += f" Even under the rules in force, this {DEPENDS}: {range_over(by_reading[0])}."
    elif names := [each.where["reading"] for each in by_reading if each.depends]:
        said += f" It {DEPENDS} under {listed(names, 2, '; ')}."
    return said


def _summary(found: Sequence[Claim]) -> Table:
    rows = []
    for claim in found:
        counts = (len(claim.readings(answer)) for answer in reversed(COLOURS))
        rows.append((claim.name, claim.words, claim.findings[IN_FORCE].estimate.value, *counts))
    columns = ["finding", "claim", "in_force", "holds", "undecided", "fails"]
    frame = pd.DataFrame(rows, columns=columns)
    units = {"in_force": [terse(claim.metric.unit) for claim in found]}
    title = "Each finding, and the readings under which it holds"
    caption = "pt stands for percentage points."
    return Table("findings", title, frame, units, caption, hidden=("claim",), headline=True)


def _table(found: Sequence[Claim]) -> Table:
    pairs = [(name, claim) for claim in found for name in claim.findings]
    rows = [(name, c.name, *c.findings[name].estimate, c.holds(name)) for name, c in pairs]
    frame = pd.DataFrame(rows, columns=["reading", "finding", "value", "low", "high", "holds"])
    units = dict.fromkeys(("value", "low"), tuple(terse(claim.metric.unit) for _, claim in pairs))
    title, heading = "Every finding under every reading", "95% interval, for all readings"
    return Table("readings", title, frame, units, folded=True, interval_heading=heading)


def _asked(asked: Sequence[Question]) -> Table:
    frame = pd.DataFrame(asked)
    frame.insert(0, "rank", frame.index + 1)
    for findings in ("overturns", "might_overturn"):
        frame[findings] = frame[findings].map(", ".join)
    caption = "Once you know an answer, put it in a rules file and list its key in confirmed."
    hidden = ("might_overturn", "largest_shift")
    return Table("questions", "Questions", frame, caption=caption, hidden=hidden)


def _chart(claim: Claim, credit: str) -> Chart:
    others = [name for answer in COLOURS for name in claim.readings(answer)]
    shown = sorted(others[:MOST_ROWS], key=lambda name: -claim.shift(name))
    labels = ["The rules in force", *(name.removeprefix("readings.") for name in shown)]

    def draw(ax: Axes) -> None:
        unit, (least, most) = claim.metric.unit, claim.within.lines
        estimates = [claim.findings[name].estimate for name in (IN_FORCE, *shown)]
        colours = [INK, *(COLOURS[claim.holds(name)] for name in shown)]
        ends = [end for estimate in estimates for end in estimate]
        ends = [end for end in (*ends, least, most) if isfinite(end)] or [0]
        spare = max(0.06 * (max(ends) - min(ends)), claim.metric.matters / 10)
        left, right = min(ends) - spare, max(ends) + spare
        band = (max(least, left), min(most, right)) if claim.is_made else None
        intervals(ax, labels, estimates, unit, unit.name, band=band, colours=colours)
        ax.set_xlim(left * unit.scale, right * unit.scale)

    key = "Shaded: where it holds. Red: fails. Grey: undecided. Bars: 95% intervals, all at once."
    if len(shown) < len(others):
        key += f"\nThe {len(shown)} most telling of {len(others)} readings."
    title = f"{claim.words}: {_standing(claim)}"
    alt = f"The figure under each reading, as a dot. {key}"
    return Chart(claim.name, title, alt, f"{key}\n{credit}", [draw], [rows_height(labels)])
