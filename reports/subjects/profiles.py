"""Why a bot wins: what each one buys, launches, hits, attacks and loses."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
import pandas as pd

from reports.charts.plots import Bars, bar_table
from reports.charts.style import bot_colours
from reports.contents import Section, Table
from reports.measures.findings import too_few
from reports.measures.statistics import bonferroni, jackknife
from reports.measures.totals import Samples, Values, bot_rates, ratio
from reports.measures.units import NUMBER, TENTHS
from reports.wording.words import listed
from simulator.game.events import PROFILED, SETBACKS, Event
from simulator.records.tallies import PROFILE_TALLIES, Played

MOST_BOTS_DRAWN, MOST_NAMED = 8, 3
# A habit sets a bot apart only past both of these: times a game, and as a ratio.
LEAST_GAP, LEAST_RATIO = 0.2, 1.1
CAUSE = "What goes with winning need not cause it."


class Habit(NamedTuple):
    title: str
    more: str
    less: str
    events: Sequence[Event]

    def counts(self, samples: Samples) -> Values:
        """For each entrant."""
        return np.asarray(sum(samples[f"bot_events.{event.key}"] for event in self.events))

    def per_game(self, played: Played) -> Values:
        samples = Samples(played)
        return np.asarray(ratio(self.counts(samples), samples["bot_seats"])[0])


HABITS = (
    Habit("Cards bought", "buys more cards", "buys fewer cards", [Event.CARDS_BOUGHT]),
    Habit("Meat bought", "buys more meat", "buys less meat", [Event.MEAT_BOUGHT]),
    Habit("Launchers", "buys more launchers", "buys fewer launchers", [Event.LAUNCHERS_BOUGHT]),
    Habit("Launches", "launches more", "launches less", [Event.LAUNCHES]),
    Habit("Hits", "hits more", "hits less", [Event.HITS]),
    Habit("Attacks", "attacks more", "attacks less", [Event.ATTACKS]),
    Habit("Landings", "explores more", "explores less", [Event.EXPLORATIONS]),
    Habit("Fights", "fights more", "fights less", [Event.FIGHTS]),
    Habit("Tokens lost", "loses more tokens", "loses fewer tokens", SETBACKS),
)


class Difference(NamedTuple):
    habit: Habit
    words: str
    own: float
    others: float


def best_first(played: Played) -> list[int]:
    return list(np.argsort(-np.nan_to_num(bot_rates(Samples(played))[0]), kind="stable"))


def differences(played: Played) -> list[Difference]:
    """Where the bot that won most differs most from the rest, and by more than luck."""
    if PROFILE_TALLIES - played.tallies.keys() or len(played.arm.entrants) < 2 or too_few(played):
        return []
    best, found = best_first(played)[0], []
    for habit in HABITS:

        def sides(samples: Samples, habit: Habit = habit) -> tuple[Values, Values]:
            counts, seats = habit.counts(samples), samples["bot_seats"]
            own, its_seats = counts[:, best], seats[:, best]
            return ratio(own, its_seats), ratio(counts.sum(1) - own, seats.sum(1) - its_seats)

        own, others = (float(side[0]) for side in sides(Samples(played)))
        confidence = bonferroni(len(HABITS))
        gap = jackknife(lambda each: np.subtract(*sides(each)), played, confidence=confidence)
        if gap.size.low > LEAST_GAP and max(own, others) > LEAST_RATIO * min(own, others):
            found.append(Difference(habit, habit.more if own > others else habit.less, own, others))
    # Small counts are damped, or the rarest habit would always lead.
    return sorted(found, key=lambda n: -abs(log((n.own + 1) / (n.others + 1))))[:MOST_NAMED]


def section(played: Played, footer: str) -> Section:
    title, names = "Why it wins", [bot.name for bot in played.arm.entrants]
    if PROFILE_TALLIES - played.tallies.keys():
        return Section(title)
    order, found = best_first(played), differences(played)
    if len(names) == 1:
        headline, said = f"What one {names[0]} does in a game", []
    elif found:
        best, words = names[order[0]], listed(each.words for each in found)
        figures = listed(f"{n.words} ({n.own:.1f} against {n.others:.1f})" for n in found)
        headline, said = f"{best} {words}", [f"In a game, beside the other bots, {best} {figures}."]
    else:
        headline, said = "No habit clearly sets the top bot apart", []
    shown, colours = order[:MOST_BOTS_DRAWN], bot_colours(names)
    marked = [each.habit for each in found]
    bars = [Bars(h.title, h.per_game(played)[shown].tolist(), TENTHS, h in marked) for h in HABITS]
    bars = [each for each in bars if any(each.values)] or bars  # Without what nobody does.
    key = "For one such player in one game." + (" Bold: where it differs most." if found else "")
    rows = [names[bot] for bot in shown]
    tints, footer = [colours[name] for name in rows], f"{key}\n{footer}"
    chart = bar_table("profiles", headline, footer, rows, bars, tints, one_scale=len(rows) == 1)
    return Section(title, [CAUSE] if said else [], [chart], [_table(played, order)], findings=said)


def _table(played: Played, order: Sequence[int]) -> Table:
    rates = {event.key: Habit("", "", "", [event]).per_game(played) for event in PROFILED}
    rows = [(played.arm.entrants[n].name, key, rates[key][n]) for n in order for key in rates]
    frame = pd.DataFrame(rows, columns=["bot", "event", "per_game"])
    caption = "For one such player. Tokens that are stolen count for the one who loses them."
    title, units = "What each bot does", {"per_game": NUMBER}
    return Table("profiles", title, frame, units, caption, folded=True, wordy=("event",))
