"""Tries one choice: the engine plays it in a copy of the game, and the net judges the result.

One token from the bag, or one die, is walked branch by branch. Any other luck is sampled, alike for
every choice. A launch or a `choose` that the choice opens up is then tried in the same way.
"""

from collections.abc import Callable
from math import inf

from simulator.basics.structs import copy_into
from simulator.game.board import cells_from_ship
from simulator.game.choices import BUY_CARD, BUY_LAUNCHER, BUY_MEAT, Decision, launch_of
from simulator.game.crew import tokens_in_bag
from simulator.game.determinize import UNKNOWN, determinize, determinize_roughly, force_card
from simulator.game.effects import run_effects
from simulator.game.events import Event
from simulator.game.explore import draw_next_face
from simulator.game.frames import forgo_spins
from simulator.game.launch import hit_chance_of, is_equipped, is_ready
from simulator.game.packed import NO_EFFECT
from simulator.game.state import Game, Phase, View
from simulator.game.turn import resolve
from simulator.native import compiled, compiled_apart
from simulator.native.bits import first, has, members, only, unsigned
from simulator.native.vectors import places_at_most
from simulator.rules.effects import Verb
from simulator.rules.luck import derive, draws_since, rigged
from simulator.rules.pieces import NOBODY, Card
from strategies.bot import most_plentiful, nearest_island, worth_taking
from strategies.builtin.expert.evaluation import Search, chance_after_trial
from strategies.builtin.expert.features import can_pay_for_a_launch, each_seat

SAMPLES = 12
MOST_SIDES = 20  # A larger die is walked in so many even steps.
NO_LUCK, ONE_TOKEN, ONE_ROLL, OTHER_LUCK = 0, 1, 2, 3
HIT, MISS = 0, 1  # a launch's branches; those of a purchase are the cards
SKETCHED = -1  # in place of the number of a sample

# The choice, its branch, and the seat that mirrors it.
Move = tuple[int, int, int]
# Compiled code cannot recurse, so it is told how to judge a trial's end.
Judge = Callable[[Search, View, Game], float]


@compiled_apart
def chance_after(search: Search, view: View, move: Move) -> float:
    return _over_luck(search, view, view, search.game, move, _chance_at_best)


@compiled_apart
def _chance_after_sequel(search: Search, view: View, choice: int, branch: int) -> float:
    start, move, search.in_sequel = search.game.table, (choice, branch, NOBODY), True
    chance = _over_luck(search, view, start, search.sequel, move, chance_after_trial)
    search.in_sequel = False
    return chance


@compiled
def _over_luck(
    search: Search, view: View, start: View, game: Game, move: Move, judge: Judge
) -> float:
    luck, tokens = play_once(search, start, game, move, 0.0, SKETCHED), tokens_in_bag(start)
    if luck == NO_LUCK:
        return judge(search, view, game)
    sums = 0.0
    if luck == ONE_TOKEN and tokens:
        passed = 0
        for copies in start.bag:
            if copies:
                if passed:  # The first trial drew the first token.
                    play_once(search, start, game, move, (passed + copies / 2) / tokens, SKETCHED)
                sums += copies * judge(search, view, game)
                passed += copies
        return sums / tokens
    if luck == ONE_ROLL and game.table.roll:
        sides = min(game.table.roll, MOST_SIDES)  # The first trial rolled the highest.
        for side in range(sides):
            luck = max(luck, play_once(search, start, game, move, (side + 0.5) / sides, SKETCHED))
            sums += judge(search, view, game) if luck == ONE_ROLL else 0.0
        if luck == ONE_ROLL:
            return sums / sides
    sums = 0.0
    for sample in range(SAMPLES):
        play_once(search, start, game, move, (sample + 0.5) / SAMPLES, sample)
        sums += judge(search, view, game)
    return sums / SAMPLES


@compiled_apart
def _chance_at_best(search: Search, view: View, game: Game) -> float:
    table = game.table
    if game.waiting and table.phase != Phase.OVER:
        return _chance_after_choosing(search, view, game)
    chance = chance_after_trial(search, view, game)
    if search.is_first_layout or view.decision != Decision.PREPARE or not _buy_gear(view, game):
        return chance
    me = table.mover
    launch, table.decision = launch_of(first(me.in_hand)), Decision.PREPARE
    _take_seat(game, view.seat)
    hit = _chance_after_sequel(search, view, launch, HIT)
    return max(chance, launch_worth(table, hit, _chance_after_sequel(search, view, launch, MISS)))


@compiled
def launch_worth(table: View, hit: float, miss: float) -> float:
    me = table.mover
    return miss + hit_chance_of(table, me, cells_from_ship(table, me.x, me.y)) * (hit - miss)


@compiled
def _buy_gear(view: View, game: Game) -> bool:
    """Says whether the mover can then launch. A handicap may forbid what it can pay for."""
    table, me = game.table, game.table.mover
    if table.phase != Phase.PREPARING or not (is_ready(table, me) & can_pay_for_a_launch(table)):
        return False
    while table.actions_taken < table.rules.limits.actions and not is_equipped(table):
        gear, table.decision = BUY_MEAT if me.launcher else BUY_LAUNCHER, Decision.PREPARE
        if not has(view.choices, gear):
            return False
        play_choice(game, gear)
    return table.actions_taken < table.rules.limits.actions


@compiled
def _take_seat(game: Game, seat: int) -> None:
    """Make the table that seat's view."""
    game.table.seat = seat
    copy_into(game.table.hand, game.seats[seat].hand)


@compiled
def _chance_after_choosing(search: Search, view: View, game: Game) -> float:
    """Whoever must choose takes what is best for themselves."""
    search.judged, best, most = game.table.seat, 0, -inf
    _take_seat(game, view.seat)
    for option in members(game.table.choices, 0):
        chance = _chance_after_sequel(search, view, option, 0)
        best, most = (option, chance) if chance > most else (best, most)
    is_own, search.judged = search.judged == view.seat, view.seat
    return most if is_own else _chance_after_sequel(search, view, best, 0)


@compiled_apart
def play_once(search: Search, view: View, game: Game, move: Move, place: float, sample: int) -> int:
    """`place` says where the first draws fall, from 0 to 1. If SKETCHED, gives the luck met."""
    choice, branch, mirrorer = move
    if sample == SKETCHED:
        determinize_roughly(game, view)
    else:
        _deal_sample(search, view, game, sample, mirrorer)
    buying = (view.decision == Decision.PREPARE) & (choice == BUY_CARD)
    if buying:
        game.deck[game.deck_top] = branch
    game.seats[view.active].launch.state = rigged(0.0 if branch == HIT else 1.0)
    bag_luck, dice_luck = rigged(place), rigged(1 - (place if sample < 0 else _mixed(sample, 5)))
    for seat in each_seat(view):
        game.seats[seat].bag.state, game.seats[seat].dice.state = bag_luck, dice_luck
    is_sequel = search.in_sequel
    game.counts[Event.EARTHQUAKES] = is_sequel * search.game.counts[Event.EARTHQUAKES]
    game.progress_moved |= is_sequel * search.game.progress_moved
    if search.spin_is_certain and not (is_sequel | search.explains):
        forgo_spins(game.table, view.active)  # It follows every choice alike, so is only noise.
    _play_through(search, view, game, choice, mirrorer, is_sequel)
    return OTHER_LUCK if game.deck_top != buying else _luck_met(game, view, bag_luck, dice_luck)


@compiled
def _mixed(sample: int, stride: int) -> float:
    """Each sample's place, in another order for each kind of luck."""
    return (sample * stride % SAMPLES + 0.5) / SAMPLES


@compiled_apart
def _deal_sample(search: Search, view: View, game: Game, sample: int, mirrorer: int) -> None:
    me, private = view.me, game.seats[view.active]
    moment = (((view.turn * 64 + me.x) * 64 + me.y) * 8 + view.berth) * SAMPLES
    search.luck.state = derive(unsigned(0), moment + sample)
    determinize(game, view, search.luck)
    if mirrorer != NOBODY:
        force_card(game, mirrorer, Card.MIRROR)
    if not search.is_first_layout:
        private.wheel.state = rigged(_mixed(sample, 7))
        draw_next_face(view, private)
    search.work += 4 * len(view.players)


@compiled
def _luck_met(game: Game, view: View, bag_luck: int, dice_luck: int) -> int:
    """Apart from the deck's."""
    tokens, rolls, other = 0, 0, _unknown_islands(view) & ~_unknown_islands(game.table) != 0
    for seat in each_seat(view):
        private = game.seats[seat]
        tokens += draws_since(bag_luck, private.bag.state)
        rolls += draws_since(dice_luck, private.dice.state)
        other |= (private.picks.state | private.wheel.state) != unsigned(0)
    return OTHER_LUCK if other or tokens + rolls > 1 else tokens * ONE_TOKEN + rolls * ONE_ROLL


@compiled
def _unknown_islands(table: View) -> int:
    return places_at_most(table.known, UNKNOWN) & ~places_at_most(table.known, UNKNOWN - 1)


@compiled
def _play_through(
    search: Search, view: View, game: Game, choice: int, mirrorer: int, is_sequel: bool
) -> None:
    """Until nothing is in progress, or to a first `choose`. It decides by rule of thumb."""
    table = game.table
    play_choice(game, choice)
    while game.waiting and table.phase != Phase.OVER:
        if table.decision == Decision.CHOOSE and not is_sequel:
            return
        choice = plain_choice(table)
        if table.decision == Decision.MIRROR and table.seat != view.seat:
            search.could_mirror |= only(table.seat)
            choice = int(table.seat == mirrorer)
            mirrorer = NOBODY if choice else mirrorer
        play_choice(game, choice)


@compiled_apart
def play_choice(game: Game, choice: int) -> None:
    """And what it sets off, up to the next decision. It does not go on with the turn."""
    game.waiting = False
    resolve(game, choice)
    if game.table.depth:
        run_effects(game)


@compiled_apart
def plain_choice(table: View) -> int:
    """As `baseline` would, in any decision but preparing, except that it stops a gamble."""
    if table.decision == Decision.MIRROR:
        return 1
    if table.decision == Decision.GUESS:
        return most_plentiful(table, table.choices)
    if table.decision == Decision.SAIL:
        return nearest_island(table)
    if table.decision == Decision.CHOOSE:
        for place in members(table.choices, 0):
            if not _rolls(table, table.offer.options[place]):
                return place
    return first(worth_taking(table) if table.decision == Decision.TAKE else table.choices)


@compiled
def _rolls(table: View, option: int) -> bool:
    rolls = False
    if option != NO_EFFECT:
        for step in table.packed.effects[option].steps:
            rolls |= step.verb == Verb.ROLL
    return rolls
