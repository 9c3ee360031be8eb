"""Rules 19 to 21: fighting Kuro."""

from simulator.game.announcing import ask, note
from simulator.game.choices import Decision
from simulator.game.crew import hand_over, peek_in_bag, tokens_in_bag
from simulator.game.events import Event
from simulator.game.state import Game, View
from simulator.native import compiled, compiled_apart
from simulator.rules.luck import any_member
from simulator.rules.model import ForfeitReading
from simulator.rules.pieces import WHOLE_CREW

LAST_IN_LINE = 1 << 62


@compiled
def kuro_seat(table: View, explorer: int) -> int:
    """The explorer's poorest opponent; on a tie, the youngest."""
    least = LAST_IN_LINE
    for seat in range(len(table.players)):
        player = table.players[seat]
        rank = (player.berrys * 8 + player.age_rank) * 8 + seat
        least = min(least, LAST_IN_LINE if seat == explorer else rank)
    return least % 8


@compiled_apart
def start_fight(game: Game) -> None:
    table = game.table
    seat = table.active
    if tokens_in_bag(table) == 0:
        note(game, Event.EMPTY_BAG, seat, 1, 0)
        return
    kuro = table.rival = kuro_seat(table, seat)
    as_poor = 0
    for other in range(len(table.players)):
        as_poor += (other != seat) & (table.players[other].berrys == table.players[kuro].berrys)
    note(game, Event.FIGHTS, seat, 1, kuro)
    note(game, Event.KURO_CHOSEN_BY_AGE, kuro, int(as_poor > 1), 0)
    ask(game, seat, Decision.GUESS, WHOLE_CREW)


@compiled
def settle_fight(game: Game, guess: int) -> None:
    table = game.table
    seat, kuro, me = table.active, table.rival, table.mover
    token = peek_in_bag(game, seat)
    if guess == token:
        me.berrys += table.rules.rewards.fight
        note(game, Event.FIGHTS_WON, seat, 1, token)
        note(game, Event.BERRYS_FROM_FIGHTS, seat, table.rules.rewards.fight, 0)
        return
    note(game, Event.FIGHTS_LOST, seat, 1, token)
    if me.in_hand == 0:
        return
    picker = table.rules.readings.forfeit
    if picker == ForfeitReading.LOSER:
        ask(game, seat, Decision.GIVE_UP, me.in_hand)
    elif picker == ForfeitReading.KURO:
        table.rival = seat
        ask(game, kuro, Decision.TAKE, me.in_hand)
    else:
        lost = any_member(game.seats[seat].whim, me.in_hand)
        hand_over(game, Event.TOKENS_FORFEITED, seat, kuro, lost)
