"""Reasoning that several built-in bots share."""

from simulator.game import choices
from simulator.game.choices import BUY_CARD, BUY_LAUNCHER, BUY_MEAT, FIRST_ACTION, STOP
from simulator.game.conditions import obtained
from simulator.game.launch import is_ready
from simulator.game.legal import legal_aims
from simulator.game.packed import FIRST_HOUSE_RULE, PackedEffect
from simulator.game.state import Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import first, has, members
from simulator.native.vectors import Vector, part_of, where
from simulator.rules.effects import When
from simulator.rules.goods import Thing
from simulator.rules.model import Ending
from simulator.rules.pieces import Secret
from strategies.appraisal import A_WIN, NOTHING, room_for, worth_of_using
from strategies.bot import most_plentiful
from strategies.supposing import Supposed, as_it_stands, holds_in, suppose

_SHOP = {Thing.MEAT: BUY_MEAT, Thing.CARDS: BUY_CARD, Thing.LAUNCHER: BUY_LAUNCHER}
PURCHASE_OF = tuple(_SHOP.get(thing, STOP) for thing in Thing)
SHOP = sum(1 << purchase for purchase in _SHOP.values())
FOR_SALE = sum(1 << thing for thing in (Thing.BERRYS, *_SHOP))
MOST_SAVED = 200  # Berrys
WAITING = 0.5  # the cost of a Berry that is kept idle, or spent early


@compiled
def secrets_worth(secrets: Vector) -> Vector:
    """How welcome each is, against an island that has not been turned."""
    goods = where(secrets == Secret.UNKNOWN, 0, 1)
    return where(secrets == Secret.CARDS, 2, where(secrets == Secret.KURO, -3, goods)) / 2


@compiled
def lures(view: View, start: int) -> Vector:
    """As `secrets_worth`, but measured, and in landings: for a vector of islands."""
    worths, known = view.packed.worths, part_of(view.known, start)
    berrys = known * 0.0
    for secret in range(len(worths.secrets)):
        berrys = where(known == secret, worths.secrets[secret], berrys)
    return (berrys - worths.secrets[Secret.UNKNOWN]) * worths.lure


@compiled
def unless_saving(view: View, wish: int, foresight: bool) -> int:
    """The action that the bot wished for, unless it had better work toward a prize."""
    has_prizes = len(view.packed.designed_plays) | view.packed.prizes != 0
    return _saving_up(view, wish) if has_prizes and foresight else wish


@compiled_apart
def _saving_up(view: View, wish: int) -> int:
    """A prize is a card in hand, an action or a way to win that more goods would bring in reach."""
    if choices.is_play(wish) or (wish == STOP and view.choices & SHOP == 0):
        return wish
    need, most = int(Thing.NOTHING), 0.0
    for card in view.packed.designed_plays:
        if (card >= FIRST_ACTION or view.hand[card] > 0) and legal_aims(view, card) == 0:
            thing, worth = _shortfall(view, view.packed.effects[card])
            need, most = (thing, worth) if worth > most else (need, most)
    for rule in members(view.packed.prizes, 0):
        thing, worth = _shortfall(view, view.packed.effects[FIRST_HOUSE_RULE + rule])
        need, most = (thing, worth) if worth > most else (need, most)
    if need == Thing.NOTHING:
        return wish
    # A small prize comes before buying a card, and one worth a token before gear and launches too.
    is_large = most > view.packed.goods[Thing.CREW].price
    if not (is_large or wish in (BUY_CARD, STOP)):
        return wish
    if has(view.choices, PURCHASE_OF[need]) and need != Thing.BERRYS:
        return PURCHASE_OF[need]
    return wish if choices.is_launch(wish) and need != Thing.MEAT else STOP


@compiled_apart
def _shortfall(view: View, prize: PackedEffect) -> tuple[int, float]:
    """The one thing of which more would bring it in reach; and its worth, less for the wait."""
    table, seat = as_it_stands(view, prize.when, True), view.seat
    if holds_in(table, prize.condition, seat, seat):
        debt = max(prize.price - view.me.berrys, 0)
        if debt == 0 and (prize.when == When.PLAYED or prize.when == When.USED):
            return Thing.NOTHING, 0.0  # It lacks a target, or has been used.
        richer = suppose(table, seat, Thing.BERRYS, debt)
        return Thing.BERRYS, _worth_of_prize(richer, prize) - WAITING * debt
    for thing in members(prize.goods_asked & FOR_SALE, 0):
        price = max(view.packed.goods[thing].price, 1.0)
        most = min(int(MOST_SAVED / price), room_for(table, seat, thing))
        if most > 0 and holds_in(suppose(table, seat, thing, most), prize.condition, seat, seat):
            more, richer = 0, table
            while not holds_in(richer, prize.condition, seat, seat):
                more += 1
                richer = suppose(table, seat, thing, more)
            return thing, _worth_of_prize(richer, prize) - WAITING * (more * price + prize.price)
    return Thing.NOTHING, 0.0


@compiled
def _worth_of_prize(table: Supposed, prize: PackedEffect) -> float:
    """Kept low where saving for it could for ever keep the bot from launching."""
    worth, token = worth_of_using(table, prize), table.packed.goods[Thing.CREW].price
    if worth > A_WIN / 2:
        return worth if table.now.rules.ending == Ending.OWN else 2 * token
    return min(worth, token) if prize.when == When.USED else worth


@compiled
def gear_wanted(view: View, me: Player) -> int:
    """The purchase still needed for a launch, or NOTHING."""
    if not me.launcher:
        return BUY_LAUNCHER
    return BUY_MEAT if me.meat < view.rules.launch.meat else NOTHING


@compiled
def cost_of_launching(view: View, player: Player) -> int:
    """The Berrys that a player must still spend before a launch."""
    prices, meat = view.rules.prices, max(view.rules.launch.meat - player.meat, 0)
    return prices.launcher * (not player.launcher) + prices.meat * meat


@compiled
def is_armed(view: View, player: Player) -> bool:
    """Whether a player could launch in its next turn, with what lies open."""
    return is_ready(view, player) and cost_of_launching(view, player) <= player.berrys


@compiled
def seats_clockwise(view: View, seat: int) -> int:
    """How far round the table a seat is. Ties go clockwise, so that no seat is picked on."""
    return seat - view.seat + (len(view.players) if seat < view.seat else 0)


@compiled
def scarcest(view: View, tokens: int) -> int:
    """Of a set of tokens, the one that is hardest to draw again."""
    best = first(tokens)
    for token in members(tokens, 0):
        best = token if view.bag[token] < view.bag[best] else best
    return best


@compiled
def cheapest_loss(view: View) -> int:
    """A token that Kuro cannot use, if there is one; and the easiest to draw again."""
    useless = view.choices & obtained(view.players[view.rival])
    return most_plentiful(view, useless or view.choices)
