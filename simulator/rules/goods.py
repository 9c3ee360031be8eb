"""The table of goods: each thing that a step can move is one row.

Its steps, its quantity, its words, its tallies and its worth to a bot all follow from that row.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from simulator.basics.enums import GameEnum
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import MAX_AMOUNT, MAX_COUNTERS

UNLIMITED = 1 << 62
TOKEN_IN_CARDS = 3.0  # The shop sells no crew, so a token is priced in cards.


class Thing(GameEnum):
    NOTHING = 0  # for a verb that takes none
    BERRYS = 1
    MEAT = 2
    CARDS = 3
    CREW = 4
    LAUNCHER = 5
    STORM = 6
    CURRENT = 7
    AIM = 8
    WIND = 9


FIRST_COUNTER = len(Thing)  # An edition's counters are further things, and further rows.
MAX_THINGS = FIRST_COUNTER + MAX_COUNTERS


class Kind(GameEnum):
    """Decides which verbs take a thing: see `language.VERBS`."""

    STOCK = 0  # a number, tallied by where it comes from and where it goes
    PIECES = 1  # they differ from each other, and move one at a time
    BOOST = 2  # adds up until it is used
    SWITCH = 3  # held or not
    SHARED = 4  # a stock that is one for the whole table


@dataclass(frozen=True)
class Good:
    thing: int
    one: str
    many: str
    kind: Kind
    price: Callable[[Rules], float] = field(compare=False)  # in Berrys, as a rule of thumb
    events: tuple[str, ...] = ()  # for a boost or a switch: those that count gains, and losses
    most: int = MAX_AMOUNT  # that a player can hold; only a field of `Player` has room for more
    enough: Callable[[Rules], int] = lambda _: UNLIMITED  # more than this is of no use
    # Only a counter has these.
    id: str = ""
    start: int = 0
    text: str = ""

    @property
    def key(self) -> str:
        """As steps and conditions spell it."""
        return self.id or Thing(self.thing).key

    def noun(self, number: int) -> str:
        return self.one if number == 1 else self.many


def _if_launching(rules: Rules, price: float) -> float:
    return 0 if rules.ending == Ending.COLLECT else price


def _switch(thing: Thing, name: str, price: Callable[[Rules], float], *events: str) -> Good:
    return Good(thing, name, f"{name}s", Kind.SWITCH, price, events, most=1)


_ROWS = (
    Good(Thing.BERRYS, "Berry", "Berrys", Kind.STOCK, lambda _: 1, most=UNLIMITED),
    Good(
        Thing.MEAT, "meat", "meat", Kind.STOCK,
        lambda rules: _if_launching(rules, rules.prices.meat if rules.launch.meat else 0),
        most=UNLIMITED,
    ),
    Good(
        Thing.CARDS, "card", "cards", Kind.PIECES, lambda rules: rules.prices.card,
        enough=lambda rules: rules.hand_limit + 1,  # The card being played is about to leave.
    ),
    Good(
        Thing.CREW, "crew token", "crew tokens", Kind.PIECES,
        lambda rules: TOKEN_IN_CARDS * rules.prices.card,
    ),
    Good(
        Thing.AIM, "aim", "aim", Kind.BOOST,
        lambda rules: _if_launching(rules, TOKEN_IN_CARDS * rules.prices.card) / 100,
        ("aim_gained",), most=UNLIMITED, enough=lambda _: 100,
    ),
    Good(
        Thing.WIND, "wind", "wind", Kind.BOOST, lambda rules: 0.05 * rules.prices.card,
        ("wind_gained",), most=UNLIMITED, enough=lambda rules: rules.board.size,
    ),
    _switch(
        Thing.LAUNCHER, "launcher", lambda rules: _if_launching(rules, rules.prices.launcher),
        "launchers_gained", "launchers_lost",
    ),
    _switch(
        Thing.STORM, "Storm", lambda rules: -0.5 * rules.prices.card,
        "storms_raised", "storms_lifted",
    ),
    _switch(
        Thing.CURRENT, "Current", lambda rules: -rules.prices.card,
        "currents_raised", "currents_lifted",
    ),
)  # fmt: skip
GOODS = {good.thing: good for good in _ROWS}
