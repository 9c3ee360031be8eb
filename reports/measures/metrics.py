"""The one list of metrics. Imports neither pandas nor matplotlib."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from reports.measures import units
from reports.measures.thresholds import THRESHOLDS
from reports.measures.totals import Samples, Values, lone_edge, mean_minutes, minutes_within, ratio
from reports.measures.units import Unit
from simulator.records.tallies import FORTUNE, LONGEST, Played

# Every interval counts the games, and the finished ones.
ALWAYS_NEEDED = frozenset({"games", "unfinished"})
WINS_ONLY = ALWAYS_NEEDED | {"bot_wins"}
CLOCK_TALLIES = frozenset({"milliseconds", "durations", LONGEST})
# With fewer deals than this, no interval is given.
FEWEST_DEALS = 20
RATE = (0.0, 1.0)
EDGE = (-1.0, 1.0)
# How a game feels.
FEEL_METRICS = ("dry_turns", "droughts", "setbacks", "hobbled", "shut_out")
# The audit judges these in place of the first two, which a useless gift can bring to zero.
FRUSTRATIONS = ("empty_turns", "empty_streaks", *FEEL_METRICS[2:])
# A run from before these has none of them: see `Settings.sees_dullness`.
DULLNESS_METRICS = ("empty_turns", "empty_streaks", "contact", "chores", "half_time_lead")


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    unit: Unit
    meaning: str
    matters: float  # the least difference that players would notice
    reads: tuple[str, ...]
    # A value for each sample; or a row for each, of which the metric is the largest.
    formula: Callable[[Samples], Values]
    bounds: tuple[float, float] = (0.0, inf)
    of_finished: bool = False  # rests on finished games alone
    is_length: bool = False  # understated when many games are unfinished
    fewest_games: int = FEWEST_DEALS  # for an interval
    own_arm: bool = False  # measured on `one_against(champion, baseline)`
    is_noisy: bool = False  # so that a change of it is settled once it is LEGIBLE

    @property
    def needs(self) -> frozenset[str]:
        """The tallies that an arm must keep."""
        return ALWAYS_NEEDED | frozenset(self.reads)

    def is_tallied_in(self, played: Played) -> bool:
        """Minutes need only the tallies of the arm's own kind of clock."""
        other_clock = CLOCK_TALLIES if played.arm.rules.flat_clock else {"lengths"}
        return self.needs - other_clock <= played.tallies.keys()


def _turns(samples: Samples) -> Values:
    return ratio(samples["turns"], samples.finished)


def _win_rates(samples: Samples, tally: str) -> Values:
    return ratio(samples[tally], np.where(samples.finished, samples["games"], 0)[:, None])


def _edge(samples: Samples, tally: str) -> Values:
    rates = _win_rates(samples, tally)
    return np.asarray(rates[:, 0] - rates.mean(axis=1))


def _seat_gaps(samples: Samples) -> Values:
    rates = _win_rates(samples, "seat_wins")
    better, worse = np.nonzero(~np.eye(rates.shape[1], dtype=bool))
    return rates[:, better] - rates[:, worse]


def _contact(samples: Samples) -> Values:
    """A share of the variance, so that a change that comes every turn counts for nothing."""
    turns = samples["events.turns"]
    own, others = (
        samples[f"fortune.{whose}_squared"] - ratio(samples[f"fortune.{whose}"] ** 2, turns)
        for whose in ("own", "others")
    )
    return ratio(others, own + others)


def _half_time_lead(samples: Samples) -> Values:
    by_luck = samples["behind_at_half"] / samples.rules.players
    return ratio(by_luck - samples["comebacks"], samples.finished)


def _share(name: str, label: str, meaning: str, matters: float, part: str, whole: str) -> Metric:
    return Metric(
        name, label, units.PERCENT, meaning, matters, (part, whole),
        lambda samples: ratio(samples[part], samples[whole]), RATE,
    )  # fmt: skip


def _per_game(name: str, label: str, meaning: str, matters: float, tally: str) -> Metric:
    share = _share(name, label, meaning, matters, tally, "games")
    return replace(share, unit=units.PER_GAME, bounds=(0.0, inf))


def _per_player(
    name: str, label: str, meaning: str, matters: float, unit: Unit = units.PER_PLAYER
) -> Metric:
    return Metric(
        name, label, unit, meaning, matters, (name,),
        lambda samples: ratio(samples[name], samples["games"] * samples.rules.players),
        RATE if unit is units.PERCENT else (0.0, inf),
    )  # fmt: skip


_METRICS = (
    Metric(
        "turns", "Length in turns", units.TURNS,
        "Mean turns in a finished game, all players together", 6, ("turns",),
        _turns, of_finished=True, is_length=True,
    ),
    Metric(
        "rounds", "Length in rounds", units.ROUNDS,
        "Mean turns in a finished game, divided by the players", 1.5, ("turns",),
        lambda samples: _turns(samples) / samples.rules.players, of_finished=True, is_length=True,
    ),
    Metric(
        "minutes", "Length in minutes", units.MINUTES,
        "Mean length of a finished game, by the clock", 2, ("turns", "milliseconds"),
        mean_minutes, of_finished=True, is_length=True,
    ),
    Metric(
        "minutes_p95", "A long game", units.MINUTES,
        "The length that one finished game in twenty exceeds", 4,
        ("lengths", "durations", LONGEST),
        lambda samples: minutes_within(samples, 0.95),
        of_finished=True, is_length=True, fewest_games=200,
    ),
    _share(
        "unfinished", "Unfinished games", "Share of games with no winner after limits.rounds",
        THRESHOLDS["unfinished"].watch, "unfinished", "games",
    ),
    Metric(
        "first_seat_edge", "First seat's edge", units.POINTS,
        "Seat 1's win rate less the mean of all players'",
        THRESHOLDS["seat_edge"].watch, ("seat_wins",),
        lambda samples: _edge(samples, "seat_wins"), EDGE, of_finished=True,
    ),
    Metric(
        "youngest_edge", "Youngest player's edge", units.POINTS,
        "The youngest player's win rate less the mean of all players'",
        THRESHOLDS["age_edge"].watch, ("age_wins",),
        lambda samples: _edge(samples, "age_wins"), EDGE, of_finished=True,
    ),
    Metric(
        "seat_spread", "Spread between seats", units.GAP,
        "The best seat's win rate less the worst's",
        THRESHOLDS["seat_spread"].watch, ("seat_wins",),
        _seat_gaps, RATE, of_finished=True,
    ),
    Metric(
        "comeback", "Comebacks", units.PERCENT,
        "Share of finished games won from strictly behind the leader at half the game's turns",
        0.03, ("comebacks",),
        lambda samples: ratio(samples["comebacks"], samples.finished), RATE, of_finished=True,
    ),
    Metric(
        "lead_changes", "Lead changes", units.PER_GAME,
        "Times that the lead passes from one sole leader to another in a finished game",
        0.5, ("lead_changes",),
        lambda samples: ratio(samples["lead_changes"], samples.finished), of_finished=True,
    ),
    _share(
        "idle_turns", "Idle turns", "Share of turns with no action on offer and no island in reach",
        0.02, "events.idle_turns", "events.turns",
    ),
    _share(
        "short_of_gear", "Turns short of gear",
        "Share of turns begun with crew to launch, but too poor for the launcher or meat",
        0.03, "events.turns_short_of_gear", "events.turns",
    ),
    _share(
        "hit_rate", "Hit rate", "Share of launches that hit",
        0.03, "events.hits", "events.launches",
    ),
    _per_game("fights", "Fights", "Fights with Kuro in a game", 2, "events.fights"),
    _per_game("attacks", "Attacks", "Cards played on an opponent in a game", 2, "events.attacks"),
    _per_player("berrys_left", "Berrys left", "Berrys that a player holds when the game stops", 1),
    _per_player("meat_left", "Meat left", "Meat that a player holds when the game stops", 0.5),
    _share(
        "dry_turns", "Dry turns",
        "Share of turns with no net gain of Berrys, meat, cards, launchers or progress",
        0.03, "dry_turns", "events.turns",
    ),
    _per_player(
        "droughts", "Players with a drought",
        "Share of players who have five dry turns of their own in a row", 0.05, units.PERCENT,
    ),
    _per_player(
        "setbacks", "Setbacks",
        "Tokens that leave a player's hand other than by going aboard, per player and game", 0.25,
    ),
    _share(
        "hobbled", "Hobbled turns", "Share of turns begun under a Current or with a Storm waiting",
        0.03, "hobbled", "events.turns",
    ),
    _per_player(
        "shut_out", "Players shut out",
        "Share of players who end with nothing aboard (under collect, with no token)",
        0.05, units.PERCENT,
    ),
    _share(
        "empty_turns", "Empty turns", "Share of turns in which the mover gains nothing of use",
        0.03, "empty_turns", "events.turns",
    ),
    _per_player(
        "empty_streaks", "Players with an empty streak",
        "Share of players who have five empty turns of their own in a row", 0.05, units.PERCENT,
    ),
    Metric(
        "contact", "Contact", units.PERCENT,
        "Share of the ups and downs in a player's fortune that come in other players' turns",
        0.03, ("events.turns", *FORTUNE), _contact, RATE,
    ),
    Metric(
        "chores", "Chores", units.PER_TURN, "Steps of counting that an edition adds to a turn",
        0.5, ("chores", "events.turns"),
        lambda samples: ratio(samples["chores"], samples["events.turns"]),
    ),
    Metric(
        "half_time_lead", "Worth of a half-time lead", units.POINTS,
        "How much more often the leaders at half the game's turns win than luck would have it",
        0.03, ("comebacks", "behind_at_half"), _half_time_lead, (-1.0, inf), of_finished=True,
        is_noisy=True,
    ),
    Metric(
        "skill", "Skill", units.POINTS,
        "What one champion wins over a fair share, at a table of baselines",
        0.02, ("bot_wins",), lone_edge, EDGE, of_finished=True, own_arm=True, is_noisy=True,
    ),
)  # fmt: skip
METRICS: dict[str, Metric] = {metric.name: metric for metric in _METRICS}
# It takes an expert at eight tables, so only `audit` and `editions` measure it.
THINKING = replace(
    METRICS["skill"],
    name="thinking",
    label="What thinking buys",
    meaning=THRESHOLDS["thinking"].meaning,
)


def feel_metrics(played: Played) -> list[Metric]:
    """Those that the arm tallied. An old run may have none."""
    names = dict.fromkeys([*FEEL_METRICS, *FRUSTRATIONS])
    return [METRICS[name] for name in names if METRICS[name].is_tallied_in(played)]


def tallies_for(metrics: Iterable[Metric]) -> frozenset[str]:
    """What `Arm.keep` must hold to measure them all."""
    return ALWAYS_NEEDED.union(*(metric.needs for metric in metrics))
