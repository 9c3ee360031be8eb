"""The sizes at which a finding matters at the table. Light to import."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf, isclose, nextafter
from typing import Literal

from reports.measures import units

Level = Literal["problem", "watch", "undecided", "fine"]
WORST_FIRST: tuple[Level, ...] = ("problem", "watch", "undecided", "fine")

# An interval that reaches no further than this share of the least noticeable difference, on each
# side, is narrow enough. If it still lies across a line, the figure is as good as on that line.
NARROW = 0.2
# This share is enough to read a figure by. It is asked of each point of a curve. No more is asked
# of `skill` and `half_time_lead`, which would take ten times as long as the other figures.
LEGIBLE = 0.5


@dataclass(frozen=True)
class Range:
    """A figure is fine inside it, and a problem outside. Each verdict needs the whole interval."""

    least: float
    most: float
    precision: float = 0.0  # an interval that reaches no further to each side is narrow enough

    @property
    def lines(self) -> tuple[float, ...]:
        return self.least, self.most

    def judge(self, low: float, high: float) -> Level:
        if self.least <= low and high <= self.most:
            return "fine"
        return "problem" if high < self.least or low > self.most else "undecided"

    def is_clear(self, low: float, high: float) -> bool:
        return all(line < low or high < line for line in self.lines)


@dataclass(frozen=True)
class Threshold:
    """Where `problem` is below `watch`, it is a small figure that is bad."""

    watch: float
    problem: float
    unit: units.Unit
    meaning: str
    reason: str  # for putting the lines there
    either_way: bool = False  # the figure's size counts, whatever its sign

    @property
    def small_is_bad(self) -> bool:
        return self.problem < self.watch

    def judge(self, low: float, high: float) -> Level:
        """The worst level that the whole interval reaches. "fine" needs all of it to be fine."""
        if not low <= high:
            return "undecided"
        if self.either_way:
            low, high = max(low, -high, 0), max(-low, high)
        sign = -1 if self.small_is_bad else 1
        best, worst = sorted((sign * low, sign * high))
        if best > sign * self.problem:
            return "problem"
        if best > sign * self.watch:
            return "watch"
        return "fine" if worst <= sign * self.watch else "undecided"

    @property
    def lines(self) -> tuple[float, ...]:
        """Where the verdict changes."""
        sides = (1, -1) if self.either_way else (1,)
        return tuple(side * line for side in sides for line in (self.watch, self.problem))

    @property
    def precision(self) -> float:
        return LEGIBLE * abs(self.problem - self.watch)

    def is_clear(self, low: float, high: float) -> bool:
        return all(line < low or high < line for line in self.lines)

    def moved(self, watch: float | None, problem: float | None) -> "Threshold":
        """With one line moved, or both. A line that is passed gives way."""
        milder, graver = (max, min) if self.small_is_bad else (min, max)
        if problem is None:
            problem = self.problem if watch is None else graver(self.problem, watch)
        # The lines never quite meet, as their order says which way is bad.
        short_of_it = nextafter(problem, inf if self.small_is_bad else -inf)
        watch = milder(self.watch if watch is None else watch, short_of_it)
        return replace(self, watch=watch, problem=problem)

    def _written(self, line: float) -> str:
        shown, digits = line * self.unit.scale, self.unit.digits
        exact = (n for n in range(6) if isclose(round(shown, digits + n), shown, abs_tol=1e-12))
        return self.unit.show(round(line, 12), next(exact, 6))

    def __str__(self) -> str:
        side = "under" if self.small_is_bad else "over"
        side += " ±" if self.either_way else " "
        watch, problem = self._written(self.watch), self._written(self.problem)
        if self.unit == units.GAP and self.problem <= -1:  # No win rate can fall so far.
            return f"watch {side}{watch}, never a problem"
        return f"watch {side}{watch}, problem {side}{problem}"


_EDGE = "2 points is one win more in fifty games, and 5 is a fifth of a fair share among four."
THRESHOLDS: dict[str, Threshold] = {
    "seat_edge": Threshold(
        0.02, 0.05, units.GAP, "A seat's win rate less the mean of all players'", _EDGE,
        either_way=True,
    ),
    "age_edge": Threshold(
        0.02, 0.05, units.GAP, "The youngest's win rate less the mean of all players'", _EDGE,
        either_way=True,
    ),
    "seat_spread": Threshold(
        0.04, 0.10, units.GAP, "The best seat's win rate less the worst's",
        "Twice a seat's edge: one seat that far over a fair share, and another that far under.",
    ),
    "bot_edge": Threshold(
        0.02, 0.10, units.GAP, "A bot's win rate less the mean of all players'",
        "As for a seat, but a better way of playing is allowed to earn more.", either_way=True,
    ),
    "unfinished": Threshold(
        0.001, 0.01, units.PERCENT, "Share of games that have no winner",
        "Some buyers would meet one game in a thousand, and many one in a hundred.",
    ),
    "minutes": Threshold(
        45, 75, units.MINUTES, "Mean length of a finished game",
        "Family games commonly promise 45 minutes or less. Past 75, one game takes the evening.",
    ),
    "minutes_p95": Threshold(
        75, 120, units.MINUTES, "The length that one game in twenty exceeds",
        "A long game may take the evening, but one of two hours is likely to be given up.",
    ),
    "idle_turns": Threshold(
        0.15, 0.30, units.PERCENT, "Share of turns in which a player can do nothing",
        "About one turn in seven, and then nearly one in three.",
    ),
    "dry_turns": Threshold(
        0.33, 0.5, units.PERCENT, "Share of turns that bring the mover nothing",
        "Past a third, blanks no longer feel like bad luck. Past a half, they are the usual turn.",
    ),
    "droughts": Threshold(
        0.25, 0.5, units.PERCENT, "Share of players who have five dry turns in a row",
        "Past a quarter, it befalls one at an average table of four. Past a half, most people.",
    ),
    "setbacks": Threshold(
        1.5, 3, units.PER_PLAYER, "Tokens that a player loses in a game",
        "Half of the printed crew of three, and then all of it.",
    ),
    "hobbled": Threshold(
        0.25, 0.5, units.PERCENT, "Share of turns begun under a Current or a Storm",
        "Past a quarter, one of four players is hobbled at any time. Past a half, it is the norm.",
    ),
    "shut_out": Threshold(
        0.33, 0.5, units.PERCENT, "Share of players who end with nothing to show",
        "Somebody must come last. Past a third it is more than that, and past a half most people.",
    ),
    "dominance": Threshold(
        0.02, 0.05, units.GAP, "A style's edge at the table where it does worst", _EDGE
    ),
    "exploit": Threshold(
        0.10, 0.25, units.GAP, "What a lone expert wins, over what it wins in the printed game",
        "10 points is one more game in ten. 25 is a whole further fair share among four.",
    ),
    "stretch": Threshold(
        1.25, 2, units.TIMES, "The length of a game of experts, over that of allrounders",
        "Good play should not slow a game. A quarter longer is felt, and twice is another game.",
    ),
    "skill": Threshold(
        0.05, 0.02, units.GAP, "What one champion wins over a fair share",
        "The best play should earn more than we let a seat give away.",
    ),
    "comeback_odds": Threshold(
        0.5, 0.25, units.TIMES, "Comebacks, over those that pure luck would give",
        "Falling behind halves a player's hopes, and then quarters them.",
    ),
    "settled": Threshold(
        0.25, 0.5, units.PERCENT, "Share of turns played once the result is all but settled",
        "A last quarter that is a formality is felt. Past a half, most of the game is one.",
    ),
    "strong_card": Threshold(
        2, 4, units.TIMES, "A card's value per copy drawn, over the deck's mean",
        "One draw is worth two average ones, and then four.",
    ),
    "weak_card": Threshold(
        0.25, -0.25, units.TIMES, "A card's value per copy drawn, over the deck's mean",
        "A quarter of an average card is hardly worth reading. One that does harm is a trap.",
    ),
    "vital_card": Threshold(
        0.5, 0.75, units.PERCENT, "Share of a player's wins that are lost without one kind of card",
        "Past a half, one card outweighs all else. Past three quarters, few can win without it.",
    ),
    "choice": Threshold(
        0.01, -0.01, units.GAP, "The win rate that a player loses by giving up a choice",
        "Under one game in a hundred, thinking is wasted. A choice that loses games is a trap.",
    ),
    "unspent": Threshold(
        0.30, 0.50, units.PERCENT, "Share of all Berrys gained that are never spent",
        "Some change is always left. Past a half, most rewards buy nothing.",
    ),
    "short_of_gear": Threshold(
        0.25, 0.50, units.PERCENT, "Share of turns with crew to launch, and no Berrys for the gear",
        "Waiting for money takes a quarter of the game, and then most of it.",
    ),
    "short_of_berrys": Threshold(
        0.75, 0.90, units.PERCENT,
        "Share of turns too poor for the next need: gear, or else a card",
        "Saving up is normal, unless a player can buy only every fourth turn, and then tenth.",
    ),
    "rare_rule": Threshold(
        0.1, 0.001, units.PER_GAME, "Times that a rule comes into play in a game",
        "A rule met once in ten games is forgotten, and one in a thousand is never met.",
    ),
    "empty_turns": Threshold(
        0.33, 0.5, units.PERCENT, "Share of turns in which the mover gains nothing of use",
        "Past a third, blanks no longer feel like bad luck. Past a half, they are the usual turn.",
    ),
    "empty_streaks": Threshold(
        0.25, 0.5, units.PERCENT, "Share of players who have five empty turns in a row",
        "Past a quarter, it befalls one at an average table of four. Past a half, most people.",
    ),
    "waste": Threshold(
        0.30, 0.50, units.PERCENT, "Share of the meat, the cards or a counter that is never used",
        "Something is always left over. Past a half, most such rewards are for nothing.",
    ),
    "thinking": Threshold(
        0.05, 0.02, units.GAP,
        "What a lone expert wins over a fair share, against the best simple style",
        "Thinking should earn more than we let a seat give away.",
    ),
    "habit": Threshold(
        0.0025, -1, units.GAP, "The win rate that a fixed habit loses to choosing case by case",
        "One game in 400 is about the least that can be shown. It is never a problem, as a habit "
        "that wins may only show a flaw in the bot.",
    ),
    "half_time_lead": Threshold(
        0.04, 0.01, units.GAP, "How much more often the leaders at half-time win than by luck",
        "Half a game of play should be worth twice what we let a seat give away. Under one game "
        "in a hundred, it might as well be skipped.",
    ),
    "contact": Threshold(
        0.10, 0.03, units.PERCENT, "Share of a player's ups and downs that come from the others",
        "Under a tenth, there is little reason to watch another's turn, and then none.",
    ),
    "chores": Threshold(
        1.5, 3, units.PER_TURN, "Steps of counting that an edition adds to a turn",
        "One, such as a wage, becomes a habit. Past three, they take longer than the turn.",
    ),
    "to_remember": Threshold(
        10, 16, units.COUNT, "House rules after set-up, actions and counters",
        "Ten fit on a player's aid. Past sixteen, the rulebook stays open.",
    ),
    "wait": Threshold(
        120, 240, units.SECONDS, "The wait from a player's turn to their next",
        "After two minutes attention wanders, and after four people leave the table.",
    ),
    "unplayable": Threshold(
        0, 3, units.COUNT, "Things that cannot be played at a table",
        "Each needs a stand-in, and with more than three it is another game.",
    ),
    "role_edge": Threshold(
        0.03, 0.10, units.GAP, "A character's win rate less the mean of all players'",
        "Characters should differ, so they get more room than seats. 10 points is two fifths of a "
        "fair share among four.", either_way=True,
    ),
    "person_edge": Threshold(
        0.07, 0.125, units.GAP, "A person's win rate less the mean of all players'",
        "Among four, 18% to 32% lets everybody hope. 12.5 points is half of a fair share.",
        either_way=True,
    ),
}  # fmt: skip
# Each of these took the place of an older threshold, and --threshold moves it by that name too.
REPLACED = {"empty_turns": "dry_turns", "empty_streaks": "droughts", "thinking": "skill"}

FAMILY = "family"
_HALF_AS_PATIENT = "We take a young child to put up with about half of what a family does."
# For each audience, the lines that differ from a family's, and why.
AUDIENCES: dict[str, dict[str, tuple[float, float, str]]] = {
    FAMILY: {},
    "children": {
        "minutes": (
            20, 40, "Games for six-year-olds commonly promise 20 minutes. Twice that loses them."
        ),
        "minutes_p95": (40, 60, "Even a long game should end within the hour."),
        **{
            name: (THRESHOLDS[name].watch / 2, THRESHOLDS[name].watch, _HALF_AS_PATIENT)
            for name in ("idle_turns", "dry_turns", "droughts", "setbacks", "hobbled", "shut_out")
        },
        "skill": (0.02, 0.0, "Luck lets a child beat an adult, so skill need only show at all."),
    },
}  # fmt: skip


def threshold_of(metric: str) -> str:
    """The name of the threshold that judges a metric as it stands."""
    return {"first_seat_edge": "seat_edge", "youngest_edge": "age_edge"}.get(metric, metric)


def thresholds_with(changes: Mapping[str, float], audience: str = FAMILY) -> dict[str, Threshold]:
    """`changes` has keys such as "seat_edge.watch" and "seat_edge.problem"."""

    def moved(name: str) -> Threshold:
        threshold, older = THRESHOLDS[name], REPLACED.get(name, name)
        if older in AUDIENCES[audience]:
            watch, problem, reason = AUDIENCES[audience][older]
            threshold = replace(threshold, watch=watch, problem=problem, reason=reason)
        lines = ("watch", "problem")
        given = [changes.get(f"{name}.{line}", changes.get(f"{older}.{line}")) for line in lines]
        return threshold.moved(*given)

    return {name: moved(name) for name in THRESHOLDS}
