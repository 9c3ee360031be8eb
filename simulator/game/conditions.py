"""An effect's conditions, and whom it targets. These read only what lies open."""

from simulator.game.packed import Condition, PackedEffect
from simulator.game.state import Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, first_from, has, members, only, only_if
from simulator.rules.effects import Quantity, Target
from simulator.rules.goods import MAX_THINGS, Thing


@compiled
def obtained(player: Player) -> int:
    return player.in_hand | player.aboard


@compiled
def progress(player: Player) -> int:
    """How near a player is to winning: one for each token in hand, and two for each aboard."""
    return player.progress


@compiled
def round_number(table: View) -> int:
    return max(table.turn - 1, 0) // len(table.players) + 1


@compiled
def behind(table: View, player: Player) -> int:
    most = 0
    for other in table.players:
        most = max(most, progress(other))
    return most - progress(player)


@compiled
def held(player: Player, thing: int) -> int:
    """The things that the rulebook speaks of have fields, and all others share a row."""
    if thing == Thing.BERRYS:
        return player.berrys
    if thing == Thing.MEAT:
        return player.meat
    if thing == Thing.CARDS:
        return player.hand_size
    if thing == Thing.CREW:
        return count(player.in_hand)
    if thing == Thing.LAUNCHER:
        return int(player.launcher)
    if thing == Thing.STORM:
        return int(player.storm)
    if thing == Thing.CURRENT:
        return int(player.current)
    if thing == Thing.AIM:
        return player.aim
    return player.wind if thing == Thing.WIND else player.goods[thing]


@compiled
def quantity_of(table: View, seat: int, quantity: int) -> int:
    player = table.players[seat]
    if quantity < MAX_THINGS:
        return held(player, quantity)
    if quantity == Quantity.ABOARD:
        return count(player.aboard)
    if quantity == Quantity.OBTAINED:
        return count(obtained(player))
    if quantity == Quantity.BEHIND:
        return behind(table, player)
    if quantity == Quantity.SEAT:
        return seat + 1
    if quantity == Quantity.AGE_RANK:
        return player.age_rank
    if quantity == Quantity.ROUND:
        return round_number(table)
    if quantity == Quantity.PLAYERS:
        return len(table.players)
    raise NotImplementedError("a quantity has no case")


@compiled
def compares(value: int, relation: int, number: int) -> bool:
    return has(relation, int(value >= number) + int(value > number))


@compiled_apart
def meets(table: View, seat: int, condition: Condition) -> bool:
    for comparison in condition:
        value = quantity_of(table, seat, comparison.quantity)
        if not compares(value, comparison.relation, comparison.number):
            return False
    return True


@compiled_apart
def targets_of(table: View, effect: PackedEffect, you: int) -> int:
    """The set of an effect's targets. For `chosen`, of those that can be chosen."""
    passing = 0
    for seat in range(len(table.players)):
        passing |= only_if(seat, seat != you and meets(table, seat, effect.target_condition))
    if passing == 0 or effect.target == Target.CHOSEN or effect.target == Target.OTHERS:
        return passing
    best = first_from(passing, you)
    for seat in members(passing, you):
        if _claim(table.players[seat], effect.target) > _claim(table.players[best], effect.target):
            best = seat
    return only(best)


@compiled
def _claim(player: Player, target: int) -> int:
    """The more, the better a player fits this kind of target."""
    if target == Target.LEADER:
        return progress(player)
    if target == Target.LAST:
        return -progress(player)
    if target == Target.RICHEST:
        return player.berrys
    if target == Target.POOREST:
        return -player.berrys
    if target == Target.NEXT:
        return 0
    raise NotImplementedError("a target has no case")
