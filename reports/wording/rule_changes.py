"""Changes of rules in words, and what to know before trusting their figures. Light to import."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from reports.measures.findings import lengths_mislead
from reports.measures.metrics import Metric
from reports.measures.units import Unit
from reports.measures.variants import AFTER, BEFORE, bots_keep_seats, written
from reports.wording.words import MOST_NAMED, listed
from simulator.basics.values import printable
from simulator.records.record import Record
from simulator.rules.keys import EDITION, TITLES, Value, differences, value_of
from simulator.rules.wording import ENGLISH
from simulator.rules.wording.rulebook import changes_in_words

SKILL_CAVEAT = (
    "Skill is the champion's edge over baselines, whoever is at the table. It was trained on "
    "the default rules, so under others skill is a lower bound, and a fall may be its own."
)
FIXED_SEATS = "Different bots kept their seats, so no figure is given for a seat's edge."


def label(changes: Mapping[str, Value]) -> str:
    return ", ".join(f"{key}={written(value)}" for key, value in changes.items())


def by_table(changes: Mapping[str, Value], write: Callable[[Value], str] = written) -> list[str]:
    """Each change as key=value, but a table that gets or loses its steps only by its heading."""
    whole = {key.removesuffix(".do") for key in changes if key.endswith(".do")}
    said = (
        f"[{table}]" if (table := key.rpartition(".")[0]) in whole else f"{key}={write(value)}"
        for key, value in changes.items()
        if key not in TITLES and not key.endswith(("name_fr", "text_fr"))
    )
    return list(dict.fromkeys(said))


def in_brief(changes: Mapping[str, Value], write: Callable[[Value], str] = written) -> str:
    """For a title or a footer: the edition's name, or a few changes, or else their number."""
    said = by_table(changes, write)
    if name := changes.get(EDITION):
        return printable(str(name))
    return ", ".join(said) if len(said) <= 3 else f"{len(said)} rules changed"


def terse(unit: Unit) -> Unit:
    """For a table in which the metric's name says what is counted."""
    return replace(unit, suffix={"%": "%", " points": " pt"}.get(unit.suffix, ""))


def changes_told(record: Record) -> list[str]:
    """A few keys with their values; but a whole edition or effect as a rulebook would put it."""
    before, after = (record.arms[side].arm.rules for side in (BEFORE, AFTER))
    changes, told = differences(before, after), []
    if any(key == EDITION or key.endswith(".do") for key in changes):
        sentences, pieces = changes_in_words(before, after)
        told += [f"Changed: {' '.join(sentences)}"] if sentences else []
        told += [piece.in_one_line(ENGLISH) for piece in pieces]
    moves = (
        f"{key} from {written(value_of(before, key))} to {written(value)}"
        for key, value in changes.items()
    )
    return told or [f"Changed: {listed(moves) or 'nothing'}."]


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
