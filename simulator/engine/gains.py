"""Follows what each player gains that is of use, in their own turns and in the others'. Compiled.

It slows play, so it is done only for the arms that ask.
"""

from functools import lru_cache
from math import ceil
from statistics import fmean, median

from simulator.basics.structs import allocate, clear, resize
from simulator.engine.workspace import Assets, Outcome, Stock, Workspace
from simulator.game.board import clamp
from simulator.game.conditions import held
from simulator.game.events import Event, Fate, event_keys, event_of, payments_for
from simulator.game.turn import next_seat
from simulator.native import compiled, compiled_apart
from simulator.native.bits import has, members, only_if
from simulator.rules.edition import effects_of
from simulator.rules.effects import Verb, When
from simulator.rules.goods import FIRST_COUNTER, UNLIMITED, Good, Kind, Thing
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_PLAYERS
from simulator.rules.sums import comparisons_in
from simulator.rules.uses import helps, live_effects, progress_slope, sign_by_effects, signs_of

STREAK = 5  # empty turns of one player in a row
CARD = 100  # what a card adds to a fortune
PARTS = 1 << 16  # of a point of fortune: whole numbers add up faster than fractions
LARGEST_CHANGE = 100 * CARD  # so that no sum of squares overflows
PRINTED_PAYMENTS: dict[int, tuple[int, ...]] = {
    Thing.BERRYS: (Event.BERRYS_ON_CARDS, Event.BERRYS_ON_MEAT, Event.BERRYS_ON_LAUNCHERS),
    Thing.MEAT: (Event.MEAT_ON_LAUNCHES,),
}


@lru_cache(maxsize=256)
def assets_of(rules: Rules) -> Assets:
    """Aim and wind are left out: they count by what they then bring."""
    assets, effects, signs = allocate(Assets), effects_of(rules), signs_of(rules)
    goods = [good for good in effects.goods.values() if good.thing in signs]
    goods = [good for good in goods if good.kind not in (Kind.BOOST, Kind.SHARED)]
    resize(assets.goods, len(goods))
    for good, asset in zip(goods, assets.goods, strict=True):
        asset.thing, asset.least, asset.enough = good.thing, _least(good, rules), UNLIMITED
        asset.worth = round(signs[good.thing] * _cards_worth(good, rules) * CARD * PARTS)
        if good.thing == Thing.MEAT and sign_by_effects(Thing.MEAT, rules, signs) <= 0:
            asset.enough = rules.launch.meat * rules.crew.to_win
        events = _payments(good, rules)
        resize(asset.payments, len(events))
        for place, event in enumerate(events):
            asset.payments[place] = event
    for number, card in enumerate(effects.cards):
        is_of_use = card.when == When.PLAYED and helps(card, rules, signs)
        assets.useless_cards |= only_if(number, not is_of_use)
    return assets


def _cards_worth(good: Good, rules: Rules) -> float:
    """One of a counter has no price, so its usual reward is taken for a card."""
    if not good.id:
        return abs(good.price(rules)) / rules.prices.card or 1
    steps = (step for each in live_effects(rules) for step in each.steps if step.good == good)
    rewards = [s.amount for s in steps if s.verb == Verb.GAIN and isinstance(s.amount, int)]
    return 1 / max(fmean(rewards or [1]), 1)


def _least(good: Good, rules: Rules) -> int:
    """The smallest gain that is felt: a tenth of a usual price, or a thirtieth of a goal."""
    if good.thing == Thing.BERRYS and not progress_slope(good.thing, rules):
        usual: float = median(price for _, price in rules.prices)
        return ceil(usual / 10)
    tests = [test for each in effects_of(rules).sums for test in comparisons_in(each) or ()]
    goals = [number for variable, _, number in tests if variable.good == good and number > 0]
    return ceil(min(goals, default=1) / 30)


def _payments(good: Good, rules: Rules) -> list[int]:
    """The events that count it as it is spent: by choice, for certain, and for something of use."""
    keys: set[str | None] = set()
    for effect in effects_of(rules).all if good.kind == Kind.STOCK else ():
        is_chosen = effect.when in (When.PLAYED, When.USED, When.CALLED)
        others = {thing: sign for thing, sign in signs_of(rules).items() if thing != good.thing}
        if is_chosen and helps(effect, rules, others):
            certain = [s for s in effect.steps if s.condition is None and not s.involves_target]
            keys |= {event_of(effect, s) for s in certain if (s.verb, s.good) == (Verb.LOSE, good)}
            keys |= {payments_for(effect)} if good.thing == Thing.BERRYS else set()
    own = [number for number, key in enumerate(event_keys(rules)) if key in keys]
    return [*PRINTED_PAYMENTS.get(good.thing, ()), *own]


@compiled
def _take_stock(workspace: Workspace, seat: int, stock: Stock) -> int:
    """Note what a seat holds that is of use. Gives the change in its fortune."""
    game, gains, player = workspace.game, workspace.gains, workspace.game.table.players[seat]
    for thing in range(FIRST_COUNTER):  # Its length is fixed, so `held` costs no branch.
        stock.held[thing] = held(player, thing)
    for thing in range(FIRST_COUNTER, FIRST_COUNTER + game.table.packed.counter_count):
        stock.held[thing] = player.goods[thing]
    stock.held[Thing.CREW], stock.cards_played = player.crew_progress, game.seats[seat].cards_played
    for card in members(workspace.assets.useless_cards, 0):
        stock.held[Thing.CARDS] -= game.seats[seat].hand[card]
        stock.cards_played -= game.card_counts[card][seat][Fate.PLAYED]
    fortune = 0
    for asset in workspace.assets.goods:
        amount = stock.held[asset.thing] = min(stock.held[asset.thing], asset.enough)
        fortune += asset.worth * amount
    change, gains.fortunes[seat] = fortune - gains.fortunes[seat], fortune
    return clamp((change + PARTS // 2) // PARTS, -LARGEST_CHANGE, LARGEST_CHANGE)


@compiled
def _has_gained(workspace: Workspace) -> bool:
    """Between the two stocks of a turn. What the mover spent in it is no loss."""
    gains, has_gained = workspace.gains, False
    gains.after.held[Thing.CARDS] += gains.after.cards_played - gains.before.cards_played
    for asset in workspace.assets.goods:
        thing, spent = asset.thing, 0
        for event in asset.payments:
            spent += workspace.game.counts[event]
        gain = gains.after.held[thing] - gains.before.held[thing] + spent - gains.spent[thing]
        gains.spent[thing] = spent
        has_gained |= (asset.worth > 0) & (gain >= asset.least)
    return has_gained


@compiled_apart
def follow_gains(workspace: Workspace, is_over: bool) -> None:
    """Before each turn, and as the game ends."""
    table, gains = workspace.game.table, workspace.gains
    outcome = workspace.outcomes[workspace.played]
    sums = workspace.totals.gains[outcome.batch]
    if table.turn == 0:
        _start_following(workspace)
    else:
        _count_turn(workspace, outcome, table.active)
    if is_over:
        for seat in range(len(table.players)):
            sums.cards_left += table.players[seat].hand_size
            sums.cards_played += workspace.game.seats[seat].cards_played
    else:
        change = _take_stock(workspace, next_seat(table), gains.before)
        sums.others += change
        sums.others_squared += change * change


@compiled_apart
def _start_following(workspace: Workspace) -> None:
    clear(workspace.gains)
    for seat in range(len(workspace.game.table.players)):
        _take_stock(workspace, seat, workspace.gains.after)
    _has_gained(workspace)  # It notes what was spent before the first turn.


@compiled
def _count_turn(workspace: Workspace, outcome: Outcome, seat: int) -> None:
    gains, sums = workspace.gains, workspace.totals.gains[outcome.batch]
    change = _take_stock(workspace, seat, gains.after)
    sums.own += change
    sums.own_squared += change * change
    is_empty = not _has_gained(workspace)
    in_a_row = gains.empty_in_a_row[seat] = (gains.empty_in_a_row[seat] + 1) * is_empty
    person = outcome.persons[seat] % MAX_PLAYERS
    sums.empty_turns[person] += is_empty
    sums.empty_streaks[person] += (in_a_row == STREAK) & (not has(gains.had_streak, seat))
    gains.had_streak |= only_if(seat, in_a_row == STREAK)
