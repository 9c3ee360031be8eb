"""Fills the box from the rules. This is plain Python, and runs once for many games."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from simulator.basics.structs import Row, resize
from simulator.game.box import (
    FIRST_FACE,
    FIRST_HOUSE_RULE,
    ISLAND_CARDS,
    NO_EFFECT,
    SECTORS,
    TRAIT_SETS,
    Box,
    BoxedEffect,
    Condition,
    Deed,
    Trait,
)
from simulator.game.choices import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    FIRST_PLAY_OF,
    GEAR_PURCHASES,
    PLAYS_OF,
    is_printed_attack,
)
from simulator.game.conditions import compares
from simulator.game.counters import counter_names, counter_of, spins_of, uses_of
from simulator.native import text_key
from simulator.rules.edition import effects_of
from simulator.rules.effects import (
    Comparison,
    Effect,
    Quantity,
    Relation,
    Step,
    Target,
    Thing,
    Verb,
    When,
    Who,
)
from simulator.rules.limits import MAX_CREW
from simulator.rules.luck import FRACTIONS
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import CARD_KINDS, Card, Secret

ONE_AT_A_TIME = (Thing.CARDS, Thing.CREW)
# Clockwise from the top-left corner: 0 is before the board, 1 its middle, 2 beyond it.
BERTH_PLACES = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1))


def pack(box: Box, rules: Rules) -> None:
    """The box must be empty."""
    box.whole_crew = (1 << rules.crew.kinds) - 1
    box.tokens_to_launch = {
        Ending.LAUNCH: 1,
        Ending.LAUNCH_TOGETHER: rules.crew.to_win,
        Ending.COLLECT: MAX_CREW + 1,
    }[rules.ending]
    box.last_turn = rules.limits.rounds * rules.players
    box.has_fixed_places = bool(rules.board.places)
    secrets = [Secret[name.upper()] for name, copies in rules.islands for _ in range(copies)]
    for island, secret in enumerate(secrets):
        box.secrets[island] = secret

    effects, counters = effects_of(rules), counter_names(rules)
    box.counters = len(counters)
    draws = Step(Who.YOU, Verb.GAIN, Thing.CARDS, rules.rewards.cards)
    places = {
        0: effects.cards,
        FIRST_FACE: effects.faces,
        FIRST_HOUSE_RULE: effects.house,
        ISLAND_CARDS: [Effect("cards", "Cards", When.SPUN, (draws,))],
    }
    draws_can_wait = any(card.designed and card.when == When.DRAWN for card in effects.cards)
    for first, group in places.items():
        for place, effect in enumerate(group, first):
            _pack_effect(box.effects[place], effect, counters, draws_can_wait)
    _pack_cards(box, effects.cards, rules.crew.kinds)
    _pack_wheel(box, effects.faces)
    _pack_shop(box, rules)
    lines = (-1, rules.board.size // 2, rules.board.size)
    for berth, (column, row) in enumerate(BERTH_PLACES):
        box.berth_x[berth], box.berth_y[berth] = lines[column], lines[row]
    for when in When:
        box.first_rule[when] = NO_EFFECT
    for place, rule in reversed(list(enumerate(effects.house, FIRST_HOUSE_RULE))):
        box.effects[place].next_rule = box.first_rule[rule.when]
        box.first_rule[rule.when] = place


def _fill(row: Row[int], numbers: Sequence[int]) -> None:
    resize(row, len(numbers))
    for place, number in enumerate(numbers):
        row[place] = number


def _pack_effect(
    boxed: BoxedEffect, effect: Effect, counters: Sequence[str], draws_can_wait: bool
) -> None:
    boxed.id_key = text_key(effect.id)
    boxed.when, boxed.target = effect.when, effect.target
    boxed.mirror, boxed.designed = effect.mirror, effect.designed
    if effect.when == When.SPUN:
        boxed.spins = counters.index(spins_of(effect))
    if effect.designed:
        boxed.uses = counters.index(uses_of(effect))
    _pack_condition(boxed.condition, effect.condition)
    _pack_condition(boxed.target_condition, effect.target_condition)
    resize(boxed.steps, len(effect.steps))
    for step, packed in zip(effect.steps, boxed.steps, strict=True):
        packed.who, packed.verb, packed.thing = step.who, step.verb, step.thing
        packed.amount, packed.involves_target = step.amount, step.involves_target
        packed.deed = Deed[step.verb.name + (f"_{step.thing.name}" if step.thing else "")]
        packed.times, packed.at_once = step.amount if step.thing in ONE_AT_A_TIME else 1, 1
        if packed.deed == Deed.GAIN_CARDS and not draws_can_wait:
            packed.times, packed.at_once = 1, step.amount
        if counter := counter_of(effect, step):
            packed.counter = counters.index(counter)
    if len(effect.steps) <= 1 and not effect.designed:
        boxed.is_one_deed = all(step.times == 1 for step in boxed.steps)
        if boxed.is_one_deed and effect.steps:
            boxed.first_step = boxed.steps[0]


def _pack_condition(boxed: Condition, condition: Sequence[Comparison]) -> None:
    resize(boxed, len(condition))
    for comparison, packed in zip(condition, boxed, strict=True):
        packed.quantity, packed.relation = comparison.quantity, comparison.relation
        packed.number = comparison.number


def _pack_shop(box: Box, rules: Rules) -> None:
    prices = rules.prices
    shop = {BUY_CARD: prices.card, BUY_MEAT: prices.meat, BUY_LAUNCHER: prices.launcher}
    for berrys in range(len(box.affordable)):
        box.affordable[berrys] = sum(1 << each for each, price in shop.items() if price <= berrys)
    box.useful_actions = ~(GEAR_PURCHASES if rules.ending == Ending.COLLECT else 0)


def _pack_wheel(box: Box, faces: Sequence[Effect]) -> None:
    sums = list(accumulate(face.weight for face in faces))
    edges = [round(weight / sums[-1] * FRACTIONS) for weight in sums]
    for face, edge in enumerate(edges):
        box.wheel_edges[face] = edge
    for sector in range(SECTORS):
        box.sector_faces[sector] = bisect_right(edges, sector * (FRACTIONS // SECTORS))


def _pack_cards(box: Box, cards: Sequence[Effect], crew_kinds: int) -> None:
    lacks_a_token = (Comparison(Quantity.OBTAINED, Relation.LESS, crew_kinds),)
    deck = [card for card, effect in enumerate(cards) for _ in range(int(effect.weight))]
    for place, card in enumerate(deck):
        box.deck[place] = card
    box.deck_size = len(deck)
    designed = [card for card, effect in enumerate(cards) if effect.designed]
    _fill(box.designed_cards, sorted(designed, key=lambda card: cards[card].id))
    box.printed_plays = sum(PLAYS_OF[card] for card in Card if card not in designed)
    for card, effect in enumerate(cards):
        if effect.when == When.DRAWN:
            box.drawn_cards |= 1 << card
        elif card == Card.RECRUIT and (effect.condition, effect.target) == (
            lacks_a_token,
            Target.NOBODY,
        ):
            box.looked_up_plays[card] = box.recruiting_plays = PLAYS_OF[card]
        elif not _can_be_looked_up(card, effect):
            box.fussy_cards |= 1 << card
        else:
            box.looked_up_plays[card] = PLAYS_OF[card]
            if effect.target == Target.CHOSEN:
                for traits in _trait_sets_that_pass(effect.target_condition):
                    box.attacks_on[traits] |= 1 << FIRST_PLAY_OF[card]
            elif card != Card.MIRROR:
                box.free_plays |= PLAYS_OF[card]


def _can_be_looked_up(card: int, effect: Effect) -> bool:
    """Whether it is played in the printed way, and asks at most whether its target has things."""
    aim = Target.CHOSEN if is_printed_attack(card) else Target.NOBODY
    is_plain = card < CARD_KINDS and effect.target == aim and not effect.condition
    return is_plain and all(
        comparison.quantity.name in Trait.__members__ and comparison.number == 0
        for comparison in effect.target_condition
    )


def _trait_sets_that_pass(condition: Sequence[Comparison]) -> Iterable[int]:
    passing: Iterable[int] = range(TRAIT_SETS)
    for comparison in condition:
        trait = Trait[comparison.quantity.name]
        passing = [each for each in passing if compares(each >> trait & 1, comparison.relation, 0)]
    return passing
