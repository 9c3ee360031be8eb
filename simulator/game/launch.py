"""Rules 31 to 33: launching, and winning by it."""

from simulator.game.announcing import note, note_first, win
from simulator.game.board import cells_from_ship
from simulator.game.events import Event, Milestone
from simulator.game.frames import set_off_house_rules
from simulator.game.holdings import add_meat, set_crew
from simulator.game.state import Game, Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, first, members, only
from simulator.native.vectors import Vector, greater
from simulator.rules.effects import When
from simulator.rules.luck import fraction
from simulator.rules.model import Ending, LauncherReading, MissReading


@compiled
def is_ready(table: View, player: Player) -> bool:
    """Whether a player holds what the ending launches."""
    return count(player.in_hand) >= table.packed.tokens_to_launch


@compiled
def is_equipped(table: View) -> bool:
    """Whether the mover has the gear for a launch, and may still make one in this turn."""
    me, launch = table.mover, table.rules.launch
    return me.launcher & (me.meat >= launch.meat) & (table.launches_made < launch.per_turn)


@compiled
def launchable(table: View) -> int:
    """The set of tokens that the mover can launch now."""
    return table.mover.in_hand * (is_equipped(table) & is_ready(table, table.mover))


@compiled
def hit_chance_at(table: View, cells: int) -> float:
    """By rule 32 alone."""
    launch = table.rules.launch
    return max(launch.floor, launch.chance - launch.falloff * (cells - 1))


@compiled
def hit_chances_at(table: View, cells: Vector) -> Vector:
    """As `hit_chance_at`, for many distances."""
    launch = table.rules.launch
    return greater(launch.chance - launch.falloff * (cells - 1), launch.floor)


@compiled
def hit_chance_of(table: View, player: Player, cells: int) -> float:
    """With this player's aim and dexterity."""
    return min((hit_chance_at(table, cells) + player.aim / 100) * player.dexterity, 1.0)


@compiled_apart
def launch_token(game: Game, token: int) -> None:
    table = game.table
    rules, seat, me = table.rules, table.active, table.mover
    tokens = me.in_hand if rules.ending == Ending.LAUNCH_TOGETHER else only(token)
    table.launches_made += 1
    add_meat(game, seat, -rules.launch.meat)
    me.launcher = rules.readings.launcher == LauncherReading.KEPT
    note(game, Event.LAUNCHES, seat, 1, tokens)
    note(game, Event.MEAT_ON_LAUNCHES, seat, rules.launch.meat, 0)
    chance = hit_chance_of(table, me, cells_from_ship(table, me.x, me.y))
    me.aim = 0
    if fraction(game.seats[seat].launch) < chance:
        _hit(game, seat, tokens)
    else:
        _miss(game, seat, tokens)


@compiled
def _hit(game: Game, seat: int, tokens: int) -> None:
    me = game.table.players[seat]
    set_crew(game, seat, me.in_hand & ~tokens, me.aboard | tokens)
    note(game, Event.HITS, seat, 1, tokens)
    note_first(game, Milestone.HIT, seat)
    if count(me.aboard) >= game.table.packed.aboard_to_win:
        win(game, seat)
    else:
        set_off_house_rules(game, When.HIT, seat)


@compiled
def _miss(game: Game, seat: int, tokens: int) -> None:
    table, me = game.table, game.table.players[seat]
    set_off_house_rules(game, When.MISS, seat)  # They wait for those of any crew lost.
    if table.rules.readings.miss == MissReading.BAG:
        set_crew(game, seat, me.in_hand & ~tokens, me.aboard)
        for sunk in members(tokens, 0):
            table.bag[sunk] += 1
            set_off_house_rules(game, When.CREW_LOST, seat)
        note(game, Event.TOKENS_SUNK, seat, count(tokens), tokens)


@compiled
def board_crew(game: Game, seat: int, most: int) -> None:
    """A player's first tokens go aboard, with no launch."""
    player = game.table.players[seat]
    for _ in range(min(most, count(player.in_hand))):
        token = first(player.in_hand)
        set_crew(game, seat, player.in_hand ^ only(token), player.aboard | only(token))
        note(game, Event.TOKENS_BOARDED, seat, 1, token)
        if count(player.aboard) >= game.table.packed.aboard_to_win:
            win(game, seat)
            return
