"""What an edition's card is worth to a bot, in Berrys: its steps, weighed at the shop's prices.

What an opponent gains counts as a loss, and the more so the further on that opponent is.
"""

from simulator.game.board import berth_cell, clamp, islands_open_to, steps_between
from simulator.game.choices import UNAIMED, play_of
from simulator.game.conditions import held, obtained, progress, targets_of
from simulator.game.deck import has_room
from simulator.game.launch import cells_from_ship, hit_chance_at
from simulator.game.legal import legal_aims
from simulator.game.packed import PackedEffect, PackedStep
from simulator.game.state import Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, members, only
from simulator.native.vectors import place_of_least
from simulator.rules.effects import Target, Verb, Who
from simulator.rules.goods import Thing
from simulator.rules.pieces import BERTHS
from strategies.builtin.tactics import NOTHING, launches_matter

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
        forfeit = view.packed.goods[Thing.CREW].price if view.me.in_hand else 0.0
        return won * view.rules.rewards.fight - (1 - won) * forfeit
    if step.thing == Thing.NOTHING:
        raise NotImplementedError("a verb has no case")
    price = view.packed.goods[step.thing].price
    if verb == Verb.GAIN:
        gained = _usable(view, view.players[who], step, step.amount, view.packed.whole_crew)
        return price * gained * _stake_in(view, who)
    giver, receiver = (target, you) if verb == Verb.STEAL else (who, target)
    moved = min(step.amount, held(view.players[giver], step.thing))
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
def _usable(view: View, player: Player, step: PackedStep, amount: int, tokens: int) -> int:
    """How much of an amount makes a difference to a player. Crew would be among `tokens`."""
    if step.thing == Thing.CREW:
        return min(amount, count(tokens & ~obtained(player)))
    return clamp(view.packed.goods[step.thing].enough - held(player, step.thing), 0, amount)


@compiled
def _worth_of_moving_the_ship(view: View, berths: int) -> float:
    ship_x, ship_y = berth_cell(view, (view.berth + berths) % BERTHS)
    worth = 0.0
    for seat in range(len(view.players)):
        player = view.players[seat]
        after = hit_chance_at(view, steps_between(ship_x - player.x, ship_y - player.y, False))
        before = hit_chance_at(view, cells_from_ship(view, player.x, player.y))
        worth += (after - before) * _stake_in(view, seat)
    return worth * view.packed.goods[Thing.CREW].price if launches_matter(view) else 0.0
