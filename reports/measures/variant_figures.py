"""The figures of the commands that try other rules, by variant. Light to import."""

from collections.abc import Mapping, Sequence

from reports.measures.metrics import METRICS, Metric
from reports.measures.variant_arms import VariantsRecord, skill_arm
from simulator.records.record import Settings
from simulator.records.tallies import Played

Arms = Mapping[str, Played]

# A summary says these once, in minutes.
SAME_AS_MINUTES = ("turns", "rounds")
MAIN_METRICS = ("minutes", "first_seat_edge", "youngest_edge", "comeback")


def arm_for(metric: Metric, arms: Arms, variant: str) -> Played:
    return arms[skill_arm(variant) if metric.own_arm else variant]


def most_wins(played: Played) -> int:
    """The entrant with the highest win rate."""
    wins, seats = (played.tallies[name].sum(axis=0) for name in ("bot_wins", "bot_seats"))
    return int((wins / seats.clip(min=1)).argmax())


def metrics_of(record: VariantsRecord) -> list[Metric]:
    return [METRICS[name] for name in record.outcome.metrics]


def without_repeats(metrics: Sequence[Metric]) -> list[Metric]:
    """One measure of the mean length, in minutes where there is a choice."""
    repeats = SAME_AS_MINUTES if METRICS["minutes"] in metrics else ()
    return [metric for metric in metrics if metric.name not in repeats]


def bots_keep_seats(settings: Settings) -> bool:
    """With different players in fixed seats, a seat's wins cannot be told from its player's."""
    traits = ([bot.name for bot in settings.bots], settings.ages, settings.dexterity)
    return settings.fixed_seats and any(len(set(values)) > 1 for values in traits)
