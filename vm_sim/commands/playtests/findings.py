"""What a few real games show, in sentences."""

from collections.abc import Iterator, Sequence
from math import isfinite

from reports.measures.real_games import (
    FEWEST_FOR_AN_INTERVAL,
    first_seat_wins,
    timed_turn,
)
from reports.measures.units import counted
from reports.wording.words import listed
from simulator.records.playtests import RealGame
from vm_sim.commands.playtests.fit import FEWEST_FOR_A_CHECK, SECONDS, Check, Fit, check_turns

NO_PACE = "No pace can be fitted, as no simulated game finished at one of your player counts."
AGREEMENT = {"consistent": "agree with", "doubtful": "cast doubt on", "misfit": "do not agree with"}


def pace(fit: Fit, games: int, before: float) -> str:
    if fit.minutes is None:
        return NO_PACE
    said = (
        f"Your table's pace is {SECONDS.with_interval(*fit.pace)} a turn, from "
        f"{counted(games, 'real game')}. These rules had {before:g}."
    )
    return said + f" An interval needs {FEWEST_FOR_AN_INTERVAL} games." * (
        games < FEWEST_FOR_AN_INTERVAL
    )


def whether_it_fits(fit: Fit, checks: Sequence[Check], games: int) -> str:
    def named(outcome: str) -> str:
        return listed(f"the {check.name}" for check in checks if check.outcome == outcome)

    if misfits := named("misfit"):
        return (
            f"The model does not fit your games, in {misfits}. Do not trust its minutes, "
            "even at the fitted pace, until you know why."
        )
    if doubts := named("doubtful"):
        return f"The model may not fit your games, in {doubts}. More games would tell."
    if named("consistent"):
        return (
            f"The model fits, as far as {games:,} games can show. That is no proof: it may still "
            "be off by as much as each check's interval allows."
        )
    if not fit.can_be_judged:
        return "The model's fit cannot be judged, as too few of the simulated games finished."
    return f"The model's fit cannot be judged from fewer than {FEWEST_FOR_A_CHECK} real games."


def endings(fits: Sequence[Fit], games: Sequence[RealGame]) -> Iterator[str]:
    """Minutes alone fit any ending, at some pace. Only counted turns can tell endings apart."""
    timed = timed_turn(games)
    if not isfinite(timed.value):
        yield (
            "Minutes alone cannot tell which ending you play: each fits at its own pace. To tell "
            "them apart, count all players' turns, in a column named turns."
        )
        return
    counts = counted(sum(game.turns is not None for game in games), "game")
    yield f"In the {counts} with counted turns, a turn took {SECONDS.with_interval(*timed)}."
    outcomes = {f.ending: check_turns(f.turns).outcome for f in fits if f.turns and f.can_be_judged}
    told = []
    for outcome, words in AGREEMENT.items():
        if names := [f'"{ending}"' for ending in outcomes if outcomes[ending] == outcome]:
            which = f"the ending{'s' * (len(names) > 1)} {listed(names)}"
            told.append(f"{words} {which}")
    if told:
        yield (
            f"Your counts of turns {'; they '.join(told)}. That holds only if your table plays "
            "about as well as these bots: weaker players take more turns."
        )


def by_children(fit: Fit) -> Iterator[str]:
    if fit.minutes is not None:
        yield (
            f"If your table plays as the bot child does, its pace is "
            f"{SECONDS.with_interval(*fit.pace)}: fit that with --bots child."
        )


def winners(fit: Fit, games: Sequence[RealGame]) -> Iterator[str]:
    known = [game for game in games if game.winner_seat]
    if known and fit.can_be_judged:
        wins = sum(game.winner_seat == 1 for game in known)
        fewest, most = first_seat_wins(known, fit.arms)
        unusual = ", which is unusual" * (not fewest <= wins <= most)
        yield (
            f"The first seat won {wins:,} of {counted(len(known), 'game')}{unusual}: the model "
            f"expects {fewest:,} to {most:,}. A small edge would take hundreds of games to show."
        )
