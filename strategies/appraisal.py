"""What an edition's card, action or option is worth to a bot, in Berrys: its steps, priced.

What an opponent gains counts as a loss, and the more so the further on that opponent is.
"""

from collections.abc import Callable
from math import inf

from simulator.game.board import (
    berth_cell,
    cells_from_ship,
    clamp,
    islands_in_reach,
    islands_open_to,
    steps_between,
)
from simulator.game.choices import FIRST_ACTION, UNAIMED, play_of
from simulator.game.conditions import (
    evaluate,
    held,
    obtained,
    options_open,
    progress,
    step_amount,
    targets_of,
)
from simulator.game.deck import has_room
from simulator.game.launch import hit_chance_at
from simulator.game.legal import legal_aims
from simulator.game.packed import NO_EFFECT, NO_SUM, PackedEffect, PackedStep
from simulator.game.state import Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, has, members, only, only_if
from simulator.native.vectors import place_of_least
from simulator.rules.effects import Target, Verb, Who
from simulator.rules.goods import Thing
from simulator.rules.model import Ending
from simulator.rules.pieces import BERTHS, NO_ISLAND

NOTHING = -1
A_WIN = 1_000.0
MOST_ROLLS = 12  # A larger die is sampled, evenly.
FAR = 5  # steps to the nearest island, from which new places for the islands are welcome

# Compiled code cannot recurse, so it is told how to judge a step that calls an option.
OfCall = Callable[[View, PackedStep, int, int], float]


@compiled
def launches_matter(view: View) -> bool:
    return view.rules.ending != Ending.COLLECT


@compiled_apart
def best_designed_play(view: View) -> int:
    """The play worth most among the edition's own cards and actions, or NOTHING if none gains."""
    # A full hand draws nothing, so a card that does no harm makes room.
    best, most = NOTHING, 0.0 if has_room(view, view.seat) else -1e-9
    for card in view.packed.designed_plays:
        effect = view.packed.effects[card]
        for aim in members(legal_aims(view, card), view.seat):
            targets = only(aim)
            if aim == UNAIMED:
                targets = (
                    0 if effect.target == Target.NOBODY else targets_of(view, effect, view.seat)
                )
            worth = worth_of_effect(view, effect, view.seat, targets, 0) - effect.price
            worth = worth if card < FIRST_ACTION or worth > 0 else -inf
            best, most = (play_of(card, aim), worth) if worth > most else (best, most)
    return best


@compiled_apart
def best_option(view: View) -> int:
    """In `choose`: the choice worth most; the first on a tie."""
    best, most, offer = 0, -inf, view.offer
    for place in members(view.choices, 0):
        worth = 0.0
        if offer.options[place] != NO_EFFECT:
            effect = view.packed.effects[offer.options[place]]
            worth = worth_of_effect(view, effect, offer.you, offer.targets, offer.turned)
        best, most = (place, worth) if worth > most else (best, most)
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
            worth += _worth_if_met(view, step, view.seat, view.rival, view.roll, _worth_of_a_call)
            worth -= _worth_if_met(view, step, view.rival, view.seat, view.roll, _worth_of_a_call)
    return worth


@compiled_apart
def worth_of_effect(view: View, effect: PackedEffect, you: int, targets: int, turned: int) -> float:
    """Each step is judged on the table as it stands. It looks one option deep."""
    return _over_the_die(view, effect, you, targets, turned, _worth_of_a_call)


@compiled_apart
def _worth_of_a_call(view: View, step: PackedStep, you: int, target: int) -> float:
    """An opponent is taken to choose what is worst for the seat that is deciding."""
    is_mine = (target if step.who == Who.TARGET else you) == view.seat
    places, targets = options_open(view, step, you, target), only_if(target, target != you)
    best = (-inf if is_mine else inf) if places else 0.0
    for place in members(places, 0):
        worth = 0.0
        if step.options[place] != NO_EFFECT:
            option = view.packed.effects[step.options[place]]
            worth = _over_the_die(view, option, you, targets, 0, _no_worth)
        best = max(best, worth) if is_mine else min(best, worth)
    return best


@compiled
def _no_worth(view: View, step: PackedStep, you: int, target: int) -> float:
    return 0.0


@compiled
def _over_the_die(
    view: View, effect: PackedEffect, you: int, targets: int, turned: int, of_call: OfCall
) -> float:
    """The mean over an effect's first die."""
    sides = 0
    for step in effect.steps:
        if step.verb == Verb.ROLL and sides == 0:
            sides = step_amount(view, step, you, you, view.roll)
    worth, samples = 0.0, clamp(sides, 1, MOST_ROLLS)
    for sample in range(samples):
        roll = view.roll
        for step in effect.steps:
            if step.verb == Verb.ROLL:
                roll = (2 * sample + 1) * sides // (2 * samples) + 1
            for seat in members(targets if step.involves_target else only(you), 0):
                one, other = (seat, you) if has(turned, seat) else (you, seat)
                worth += _worth_if_met(view, step, one, other, roll, of_call)
    return worth / samples


@compiled
def _worth_if_met(
    view: View, step: PackedStep, you: int, target: int, roll: int, of_call: OfCall
) -> float:
    if step.condition != NO_SUM and evaluate(view, step.condition, you, target, roll) == 0:
        return 0.0
    if step.option_count:
        return of_call(view, step, you, target)
    return _worth_of_step(view, step, you, target, step_amount(view, step, you, target, roll))


@compiled_apart
def _worth_of_step(view: View, step: PackedStep, you: int, target: int, amount: int) -> float:
    """To the seat that is deciding."""
    verb, who = step.verb, target if step.who == Who.TARGET else you
    if verb == Verb.MOVE_SHIP:
        return _worth_of_moving_the_ship(view, amount)
    if verb == Verb.EARTHQUAKE:
        nearest = place_of_least(view.me.distances, islands_open_to(view, view.me))
        return float(view.me.distances[nearest] - FAR + 1)
    if verb == Verb.SWAP:
        nearer = _shot(view, target) - _shot(view, you)
        return nearer * _worth_of_a_hit(view) * (_stake_in(view, you) - _stake_in(view, target))
    if step.thing == Thing.NOTHING:
        return _worth_to_its_doer(view, step, view.players[who], amount) * _stake_in(view, who)
    price = view.packed.goods[step.thing].price
    if verb == Verb.GAIN:
        gained = _usable(view, view.players[who], step, amount, view.packed.whole_crew)
        return price * gained * _stake_in(view, who)
    giver, receiver = (target, you) if verb == Verb.STEAL else (who, target)
    moved = min(amount, held(view.players[giver], step.thing))
    worth = -moved * _stake_in(view, giver)
    if verb != Verb.LOSE:
        gained = _usable(view, view.players[receiver], step, moved, view.players[giver].in_hand)
        worth += gained * _stake_in(view, receiver)
    return price * worth


@compiled
def _worth_to_its_doer(view: View, step: PackedStep, player: Player, amount: int) -> float:
    verb, token = step.verb, view.packed.goods[Thing.CREW].price
    exploring = view.rules.rewards.berrys / 2
    if verb == Verb.FIGHT:
        won = 1 / len(view.bag)
        return won * view.rules.rewards.fight - (1 - won) * (token if player.in_hand else 0.0)
    if verb == Verb.TURN_ISLAND or verb == Verb.SPIN_AGAIN:
        return exploring if player.ashore != NO_ISLAND else 0.0
    if verb == Verb.SAIL:
        return exploring if islands_in_reach(view, player, amount) else 0.0
    if verb == Verb.RECRUIT:
        return token if view.bag[step.token] and not has(obtained(player), step.token) else 0.0
    if verb == Verb.BOARD:
        return (token + view.rules.prices.meat) * min(amount, count(player.in_hand))
    if verb == Verb.WIN:
        return A_WIN
    if verb == Verb.ROLL or verb == Verb.CANCEL:
        return 0.0
    raise NotImplementedError("a verb has no case")


@compiled
def _stake_in(view: View, seat: int) -> float:
    """What a Berry of that seat's is worth to the one deciding. The opponents' add up to -1."""
    if seat == view.seat:
        return 1.0
    rivalry = 0
    for other in range(len(view.players)):
        rivalry += 1 + max(progress(view, other), 0) if other != view.seat else 0
    return -(1 + max(progress(view, seat), 0)) / rivalry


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
        worth += (after - _shot(view, seat)) * _stake_in(view, seat)
    return worth * _worth_of_a_hit(view)


@compiled
def _shot(view: View, seat: int) -> float:
    return hit_chance_at(view, cells_from_ship(view, view.players[seat].x, view.players[seat].y))


@compiled
def _worth_of_a_hit(view: View) -> float:
    return view.packed.goods[Thing.CREW].price if launches_matter(view) else 0.0
