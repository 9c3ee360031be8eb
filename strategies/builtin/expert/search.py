"""Every decision of the expert: take the choice after which its chance of winning is highest.

It weighs the card bought, a hit or a miss, and a Mirror in a rival's hand by their odds.
"""

from math import inf

from simulator.basics.structs import clear, copy_into
from simulator.game.board import islands_in_reach, move_towards
from simulator.game.choices import (
    BUY_CARD,
    BUY_MEAT,
    FIRST_ACTION,
    SHIP,
    STOP,
    Decision,
    card_and_seat,
    is_launch,
    is_play,
)
from simulator.game.deck import has_room
from simulator.game.determinize import copy_rules, determinize_roughly
from simulator.game.events import Event
from simulator.game.holdings import move_pawn, remove_card
from simulator.game.legal import each_choice
from simulator.game.packed import EFFECTS, FIRST_SECRET, NO_EFFECT
from simulator.game.state import View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import first, has, members, only, only_if
from simulator.native.float_vectors import load, matrix_at, spread
from simulator.rules.effects import Verb, When
from simulator.rules.pieces import MAX_BOARD_SIZE, NOBODY, Card
from strategies.builtin.expert import evaluation, features, network, trials
from strategies.builtin.expert.evaluation import Search, chance_after_trial, chance_with
from strategies.builtin.expert.features import GOODS, PLACE, RACE, Stage
from strategies.builtin.expert.network import strength, weigh, worth_of_copies
from strategies.builtin.expert.policy import any_promise, is_promising
from strategies.builtin.expert.trials import HIT, MISS, SKETCHED, chance_after, play_once

# If a landing beats sailing for the ship by this much strength, no other cell at sea is tried.
CLEAR_LEAD = 0.1
FORGOING_VERBS = (int(Verb.CANCEL), int(Verb.SAIL), int(Verb.SWAP))


def choose(search: Search, view: View) -> int:
    """If `search.explains`, it tries every choice, and leaves their worth in `search.values`."""
    if not search.knows_rules:
        _read_rules(search, view)
    prunes = not (search.explains | search.is_first_layout)
    if view.decision == Decision.SAIL:
        return _best_goal(search, view, prunes)
    if view.decision == Decision.GUESS and prunes and _fights_are_plain(view):
        return trials.plain_choice(view)
    features.describe(search.inputs, search.scales, view, view.seat, Stage.SPINNING)
    preparing = view.decision == Decision.PREPARE
    if preparing and prunes and not any_promise(search, view):
        return STOP
    search.standing = evaluation.evaluate_described(search, view, Stage.SPINNING)
    best, most, may_buy = STOP, -inf, False
    for choice in each_choice(view):
        if preparing and prunes and not is_promising(search, view, choice):
            continue
        if preparing and choice == BUY_CARD and not search.is_first_layout:
            may_buy = True
            continue
        stops = preparing and (choice == STOP or _is_futile(search, view, choice))
        to_beat = -inf if search.explains else most
        worth = search.standing if stops else worth_of(search, view, choice, to_beat)
        search.values[choice] = worth
        if worth > most:
            best, most = choice, worth
    if may_buy:
        # A card is also worth what the rest of the turn makes of it, as where one pays for the
        # next. The net tells that only once no other good action is left to take the credit.
        search.goes_on = best == STOP
        search.values[BUY_CARD] = _worth_of_a_card(search, view)
        search.goes_on = False
    return BUY_CARD if may_buy and search.values[BUY_CARD] > most else best


@compiled
def _fights_are_plain(view: View) -> bool:
    """With no house rule about them, a fight is best won."""
    rules = view.packed.first_rule
    return rules[When.FIGHT_WON] == rules[When.FIGHT_LOST] == rules[When.CREW_LOST] == NO_EFFECT


@compiled
def _is_futile(search: Search, view: View, action: int) -> bool:
    """Meat that the net cannot see would seem to cost a rich player nothing, time after time."""
    return action == BUY_MEAT and view.me.meat * search.scales.per_meat >= features.MOST_MEALS


@compiled_apart
def _read_rules(search: Search, view: View) -> None:
    copy_rules(search.game, view)
    copy_rules(search.sequel, view)
    features.work_out_scales(search.scales, view)
    clear(search.copies)
    for place in range(view.packed.deck_size):
        search.copies[view.packed.deck[place]] += 1
    search.spin_is_certain = search.knows_rules = True
    for effect in range(FIRST_SECRET, EFFECTS):
        for step in view.packed.effects[effect].steps:
            search.spin_is_certain &= step.verb not in FORGOING_VERBS


@compiled_apart
def _best_goal(search: Search, view: View, prunes: bool) -> int:
    """A move changes only the mover's own place, so only its strength is compared."""
    net, inputs, me, pawn = matrix_at(search.net), search.inputs, view.me, search.pawn
    scales, seat = search.scales, view.seat
    features.describe_race(inputs, scales, view, seat)
    features.describe_goods(inputs, scales, view, seat, Stage.AT_SEA)
    carried = weigh(net, inputs, RACE) + weigh(net, inputs, GOODS)
    carried = carried + network.weigh_shown_hand(net, view.hand, me.hand_size)
    copy_into(pawn, me)
    landings = islands_in_reach(view, me, view.spin) if prunes else 0
    goals = landings | only(SHIP) if landings else view.choices
    best, most, at_sea, others = SHIP, -inf, 0, view.choices & ~goals
    while goals:
        goal = twin = first(goals)
        goals ^= only(goal)
        x, y, arrived = move_towards(view, me, goal, view.spin)
        landed = arrived and goal != SHIP
        search.cells[goal] = -1 if landed else x * MAX_BOARD_SIZE + y
        for other in members(at_sea, 0):
            twin = other if search.cells[other] == search.cells[goal] else twin
        if twin == goal:
            at_sea |= only_if(goal, not landed)
            move_pawn(view, pawn, x, y)
            pawn.last_island = goal if landed else me.last_island
            features.describe_place(inputs, scales, view, pawn)
            stage = features.stage_after_sailing(view, goal, landed)
            features.describe_turn(inputs, scales, view, seat, pawn, stage)
            sums = carried + weigh(net, inputs, PLACE) + network.weigh_turn(net, inputs)
            search.values[goal] = strength(net, sums, inputs.bucket)
            search.work += 1
        worth = search.values[goal] = search.values[twin]
        if worth > most:
            best, most = goal, worth
        if goal == SHIP and worth > most - CLEAR_LEAD:
            goals = others
    if search.explains:
        evaluation.evaluate_root(search, view, Stage.SPINNING)  # for the rivals' odds
        for goal in members(view.choices, 0):
            search.values[goal] = chance_with(search, search.values[goal])
    return best


@compiled
def worth_of(search: Search, view: View, choice: int, to_beat: float) -> float:
    """The deciding player's chance of winning after any choice but STOP or a goal.

    A choice that cannot beat `to_beat` may be overrated, up to that figure.
    """
    if view.decision == Decision.PREPARE and choice == BUY_CARD:
        return _worth_of_a_card(search, view)
    if view.decision == Decision.PREPARE and is_launch(choice):
        hit = chance_after(search, view, (choice, HIT, NOBODY))
        return trials.launch_worth(view, hit, chance_after(search, view, (choice, MISS, NOBODY)))
    worth = _over_mirrors(search, view, choice, to_beat)
    if worth > to_beat and view.decision == Decision.PREPARE and is_play(choice):
        card = card_and_seat(choice)[0]
        if card < FIRST_ACTION and view.packed.effects[card].designed and has_room(view, view.seat):
            harm = _worth_without(search, view, card) - worth
            return worth if harm < 0 else min(worth, search.standing - harm)
    return worth


@compiled_apart
def _worth_without(search: Search, view: View, card: int) -> float:
    """As if a card left the hand and did nothing. To be played, a new card must beat that.

    A net that has played a harmful card learns that it is bad to hold, and would go on playing it
    just to be rid of it.
    """
    determinize_roughly(search.game, view)
    remove_card(search.game, view.seat, card)
    search.game.counts[Event.EARTHQUAKES] = 0
    return chance_after_trial(search, view, search.game)


@compiled_apart
def _worth_of_a_card(search: Search, view: View) -> float:
    """Cards that go to the hand differ only in the hand, so one trial serves for them all."""
    at_once, others = 0.0, view.deck_size
    for card in members(view.packed.drawn_cards, 0):  # The deck has all of these.
        if search.copies[card]:
            at_once += search.copies[card] * chance_after(search, view, (BUY_CARD, card, NOBODY))
            others -= search.copies[card]
    net, sums, cards, without = matrix_at(search.net), 0.0, 0, spread(0.0)
    for card in range(len(view.hand)):
        unseen = search.copies[card] - view.hand[card]
        if unseen > 0 and not has(view.packed.drawn_cards, card):
            gain = worth_of_copies(view.hand[card] + 1) - worth_of_copies(view.hand[card])
            row = load(net.rows[features.CARD + card])
            if cards == 0:
                play_once(search, view, search.game, (BUY_CARD, card, NOBODY), 0.0, SKETCHED)
                chance_after_trial(search, view, search.game)
                without = load(search.own_sums) + row * spread(-gain)
            drawn = strength(net, without + row * spread(gain), search.own_bucket)
            sums += unseen * chance_with(search, drawn)
            cards += unseen
    return (at_once + others * sums / max(cards, 1)) / view.deck_size


@compiled_apart
def _over_mirrors(search: Search, view: View, choice: int, to_beat: float) -> float:
    """A rival who holds a Mirror is taken to play it only where that hurts."""
    search.could_mirror = 0
    unanswered = worth = chance_after(search, view, (choice, 0, NOBODY))
    none_yet = 1.0
    for seat in members(search.could_mirror, view.seat):
        holds = _odds_of_a_mirror(search, view, seat) if worth > to_beat else 0.0
        if holds > 0:
            answered = chance_after(search, view, (choice, 0, seat))
            worth += none_yet * holds * min(answered - unanswered, 0.0)
            none_yet *= 1 - holds
    return worth


@compiled
def _odds_of_a_mirror(search: Search, view: View, seat: int) -> float:
    mirrors = search.copies[Card.MIRROR] - view.hand[Card.MIRROR]
    unseen = view.packed.deck_size - view.me.hand_size
    for card in members(view.packed.drawn_cards, 0):
        unseen -= search.copies[card]
    without = among = 1.0
    for drawn in range(min(view.players[seat].hand_size, 30)):
        without *= max(unseen - mirrors - drawn, 0)
        among *= unseen - drawn
    return 1 - without / among
