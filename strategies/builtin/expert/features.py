"""What the net is told of a player, and the row of its weights that each input has.

All of it lies open on the table, and none of it is advice.

An input is an amount, which scales its row, or a pick, which takes one row of several. Inputs come
in four parts that change at different times, so that a part which has not changed is not weighed
again: the race for the crew, the player's goods, its place on the board, and its turn. Extras,
which only some editions have, go with the turn.
"""

from collections.abc import Iterable
from enum import auto
from itertools import accumulate
from typing import Annotated

from simulator.basics.enums import GameEnum
from simulator.basics.structs import Row, Single, Size, Small
from simulator.game import board
from simulator.game.board import FARTHEST, clamp
from simulator.game.conditions import obtained, progress
from simulator.game.launch import hit_chance_at, hit_chance_of, is_ready
from simulator.game.packed import NO_SUM
from simulator.game.prepare import spendable
from simulator.game.state import Phase, Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import all_below, count, has, members, only
from simulator.native.vectors import place_of_least, places_at_most
from simulator.rules import pieces
from simulator.rules.goods import FIRST_COUNTER
from simulator.rules.model import TimeUp
from simulator.rules.pieces import MAX_COUNTERS, MAX_CREW, MAX_ISLANDS, MAX_PLAYERS, Secret

# Raise this when rows are added. The first layout ends with OUTPUT, and later rows start as zero.
FIRST_LAYOUT, LAYOUT = 1, 2


class Stage(GameEnum):
    """How far the mover's turn has come."""

    PREPARING = 0
    SPINNING = 1  # it has stopped preparing
    AT_SEA = 2
    RESTING = 3  # it has sailed and explored
    LANDED = 4  # and has yet to spin the wheel; one for each Secret


WAITING = Stage.LANDED + len(Secret)  # then one for each other player, by turns to wait


class Amount(GameEnum):
    # The race.
    TO_BOARD = 0
    TO_FIND = auto()
    BAG_ODDS = auto()  # that a token from the bag is a new one
    ROUND = auto()
    LATE_LEAD = auto()  # where the leader wins on time
    # Goods.
    BERRYS = auto()
    MEAT = auto()
    SHORTFALL = auto()  # of the price of a launch
    AIM = auto()
    WIND = auto()
    # Place. A shot is the chance of a hit.
    SHOT = auto()
    SHOT_ONE_BERTH_ON = auto()
    SHOT_TWO_BERTHS_ON = auto()
    SHOT_THREE_BERTHS_ON = auto()
    SHOT_FROM_NEXT_ISLAND = auto()
    LANDING_ODDS = auto()
    NEAREST = auto()
    SECOND_NEAREST = auto()
    COMPANY = auto()  # islands within one spin
    # Turn.
    EQUIPPED_SHOT = auto()
    ARMED_SHOT = auto()
    SHOT_THIS_TURN = auto()


class Pick(GameEnum):
    # The race.
    CREW = 0
    SOURCES = auto()  # rivals who hold a token that this player lacks
    COVETED = auto()  # rivals who lack a token that this player holds
    THREAT = auto()  # how near the best rival is to winning
    LEAD = auto()
    TIME = auto()
    SEAT = auto()
    AGE = auto()
    # Goods.
    BERRYS = auto()
    GEAR = auto()
    SHOTS = auto()  # the launches that it could pay for, and the tokens to launch
    PURSE = auto()  # what it can still do in this turn
    MEANS = auto()  # its place in line for playing Kuro, and whether any rival has meat
    # Place.
    NEAREST = auto()
    # Turn.
    STAGE = auto()


AMOUNTS, PICKS = len(Amount), len(Pick)
# Each part's first amount and the one after its last; then the same for its picks.
RACE = (0, int(Amount.BERRYS), 0, int(Pick.BERRYS))
GOODS = (RACE[1], int(Amount.SHOT), RACE[3], int(Pick.NEAREST))
PLACE = (GOODS[1], int(Amount.EQUIPPED_SHOT), GOODS[3], int(Pick.STAGE))
TURN = (PLACE[1], AMOUNTS, PLACE[3], PICKS)
Part = tuple[int, int, int, int]

FEW, SOME, MANY = 4, 8, 16  # a count is told apart up to one of these

_CHOICES = {
    Pick.CREW: (MAX_CREW + 1) ** 2,
    Pick.SOURCES: FEW,
    Pick.COVETED: FEW,
    Pick.THREAT: SOME,
    Pick.LEAD: SOME,
    Pick.TIME: 1 + 3 * SOME,
    Pick.SEAT: MAX_PLAYERS,
    Pick.AGE: MAX_PLAYERS,
    Pick.BERRYS: MANY,
    Pick.GEAR: 4 * FEW,
    Pick.SHOTS: 2 * FEW * FEW,
    Pick.PURSE: 1 + 16,
    Pick.MEANS: 2 * FEW,
    Pick.NEAREST: 2 * SOME,
    Pick.STAGE: WAITING + MAX_PLAYERS - 1,
}
# The amounts' rows come first, in their order.
FIRST_ROW = tuple(accumulate((_CHOICES[pick] for pick in Pick), initial=AMOUNTS))
HIDDEN_HAND = FIRST_ROW[PICKS]  # one for each size
SHOWN_HAND = HIDDEN_HAND + SOME  # the same
CARD = SHOWN_HAND + SOME  # one for each kind
OUTPUT = CARD + pieces.MAX_CARD_KINDS  # what each hidden unit adds to a player's strength
SQUARED = OUTPUT + 1  # and what its square adds
BUCKET = SQUARED + 1  # more for OUTPUT, by the tokens still to board, and whether any is in hand
POLICY = BUCKET + 2 * FEW  # the rows before OUTPUT over again: see policy.py

# Extras. A number of unknown size has a row for each of these limits, and for each small value.
LIMITS = (16, 64, 1024)
NUMBER_ROWS = len(LIMITS) + SOME
COUNTER = POLICY + OUTPUT
PROGRESS, AHEAD, BEHIND, ROLE = (COUNTER + (MAX_COUNTERS + n) * NUMBER_ROWS for n in range(4))
LANDED_ON = ROLE + pieces.MAX_ROLES  # one for each secret
IN_REACH = LANDED_ON + pieces.MAX_SECRETS + 1  # the same, for the islands that lie face up
ROWS = IN_REACH + pieces.MAX_SECRETS + 1
MOST_EXTRAS = (MAX_COUNTERS + 3) * (len(LIMITS) + 1) + 2 + MAX_ISLANDS


BERTHS_AHEAD = 4
MOST_MEALS = 6.0  # the meat for so many launches is all that the net can tell apart
LONG_GAME = 40  # rounds


class Extra:
    row: Small
    amount: Single


class Inputs:
    """All that the net is told of one player, but for its cards."""

    amounts: Annotated[Row[Single], Size(AMOUNTS)]
    picks: Annotated[Row[Small], Size(PICKS)]  # each is the number of a row
    bucket: Small  # and so is this
    progress: int
    best_rival: int  # its progress
    extra_count: Small
    extras: Annotated[Row[Extra], Size(MOST_EXTRAS)]


@compiled
def pick(inputs: Inputs, which: int, choice: int) -> None:
    inputs.picks[which] = FIRST_ROW[which] + choice


class Scales:
    """What follows from the rules alone, worked out once."""

    per_berry: float  # amounts are scaled to lie near 1, whatever the prices
    per_meat: float
    per_meat_price: float
    per_step: float
    per_turn: float
    longest_spin: int
    has_extras: bool
    shots: Annotated[Row[Single], Size(FARTHEST + 1)]  # by the cells to the ship, with no aim
    landing_odds: Annotated[Row[float], Size(FARTHEST + 1)]  # by the steps to go


@compiled_apart
def work_out_scales(scales: Scales, table: View) -> None:
    rules, faces = table.rules, table.rules.spinner.faces
    scales.per_berry = 3 / (rules.prices.card + rules.prices.meat + rules.prices.launcher)
    scales.per_meat, scales.per_meat_price = 1 / max(rules.launch.meat, 1), 1 / rules.prices.meat
    scales.per_turn, scales.longest_spin = 1 / len(table.players), 1
    for steps in range(FARTHEST + 1):
        scales.landing_odds[steps] = 0.0
        scales.shots[steps] = _scaled_shot(min(hit_chance_at(table, steps), 1.0))
    for face in faces:
        scales.longest_spin = max(scales.longest_spin, min(face, FARTHEST))
        for steps in range(min(face, FARTHEST) + 1):
            scales.landing_odds[steps] += 1 / len(faces)
    scales.per_step = 3 / rules.board.size
    scales.has_extras = rules.board.face_up or table.packed.progress != NO_SUM
    scales.has_extras |= table.packed.counter_count + len(table.packed.roles) > 0
    for island in range(MAX_ISLANDS):
        scales.has_extras |= table.packed.secrets[island] > Secret.UNKNOWN


@compiled
def each_seat(table: View) -> Iterable[int]:
    """LLVM would vectorise a `range`, which for so few seats is three times slower."""
    return members(all_below(len(table.players)), 0)


@compiled
def stage_of(table: View) -> int:
    """Once the effects in progress have run."""
    return Stage.PREPARING if table.phase <= Phase.PREPARING else Stage.RESTING


@compiled
def stage_after_sailing(table: View, goal: int, landed: bool) -> int:
    return Stage.LANDED + min(table.known[goal], Secret.UNKNOWN) if landed else Stage.AT_SEA


@compiled
def describe_race(inputs: Inputs, scales: Scales, table: View, seat: int) -> None:
    player, to_win = table.players[seat], table.rules.crew.to_win
    mine, sources, coveted, best = obtained(player), 0, 0, -pieces.LARGEST_RESULT
    for other in each_seat(table):
        rival = table.players[other]
        sources += rival.in_hand & ~mine != 0
        coveted += player.in_hand & ~obtained(rival) != 0
        best = best if other == seat else max(best, progress(table, other))
    inputs.progress, inputs.best_rival = progress(table, seat), best
    new = tokens = 0
    for token in range(len(table.bag)):
        tokens += table.bag[token]
        new += table.bag[token] * (not has(mine, token))
    to_board, lead = max(to_win - count(player.aboard), 0), inputs.progress - best
    inputs.amounts[Amount.TO_BOARD] = to_board - 2.0
    inputs.amounts[Amount.TO_FIND] = max(to_win - count(mine), 0) - 1.5
    inputs.amounts[Amount.BAG_ODDS] = 2 * new / max(tokens, 1) - 1
    inputs.amounts[Amount.ROUND] = min(table.turn * scales.per_turn * (1 / LONG_GAME), 1.5) - 0.5
    pick(inputs, Pick.CREW, to_board * (MAX_CREW + 1) + count(player.in_hand))
    inputs.bucket = BUCKET + 2 * min(to_board, FEW - 1) + (player.in_hand != 0)
    pick(inputs, Pick.SOURCES, min(sources, FEW - 1))
    pick(inputs, Pick.COVETED, min(coveted, FEW - 1))
    pick(inputs, Pick.THREAT, clamp(2 * to_win - best, 0, SOME - 1))
    pick(inputs, Pick.LEAD, clamp(lead + SOME // 2, 0, SOME - 1))
    pick(inputs, Pick.SEAT, seat)
    pick(inputs, Pick.AGE, player.age_rank - 1)
    time, late_lead = 0, 0.0
    if table.rules.time_up == TimeUp.LEADER:
        rounds_left = (table.packed.last_turn - table.turn) // len(table.players)
        time = 1 + 3 * min(rounds_left, SOME - 1) + clamp(lead + 1, 0, 2)
        late_lead = 2 * clamp(lead, -MANY, MANY) / (2 + rounds_left)
    pick(inputs, Pick.TIME, time)
    inputs.amounts[Amount.LATE_LEAD] = late_lead


@compiled
def price_of_a_launch(table: View, player: Player) -> int:
    prices = table.rules.prices
    meat = max(table.rules.launch.meat - player.meat, 0)
    return prices.launcher * (not player.launcher) + prices.meat * meat


@compiled
def means_of(table: View, seat: int) -> int:
    """All that a player's goods are told of the others'."""
    player, poorer, with_meat = table.players[seat], 0, 0
    for other in each_seat(table):
        rival = table.players[other]
        poorer += rival.berrys * 8 + rival.age_rank < player.berrys * 8 + player.age_rank
        with_meat += rival.meat > 0
    return min(poorer, FEW - 1) * 2 + (with_meat > (player.meat > 0))


@compiled
def describe_goods(inputs: Inputs, scales: Scales, table: View, seat: int, stage: int) -> None:
    player, rules = table.players[seat], table.rules
    spare = player.berrys - rules.prices.launcher * (not player.launcher)
    # The half keeps a whole number from being rounded down.
    meals = (player.meat + 0.5) * scales.per_meat
    shots = (player.meat + int((spare + 0.5) * scales.per_meat_price) + 0.5) * scales.per_meat
    shortfall = max(price_of_a_launch(table, player) - player.berrys, 0)
    inputs.amounts[Amount.BERRYS] = min(player.berrys * scales.per_berry, 8.0) - 1
    inputs.amounts[Amount.MEAT] = min(meals, MOST_MEALS) - 1
    inputs.amounts[Amount.SHORTFALL] = min(shortfall * scales.per_berry, 6.0) - 1
    inputs.amounts[Amount.AIM] = min(player.aim, 100) * 0.04
    inputs.amounts[Amount.WIND] = min(player.wind, 12) * 0.3
    pick(inputs, Pick.BERRYS, min(player.berrys, MANY - 1))
    pick(inputs, Pick.GEAR, min(int(meals), FEW - 1) * 4 + player.launcher * 2 + player.storm)
    launches = min(int(shots), FEW - 1) * (spare >= 0) * FEW + min(count(player.in_hand), FEW - 1)
    pick(inputs, Pick.SHOTS, launches * 2 + player.launcher)
    pick(inputs, Pick.MEANS, means_of(table, seat))
    purse = 0
    if seat == table.active and stage == Stage.PREPARING:
        berrys, prices = _to_spend(table), rules.prices
        purse = 1 + (berrys >= prices.card) + 2 * (berrys >= prices.meat)
        purse += 4 * ((berrys >= prices.launcher) & (not player.launcher))
        purse += 8 * (table.launches_made < rules.launch.per_turn)
    pick(inputs, Pick.PURSE, purse)


@compiled
def can_pay_for_a_launch(table: View) -> bool:
    launches_left = table.launches_made < table.rules.launch.per_turn
    return launches_left & (price_of_a_launch(table, table.mover) <= _to_spend(table))


@compiled
def _to_spend(table: View) -> int:
    return table.mover.berrys if table.phase == Phase.STARTING else spendable(table)


@compiled
def _scaled_shot(chance: float) -> float:
    return 4 * chance - 1.6


@compiled
def _shot(scales: Scales, table: View, player: Player, x: int, y: int, berths_on: int) -> float:
    ship_x, ship_y = board.berth_cell(table, (table.berth + berths_on) % pieces.BERTHS)
    cells = board.steps_between(ship_x - x, ship_y - y, False)
    if player.aim == 0 and player.dexterity == 1:
        return scales.shots[cells]
    return _scaled_shot(hit_chance_of(table, player, cells))


@compiled
def _islands_in_a_spin(scales: Scales, table: View, player: Player) -> int:
    islands = all_below(table.island_count) & ~board.only_island(player.last_island)
    return islands & places_at_most(player.distances, scales.longest_spin)


@compiled
def describe_place(inputs: Inputs, scales: Scales, table: View, player: Player) -> None:
    for berths_on in range(BERTHS_AHEAD):
        shot = _shot(scales, table, player, player.x, player.y, berths_on)
        inputs.amounts[Amount.SHOT + berths_on] = shot
    islands = all_below(table.island_count) & ~board.only_island(player.last_island)
    nearest = place_of_least(player.distances, islands)
    steps = player.distances[nearest]
    second = player.distances[place_of_least(player.distances, islands ^ only(nearest))]
    x, y = board.nearest_cell(table, nearest, player.x, player.y)
    in_reach = _islands_in_a_spin(scales, table, player)
    inputs.amounts[Amount.SHOT_FROM_NEXT_ISLAND] = _shot(scales, table, player, x, y, 0)
    inputs.amounts[Amount.LANDING_ODDS] = 3 * scales.landing_odds[max(steps - player.wind, 0)] - 2
    inputs.amounts[Amount.NEAREST] = steps * scales.per_step - 0.5
    inputs.amounts[Amount.SECOND_NEAREST] = second * scales.per_step - 0.7
    inputs.amounts[Amount.COMPANY] = min(count(in_reach), 12) * 0.25 - 1.25
    pick(inputs, Pick.NEAREST, min(steps, SOME - 1) * 2 + player.current)


@compiled
def describe_turn(
    inputs: Inputs, scales: Scales, table: View, seat: int, player: Player, stage: int
) -> None:
    """`inputs` must hold the amount SHOT, and for extras the race. `player` may have sailed."""
    shot = inputs.amounts[Amount.SHOT] * 1.0
    equipped = price_of_a_launch(table, player) <= player.berrys
    can_launch = seat == table.active and stage == Stage.PREPARING and can_pay_for_a_launch(table)
    inputs.amounts[Amount.EQUIPPED_SHOT] = shot * equipped
    inputs.amounts[Amount.ARMED_SHOT] = shot * (equipped & is_ready(table, player))
    inputs.amounts[Amount.SHOT_THIS_TURN] = (shot + 1.6) * 0.5 * can_launch
    wait = seat - table.active + len(table.players) * (seat < table.active)
    pick(inputs, Pick.STAGE, WAITING + wait - 1 if wait else stage)
    inputs.extra_count = 0
    if scales.has_extras:
        _describe_extras(inputs, scales, table, player, wait == 0 and stage >= Stage.LANDED)


@compiled_apart
def _describe_extras(
    inputs: Inputs, scales: Scales, table: View, player: Player, has_landed: bool
) -> None:
    packed = table.packed
    for counter in range(packed.counter_count):
        _add_number(inputs, COUNTER + counter * NUMBER_ROWS, player.goods[FIRST_COUNTER + counter])
    if packed.progress != NO_SUM:
        own, best = inputs.progress, inputs.best_rival
        _add_number(inputs, PROGRESS, own)
        _add_number(inputs, AHEAD if own > best else BEHIND, abs(own - best))
    if len(packed.roles):
        _add_extra(inputs, ROLE + player.role, 1.0)
    if has_landed:
        _add_extra(inputs, LANDED_ON + table.known[player.last_island], 1.0)
    if table.rules.board.face_up:
        for island in members(_islands_in_a_spin(scales, table, player), 0):
            odds = scales.landing_odds[player.distances[island]]
            _add_extra(inputs, IN_REACH + table.known[island], odds)


@compiled
def _add_number(inputs: Inputs, first_row: int, number: int) -> None:
    if number > 0:
        _add_extra(inputs, first_row + len(LIMITS) + min(number, SOME) - 1, 1.0)
        for row, limit in enumerate(LIMITS):
            _add_extra(inputs, first_row + row, 4 * min(number, limit) / limit)


@compiled
def _add_extra(inputs: Inputs, row: int, amount: float) -> None:
    extra = inputs.extras[inputs.extra_count]
    extra.row, extra.amount = row, amount
    inputs.extra_count += 1


@compiled_apart
def describe(inputs: Inputs, scales: Scales, table: View, seat: int, stage: int) -> None:
    describe_race(inputs, scales, table, seat)
    describe_goods(inputs, scales, table, seat, stage)
    describe_place(inputs, scales, table, table.players[seat])
    describe_turn(inputs, scales, table, seat, table.players[seat], stage)
