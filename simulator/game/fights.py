"""Rules 19 to 21: fighting Kuro."""

from simulator.game.announcing import ask, note
from simulator.game.choices import Decision
from simulator.game.crew import hand_over, peek_in_bag, pick_token, tokens_in_bag
from simulator.game.events import Event
from simulator.game.frames import set_off_house_rules
from simulator.game.holdings import add_berrys
from simulator.game.state import Game, Player, View
from simulator.native import compiled, compiled_apart
from simulator.rules.effects import When
from simulator.rules.luck import any_member
from simulator.rules.model import ForfeitReading

LAST_IN_LINE = 1 << 62
DIGIT = 8  # has room for a seat, or for an age rank


@compiled
def kuro_seat(table: View, fighter: int) -> int:
    """The fighter's poorest opponent; on a tie, the youngest."""
    least = LAST_IN_LINE
    for seat in range(len(table.players)):
        place = _poorest_then_youngest(table.players[seat], seat)
        least = min(least, LAST_IN_LINE if seat == fighter else place)
    return _seat_at(least)


@compiled
def _poorest_then_youngest(player: Player, seat: int) -> int:
    """A place in line for playing Kuro. It carries its seat, so one minimum finds both."""
    return (player.berrys * DIGIT + player.age_rank) * DIGIT + seat


@compiled
def _seat_at(place: int) -> int:
    return place % DIGIT


@compiled_apart
def start_fight(game: Game, seat: int) -> None:
    table = game.table
    if tokens_in_bag(table) == 0:
        note(game, Event.EMPTY_BAG, seat, 1, 0)
        return
    kuro = table.rival = kuro_seat(table, seat)
    as_poor = 0
    for other in range(len(table.players)):
        as_poor += (other != seat) & (table.players[other].berrys == table.players[kuro].berrys)
    note(game, Event.FIGHTS, seat, 1, kuro)
    note(game, Event.KURO_CHOSEN_BY_AGE, kuro, int(as_poor > 1), 0)
    ask(game, seat, Decision.GUESS, table.box.whole_crew)


@compiled
def settle_fight(game: Game, guess: int) -> None:
    table = game.table
    seat, kuro, prize = table.seat, table.rival, table.rules.rewards.fight
    token = peek_in_bag(game, seat)
    if guess == token:
        add_berrys(game, seat, prize)
        note(game, Event.FIGHTS_WON, seat, 1, token)
        note(game, Event.BERRYS_FROM_FIGHTS, seat, prize, 0)
        set_off_house_rules(game, When.FIGHT_WON, seat)
    else:
        note(game, Event.FIGHTS_LOST, seat, 1, token)
        set_off_house_rules(game, When.FIGHT_LOST, seat)  # They wait until the forfeit is paid.
        _forfeit(game, seat, kuro)


@compiled
def _forfeit(game: Game, loser: int, kuro: int) -> None:
    reading, tokens = game.table.rules.readings.forfeit, game.table.players[loser].in_hand
    if reading != ForfeitReading.RANDOM:
        picker = loser if reading == ForfeitReading.LOSER else kuro
        pick_token(game, Event.TOKENS_FORFEITED, loser, kuro, picker)
    elif tokens:
        token = any_member(game.seats[loser].whim, tokens)
        hand_over(game, Event.TOKENS_FORFEITED, loser, kuro, token)
