"""Follows what each player gains that is of use, in their own turns and in the others'. Compiled.

It slows play, so it is done only for the arms that ask.
"""

from math import ceil
from statistics import fmean, median

from simulator.basics.structs import clear, resize
from simulator.engine.workspace import Asset, Outcome, Workspace
from simulator.game.conditions import held
from simulator.game.events import Event, Fate, event_keys, event_of, payments_for
from simulator.game.state import Game
from simulator.game.turn import next_seat
from simulator.native import compiled, compiled_apart
from simulator.native.bits import has, members, only_if
from simulator.rules.edition import effects_of
from simulator.rules.effects import Verb, When
from simulator.rules.goods import UNLIMITED, Good, Kind, Thing
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_PLAYERS
from simulator.rules.sums import comparisons_in
from simulator.rules.uses import helps, live_effects, sign_by_effects, signs_of

STREAK = 5  # empty turns of one player in a row
CARD = 100  # what a card adds to a fortune
LARGEST_CHANGE = 100 * CARD  # so that no sum of squares overflows
PRINTED_PAYMENTS: dict[int, tuple[int, ...]] = {
    Thing.BERRYS: (Event.BERRYS_ON_CARDS, Event.BERRYS_ON_MEAT, Event.BERRYS_ON_LAUNCHERS),
    Thing.MEAT: (Event.MEAT_ON_LAUNCHES,),
}


def list_assets(workspace: Workspace, rules: Rules) -> None:
    """Aim and wind are left out: they count by what they then bring."""
    effects, signs = effects_of(rules), signs_of(rules)
    goods = [good for good in effects.goods.values() if good.thing in signs]
    goods = [good for good in goods if good.kind not in (Kind.BOOST, Kind.SHARED)]
    resize(workspace.assets, len(goods))
    for good, asset in zip(goods, workspace.assets, strict=True):
        asset.thing, asset.least, asset.enough = good.thing, _least(good, rules), UNLIMITED
        asset.worth = signs[good.thing] * _cards_worth(good, rules) * CARD
        if good.thing == Thing.MEAT and sign_by_effects(Thing.MEAT, rules, signs) <= 0:
            asset.enough = rules.launch.meat * rules.crew.to_win
        events = _payments(good, rules)
        resize(asset.payments, len(events))
        for place, event in enumerate(events):
            asset.payments[place] = event
    workspace.cards_of_use = sum(
        1 << number
        for number, card in enumerate(effects.cards)
        if card.when == When.PLAYED and helps(card, rules, signs)
    )


def _cards_worth(good: Good, rules: Rules) -> float:
    """One of a counter has no price, so its usual reward is taken for a card."""
    if not good.id:
        return abs(good.price(rules)) / rules.prices.card or 1
    steps = (step for each in live_effects(rules) for step in each.steps if step.good == good)
    rewards = [s.amount for s in steps if s.verb == Verb.GAIN and isinstance(s.amount, int)]
    return 1 / max(fmean(rewards or [1]), 1)


def _least(good: Good, rules: Rules) -> int:
    """The smallest gain that is felt: a tenth of a usual price, or a thirtieth of a goal."""
    if good.thing == Thing.BERRYS:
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
            paid = [
                s for s in effect.steps if (s.verb, s.good, s.condition) == (Verb.LOSE, good, None)
            ]
            keys |= {event_of(effect, step) for step in paid if not step.involves_target}
            keys |= {payments_for(effect)} if good.thing == Thing.BERRYS else set()
    own = [number for number, key in enumerate(event_keys(rules)) if key in keys]
    return [*PRINTED_PAYMENTS.get(good.thing, ()), *own]


@compiled
def _holding(workspace: Workspace, seat: int, asset: Asset) -> int:
    game = workspace.game
    if asset.thing == Thing.CREW:
        return game.table.players[seat].crew_progress
    if asset.thing != Thing.CARDS:
        return min(held(game.table.players[seat], asset.thing), asset.enough)
    cards = 0
    for card in members(workspace.cards_of_use & game.seats[seat].held, 0):
        cards += game.seats[seat].hand[card]
    return cards


@compiled
def _spent(game: Game, seat: int, asset: Asset, cards_of_use: int) -> int:
    """So far in the game. Within a turn, it grows by what the mover spends."""
    spent = 0
    for event in asset.payments:
        spent += game.counts[event]
    if asset.thing == Thing.CARDS:
        for card in range(len(game.table.hand)):
            spent += game.card_counts[card][seat][Fate.PLAYED] * has(cards_of_use, card)
    return spent


@compiled
def _take_stock(workspace: Workspace, seat: int) -> tuple[bool, int]:
    """Whether this seat has gained since stock was last taken, and the change in its fortune."""
    gains, fortune, has_gained = workspace.gains, 0.0, False
    for place in range(len(workspace.assets)):
        asset = workspace.assets[place]
        holding = _holding(workspace, seat, asset)
        had = holding + _spent(workspace.game, seat, asset, workspace.cards_of_use)
        has_gained |= (asset.worth > 0) & (had >= gains.had[place] + asset.least)
        gains.had[place] = had
        fortune += asset.worth * holding
    change, gains.fortunes[seat] = fortune - gains.fortunes[seat], fortune
    return has_gained, round(min(max(change, -LARGEST_CHANGE), LARGEST_CHANGE))


@compiled_apart
def follow_gains(workspace: Workspace, is_over: bool) -> None:
    """Before each turn, and as the game ends."""
    table, gains = workspace.game.table, workspace.gains
    outcome = workspace.outcomes[workspace.played]
    sums = workspace.totals.gains[outcome.batch]
    if table.turn == 0:
        clear(gains)
        for seat in range(len(table.players)):
            _take_stock(workspace, seat)
    else:
        _count_turn(workspace, outcome, table.active)
    if is_over:
        for seat in range(len(table.players)):
            sums.cards_left += table.players[seat].hand_size
        sums.cards_played += workspace.game.cards_played - workspace.game.counts[Event.ACTIONS_USED]
    else:
        _, change = _take_stock(workspace, next_seat(table))
        sums.others += change
        sums.others_squared += change * change


@compiled
def _count_turn(workspace: Workspace, outcome: Outcome, seat: int) -> None:
    gains, sums = workspace.gains, workspace.totals.gains[outcome.batch]
    has_gained, change = _take_stock(workspace, seat)
    sums.own += change
    sums.own_squared += change * change
    in_a_row = gains.empty_in_a_row[seat] = (gains.empty_in_a_row[seat] + 1) * (not has_gained)
    person = outcome.persons[seat] % MAX_PLAYERS
    sums.empty_turns[person] += not has_gained
    sums.empty_streaks[person] += (in_a_row == STREAK) & (not has(gains.had_streak, seat))
    gains.had_streak |= only_if(seat, in_a_row == STREAK)
