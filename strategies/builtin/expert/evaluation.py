"""From a table to the chances of winning."""

from typing import Annotated

from simulator.basics.structs import Row, Size, Small
from simulator.game.choices import CHOICE_LIMIT, SHIP, Decision
from simulator.game.events import Event
from simulator.game.holdings import earthquake_moves_islands
from simulator.game.packed import NO_SUM
from simulator.game.state import Game, Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import all_below, members
from simulator.native.float_vectors import Matrix, StoredVector, Vector, load, matrix_at, store
from simulator.rules.goods import FIRST_COUNTER
from simulator.rules.luck import Stream
from simulator.rules.pieces import MAX_CARD_KINDS, MAX_PLAYERS, NOBODY
from strategies.builtin.expert import features, network
from strategies.builtin.expert.features import GOODS, PLACE, RACE, Amount, Inputs, Pick, Stage
from strategies.builtin.expert.network import odds_of, strength, weigh

FIRST_MEANS = features.FIRST_ROW[Pick.MEANS]


class Accumulator:
    """What the hidden units get from one player as the real table stands. Most trials leave it."""

    race: StoredVector
    place: StoredVector
    rest: StoredVector  # its goods and its turn
    shot: float
    bucket: int
    means: int
    odds: float  # with its hand hidden


class Search:
    """An expert's memory. It holds nothing of the game: a decision rests on its view."""

    luck: Stream  # every bot's memory starts with one; this one deals the imagined games
    net: int  # the address of the weights, which all seats and threads share
    knows_rules: bool  # Clear it for each game, so that no trial depends on an earlier game's.
    explains: bool  # whether `values` must be exact, and chances even for sailing
    is_first_layout: bool  # Such a net plays as it always did, so that stored runs can go on.
    spin_is_certain: bool  # No secret, house rule or option can forgo the spin of a landing.
    work: int  # tables evaluated so far

    scales: features.Scales
    copies: Annotated[Row[int], Size(MAX_CARD_KINDS)]  # of each card in the box
    accumulators: Annotated[Row[Accumulator], Size(MAX_PLAYERS)]
    inputs: Inputs
    pawn: Player
    cells: Annotated[Row[Small], Size(SHIP + 1)]  # by goal, where a move ends at sea
    promise: StoredVector  # by kind of action: see policy.py

    standing: float  # the chance if it stops preparing now
    goes_on: bool  # A trial is judged as if the mover had more to prepare.
    in_sequel: bool
    judged: int  # the seat whose chance a trial gives
    # Of the latest table evaluated.
    own_sums: StoredVector
    own_bucket: int
    rivals_odds: float
    could_mirror: int  # a set of seats

    values: Annotated[Row[float], Size(CHOICE_LIMIT)]  # of the legal choices
    game: Game  # in which choices are tried
    sequel: Game  # and those that follow from them


@compiled
def weigh_all(net: Matrix, inputs: Inputs) -> Vector:
    standing = weigh(net, inputs, RACE) + weigh(net, inputs, GOODS)
    return standing + weigh(net, inputs, PLACE) + network.weigh_turn(net, inputs)


@compiled
def _odds_hidden(net: Matrix, sums: Vector, player: Player, bucket: int) -> float:
    return odds_of(strength(net, sums + network.weigh_hidden_hand(net, player.hand_size), bucket))


@compiled_apart
def open_odds(search: Search, table: View, seat: int, stage: int) -> float:
    """A player's odds to somebody who sees no hand."""
    net, inputs = matrix_at(search.net), search.inputs
    features.describe(inputs, search.scales, table, seat, stage)
    return _odds_hidden(net, weigh_all(net, inputs), table.players[seat], inputs.bucket)


@compiled
def evaluate_root(search: Search, view: View, stage: int) -> float:
    """Fill each player's accumulator, before any trial. Gives the deciding player's chance."""
    features.describe(search.inputs, search.scales, view, view.seat, stage)
    return evaluate_described(search, view, stage)


@compiled_apart
def evaluate_described(search: Search, view: View, stage: int) -> float:
    """As `evaluate_root`, once `search.inputs` describes the deciding player."""
    net, inputs = matrix_at(search.net), search.inputs
    search.work += 2 * len(view.players)
    for seat in members(all_below(len(view.players)), view.seat):
        player, accumulator = view.players[seat], search.accumulators[seat]
        if seat != view.seat:
            features.describe(inputs, search.scales, view, seat, stage)
        race, place = weigh(net, inputs, RACE), weigh(net, inputs, PLACE)
        rest = weigh(net, inputs, GOODS) + network.weigh_turn(net, inputs)
        store(accumulator.race, race)
        store(accumulator.place, place)
        store(accumulator.rest, rest)
        accumulator.shot, accumulator.means = inputs.amounts[Amount.SHOT], inputs.picks[Pick.MEANS]
        accumulator.bucket, sums = inputs.bucket, (race + place) + rest
        if seat == view.seat:
            hand = network.weigh_shown_hand(net, view.hand, player.hand_size)
            store(search.own_sums, sums + hand)
            search.own_bucket, accumulator.odds = inputs.bucket, 0.0
        else:
            accumulator.odds = _odds_hidden(net, sums, player, inputs.bucket)
    search.judged, search.rivals_odds = view.seat, 0.0
    for seat in features.each_seat(view):  # in the order of a trial, so that a tie is exact
        search.rivals_odds += search.accumulators[seat].odds
    return chance_with(search, strength(net, load(search.own_sums), search.own_bucket))


@compiled_apart
def chance_after_trial(search: Search, view: View, game: Game) -> float:
    """That of `search.judged`, in a game that has gone on from the view."""
    if game.winner != NOBODY:
        return 1.0 if game.winner == search.judged else 0.0
    table, net, inputs, scales = game.table, matrix_at(search.net), search.inputs, search.scales
    quaked = game.counts[Event.EARTHQUAKES] != 0
    map_changed = (table.berth != view.berth) | (quaked and earthquake_moves_islands(table))
    race_changed, stage = game.progress_moved != 0, features.stage_of(table)
    has_progress = table.packed.progress != NO_SUM
    extras_changed = (race_changed & has_progress) | (quaked & table.rules.board.face_up)
    if view.decision == Decision.PREPARE and not (search.goes_on | search.is_first_layout):
        stage = Stage.SPINNING  # as for STOP, or the net's errors would decide between the two
    rivals, judged = 0.0, 0.0
    search.work += 2
    for seat in features.each_seat(table):
        player, before, kept = table.players[seat], view.players[seat], search.accumulators[seat]
        place_changed = map_changed | _sails_differently(player, before)
        is_busy = (seat == view.seat) | (seat == table.active) | extras_changed
        rest_changed = is_busy | place_changed | _holds_differently(table, player, before)
        if search.is_first_layout:  # A bystander's place in line for Kuro is not worth the time.
            rest_changed |= FIRST_MEANS + features.means_of(table, seat) != kept.means
        odds = kept.odds
        if rest_changed | race_changed:
            search.work += 1
            race, place, rest = load(kept.race), load(kept.place), load(kept.rest)
            inputs.bucket, inputs.amounts[Amount.SHOT] = kept.bucket, kept.shot
            if race_changed | has_progress:  # Extras are made from it.
                features.describe_race(inputs, scales, table, seat)
                race = weigh(net, inputs, RACE)
            if place_changed:
                features.describe_place(inputs, scales, table, player)
                place = weigh(net, inputs, PLACE)
            if rest_changed:
                features.describe_goods(inputs, scales, table, seat, stage)
                features.describe_turn(inputs, scales, table, seat, player, stage)
                rest = weigh(net, inputs, GOODS) + network.weigh_turn(net, inputs)
            sums = (race + place) + rest
            if seat == view.seat:
                hand = network.weigh_shown_hand(net, game.seats[seat].hand, player.hand_size)
                store(search.own_sums, sums + hand)
                search.own_bucket = inputs.bucket
            else:
                odds = _odds_hidden(net, sums, player, inputs.bucket)
        rivals, judged = rivals + odds, odds if seat == search.judged else judged
    search.rivals_odds = rivals
    own = odds_of(strength(net, load(search.own_sums), search.own_bucket))
    return (own if search.judged == view.seat else judged) / (own + rivals)


@compiled
def chance_with(search: Search, own_strength: float) -> float:
    """Against the rivals of the latest table evaluated."""
    odds = odds_of(own_strength)
    return odds / (odds + search.rivals_odds)


@compiled
def _holds_differently(table: View, player: Player, before: Player) -> bool:
    goods = (player.berrys != before.berrys) | (player.meat != before.meat)
    for thing in range(FIRST_COUNTER, FIRST_COUNTER + table.packed.counter_count):
        goods |= player.goods[thing] != before.goods[thing]
    gear = (player.launcher != before.launcher) | (player.storm != before.storm)
    pieces = (player.hand_size != before.hand_size) | (player.in_hand != before.in_hand)
    return goods | gear | pieces


@compiled
def _sails_differently(player: Player, before: Player) -> bool:
    moved = (player.x != before.x) | (player.y != before.y)
    gusts = (player.current != before.current) | (player.wind != before.wind)
    return moved | gusts | (player.aim != before.aim) | (player.last_island != before.last_island)
