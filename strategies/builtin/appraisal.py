"""What an edition's card is worth to a bot, in Berrys: its steps, weighed at the shop's prices.

What an opponent gains counts as a loss, and the more so the further on that opponent is.
"""

from simulator.game.board import berth_cell, islands_open_to, steps_between
from simulator.game.choices import UNAIMED, play_of
from simulator.game.conditions import obtained, progress, targets_of
from simulator.game.deck import has_room
from simulator.game.launch import cells_from_ship, hit_chance_at
from simulator.game.legal import legal_aims
from simulator.game.packed import PackedEffect, PackedStep
from simulator.game.state import Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, members, only
from simulator.native.vectors import place_of_least
from simulator.rules.effects import Target, Thing, Verb, Who
from simulator.rules.pieces import BERTHS
from strategies.builtin.tactics import NOTHING, launches_matter

# The shop sells none of these, so they are priced in cards.
TOKEN = 3.0
STORM = -0.5
CURRENT = -1.0
STEP_OF_WIND = 0.05
FAR = 5  # steps to the nearest island, from which new places for the islands are welcome


@compiled_apart
def best_designed_play(view: View) -> int:
    """The action worth most among those of the edition's own cards, or NOTHING if none gains."""
    # A full hand draws nothing, so a card that does no harm makes room.
    best, most = NOTHING, 0.0 if has_room(view, view.seat) else -1e-9
    for card in view.packed.designed_cards:
        effect = view.packed.effects[card]
        for aim in members(legal_aims(view, card), view.seat):
            targets = only(aim)
            if aim == UNAIMED:
                targets = (
                    0 if effect.target == Target.NOBODY else targets_of(view, effect, view.seat)
                )
            worth = _worth_of_playing(view, effect, targets)
            best, most = (play_of(card, aim), worth) if worth > most else (best, most)
    return best


@compiled
def is_designed(view: View, card: int) -> bool:
    return view.packed.effects[card].designed


@compiled_apart
def worth_of_mirroring(view: View) -> float:
    """What is gained by changing places with the attacker. A gift gives less than nothing."""
    worth = 0.0
    for step in view.packed.effects[view.card].steps:
        if step.involves_target:
            worth += _worth_of_step(view, step, view.seat, view.rival)
            worth -= _worth_of_step(view, step, view.rival, view.seat)
    return worth


@compiled
def _worth_of_playing(view: View, effect: PackedEffect, targets: int) -> float:
    worth = 0.0
    for step in effect.steps:
        for target in members(targets if step.involves_target else only(view.seat), 0):
            worth += _worth_of_step(view, step, view.seat, target)
    return worth


@compiled_apart
def _worth_of_step(view: View, step: PackedStep, you: int, target: int) -> float:
    """To the seat that is deciding."""
    verb, who = step.verb, target if step.who == Who.TARGET else you
    if verb == Verb.MOVE_SHIP:
        return _worth_of_moving_the_ship(view, step.amount)
    if verb == Verb.EARTHQUAKE:
        nearest = place_of_least(view.me.distances, islands_open_to(view, view.me))
        return float(view.me.distances[nearest] - FAR + 1)
    if verb == Verb.FIGHT:
        won = 1 / len(view.bag)
        forfeit = TOKEN * view.rules.prices.card * (view.me.in_hand != 0)
        return won * view.rules.rewards.fight - (1 - won) * forfeit
    price = _price(view, step.thing)
    if verb == Verb.GAIN:
        gained = _usable(view, view.players[who], step, step.amount, view.packed.whole_crew)
        return price * gained * _stake_in(view, who)
    giver, receiver = (target, you) if verb == Verb.STEAL else (who, target)
    moved = min(step.amount, _held(view.players[giver], step.thing))
    worth = -moved * _stake_in(view, giver)
    if verb != Verb.LOSE:
        gained = _usable(view, view.players[receiver], step, moved, view.players[giver].in_hand)
        worth += gained * _stake_in(view, receiver)
    return price * worth


@compiled
def _stake_in(view: View, seat: int) -> float:
    """What a Berry of that seat's is worth to the one deciding. The opponents' add up to -1."""
    rivalry = -1 - progress(view.me)
    for player in view.players:
        rivalry += 1 + progress(player)
    return 1.0 if seat == view.seat else -(1 + progress(view.players[seat])) / rivalry


@compiled
def _price(view: View, thing: int) -> float:
    prices, launching = view.rules.prices, launches_matter(view)
    if thing == Thing.MEAT:
        return float(prices.meat * (launching and view.rules.launch.meat > 0))
    if thing == Thing.LAUNCHER:
        return float(prices.launcher * launching)
    if thing == Thing.AIM:
        return _worth_of_a_hit(view) / 100
    if thing == Thing.CREW:
        return TOKEN * prices.card
    if thing == Thing.WIND:
        return STEP_OF_WIND * prices.card
    if thing == Thing.STORM or thing == Thing.CURRENT:
        return (STORM if thing == Thing.STORM else CURRENT) * prices.card
    return float(prices.card if thing == Thing.CARDS else 1)


@compiled
def _worth_of_a_hit(view: View) -> float:
    return TOKEN * view.rules.prices.card * launches_matter(view)


@compiled
def _held(player: Player, thing: int) -> int:
    if thing == Thing.BERRYS or thing == Thing.MEAT:
        return player.berrys if thing == Thing.BERRYS else player.meat
    if thing == Thing.CARDS or thing == Thing.CREW:
        return player.hand_size if thing == Thing.CARDS else count(player.in_hand)
    if thing == Thing.STORM or thing == Thing.CURRENT:
        return int(player.storm if thing == Thing.STORM else player.current)
    return int(player.launcher)


@compiled
def _usable(view: View, player: Player, step: PackedStep, amount: int, tokens: int) -> int:
    """How much of an amount makes a difference to a player. Crew would be among `tokens`."""
    thing = step.thing
    if thing == Thing.CREW:
        return min(amount, count(tokens & ~obtained(player)))
    if thing == Thing.CARDS:
        # One card of a hand that is playing is about to leave it.
        return min(amount, view.rules.hand_limit - player.hand_size + 1)
    if thing == Thing.AIM:
        return min(amount, max(100 - player.aim, 0))
    if thing == Thing.WIND:
        return min(amount, max(view.rules.board.size - player.wind, 0))
    return amount if thing == Thing.BERRYS or thing == Thing.MEAT else 1 - _held(player, thing)


@compiled
def _worth_of_moving_the_ship(view: View, berths: int) -> float:
    ship_x, ship_y = berth_cell(view, (view.berth + berths) % BERTHS)
    worth = 0.0
    for seat in range(len(view.players)):
        player = view.players[seat]
        after = hit_chance_at(view, steps_between(ship_x - player.x, ship_y - player.y, False))
        before = hit_chance_at(view, cells_from_ship(view, player.x, player.y))
        worth += (after - before) * _stake_in(view, seat)
    return worth * _worth_of_a_hit(view)
