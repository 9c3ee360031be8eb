"""The table's pace under each ending, and the checks of the simulated games against real ones."""

from dataclasses import dataclass
from math import nan
from typing import Literal, NamedTuple

from reports.measures.judging import lengths_mislead, too_few
from reports.measures.real_games import (
    FEWEST_FOR_A_CHECK,
    Arms,
    Comparison,
    compare_minutes,
    compare_turns,
)
from reports.measures.statistics import Estimate
from reports.measures.units import TIMES, Unit
from simulator.records.commands.playtests import PlaytestsRecord, arm_name

SECONDS = Unit("seconds", 1, suffix=" seconds")
GROWTH = Unit("%", 0, 100, "%", signed=True)

Outcome = Literal["consistent", "doubtful", "misfit", "untested"]


@dataclass(frozen=True)
class Fit:
    """Under one ending."""

    ending: str
    arms: Arms
    minutes: Comparison | None
    turns: Comparison | None

    @property
    def pace(self) -> Estimate:
        """The `seconds_per_turn` at which simulated games last as long as the real ones."""
        if self.minutes is None:
            return Estimate(nan)
        return self.minutes.ratio.scaled(next(iter(self.arms.values())).arm.rules.seconds_per_turn)

    @property
    def can_be_judged(self) -> bool:
        arms = self.arms.values()
        return not too_few(*arms) and not any(map(lengths_mislead, arms))


class Check(NamedTuple):
    name: str
    outcome: Outcome
    sentence: str
    real: Estimate = Estimate(nan)
    simulated: float = nan
    unit: Unit = TIMES


def fit_under(ending: str, record: PlaytestsRecord) -> Fit:
    real = record.settings.options.file
    arms = {players: record.arms[arm_name(ending, players)] for players in real.player_counts}
    return Fit(ending, arms, compare_minutes(real.games, arms), compare_turns(real.games, arms))


def checks_of(fit: Fit) -> list[Check]:
    names = ["spread", "trend", *["turns"] * (fit.turns is not None)]
    if fit.minutes is None or len(fit.minutes) < FEWEST_FOR_A_CHECK or not fit.can_be_judged:
        return [Check(name, "untested", "") for name in names]
    turns = [] if fit.turns is None else [check_turns(fit.turns)]
    return [_check_spread(fit.minutes), _check_trend(fit.minutes), *turns]


def _check_spread(minutes: Comparison) -> Check:
    spread = minutes.spread
    said = f"Spread: your games vary {TIMES.with_interval(*spread)} as much as simulated ones."
    if spread.low > 1:
        why = "That is too much: your tables may differ in pace, or in the rules that they play."
        return Check("spread", "misfit", f"{said} {why}", spread, 1)
    if spread.high < 1:
        why = "That is too little: your games may be cut short, or their lengths rounded."
        return Check("spread", "misfit", f"{said} {why}", spread, 1)
    return Check("spread", "consistent", f"{said} Luck can explain that.", spread, 1)


def _check_trend(minutes: Comparison) -> Check:
    if minutes.trend is None:
        said = "Trend: it cannot be checked, as all your games have the same number of players."
        return Check("trend", "untested", said)
    real, simulated = minutes.trend
    is_reversed = real.value < 0 < simulated
    outcome: Outcome
    if not real.low <= simulated <= real.high:
        outcome, verdict = "misfit", "That gap is too wide for luck."
    elif is_reversed:
        outcome, verdict = "doubtful", "So few games could still do that by luck."
    else:
        outcome, verdict = "consistent", "Luck can explain that."
    said = (
        f"Trend: one more player changes your games' length by {GROWTH.with_interval(*real)}, "
        f"and simulated games' by {GROWTH.show(simulated)}."
    ) + " Yours get shorter as players are added." * is_reversed
    return Check("trend", outcome, f"{said} {verdict}", real, simulated, GROWTH)


def check_turns(turns: Comparison) -> Check:
    ratio = turns.ratio
    said = f"Turns: your games take {TIMES.with_interval(*ratio)} as many as simulated ones."
    if len(turns) < FEWEST_FOR_A_CHECK:
        return Check("turns", "untested", f"{said} Too few were counted to judge.", ratio, 1)
    if ratio.low <= 1 <= ratio.high:
        return Check("turns", "consistent", f"{said} Luck can explain that.", ratio, 1)
    why = "That is too far off for luck, so the fitted pace also makes up for the number of turns."
    return Check("turns", "misfit", f"{said} {why}", ratio, 1)
