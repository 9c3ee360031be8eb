"""Every decision of the expert: take the choice after which its chance of winning is highest.

The engine plays each choice in a copy of the game, and the net evaluates the result.
The luck that matters most is walked branch by branch: the card bought, a hit or a miss, one token
from the bag, and a Mirror in a rival's hand. Any other is sampled, alike for every choice.
"""

from math import inf

from simulator.basics.structs import clear, copy_into
from simulator.game.board import cells_from_ship, move_towards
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
from simulator.game.crew import tokens_in_bag
from simulator.game.deck import has_room
from simulator.game.determinize import copy_rules, determinize, determinize_roughly, force_card
from simulator.game.effects import run_effects
from simulator.game.events import Event
from simulator.game.holdings import move_pawn, remove_card
from simulator.game.launch import hit_chance_of
from simulator.game.legal import each_choice
from simulator.game.state import Game, Phase, View
from simulator.game.turn import resolve
from simulator.native import compiled, compiled_apart
from simulator.native.bits import first, has, members, only, unsigned
from simulator.native.float_vectors import load, matrix_at, spread
from simulator.rules.luck import derive, draws_since, rigged
from simulator.rules.pieces import NOBODY, Card, Secret
from strategies.bot import most_plentiful, worth_taking
from strategies.builtin.expert.evaluation import (
    Search,
    chance_after_trial,
    chance_with,
    evaluate_root,
)
from strategies.builtin.expert.features import (
    CARD,
    GOODS,
    MOST_MEALS,
    PLACE,
    RACE,
    TURN,
    Amount,
    Stage,
    describe_goods,
    describe_place,
    describe_race,
    describe_turn,
    each_seat,
    work_out_scales,
)
from strategies.builtin.expert.network import strength, weigh, weigh_shown_hand, worth_of_copies

SAMPLES = 12
NO_LUCK, ONE_TOKEN, OTHER_LUCK = 0, 1, 2
HIT, MISS = 0, 1  # a launch's branches; those of a purchase are the cards
SKETCHED = -1  # in place of the number of a sample


def choose(search: Search, view: View) -> int:
    """If `search.explains`, it leaves what each choice is worth in `search.values`."""
    if not search.knows_rules:
        _read_rules(search, view)
    if view.decision == Decision.SAIL:
        return _best_goal(search, view)
    search.standing = evaluate_root(search, view, Stage.SPINNING)
    best, most = STOP, -inf
    for choice in each_choice(view):
        stops = view.decision == Decision.PREPARE and (
            choice == STOP or _is_futile(search, view, choice)
        )
        to_beat = -inf if search.explains else most
        worth = search.standing if stops else worth_of(search, view, choice, to_beat)
        search.values[choice] = worth
        if worth > most:
            best, most = choice, worth
    return best


@compiled
def _is_futile(search: Search, view: View, action: int) -> bool:
    """Meat that the net cannot see would seem to cost a rich player nothing, time after time."""
    return action == BUY_MEAT and view.me.meat * search.scales.per_meat >= MOST_MEALS


@compiled_apart
def _read_rules(search: Search, view: View) -> None:
    copy_rules(search.game, view)
    work_out_scales(search.scales, view)
    clear(search.copies)
    for place in range(view.packed.deck_size):
        search.copies[view.packed.deck[place]] += 1
    search.knows_rules = True


@compiled_apart
def _best_goal(search: Search, view: View) -> int:
    """A move changes only the mover's own place, so only its strength is compared."""
    net, inputs, me, pawn = matrix_at(search.net), search.inputs, view.me, search.pawn
    describe_race(inputs, search.scales, view, view.seat)
    describe_goods(inputs, search.scales, view, view.seat, Stage.AT_SEA)
    carried = weigh(net, inputs, RACE) + weigh(net, inputs, GOODS)
    carried = carried + weigh_shown_hand(net, view.hand, me.hand_size)
    copy_into(pawn, me)
    best, most = SHIP, -inf
    for goal in members(view.choices, 0):
        x, y, arrived = move_towards(view, me, goal, view.spin)
        landed = arrived and goal != SHIP
        move_pawn(view, pawn, x, y)
        pawn.last_island = goal if landed else me.last_island
        stage = Stage.LANDED + min(view.known[goal], Secret.UNKNOWN) if landed else Stage.AT_SEA
        describe_place(inputs, search.scales, view, pawn)
        describe_turn(inputs, view, view.seat, stage, inputs.amounts[Amount.SHOT])
        worth = strength(net, carried + weigh(net, inputs, PLACE) + weigh(net, inputs, TURN))
        search.values[goal] = worth
        search.work += 1
        if worth > most:
            best, most = goal, worth
    if search.explains:
        evaluate_root(search, view, Stage.SPINNING)  # for the rivals' odds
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
        me = view.me
        chance = hit_chance_of(view, me, cells_from_ship(view, me.x, me.y))
        hit = _over_luck(search, view, choice, HIT, NOBODY)
        miss = _over_luck(search, view, choice, MISS, NOBODY)
        return miss + chance * (hit - miss)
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
    for card in members(
        view.packed.drawn_cards, 0
    ):  # No hand holds these, so the deck has them all.
        if search.copies[card]:
            at_once += search.copies[card] * _over_luck(search, view, BUY_CARD, card, NOBODY)
            others -= search.copies[card]
    net, sums, cards, without = matrix_at(search.net), 0.0, 0, spread(0.0)
    for card in range(len(view.hand)):
        unseen = search.copies[card] - view.hand[card]
        if unseen > 0 and not has(view.packed.drawn_cards, card):
            gain = worth_of_copies(view.hand[card] + 1) - worth_of_copies(view.hand[card])
            row = load(net.rows[CARD + card])
            if cards == 0:
                _over_luck(search, view, BUY_CARD, card, NOBODY)
                without = load(search.own_sums) + row * spread(-gain)
            sums += unseen * chance_with(search, strength(net, without + row * spread(gain)))
            cards += unseen
    return (at_once + others * sums / max(cards, 1)) / view.deck_size


@compiled_apart
def _over_mirrors(search: Search, view: View, choice: int, to_beat: float) -> float:
    """A rival who holds a Mirror is taken to play it only where that hurts."""
    search.could_mirror = 0
    unanswered = worth = _over_luck(search, view, choice, 0, NOBODY)
    none_yet = 1.0
    for seat in members(search.could_mirror, view.seat):
        holds = _odds_of_a_mirror(search, view, seat) if worth > to_beat else 0.0
        if holds > 0:
            answered = _over_luck(search, view, choice, 0, seat)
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


@compiled_apart
def _over_luck(search: Search, view: View, choice: int, branch: int, mirrorer: int) -> float:
    chance = _trial(search, view, choice, branch, mirrorer, 0.0, SKETCHED)
    tokens = tokens_in_bag(view)
    if search.luck_met == NO_LUCK:
        return chance
    sums = 0.0
    if search.luck_met == ONE_TOKEN and tokens:
        passed = 0
        for copies in view.bag:
            if copies and passed:  # The first trial drew the first token.
                place = (passed + copies / 2) / tokens
                chance = _trial(search, view, choice, branch, mirrorer, place, SKETCHED)
            sums += copies * chance
            passed += copies
        return sums / tokens
    for sample in range(SAMPLES):
        sums += _trial(search, view, choice, branch, mirrorer, (sample + 0.5) / SAMPLES, sample)
    return sums / SAMPLES


@compiled_apart
def _trial(
    search: Search, view: View, choice: int, branch: int, mirrorer: int, in_bag: float, sample: int
) -> float:
    """Play the choice once. `in_bag` says where the first token drawn lies, from 0 to 1."""
    game, preparing = search.game, view.decision == Decision.PREPARE
    if sample == SKETCHED:
        determinize_roughly(game, view)
    else:
        _deal_sample(search, view, sample, mirrorer)
    buying = preparing & (choice == BUY_CARD)
    if buying:
        game.deck[game.deck_top] = branch
    game.seats[view.active].launch.state = rigged(0.0 if branch == HIT else 1.0)
    bag_luck = rigged(in_bag)
    for seat in each_seat(view):
        game.seats[seat].bag.state = bag_luck
    game.counts[Event.EARTHQUAKES] = 0
    _play_through(search, view, choice, mirrorer)
    if sample == SKETCHED:
        search.luck_met = OTHER_LUCK if game.deck_top != buying else _luck_met(game, view, bag_luck)
    return chance_after_trial(search, view, game)


@compiled_apart
def _deal_sample(search: Search, view: View, sample: int, mirrorer: int) -> None:
    me, game = view.me, search.game
    moment = (((view.turn * 64 + me.x) * 64 + me.y) * 8 + view.berth) * SAMPLES
    search.luck.state = derive(unsigned(0), moment + sample)
    determinize(game, view, search.luck)
    if mirrorer != NOBODY:
        force_card(game, mirrorer, Card.MIRROR)
    search.work += 4 * len(view.players)


@compiled
def _luck_met(game: Game, view: View, bag_luck: int) -> int:
    """In a determinize_roughly, apart from the deck's."""
    secret = game.table.known[view.explored]
    tokens, other = 0, (secret != Secret.UNKNOWN) & (secret != view.known[view.explored])
    for seat in each_seat(view):
        private = game.seats[seat]
        tokens += draws_since(bag_luck, private.bag.state)
        other |= (private.picks.state | private.wheel.state | private.dice.state) != unsigned(0)
    return OTHER_LUCK if other else min(tokens, OTHER_LUCK)


@compiled
def _play_through(search: Search, view: View, choice: int, mirrorer: int) -> None:
    """Until nothing is in progress. Decisions on the way are made by rule of thumb."""
    game, table = search.game, search.game.table
    while game.waiting and table.phase != Phase.OVER:
        play_choice(game, choice)
        if table.decision != Decision.MIRROR:
            choice = plain_choice(table) if game.waiting else choice
        elif table.seat == view.seat:
            choice = 1
        elif game.waiting:
            search.could_mirror |= only(table.seat)
            choice = int(table.seat == mirrorer)
            mirrorer = NOBODY if choice else mirrorer


@compiled_apart
def play_choice(game: Game, choice: int) -> None:
    """And what it sets off, up to the next decision. It does not go on with the turn."""
    game.waiting = False
    resolve(game, choice)
    if game.table.depth:
        run_effects(game)


@compiled
def plain_choice(table: View) -> int:
    """As `baseline` would guess, give up or take."""
    if table.decision == Decision.GUESS:
        return most_plentiful(table, table.choices)
    return first(worth_taking(table) if table.decision == Decision.TAKE else table.choices)
