"""Rules 2, 15 and 19 to 21: crew tokens, the bag, and fighting Kuro for them."""

from simulator.game.announcing import ask, note, note_first, turn_to, win
from simulator.game.choices import Decision
from simulator.game.conditions import obtained
from simulator.game.events import Event, Milestone
from simulator.game.frames import set_off_house_rules
from simulator.game.holdings import add_berrys, set_crew
from simulator.game.state import Game, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, first, has, only
from simulator.rules.effects import When
from simulator.rules.luck import any_member, below
from simulator.rules.model import Ending, ForfeitReading


@compiled
def tokens_in_bag(table: View) -> int:
    tokens = 0
    for copies in table.bag:
        tokens += copies
    return tokens


@compiled
def peek_in_bag(game: Game, seat: int) -> int:
    """A random token of a bag that is not empty. It stays in the bag."""
    place, token = below(game.seats[seat].bag, tokens_in_bag(game.table)), 0
    for copies in game.table.bag:
        place -= copies
        token += place >= 0
    return token


@compiled_apart
def recruit(game: Game, seat: int) -> bool:
    """False if the bag is empty."""
    if tokens_in_bag(game.table) == 0:
        note(game, Event.EMPTY_BAG, seat, 1, 0)
        return False
    take_from_bag(game, seat, peek_in_bag(game, seat))
    return True


@compiled
def take_from_bag(game: Game, seat: int, token: int) -> None:
    game.table.bag[token] -= 1
    note(game, Event.TOKENS_DRAWN, seat, 1, token)
    receive(game, seat, token)


@compiled
def receive(game: Game, seat: int, token: int) -> None:
    """A token that its receiver has already obtained goes to the bag."""
    table = game.table
    rules, player = table.rules, table.players[seat]
    spare = int(has(obtained(player), token))
    table.bag[token] += spare
    note(game, Event.TOKENS_RETURNED, seat, spare, token)
    set_crew(game, seat, player.in_hand | only(token) & ~player.aboard, player.aboard)
    note_first(game, Milestone.TOKEN, seat)
    if rules.ending == Ending.COLLECT and count(player.in_hand) >= rules.crew.to_win:
        win(game, seat)


@compiled
def pick_token(game: Game, loss: int, giver: int, receiver: int, picker: int) -> bool:
    """Ask which token changes hands, if there is a choice. False if the giver holds none."""
    table, tokens = game.table, game.table.players[giver].in_hand
    if tokens == 0:
        return False
    table.loss, table.rival = loss, receiver if picker == giver else giver
    if count(tokens) > 1:
        ask(game, picker, Decision.GIVE_UP if picker == giver else Decision.TAKE, tokens)
    else:
        turn_to(game, picker)
        hand_over(game, loss, giver, receiver, first(tokens))
    return True


@compiled_apart
def hand_over(game: Game, loss: int, giver: int, receiver: int, token: int) -> None:
    """`loss` is the Event to count. A giver who is also the receiver loses it to the bag."""
    player = game.table.players[giver]
    set_crew(game, giver, player.in_hand & ~only(token), player.aboard)
    note(game, loss, giver, 1, token)
    if receiver == giver:
        game.table.bag[token] += 1
    else:
        receive(game, receiver, token)
    set_off_house_rules(game, When.CREW_LOST, giver)


LAST_IN_LINE = 1 << 62
DIGIT = 8  # has room for a seat, or for an age rank


@compiled
def kuro_seat(table: View, fighter: int) -> int:
    """The fighter's poorest opponent; on a tie, the youngest."""
    least = LAST_IN_LINE
    for seat in range(len(table.players)):
        player = table.players[seat]
        # A place in line carries its seat as its last digit, so one minimum finds both.
        place = (player.berrys * DIGIT + player.age_rank) * DIGIT + seat
        least = min(least, LAST_IN_LINE if seat == fighter else place)
    return least % DIGIT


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
    ask(game, seat, Decision.GUESS, table.packed.whole_crew)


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
        token = any_member(game.seats[loser].picks, tokens)
        hand_over(game, Event.TOKENS_FORFEITED, loser, kuro, token)
