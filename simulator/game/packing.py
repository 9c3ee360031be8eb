"""Packs the rules for the engine. This is plain Python, and runs once for many games."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from simulator.basics.structs import resize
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
from simulator.game.events import event_keys, event_of, spins_of, uses_of
from simulator.game.packed import (
    FIRST_FACE,
    FIRST_HOUSE_RULE,
    ISLAND_CARDS,
    NO_EFFECT,
    NO_VERB,
    SECTORS,
    TRAIT_SETS,
    Condition,
    PackedEffect,
    PackedRules,
    Trait,
)
from simulator.native import text_key
from simulator.rules.edition import effects_of
from simulator.rules.effects import (
    Comparison,
    Effect,
    Quantity,
    Relation,
    Step,
    Target,
    Verb,
    When,
    Who,
)
from simulator.rules.goods import GOODS, Kind, Thing
from simulator.rules.luck import FRACTIONS
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import CARD_KINDS, MAX_CREW, Card, Secret

# Clockwise from the top-left corner: 0 is before the board, 1 its middle, 2 beyond it.
BERTH_PLACES = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1))


def pack(packed: PackedRules, rules: Rules) -> None:
    """`packed` must be empty."""
    packed.whole_crew = (1 << rules.crew.kinds) - 1
    packed.tokens_to_launch = {
        Ending.LAUNCH: 1,
        Ending.LAUNCH_TOGETHER: rules.crew.to_win,
        Ending.COLLECT: MAX_CREW + 1,
    }[rules.ending]
    packed.last_turn = rules.limits.rounds * rules.players
    packed.has_fixed_places = bool(rules.board.places)
    secrets = [Secret[name.upper()] for name, copies in rules.islands for _ in range(copies)]
    for island, secret in enumerate(secrets):
        packed.secrets[island] = secret

    effects, events = effects_of(rules), event_keys(rules)
    packed.event_count = len(events)
    draws = Step(Who.YOU, Verb.GAIN, GOODS[Thing.CARDS], rules.rewards.cards)
    places = {
        0: effects.cards,
        FIRST_FACE: effects.faces,
        FIRST_HOUSE_RULE: effects.house,
        ISLAND_CARDS: [Effect("cards", "Cards", When.SPUN, (draws,))],
    }
    draws_can_wait = any(card.designed and card.when == When.DRAWN for card in effects.cards)
    for first, group in places.items():
        for place, effect in enumerate(group, first):
            _pack_effect(packed.effects[place], effect, events, draws_can_wait)
    _pack_cards(packed, effects.cards, rules.crew.kinds)
    _pack_wheel(packed, effects.faces)
    _pack_shop(packed, rules)
    for good in GOODS.values():
        into = packed.goods[good.thing]
        into.most, into.price = good.most, good.price(rules)
        into.enough = min(good.enough(rules), good.most)
    lines = (-1, rules.board.size // 2, rules.board.size)
    for berth, (column, row) in enumerate(BERTH_PLACES):
        packed.berth_x[berth], packed.berth_y[berth] = lines[column], lines[row]
    for when in When:
        packed.first_rule[when] = NO_EFFECT
    for place, rule in reversed(list(enumerate(effects.house, FIRST_HOUSE_RULE))):
        packed.effects[place].next_rule = packed.first_rule[rule.when]
        packed.first_rule[rule.when] = place


def _pack_effect(
    slot: PackedEffect, effect: Effect, events: Sequence[str], draws_can_wait: bool
) -> None:
    slot.id_key = text_key(effect.id)
    slot.when, slot.target = effect.when, effect.target
    slot.mirror, slot.designed = effect.mirror, effect.designed
    if effect.when == When.SPUN:
        slot.spins = events.index(spins_of(effect))
    if effect.designed:
        slot.uses = events.index(uses_of(effect))
    _pack_condition(slot.condition, effect.condition)
    _pack_condition(slot.target_condition, effect.target_condition)
    resize(slot.steps, len(effect.steps))
    for step, into in zip(effect.steps, slot.steps, strict=True):
        into.who, into.verb, into.thing = step.who, step.verb, step.thing
        into.amount, into.involves_target = step.amount, step.involves_target
        into.times, into.at_once = 1, step.amount
        draws_at_once = (step.verb, step.thing) == (Verb.GAIN, Thing.CARDS) and not draws_can_wait
        if step.good and step.good.kind == Kind.PIECES and not draws_at_once:
            into.times, into.at_once = step.amount, 1
        if event := event_of(effect, step):
            into.event = events.index(event)
    slot.first_step.verb = NO_VERB
    if len(effect.steps) <= 1 and not effect.designed:
        slot.is_immediate = all(step.times == 1 for step in slot.steps)
        if slot.is_immediate and effect.steps:
            slot.first_step = slot.steps[0]


def _pack_condition(slot: Condition, condition: Sequence[Comparison]) -> None:
    resize(slot, len(condition))
    for comparison, into in zip(condition, slot, strict=True):
        into.quantity, into.relation = comparison.quantity, comparison.relation
        into.number = comparison.number


def _pack_shop(packed: PackedRules, rules: Rules) -> None:
    prices = rules.prices
    shop = {BUY_CARD: prices.card, BUY_MEAT: prices.meat, BUY_LAUNCHER: prices.launcher}
    for berrys in range(len(packed.affordable)):
        packed.affordable[berrys] = sum(
            1 << each for each, price in shop.items() if price <= berrys
        )
    packed.useful_actions = ~(GEAR_PURCHASES if rules.ending == Ending.COLLECT else 0)


def _pack_wheel(packed: PackedRules, faces: Sequence[Effect]) -> None:
    sums = list(accumulate(face.weight for face in faces))
    edges = [round(weight / sums[-1] * FRACTIONS) for weight in sums]
    for face, edge in enumerate(edges):
        packed.wheel_edges[face] = edge
    for sector in range(SECTORS):
        packed.sector_faces[sector] = bisect_right(edges, sector * (FRACTIONS // SECTORS))


def _pack_cards(packed: PackedRules, cards: Sequence[Effect], crew_kinds: int) -> None:
    lacks_a_token = (Comparison(Quantity.OBTAINED, Relation.LESS, crew_kinds),)
    deck = [card for card, effect in enumerate(cards) for _ in range(int(effect.weight))]
    for place, card in enumerate(deck):
        packed.deck[place] = card
    packed.deck_size = len(deck)
    designed = [card for card, effect in enumerate(cards) if effect.designed]
    resize(packed.designed_cards, len(designed))
    for place, card in enumerate(sorted(designed, key=lambda card: cards[card].id)):
        packed.designed_cards[place] = card
    packed.printed_plays = sum(PLAYS_OF[card] for card in Card if card not in designed)
    for card, effect in enumerate(cards):
        if effect.when == When.DRAWN:
            packed.drawn_cards |= 1 << card
        elif card == Card.RECRUIT and (effect.condition, effect.target) == (
            lacks_a_token,
            Target.NOBODY,
        ):
            packed.looked_up_plays[card] = packed.recruiting_plays = PLAYS_OF[card]
        elif not _can_be_looked_up(card, effect):
            packed.conditional_cards |= 1 << card
        else:
            packed.looked_up_plays[card] = PLAYS_OF[card]
            if effect.target == Target.CHOSEN:
                for traits in _trait_sets_that_pass(effect.target_condition):
                    packed.attacks_on[traits] |= 1 << FIRST_PLAY_OF[card]
            elif card != Card.MIRROR:
                packed.free_plays |= PLAYS_OF[card]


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
