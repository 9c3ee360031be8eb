"""The names of seats, places and things. Seats and islands count from 1, as at the table."""

from collections.abc import Iterable
from textwrap import wrap

from simulator.basics.values import escaped
from simulator.game.choices import SHIP
from simulator.game.state import Player
from simulator.native.bits import members
from simulator.rules.effects import Thing
from simulator.rules.pieces import CREW_NAMES

COLUMNS = 80

# One of each, and several.
NOUNS = {
    Thing.BERRYS: ("Berry", "Berrys"),
    Thing.MEAT: ("meat", "meat"),
    Thing.CARDS: ("card", "cards"),
    Thing.CREW: ("crew token", "crew tokens"),
    Thing.LAUNCHER: ("launcher", "launchers"),
    Thing.STORM: ("Storm", "Storms"),
    Thing.CURRENT: ("Current", "Currents"),
    Thing.AIM: ("aim", "aim"),
    Thing.WIND: ("wind", "wind"),
}


def seat_name(seat: int) -> str:
    return f"seat {seat + 1}"


def token_name(token: int) -> str:
    return CREW_NAMES[token]


def goal_name(goal: int) -> str:
    return "the ship" if goal == SHIP else f"island {goal + 1}"


def cell_name(x: int, y: int) -> str:
    return f"({x},{y})"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def amount_of(number: int, thing: Thing) -> str:
    return f"{number} {NOUNS[thing][number != 1]}"


def listed(names: Iterable[str]) -> str:
    names = list(names)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def crew_names(tokens: int) -> str:
    return listed(token_name(token) for token in members(tokens, 0))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def percent(chance: float) -> str:
    return f"{chance * 100:.4g}%"


def goods_of(player: Player) -> str:
    goods = f"{amount_of(player.berrys, Thing.BERRYS)}, {amount_of(player.meat, Thing.MEAT)}"
    return goods + ", a launcher" * player.launcher


def holdings_of(player: Player) -> list[str]:
    """All that a player has on the table."""
    parts = [
        (goods_of(player), True),
        (f"{crew_names(player.in_hand)} in hand", player.in_hand),
        (f"{crew_names(player.aboard)} aboard", player.aboard),
        ("a Storm waiting", player.storm),
        ("under a Current", player.current),
        (amount_of(player.aim, Thing.AIM), player.aim),
        (amount_of(player.wind, Thing.WIND), player.wind),
    ]
    return [part for part, holds in parts if holds]


def fitted(line: str, indent: int = 4) -> list[str]:
    """The line as a terminal of 80 columns may safely show it."""
    line = escaped(line)
    # A character outside ASCII, in a user's name for something, may be two columns wide.
    width = max(COLUMNS - sum(not letter.isascii() for letter in line), COLUMNS // 2)
    return [line] if len(line) <= width else wrap(line, width, subsequent_indent=" " * indent)
