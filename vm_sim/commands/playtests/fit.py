"""The table's pace under each ending, and the checks of the simulated games against real ones."""

from collections.abc import Callable
from dataclasses import dataclass
from math import nan
from typing import Literal, NamedTuple

from reports.measures.judging import lengths_mislead, too_few
from reports.measures.real_games import (
    TAIL,
    Arms,
    Comparison,
    compare_minutes,
    compare_turns,
)
from reports.measures.statistics import Estimate
from reports.measures.units import TIMES, Unit
from vm_sim.commands.playtests.options import PlaytestsRecord, arm_name

SECONDS = Unit("seconds", 1, suffix=" seconds")
GROWTH = Unit("%", 0, 100, "%", signed=True)

Outcome = Literal["consistent", "doubtful", "misfit", "untested"]
FEWEST_FOR_A_CHECK = 5
# There are several checks, so a misfit must lie outside a 99% interval, and not just the 95% one.
MISFIT_TAIL = 0.005
LUCK = {
    "consistent": "Luck can explain that.",
    "doubtful": "That is unusual, but could be luck.",
    "misfit": "That is too far off for luck.",
}
WORSE = {"doubtful": "a doubt", "misfit": "a misfit"}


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
        return self.minutes.ratio().scaled(
            next(iter(self.arms.values())).arm.rules.seconds_per_turn
        )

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
    untested = [Check(name, "untested", "") for name in ("spread", "trend", "turns")]
    if fit.minutes is None or not fit.can_be_judged:
        return untested[:2] if fit.turns is None else untested
    turns = [] if fit.turns is None else [check_turns(fit.turns)]
    if len(fit.minutes) < FEWEST_FOR_A_CHECK:
        return [*untested[:2], *turns]
    return [_check_spread(fit.minutes), _check_trend(fit.minutes), *turns]


def _judged(real: Callable[[float], Estimate], simulated: float) -> Outcome:
    """`real` gives the interval that leaves out a tail of that size at each end."""

    def covers(tail: float) -> bool:
        return real(tail).low <= simulated <= real(tail).high

    return "consistent" if covers(TAIL) else "doubtful" if covers(MISFIT_TAIL) else "misfit"


def _check_spread(minutes: Comparison) -> Check:
    spread, outcome = minutes.spread(), _judged(minutes.spread, 1)
    said = f"Spread: your games vary {TIMES.with_interval(*spread)} as much as simulated ones."
    why = (
        " Your tables may differ in pace, or in the rules that they play."
        if spread.value > 1
        else " Your games may be cut short, or their lengths rounded."
    )
    return Check(
        "spread", outcome, f"{said} {LUCK[outcome]}{why * (outcome == 'misfit')}", spread, 1
    )


def _check_trend(minutes: Comparison) -> Check:
    if not minutes.has_a_trend:
        said = "Trend: it cannot be checked, as all your games have the same number of players."
        return Check("trend", "untested", said)
    real, simulated = minutes.trend(), minutes.simulated_trend
    outcome = _judged(minutes.trend, simulated)
    said = (
        f"Trend: one more player changes your games' length by {GROWTH.with_interval(*real)}, "
        f"and simulated games' by {GROWTH.show(simulated)}."
    )
    said += f" {LUCK[outcome]}"
    if real.value < 0 < simulated:  # The wrong way round is a grade worse, but no less likely.
        graded: Outcome = "doubtful" if outcome == "consistent" else "misfit"
        counts = f", so it counts as {WORSE[graded]}" * (graded != outcome)
        outcome, said = graded, f"{said} Yours get shorter as players are added{counts}."
    return Check("trend", outcome, said, real, simulated, GROWTH)


def check_turns(turns: Comparison) -> Check:
    ratio = turns.ratio()
    said = f"Turns: your games take {TIMES.with_interval(*ratio)} as many as simulated ones."
    rounds = " If you counted rounds, multiply them by the players." * (ratio.value < 2 / 3)
    if len(turns) < FEWEST_FOR_A_CHECK:
        return Check(
            "turns", "untested", f"{said} Too few were counted to judge.{rounds}", ratio, 1
        )
    outcome = _judged(turns.ratio, 1)
    so = " So the fitted pace also makes up for the number of turns." * (outcome == "misfit")
    return Check("turns", outcome, f"{said} {LUCK[outcome]}{so}{rounds}", ratio, 1)
