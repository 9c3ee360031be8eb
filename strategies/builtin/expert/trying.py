"""What a choice is worth: the engine plays it in an imagined game, and the net judges the result.

The luck that matters most is walked branch by branch: the card bought, a hit or a miss, one token
from the bag, and a Mirror in a rival's hand. Any other is sampled, alike for every choice.
"""

from simulator.game.choices import BUY_CARD, Decision, card_and_seat, is_launch, is_play
from simulator.game.crew import tokens_in_bag
from simulator.game.deck import has_room
from simulator.game.effects import run_effects
from simulator.game.events import Event
from simulator.game.holdings import remove_card
from simulator.game.imagining import imagine, sketch, slip_in
from simulator.game.launch import cells_from_ship, hit_chance_of
from simulator.game.state import Game, Phase, View
from simulator.game.turn import resolve
from simulator.native import compiled, compiled_apart
from simulator.native.bits import first, has, members, only, unsigned
from simulator.native.float_vectors import load, matrix_at, spread
from simulator.rules.luck import derive
from simulator.rules.pieces import NOBODY, Card, Secret
from simulator.rules.rigged_luck import draws_since, rigged
from strategies.baseline import most_plentiful, worth_taking
from strategies.builtin.expert.describing import each_seat
from strategies.builtin.expert.judging import chance_after_trial, chance_with
from strategies.builtin.expert.layout import CARD
from strategies.builtin.expert.mind import Mind
from strategies.builtin.expert.net import strength, worth_of_copies

SAMPLES = 12
NO_LUCK, ONE_TOKEN, OTHER_LUCK = 0, 1, 2
HIT, MISS = 0, 1  # a launch's branches; those of a purchase are the cards
SKETCHED = -1  # in place of the number of a sample


@compiled
def worth_of(mind: Mind, view: View, choice: int, to_beat: float) -> float:
    """The deciding player's chance of winning after any choice but STOP or a goal.

    A choice that cannot beat `to_beat` may be overrated, up to that figure.
    """
    if view.decision == Decision.PREPARE and choice == BUY_CARD:
        return _worth_of_a_card(mind, view)
    if view.decision == Decision.PREPARE and is_launch(choice):
        me = view.me
        chance = hit_chance_of(view, me, cells_from_ship(view, me.x, me.y))
        hit = _over_luck(mind, view, choice, HIT, NOBODY)
        miss = _over_luck(mind, view, choice, MISS, NOBODY)
        return miss + chance * (hit - miss)
    worth = _over_mirrors(mind, view, choice, to_beat)
    if worth > to_beat and view.decision == Decision.PREPARE and is_play(choice):
        card = card_and_seat(choice)[0]
        if view.box.effects[card].designed and has_room(view, view.seat):
            harm = _worth_without(mind, view, card) - worth
            return worth if harm < 0 else min(worth, mind.standing - harm)
    return worth


@compiled_apart
def _worth_without(mind: Mind, view: View, card: int) -> float:
    """As if a card left the hand and did nothing. To be played, a new card must beat that.

    A net that has played a harmful card learns that it is bad to hold, and would go on playing it
    just to be rid of it.
    """
    sketch(mind.game, view)
    remove_card(mind.game, view.seat, card)
    mind.game.counts[Event.EARTHQUAKES] = 0
    return chance_after_trial(mind, view, mind.game)


@compiled_apart
def _worth_of_a_card(mind: Mind, view: View) -> float:
    """Cards that go to the hand differ only in the hand, so one trial serves for them all."""
    at_once, others = 0.0, view.deck_size
    for card in members(view.box.drawn_cards, 0):  # No hand holds these, so the deck has them all.
        if mind.copies[card]:
            at_once += mind.copies[card] * _over_luck(mind, view, BUY_CARD, card, NOBODY)
            others -= mind.copies[card]
    net, sums, cards, without = matrix_at(mind.net), 0.0, 0, spread(0.0)
    for card in range(len(view.hand)):
        unseen = mind.copies[card] - view.hand[card]
        if unseen > 0 and not has(view.box.drawn_cards, card):
            gain = worth_of_copies(view.hand[card] + 1) - worth_of_copies(view.hand[card])
            row = load(net.rows[CARD + card])
            if cards == 0:
                _over_luck(mind, view, BUY_CARD, card, NOBODY)
                without = load(mind.own_sums) + row * spread(-gain)
            sums += unseen * chance_with(mind, strength(net, without + row * spread(gain)))
            cards += unseen
    return (at_once + others * sums / max(cards, 1)) / view.deck_size


@compiled_apart
def _over_mirrors(mind: Mind, view: View, choice: int, to_beat: float) -> float:
    """A rival who holds a Mirror is taken to play it only where that hurts."""
    mind.could_mirror = 0
    unanswered = worth = _over_luck(mind, view, choice, 0, NOBODY)
    none_yet = 1.0
    for seat in members(mind.could_mirror, view.seat):
        holds = _odds_of_a_mirror(mind, view, seat) if worth > to_beat else 0.0
        if holds > 0:
            answered = _over_luck(mind, view, choice, 0, seat)
            worth += none_yet * holds * min(answered - unanswered, 0.0)
            none_yet *= 1 - holds
    return worth


@compiled
def _odds_of_a_mirror(mind: Mind, view: View, seat: int) -> float:
    mirrors = mind.copies[Card.MIRROR] - view.hand[Card.MIRROR]
    unseen = view.box.deck_size - view.me.hand_size
    for card in members(view.box.drawn_cards, 0):
        unseen -= mind.copies[card]
    without = among = 1.0
    for drawn in range(min(view.players[seat].hand_size, 30)):
        without *= max(unseen - mirrors - drawn, 0)
        among *= unseen - drawn
    return 1 - without / among


@compiled_apart
def _over_luck(mind: Mind, view: View, choice: int, branch: int, mirrorer: int) -> float:
    chance = _trial(mind, view, choice, branch, mirrorer, 0.0, SKETCHED)
    tokens = tokens_in_bag(view)
    if mind.luck_met == NO_LUCK:
        return chance
    sums = 0.0
    if mind.luck_met == ONE_TOKEN and tokens:
        passed = 0
        for copies in view.bag:
            if copies and passed:  # The first trial drew the first token.
                place = (passed + copies / 2) / tokens
                chance = _trial(mind, view, choice, branch, mirrorer, place, SKETCHED)
            sums += copies * chance
            passed += copies
        return sums / tokens
    for sample in range(SAMPLES):
        sums += _trial(mind, view, choice, branch, mirrorer, (sample + 0.5) / SAMPLES, sample)
    return sums / SAMPLES


@compiled_apart
def _trial(
    mind: Mind, view: View, choice: int, branch: int, mirrorer: int, in_bag: float, sample: int
) -> float:
    """Play the choice once. `in_bag` says where the first token drawn lies, from 0 to 1."""
    game, preparing = mind.game, view.decision == Decision.PREPARE
    if sample == SKETCHED:
        sketch(game, view)
    else:
        _deal_sample(mind, view, sample, mirrorer)
    buying = preparing & (choice == BUY_CARD)
    if buying:
        game.deck[game.deck_top] = branch
    game.seats[view.active].launch.state = rigged(0.0 if branch == HIT else 1.0)
    bag_luck = rigged(in_bag)
    for seat in each_seat(view):
        game.seats[seat].bag.state = bag_luck
    game.counts[Event.EARTHQUAKES] = 0
    _play_through(mind, view, choice, mirrorer)
    if sample == SKETCHED:
        mind.luck_met = OTHER_LUCK if game.deck_top != buying else _luck_met(game, view, bag_luck)
    return chance_after_trial(mind, view, game)


@compiled_apart
def _deal_sample(mind: Mind, view: View, sample: int, mirrorer: int) -> None:
    me, game = view.me, mind.game
    moment = (((view.turn * 64 + me.x) * 64 + me.y) * 8 + view.berth) * SAMPLES
    mind.luck.state = derive(unsigned(0), moment + sample)
    imagine(game, view, mind.luck)
    if mirrorer != NOBODY:
        slip_in(game, mirrorer, Card.MIRROR)
    mind.work += 4 * len(view.players)


@compiled
def _luck_met(game: Game, view: View, bag_luck: int) -> int:
    """In a sketch, apart from the deck's."""
    secret = game.table.known[view.explored]
    tokens, other = 0, (secret != Secret.UNKNOWN) & (secret != view.known[view.explored])
    for seat in each_seat(view):
        private = game.seats[seat]
        tokens += draws_since(bag_luck, private.bag.state)
        other |= (private.whim.state | private.wheel.state) != unsigned(0)
    return OTHER_LUCK if other else min(tokens, OTHER_LUCK)


@compiled
def _play_through(mind: Mind, view: View, choice: int, mirrorer: int) -> None:
    """Until nothing is in progress. Decisions on the way are made by rule of thumb."""
    game, table = mind.game, mind.game.table
    while game.waiting and table.phase != Phase.OVER:
        play_choice(game, choice)
        if table.decision != Decision.MIRROR:
            choice = plain_choice(table) if game.waiting else choice
        elif table.seat == view.seat:
            choice = 1
        elif game.waiting:
            mind.could_mirror |= only(table.seat)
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
