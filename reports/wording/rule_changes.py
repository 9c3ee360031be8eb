"""What the commands that try other rules share: arms' names, and verdicts. Light to import."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from reports.measures.metrics import METRICS, RATE, Metric
from reports.measures.statistics import CONFIDENCE, Estimate, difference, measure
from reports.measures.totals import finished_games
from reports.measures.units import Unit
from reports.wording.captions import FEWEST_TO_JUDGE, lengths_mislead
from reports.wording.words import MOST_NAMED, listed
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.rules.keys import Value, differences, spelt, value_of

Answer = Literal["yes", "undecided", "no"]
Arms = Mapping[str, Played]

# The arms of the user's own rules, and of the rules that they are set against.
IN_FORCE = "in-force"
BEFORE, AFTER = "before", "after"
# A summary says these once, in minutes.
SAME_AS_MINUTES = ("turns", "rounds")
MAIN_METRICS = ("minutes", "first_seat_edge", "youngest_edge", "comeback")
SKILL_CAVEAT = (
    "Skill is the champion's edge over baselines, whatever --bots says. It was trained on the "
    "default rules, so under others skill is a lower bound, and a fall may be the champion's own."
)
FIXED_SEATS = "Different bots kept their seats, so no figure is given for a seat's edge."


def written(value: Value) -> str:
    """A value as --set takes it."""
    return value if isinstance(value, str) else spelt(value).replace(" ", "")


def label(changes: Mapping[str, Value]) -> str:
    return ", ".join(f"{key}={written(value)}" for key, value in changes.items())


def skill_arm(variant: str) -> str:
    return f"{variant}+skill"


def styles_arm(variant: str) -> str:
    return f"{variant}+styles"


def arm_for(metric: Metric, arms: Arms, variant: str) -> Played:
    return arms[skill_arm(variant) if metric.own_arm else variant]


def most_wins(played: Played) -> int:
    """The entrant with the highest win rate."""
    wins, seats = (played.tallies[name].sum(axis=0) for name in ("bot_wins", "bot_seats"))
    return int((wins / seats.clip(min=1)).argmax())


def metrics_of(record: Record) -> list[Metric]:
    return [METRICS[name] for name in record.notes["metrics"]]


def without_repeats(metrics: Sequence[Metric]) -> list[Metric]:
    """One measure of the mean length, in minutes where there is a choice."""
    repeats = SAME_AS_MINUTES if METRICS["minutes"] in metrics else ()
    return [metric for metric in metrics if metric.name not in repeats]


def paired(
    metric: Metric, arms: Arms, before: str, after: str, confidence: float = CONFIDENCE
) -> Estimate:
    """After less before. Where the very same games were played, there is no luck to bound."""
    old, new = arm_for(metric, arms, before), arm_for(metric, arms, after)
    found = difference(metric, old, new, confidence)
    if not found.has_interval:
        return found
    if not found.value and all(_same(old, new, name) for name in {"turns", *metric.needs}):
        return Estimate(0.0, 0.0, 0.0)
    if metric.bounds == RATE:
        was, now = (measure(metric, played, confidence) for played in (old, new))
        if {was.value, now.value} & set(RATE):
            # What a side never saw may still happen there, which the jackknife cannot know.
            return Estimate(found.value, now.low - was.high, now.high - was.low)
    return found


def _same(old: Played, new: Played, tally: str) -> bool:
    return np.array_equal(old.tallies[tally], new.tallies[tally])


def inside(estimate: Estimate, least: float, most: float) -> Answer:
    """A yes and a no each need the whole interval."""
    if least <= estimate.low and estimate.high <= most:
        return "yes"
    return "no" if estimate.high < least or estimate.low > most else "undecided"


def too_few(*arms: Played) -> bool:
    return any(finished_games(played) < FEWEST_TO_JUDGE for played in arms)


def matters(metric: Metric, change: Estimate, *arms: Played) -> Answer:
    """Whether players would notice. Unfinished games distort whatever rests on finished ones."""
    if metric.of_finished and (any(map(lengths_mislead, arms)) or too_few(*arms)):
        return "undecided"
    answers: dict[Answer, Answer] = {"yes": "no", "no": "yes", "undecided": "undecided"}
    return answers[inside(change, -metric.matters, metric.matters)]


def terse(unit: Unit) -> Unit:
    """For a table in which the metric's name says what is counted."""
    return replace(unit, suffix={"%": "%", " points": " pt"}.get(unit.suffix, ""))


def what_changed(record: Record) -> str:
    before, after = (record.arms[side].arm.rules for side in (BEFORE, AFTER))
    moves = [
        f"{key} from {written(value_of(before, key))} to {written(value)}"
        for key, value in differences(before, after).items()
    ]
    return f"Changed: {listed(moves) or 'nothing'}."


def bots_keep_seats(settings: Settings) -> bool:
    """With different bots in fixed seats, a seat's wins cannot be told from its bot's."""
    return settings.fixed_seats and len({bot.name for bot in settings.bots}) > 1


def variant_warnings(record: Record, metrics: Sequence[Metric]) -> list[str]:
    said = []
    if flagged := [name for name, played in record.arms.items() if lengths_mislead(played)]:
        said.append(
            f"Too many games are unfinished for: {listed(flagged, MOST_NAMED, '; ')}. "
            "Figures that rest on finished games get no verdict there."
        )
    if any(metric.own_arm for metric in metrics):
        said.append(SKILL_CAVEAT)
    if len({played.arm.rules.players for played in record.arms.values()}) > 1:
        said.append("The player count varies, so each edge is over that count's own fair share.")
    if bots_keep_seats(record.settings):
        said.append(FIXED_SEATS)
    return said
