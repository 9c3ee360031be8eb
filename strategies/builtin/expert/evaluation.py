"""From a table to the chances of winning."""

from typing import Annotated

from simulator.basics.structs import Row, Size
from simulator.game.choices import CHOICE_LIMIT
from simulator.game.events import Event
from simulator.game.state import Game, Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.float_vectors import Matrix, StoredVector, Vector, load, matrix_at, store
from simulator.rules.luck import Stream
from simulator.rules.pieces import MAX_CARD_KINDS, MAX_PLAYERS, NOBODY
from strategies.builtin.expert.features import (
    GOODS,
    PLACE,
    RACE,
    TURN,
    Amount,
    Inputs,
    Scales,
    describe,
    describe_goods,
    describe_place,
    describe_race,
    describe_turn,
    means_of,
    stage_of,
)
from strategies.builtin.expert.network import (
    odds_of,
    strength,
    weigh,
    weigh_hidden_hand,
    weigh_shown_hand,
)


class Accumulator:
    """What the hidden units get from one player as the real table stands. Most trials leave it."""

    race: StoredVector
    place: StoredVector
    shot: float
    means: int
    odds: float  # with its hand hidden


class Search:
    """An expert's memory. It holds nothing of the game: a decision rests on its view."""

    luck: Stream  # every bot's memory starts with one; this one deals the imagined games
    net: int  # the address of the weights, which all seats and threads share
    knows_rules: bool  # Clear it for each game, so that no trial depends on an earlier game's.
    explains: bool  # whether `values` must be exact, and chances even for sailing
    work: int  # tables evaluated so far

    scales: Scales
    copies: Annotated[Row[int], Size(MAX_CARD_KINDS)]  # of each card in the box
    accumulators: Annotated[Row[Accumulator], Size(MAX_PLAYERS)]
    inputs: Inputs
    pawn: Player

    standing: float  # the chance if it stops preparing now
    # Of the latest table evaluated.
    own_sums: StoredVector
    rivals_odds: float
    # Of the latest trial.
    luck_met: int
    could_mirror: int  # a set of seats

    values: Annotated[Row[float], Size(CHOICE_LIMIT)]  # of the legal choices
    game: Game  # in which choices are tried


@compiled
def weigh_all(net: Matrix, inputs: Inputs) -> Vector:
    standing = weigh(net, inputs, RACE) + weigh(net, inputs, GOODS)
    return standing + weigh(net, inputs, PLACE) + weigh(net, inputs, TURN)


@compiled_apart
def open_odds(search: Search, table: View, seat: int, stage: int) -> float:
    """A player's odds to somebody who sees no hand."""
    net, size = matrix_at(search.net), table.players[seat].hand_size
    describe(search.inputs, search.scales, table, seat, stage)
    return odds_of(strength(net, weigh_all(net, search.inputs) + weigh_hidden_hand(net, size)))


@compiled_apart
def evaluate_root(search: Search, view: View, stage: int) -> float:
    """Fill each player's accumulator, before any trial. Gives the deciding player's chance."""
    net, inputs, rivals = matrix_at(search.net), search.inputs, 0.0
    search.work += 2 * len(view.players)
    for seat in range(len(view.players)):
        player, accumulator = view.players[seat], search.accumulators[seat]
        describe(inputs, search.scales, view, seat, stage)
        race, place = weigh(net, inputs, RACE), weigh(net, inputs, PLACE)
        store(accumulator.race, race)
        store(accumulator.place, place)
        accumulator.shot, accumulator.means = inputs.amounts[Amount.SHOT], means_of(view, seat)
        sums = (race + place) + (weigh(net, inputs, GOODS) + weigh(net, inputs, TURN))
        if seat == view.seat:
            store(search.own_sums, sums + weigh_shown_hand(net, view.hand, player.hand_size))
        else:
            accumulator.odds = odds_of(
                strength(net, sums + weigh_hidden_hand(net, player.hand_size))
            )
            rivals += accumulator.odds
    search.rivals_odds = rivals
    return chance_with(search, strength(net, load(search.own_sums)))


@compiled
def chance_after_trial(search: Search, view: View, game: Game) -> float:
    """The deciding player's, in a game that has gone on from the view."""
    if game.winner != NOBODY:
        return 1.0 if game.winner == view.seat else 0.0
    table, net, inputs, rivals = game.table, matrix_at(search.net), search.inputs, 0.0
    map_moved = (table.berth != view.berth) | (game.counts[Event.EARTHQUAKES] != 0)
    stage = stage_of(table)
    search.work += 2
    for seat in range(len(table.players)):
        player, before, accumulator = (
            table.players[seat],
            view.players[seat],
            search.accumulators[seat],
        )
        place_changed = map_moved | _sails_differently(player, before)
        is_busy = (seat == view.seat) | (seat == table.active)
        changed = is_busy | game.crew_moved | place_changed | _holds_differently(player, before)
        if not changed and means_of(table, seat) == accumulator.means:
            rivals += accumulator.odds
            continue
        search.work += 1
        race, place, shot = load(accumulator.race), load(accumulator.place), accumulator.shot
        if game.crew_moved:
            describe_race(inputs, search.scales, table, seat)
            race = weigh(net, inputs, RACE)
        if place_changed:
            describe_place(inputs, search.scales, table, player)
            place, shot = weigh(net, inputs, PLACE), inputs.amounts[Amount.SHOT]
        describe_goods(inputs, search.scales, table, seat, stage)
        describe_turn(inputs, table, seat, stage, shot)
        sums = (race + place) + (weigh(net, inputs, GOODS) + weigh(net, inputs, TURN))
        if seat == view.seat:
            hand = weigh_shown_hand(net, game.seats[seat].hand, player.hand_size)
            store(search.own_sums, sums + hand)
        else:
            rivals += odds_of(strength(net, sums + weigh_hidden_hand(net, player.hand_size)))
    search.rivals_odds = rivals
    return chance_with(search, strength(net, load(search.own_sums)))


@compiled
def chance_with(search: Search, own_strength: float) -> float:
    """Against the rivals of the latest table evaluated."""
    odds = odds_of(own_strength)
    return odds / (odds + search.rivals_odds)


@compiled
def _holds_differently(player: Player, before: Player) -> bool:
    goods = (player.berrys != before.berrys) | (player.meat != before.meat)
    gear = (player.launcher != before.launcher) | (player.storm != before.storm)
    return goods | gear | (player.hand_size != before.hand_size)


@compiled
def _sails_differently(player: Player, before: Player) -> bool:
    """No effect moves a pawn."""
    gusts = (player.current != before.current) | (player.wind != before.wind)
    return gusts | (player.aim != before.aim)
