"""Rules 31 to 33: launching, and winning by it."""

from simulator.game.announcing import note, win
from simulator.game.events import Event
from simulator.game.state import Game, Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, has, members, only
from simulator.rules.luck import fraction
from simulator.rules.model import Ending, LauncherReading, MissReading
from simulator.rules.pieces import WHOLE_CREW

READY_HANDS = {
    Ending.LAUNCH: sum(only(tokens) for tokens in range(1, WHOLE_CREW + 1)),
    Ending.LAUNCH_TOGETHER: only(WHOLE_CREW),
    Ending.COLLECT: 0,
}


@compiled
def is_ready(table: View, player: Player) -> bool:
    """Whether a player holds what the ending launches."""
    return has(table.ready_hands, player.in_hand)


@compiled
def launchable(table: View) -> int:
    """The set of tokens that the mover can launch now."""
    me, launch = table.mover, table.rules.launch
    equipped = me.launcher & (me.meat >= launch.meat) & (table.launches_made < launch.per_turn)
    return me.in_hand * (equipped & is_ready(table, me))


@compiled
def cells_from_ship(table: View, x: int, y: int) -> int:
    return max(abs(table.ship_x - x), abs(table.ship_y - y))


@compiled
def hit_chance_at(table: View, cells: int) -> float:
    launch = table.rules.launch
    return max(launch.floor, launch.chance - launch.falloff * (cells - 1))


@compiled_apart
def launch_token(game: Game, token: int) -> None:
    table = game.table
    rules, seat, me = table.rules, table.active, table.mover
    tokens = WHOLE_CREW if rules.ending == Ending.LAUNCH_TOGETHER else only(token)
    table.launches_made += 1
    game.crew_moved = True
    me.meat -= rules.launch.meat
    me.launcher = rules.readings.launcher == LauncherReading.KEPT
    note(game, Event.LAUNCHES, seat, 1, tokens)
    note(game, Event.MEAT_ON_LAUNCHES, seat, rules.launch.meat, 0)
    chance = hit_chance_at(table, cells_from_ship(table, me.x, me.y))
    if fraction(game.seats[seat].launch) < chance:
        me.in_hand &= ~tokens
        me.aboard |= tokens
        note(game, Event.HITS, seat, 1, tokens)
        if me.aboard == WHOLE_CREW:
            win(game, seat)
    elif rules.readings.miss == MissReading.BAG:
        me.in_hand &= ~tokens
        for sunk in members(tokens, 0):
            table.bag[sunk] += 1
        note(game, Event.TOKENS_SUNK, seat, count(tokens), tokens)
