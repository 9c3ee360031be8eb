"""Every rule key, declared once: its default, range, description, and whether it is stated.

The engine's copy of the rules takes its layout from these classes too.
"""

from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from simulator.basics.enums import GameEnum
from simulator.basics.structs import PYTHON_ONLY, Room
from simulator.rules import pieces
from simulator.rules.pieces import MAX_AMOUNT, MAX_BOARD_SIZE, MAX_CARDS, MAX_ISLANDS, MAX_ROUNDS


class Ending(GameEnum):
    LAUNCH = 0
    LAUNCH_TOGETHER = 1
    COLLECT = 2
    OWN = 3


class PathReading(GameEnum):
    FREE = 0
    STRAIGHT = 1


class EarthquakeReading(GameEnum):
    CONTENTS = 0
    PLACES = 1


class StormReading(GameEnum):
    SAILING = 0
    TURN = 1


class ForfeitReading(GameEnum):
    LOSER = 0
    KURO = 1
    RANDOM = 2


class MissReading(GameEnum):
    KEEP = 0
    BAG = 1


class LauncherReading(GameEnum):
    KEPT = 0
    SPENT = 1


class TimeUp(GameEnum):
    UNFINISHED = 0
    LEADER = 1


def _key(
    default: object, rule: int, about: str, low: float = 0, high: float = MAX_AMOUNT, **marks: bool
) -> Any:
    """`changes.read_value` holds a number between `low` and `high`."""
    extra: dict[str, Any] = {"rule": rule, "low": low, "high": high, **marks}
    return Field(default, description=about, json_schema_extra=extra)


stated = partial(_key, stated=True)  # a key whose default the rulebook gives
assumed = partial(_key, stated=False)  # one whose default is our own reading


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Board(Section):
    size: int = assumed(15, 3, "Cells along each side of the board", 1, MAX_BOARD_SIZE)
    gap: int = stated(1, 4, "Least number of cells between two islands")
    start_size: int = assumed(3, 4, "Cells along each side of the start island", 1, MAX_BOARD_SIZE)
    island_size: int = assumed(2, 4, "Cells along each side of an island", 1, MAX_BOARD_SIZE)
    places: Annotated[tuple[tuple[int, int], ...], PYTHON_ONLY] = stated(
        (), 4, "Each island's top-left cell, for a fixed map; with none, they are laid at random"
    )
    face_up: bool = stated(False, 5, "Whether everybody always knows what each island hides")


class CrewRules(Section):
    kinds: int = stated(
        3, 2, "Kinds of crew token; the bag has one of each per player", 2, pieces.MAX_CREW
    )
    to_win: int = assumed(3, 33, "Tokens needed to win; crew.kinds unless set", 1, pieces.MAX_CREW)
    follows_kinds: Annotated[bool, PYTHON_ONLY] = True  # until to_win is set


class Islands(Section):
    berrys: int = assumed(3, 5, "Islands that hide Berrys", high=MAX_ISLANDS)
    cards: int = assumed(3, 5, "Islands that hide cards", high=MAX_ISLANDS)
    kuro: int = assumed(3, 5, "Islands that hide Kuro", high=MAX_ISLANDS)
    meat: int = assumed(3, 5, "Islands that hide meat", high=MAX_ISLANDS)


def _copies(rule: int, name: str, default: int = 4) -> Any:
    return assumed(default, rule, f"{name} cards in the deck", high=MAX_CARDS)


class Deck(Section):
    storm: int = _copies(22, "Storm")
    steal_berrys: int = _copies(23, "Steal Berrys")
    steal_crew: int = _copies(25, "Steal crew")
    steal_meat: int = _copies(24, "Steal meat")
    recruit: int = _copies(26, "Recruit")
    earthquake: int = _copies(29, "Earthquake")
    voucher: int = _copies(27, "Voucher")
    mirror: int = _copies(30, "Mirror")
    current: int = _copies(28, "Current")


class Prices(Section):
    card: int = stated(3, 8, "Berrys for a card", low=1)
    meat: int = stated(4, 8, "Berrys for one meat", low=1)
    launcher: int = stated(5, 8, "Berrys for a launcher", low=1)


class Spinner(Section):
    faces: Annotated[tuple[int, ...], Room(pieces.MAX_SPINNER_FACES)] = assumed(
        (1, 2, 3, 4, 5, 6), 9, "The spinner's faces, all equally likely"
    )


class Wheel(Section):
    berrys: float = assumed(1.0, 12, "Weight of the face that gives Berrys")
    bones: float = assumed(1.0, 13, "Weight of the face that gives nothing")
    cards: float = assumed(1.0, 14, "Weight of the face that gives cards")
    flag: float = assumed(1.0, 15, "Weight of the face that draws a crew token")
    fruit: float = assumed(1.0, 16, "Weight of the face that turns the island over")
    ship: float = assumed(1.0, 17, "Weight of the face that moves the ship")
    kuro: float = assumed(1.0, 18, "Weight of the face that starts a fight")


class Rewards(Section):
    berrys: int = stated(4, 12, "Berrys from the wheel or an island")
    cards: int = stated(2, 14, "Cards from the wheel or an island")
    meat: int = stated(1, 16, "Meat from an island")
    fight: int = stated(4, 21, "Berrys for winning a fight")
    theft: int = stated(2, 23, "Berrys that Steal Berrys takes")
    voucher: int = stated(4, 27, "Berrys from a Voucher")


class Launch(Section):
    meat: int = assumed(1, 31, "Meat that a launch uses up")
    per_turn: int = assumed(1, 31, "Launches allowed in a turn")
    chance: float = assumed(0.8, 32, "Chance of a hit from next to the ship", high=1)
    falloff: float = assumed(0.05, 32, "Chance lost for each further cell")
    floor: float = assumed(0.1, 32, "Least chance of a hit, however far", high=1)


class Limits(Section):
    actions: int = assumed(50, 8, "Most actions in a turn", high=pieces.MAX_ACTIONS)
    rounds: int = assumed(500, 34, "Rounds before a game counts as unfinished", 1, MAX_ROUNDS)


class Clock(Section):
    turn: float = assumed(8.0, 34, "Seconds for each turn begun")
    explore: float = assumed(6.0, 34, "Seconds for each spin of the exploration wheel")
    purchase: float = assumed(5.0, 34, "Seconds for each purchase")
    card: float = assumed(7.0, 34, "Seconds for each card that is played, or happens when drawn")
    launch: float = assumed(15.0, 34, "Seconds for each launch")
    fight: float = assumed(17.0, 34, "Seconds for each fight")
    roll: float = assumed(3.0, 34, "Seconds for each roll of a die, in an edition that has one")
    choice: float = assumed(4.0, 34, "Seconds for each pick among an edition's options")


class Readings(Section):
    path: PathReading = assumed(
        PathReading.FREE, 11, "Whether a move may bend (free) or keeps one direction (straight)"
    )
    earthquake: EarthquakeReading = assumed(
        EarthquakeReading.CONTENTS,
        29,
        "Whether an Earthquake shuffles what islands hide (contents) or also moves them (places)",
    )
    storm: StormReading = assumed(
        StormReading.SAILING, 22, "Whether a Storm stops only sailing, or the whole turn"
    )
    forfeit: ForfeitReading = assumed(
        ForfeitReading.LOSER, 21, "Who picks the token lost in a fight"
    )
    mirror_chain: bool = assumed(False, 30, "Whether a mirrored card can be mirrored again")
    mirror_lifts_current: bool = assumed(
        False, 28, "Whether a Mirror can be played later to lift your own Current"
    )
    miss: MissReading = assumed(
        MissReading.KEEP, 32, "Whether a token that misses is kept, or goes to the bag"
    )
    launcher: LauncherReading = assumed(
        LauncherReading.KEPT, 31, "Whether a launcher is kept, or spent by each launch"
    )


class Rules(Section):
    """One version of the game. Build it with `building.change_rules`, which checks it whole."""

    players: int = assumed(4, 1, "Number of players", 2, pieces.MAX_PLAYERS)
    start_berrys: int = assumed(0, 1, "Berrys that each player starts with")
    start_meat: int = assumed(0, 1, "Meat that each player starts with")
    start_launcher: bool = assumed(False, 1, "Whether each player starts with a launcher")
    hand_limit: int = assumed(MAX_CARDS, 8, "Most cards in a hand", high=MAX_CARDS)
    ending: Ending = assumed(
        Ending.LAUNCH,
        33,
        "What wins: the crew launched one at a time (launch), launched at once "
        "(launch-together), just held (collect), or an edition's own steps (own)",
    )
    progress: Annotated[str, PYTHON_ONLY] = assumed(
        "crew + 2 * aboard", 34, "The sum that says who is ahead"
    )
    time_up: TimeUp = assumed(
        TimeUp.UNFINISHED,
        34,
        "Whether a game that reaches limits.rounds is unfinished, or won by the leader",
    )
    seconds_per_turn: float = assumed(
        20.0,
        34,
        "Seconds that a turn of the printed game takes on average; scales the clock",
        0.001,
    )
    board: Board = Board()
    islands: Islands = Islands()
    crew: CrewRules = CrewRules()
    deck: Deck = Deck()
    prices: Prices = Prices()
    spinner: Spinner = Spinner()
    wheel: Wheel = Wheel()
    rewards: Rewards = Rewards()
    launch: Launch = Launch()
    limits: Limits = Limits()
    clock: Clock = Clock()
    readings: Readings = Readings()
    edition: Annotated[str, PYTHON_ONLY] = ""
    # The keys of effect tables, and new IDs' copies and weights, sorted. See `edition.effects_of`.
    tables: Annotated[tuple[tuple[str, Any], ...], PYTHON_ONLY] = ()
    # Rules stored before there was a clock: every turn takes seconds_per_turn.
    flat_clock: Annotated[bool, PYTHON_ONLY] = False
    # The keys that the owner of a real copy has checked.
    confirmed: Annotated[frozenset[str], PYTHON_ONLY] = frozenset()

    @property
    def pace(self) -> float:
        """What the clock's seconds are multiplied by: they are for a usual turn of 20 seconds."""
        return self.seconds_per_turn / 20
