"""The table's pace under each ending, and what the checks of the simulated games find."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import isfinite, nan

from reports.measures import real_games
from reports.measures.findings import Finding, lengths_mislead, too_few
from reports.measures.real_games import FEWEST_FOR_AN_INTERVAL, TAIL, Comparison
from reports.measures.statistics import Estimate
from reports.measures.thresholds import Level, Range
from reports.measures.units import TIMES, Unit, counted
from reports.measures.variants import opinions_in
from reports.wording.words import listed
from vm_sim.commands.playtests import PlaytestsRecord, arm_name, fitted_games
from vm_sim.commands.playtests.log import player_counts

SECONDS = Unit("seconds", 1, suffix=" seconds")
GROWTH = Unit("%", 0, 100, "%", signed=True)

WORDS = {"fine": "consistent", "watch": "doubtful", "problem": "misfit", "undecided": "untested"}
FEWEST_FOR_A_CHECK = 5
# There are several checks, so a misfit must lie outside a 99% interval, and not just the 95% one.
MISFIT_TAIL = 0.005
LUCK = {
    "fine": "Luck can explain that.",
    "watch": "That is unusual, but could be luck.",
    "problem": "That is too far off for luck.",
}
AGREEMENT = {"fine": "agree with", "watch": "cast doubt on", "problem": "do not agree with"}
NO_PACE = "No pace can be fitted, as no simulated game finished at one of your player counts."


class Fit:
    """The real games, beside the simulated ones under one ending."""

    def __init__(self, ending: str, record: PlaytestsRecord) -> None:
        self.ending, self.games = ending, fitted_games(record.settings)
        self.arms = {n: record.arms[arm_name(ending, n)] for n in player_counts(self.games)}
        self.minutes = real_games.compare_minutes(self.games, self.arms)
        self.turns = real_games.compare_turns(self.games, self.arms)
        played = self.arms.values()
        self.can_be_judged = not too_few(*played) and not any(map(lengths_mislead, played))
        self.pace_before = record.settings.rules.seconds_per_turn
        # The `seconds_per_turn` at which simulated games last as long as the real ones.
        self.pace = self.minutes.ratio().scaled(self.pace_before) if self.minutes else Estimate(nan)


def checks_of(fit: Fit) -> list[Finding]:
    """Each sets a figure of the real games against one line, which is the simulated figure."""
    checks = [_untested("spread"), _untested("trend")]
    if fit.minutes and fit.can_be_judged and len(fit.minutes) >= FEWEST_FOR_A_CHECK:
        checks = [_check_spread(fit.minutes), _check_trend(fit.minutes)]
    if fit.turns:
        checks.append(_check_turns(fit.turns) if fit.can_be_judged else _untested("turns"))
    return checks


def _untested(name: str) -> Finding:
    return Finding(Estimate(nan), Range(nan, nan), "undecided", figure=name, unit=TIMES)


def _judged(name: str, real: Callable[[float], Estimate], simulated: float, unit: Unit) -> Finding:
    """`real` gives the interval that leaves out a tail of that size at each end."""
    usual, wide = (real(tail).low <= simulated <= real(tail).high for tail in (TAIL, MISFIT_TAIL))
    verdict: Level = "fine" if usual else "watch" if wide else "problem"
    return Finding(real(TAIL), Range(simulated, simulated), verdict, figure=name, unit=unit)


def _check_spread(minutes: Comparison) -> Finding:
    check = _judged("spread", minutes.spread, 1, TIMES)
    times = TIMES.with_interval(*check.estimate)
    said = f"Spread: your games vary {times} as much as simulated ones. {LUCK[check.verdict]}"
    if check.verdict == "problem" and check.estimate.value > 1:
        said += " Your tables may differ in pace, or in the rules that they play."
    elif check.verdict == "problem":
        said += " Your games may be cut short, or their lengths rounded."
    return check.saying(said)


def _check_trend(minutes: Comparison) -> Finding:
    if not minutes.has_a_trend:
        said = "Trend: it cannot be checked, as all your games have the same number of players."
        return _untested("trend").saying(said)
    real, simulated = minutes.trend(), minutes.simulated_trend
    check = _judged("trend", minutes.trend, simulated, GROWTH)
    said = (
        f"Trend: one more player changes your games' length by {GROWTH.with_interval(*real)}, "
        f"and simulated games' by {GROWTH.show(simulated)}. {LUCK[check.verdict]}"
    )
    if real.value < 0 < simulated:  # The wrong way round is a grade worse, but no less likely.
        so = {"fine": ", so it counts as a doubt", "watch": ", so it counts as a misfit"}
        said += f" Yours get shorter as players are added{so.get(check.verdict, '')}."
        check = replace(check, verdict="watch" if check.verdict == "fine" else "problem")
    return check.saying(said)


def _check_turns(turns: Comparison) -> Finding:
    check = _judged("turns", turns.ratio, 1, TIMES)
    if len(turns) < FEWEST_FOR_A_CHECK:
        check = check.withheld("Too few were counted to judge.")
    times, luck = TIMES.with_interval(*turns.ratio()), check.why_not or LUCK[check.verdict]
    said = f"Turns: your games take {times} as many as simulated ones. {luck}"
    if check.verdict == "problem":
        said += " So the fitted pace also makes up for the number of turns."
    if check.estimate.value < 2 / 3:
        said += " If you counted rounds, multiply them by the players."
    return check.saying(said)


def about_pace(fit: Fit) -> str:
    if fit.minutes is None:
        return NO_PACE
    pace, games = SECONDS.with_interval(*fit.pace), counted(len(fit.games), "real game")
    said = f"Your table's pace is {pace} a turn, from {games}. These rules had {fit.pace_before:g}."
    if len(fit.games) < FEWEST_FOR_AN_INTERVAL:
        said += f" An interval needs {FEWEST_FOR_AN_INTERVAL} games."
    return said


def whether_it_fits(fit: Fit, checks: Sequence[Finding]) -> str:
    def named(verdict: Level) -> str:
        return listed(f"the {check.figure}" for check in checks if check.verdict == verdict)

    if misfits := named("problem"):
        return (
            f"The model does not fit your games, in {misfits}. Do not trust its minutes, "
            "even at the fitted pace, until you know why."
        )
    if doubts := named("watch"):
        return f"The model may not fit your games, in {doubts}. More games would tell."
    if named("fine"):
        return (
            f"The model fits, as far as {len(fit.games):,} games can show. That is no proof: it "
            "may still be off by as much as each check's interval allows."
        )
    if not fit.can_be_judged:
        return "The model's fit cannot be judged, as too few of the simulated games finished."
    return f"The model's fit cannot be judged from fewer than {FEWEST_FOR_A_CHECK} real games."


def about_endings(fits: Sequence[Fit]) -> Iterator[str]:
    """Minutes alone fit any ending, at some pace. Only counted turns can tell endings apart."""
    timed = real_games.timed_turn(games := fits[0].games)
    if not isfinite(timed.value):
        yield (
            "Minutes alone cannot tell which ending you play: each fits at its own pace. To tell "
            "them apart, count all players' turns, in a column named turns."
        )
        return
    counts = counted(sum(game.turns is not None for game in games), "game")
    yield f"In the {counts} with counted turns, a turn took {SECONDS.with_interval(*timed)}."
    judged = [(f.ending, _check_turns(f.turns)) for f in fits if f.turns and f.can_be_judged]
    told = []
    for verdict, words in AGREEMENT.items():
        if names := [f'"{ending}"' for ending, check in judged if check.verdict == verdict]:
            told.append(f"{words} the {'endings' if len(names) > 1 else 'ending'} {listed(names)}")
    if told:
        yield (
            f"Your counts of turns {'; they '.join(told)}. That holds only if your table plays "
            "about as well as these bots: weaker players take more turns."
        )


def about_children(ending: str, record: PlaytestsRecord) -> Iterator[str]:
    if (children := opinions_in(record).get("child")) and (fit := Fit(ending, children)).minutes:
        yield (
            f"If your table plays as the bot child does, its pace is "
            f"{SECONDS.with_interval(*fit.pace)}: fit that with --bots child."
        )


def about_winners(fit: Fit) -> Iterator[str]:
    known = [game for game in fit.games if game.winner_seat]
    if known and fit.can_be_judged:
        wins = sum(game.winner_seat == 1 for game in known)
        fewest, most = real_games.first_seat_wins(known, fit.arms)
        unusual = "" if fewest <= wins <= most else ", which is unusual"
        yield (
            f"The first seat won {wins:,} of {counted(len(known), 'game')}{unusual}: the model "
            f"expects {fewest:,} to {most:,}. A small edge would take hundreds of games to show."
        )
