"""From a table to the chances of winning."""

from simulator.game.events import Event
from simulator.game.state import Game, Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.float_vectors import Matrix, Vector, load, matrix_at, store
from simulator.rules.pieces import NOBODY
from strategies.builtin.expert.describing import (
    describe,
    describe_goods,
    describe_place,
    describe_race,
    describe_turn,
    means_of,
    stage_of,
)
from strategies.builtin.expert.layout import GOODS, PLACE, RACE, TURN, Amount
from strategies.builtin.expert.mind import Mind
from strategies.builtin.expert.net import (
    Inputs,
    odds_of,
    strength,
    weigh,
    weigh_hidden_hand,
    weigh_shown_hand,
)


@compiled
def weigh_all(net: Matrix, inputs: Inputs) -> Vector:
    standing = weigh(net, inputs, RACE) + weigh(net, inputs, GOODS)
    return standing + weigh(net, inputs, PLACE) + weigh(net, inputs, TURN)


@compiled_apart
def open_odds(mind: Mind, table: View, seat: int, stage: int) -> float:
    """A player's odds to somebody who sees no hand."""
    net, size = matrix_at(mind.net), table.players[seat].hand_size
    describe(mind.inputs, mind.scales, table, seat, stage)
    return odds_of(strength(net, weigh_all(net, mind.inputs) + weigh_hidden_hand(net, size)))


@compiled_apart
def size_up(mind: Mind, view: View, stage: int) -> float:
    """Take an impression of each player, before any trial. Gives the deciding player's chance."""
    net, inputs, rivals = matrix_at(mind.net), mind.inputs, 0.0
    mind.work += 2 * len(view.players)
    for seat in range(len(view.players)):
        player, impression = view.players[seat], mind.impressions[seat]
        describe(inputs, mind.scales, view, seat, stage)
        race, place = weigh(net, inputs, RACE), weigh(net, inputs, PLACE)
        store(impression.race, race)
        store(impression.place, place)
        impression.shot, impression.means = inputs.amounts[Amount.SHOT], means_of(view, seat)
        sums = (race + place) + (weigh(net, inputs, GOODS) + weigh(net, inputs, TURN))
        if seat == view.seat:
            store(mind.own_sums, sums + weigh_shown_hand(net, view.hand, player.hand_size))
        else:
            impression.odds = odds_of(
                strength(net, sums + weigh_hidden_hand(net, player.hand_size))
            )
            rivals += impression.odds
    mind.rivals_odds = rivals
    return chance_with(mind, strength(net, load(mind.own_sums)))


@compiled
def chance_after_trial(mind: Mind, view: View, game: Game) -> float:
    """The deciding player's, in a game that has gone on from the view."""
    if game.winner != NOBODY:
        return 1.0 if game.winner == view.seat else 0.0
    table, net, inputs, rivals = game.table, matrix_at(mind.net), mind.inputs, 0.0
    map_moved = (table.berth != view.berth) | (game.counts[Event.EARTHQUAKES] != 0)
    stage = stage_of(table)
    mind.work += 2
    for seat in range(len(table.players)):
        player, before, impression = table.players[seat], view.players[seat], mind.impressions[seat]
        place_changed = map_moved | _sails_differently(player, before)
        is_busy = (seat == view.seat) | (seat == table.active)
        changed = is_busy | game.crew_moved | place_changed | _holds_differently(player, before)
        if not changed and means_of(table, seat) == impression.means:
            rivals += impression.odds
            continue
        mind.work += 1
        race, place, shot = load(impression.race), load(impression.place), impression.shot
        if game.crew_moved:
            describe_race(inputs, mind.scales, table, seat)
            race = weigh(net, inputs, RACE)
        if place_changed:
            describe_place(inputs, mind.scales, table, player)
            place, shot = weigh(net, inputs, PLACE), inputs.amounts[Amount.SHOT]
        describe_goods(inputs, mind.scales, table, seat, stage)
        describe_turn(inputs, table, seat, stage, shot)
        sums = (race + place) + (weigh(net, inputs, GOODS) + weigh(net, inputs, TURN))
        if seat == view.seat:
            hand = weigh_shown_hand(net, game.seats[seat].hand, player.hand_size)
            store(mind.own_sums, sums + hand)
        else:
            rivals += odds_of(strength(net, sums + weigh_hidden_hand(net, player.hand_size)))
    mind.rivals_odds = rivals
    return chance_with(mind, strength(net, load(mind.own_sums)))


@compiled
def chance_with(mind: Mind, own_strength: float) -> float:
    """Against the rivals of the latest table judged."""
    odds = odds_of(own_strength)
    return odds / (odds + mind.rivals_odds)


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
