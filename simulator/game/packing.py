"""Packs the rules for the engine. This is plain Python, and runs once for many games."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from simulator.basics.structs import resize
from simulator.game.choices import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    FIRST_ACTION,
    FIRST_PLAY_OF,
    GEAR_PURCHASES,
    PLAYS_OF,
    is_printed_attack,
)
from simulator.game.conditions import compares
from simulator.game.events import (
    event_keys,
    event_of,
    events_of_role,
    offers_of,
    payments_for,
    picks_of,
    spins_of,
    start_of,
    uses_of,
)
from simulator.game.packed import (
    FIRST_HOUSE_RULE,
    FIRST_OPTION,
    NO_EFFECT,
    NO_SUM,
    NO_VERB,
    SECTORS,
    TRAIT_SETS,
    PackedEffect,
    PackedRules,
    PackedStep,
    Trait,
    numbered_effects,
)
from simulator.native import text_key
from simulator.rules.edition import effects_of
from simulator.rules.effects import (
    NOTHING,
    VARIABLES,
    Effect,
    Effects,
    Opcode,
    Operation,
    Quantity,
    Step,
    Sum,
    Target,
    Variable,
    Verb,
    When,
    Who,
    variables_in,
)
from simulator.rules.goods import Kind, Thing
from simulator.rules.luck import FRACTIONS
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import CARD_KINDS, MAX_CREW, Card
from simulator.rules.sums import Comparison, comparisons_in, postfix

# Clockwise from the top-left corner: 0 is before the board, 1 its middle, 2 beyond it.
BERTH_PLACES = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1))


def pack(packed: PackedRules, rules: Rules) -> None:
    """`packed` must be empty."""
    packed.whole_crew = (1 << rules.crew.kinds) - 1
    packed.tokens_to_launch = {
        Ending.LAUNCH: 1,
        Ending.OWN: 1,
        Ending.LAUNCH_TOGETHER: rules.crew.to_win,
        Ending.COLLECT: MAX_CREW + 1,
    }[rules.ending]
    packed.aboard_to_win = MAX_CREW + 1 if rules.ending == Ending.OWN else rules.crew.to_win
    packed.last_turn = rules.limits.rounds * rules.players
    packed.has_fixed_places = bool(rules.board.places)
    effects = effects_of(rules)
    secrets = effects.numbered_secrets
    for island, secret in enumerate(at for at in secrets for _ in range(int(secrets[at].weight))):
        packed.secrets[island] = secret
    packed.progress_goods = _goods_in(effects.progress)
    if not all(map(_is_watched, variables_in(effects.progress))):
        packed.unwatched_seats = (1 << rules.players) - 1
    packer = _Packer(packed, effects, event_keys(rules))
    for number, effect in numbered_effects(effects).items():
        packer.effect(packed.effects[number], effect)
    packer.goods_and_roles(rules)
    _pack_cards(packed, effects, rules.crew.kinds)
    _pack_wheel(packed, effects.faces)
    _pack_shop(packed, rules)
    lines = (-1, rules.board.size // 2, rules.board.size)
    for berth, (column, row) in enumerate(BERTH_PLACES):
        packed.berth_x[berth], packed.berth_y[berth] = lines[column], lines[row]
    for when in When:
        packed.first_rule[when] = NO_EFFECT
    for place, rule in reversed(list(enumerate(effects.house, FIRST_HOUSE_RULE))):
        packed.effects[place].next_rule = packed.first_rule[rule.when]
        packed.first_rule[rule.when] = place
        if any(step.verb == Verb.WIN for step in rule.steps):
            packed.prizes |= 1 << place - FIRST_HOUSE_RULE


def _goods_in(expression: Sum | None) -> int:
    return sum({1 << each.quantity for each in variables_in(expression) if each.good})


def _is_watched(variable: Variable) -> bool:
    """Whether each change of it is marked in `Game.progress_moved`."""
    is_crew = variable.quantity in (Thing.CREW, Quantity.ABOARD, Quantity.OBTAINED)
    return is_crew or bool(variable.good and variable.good.id)


class _Packer:
    """Packs all that refers to a sum, an event or an option, each of which becomes a number."""

    def __init__(self, packed: PackedRules, effects: Effects, events: Sequence[str]) -> None:
        self.packed, self.effects = packed, effects
        self.events = {key: number for number, key in enumerate(events)}
        self.options = {each.id: at for at, each in enumerate(effects.options, FIRST_OPTION)}
        self.sums: dict[Sum | None, int] = {None: NO_SUM}
        packed.event_count, packed.program_length = len(events), NO_SUM + 1
        for each in effects.sums:
            self.sums[each] = packed.program_length
            for opcode, operand in postfix(each):
                instruction = packed.programs[packed.program_length]
                instruction.opcode, instruction.operand = opcode, operand
                packed.program_length += 1
        packed.progress = self.sums[effects.progress]

    def effect(self, into: PackedEffect, effect: Effect) -> None:
        into.id_key, into.when, into.target = text_key(effect.id), effect.when, effect.target
        into.mirror, into.designed = effect.mirror, effect.designed
        into.price, into.per_turn = effect.price, effect.per_turn
        into.condition = self.sums[effect.condition]
        into.goods_asked = _goods_in(effect.condition)
        into.target_condition = self.sums[effect.target_condition]
        into.spins, into.uses, into.offers, into.picks, into.payments = (
            self.events.get(key_of(effect), 0)
            for key_of in (spins_of, uses_of, offers_of, picks_of, payments_for)
        )
        resize(into.steps, len(effect.steps))
        for step, packed_step in zip(effect.steps, into.steps, strict=True):
            self._step(packed_step, step, effect)
        is_watched = effect.mirror and When.ATTACKED in (each.when for each in self.effects.house)
        is_repeated = any(step.one_at_a_time and step.amount != 1 for step in into.steps)
        into.is_immediate = not (effect.designed or is_watched or is_repeated)
        into.first_step.verb = NO_VERB
        if effect.steps:
            into.first_step = into.steps[0]

    def _step(self, into: PackedStep, step: Step, effect: Effect) -> None:
        into.who, into.verb, into.thing, into.token = step.who, step.verb, step.thing, step.token
        into.condition, into.involves_target = self.sums[step.condition], step.involves_target
        if isinstance(step.amount, int):
            into.amount = step.amount
        else:
            into.amount, into.sum = 1, self.sums[step.amount]
        if (step.verb, step.thing) == (Verb.GAIN, Thing.CARDS):
            cards = self.effects.cards
            into.one_at_a_time = any(each.designed and each.when == When.DRAWN for each in cards)
        else:
            into.one_at_a_time = step.good is not None and step.good.kind == Kind.PIECES
        if event := event_of(effect, step):
            into.event = self.events[event]
        into.option_count = len(step.options)
        for place, option in enumerate(step.options):
            into.options[place] = NO_EFFECT if option.id == NOTHING else self.options[option.id]

    def goods_and_roles(self, rules: Rules) -> None:
        packed, roles = self.packed, self.effects.roles
        for thing, good in self.effects.goods.items():
            into = packed.goods[thing]
            into.id_key, into.is_shared = text_key(good.key), good.kind == Kind.SHARED
            into.most, into.price = good.most, good.price(rules)
            into.enough = min(good.enough(rules), good.most)
            into.at_start, packed.start_goods[thing] = (
                self.events.get(start_of(good), 0),
                good.start,
            )
        packed.counter_count = len(self.effects.counters)
        resize(packed.roles, len(roles))
        for role, packed_role in zip(roles, packed.roles, strict=True):
            packed_role.id_key = text_key(role.id)
            packed_role.deals, packed_role.wins = (self.events[key] for key in events_of_role(role))


def _pack_shop(packed: PackedRules, rules: Rules) -> None:
    prices = rules.prices
    shop = {BUY_CARD: prices.card, BUY_MEAT: prices.meat, BUY_LAUNCHER: prices.launcher}
    for berrys in range(len(packed.affordable)):
        packed.affordable[berrys] = sum(1 << each for each in shop if shop[each] <= berrys)
    packed.useful_actions = ~(GEAR_PURCHASES if rules.ending == Ending.COLLECT else 0)


def _pack_wheel(packed: PackedRules, faces: Sequence[Effect]) -> None:
    packed.face_count = len(faces)
    sums = list(accumulate(face.weight for face in faces))
    edges = [round(weight / sums[-1] * FRACTIONS) for weight in sums]
    for face, edge in enumerate(edges):
        packed.wheel_edges[face] = edge
    for sector in range(SECTORS):
        packed.sector_faces[sector] = bisect_right(edges, sector * (FRACTIONS // SECTORS))


def _pack_cards(packed: PackedRules, effects: Effects, crew_kinds: int) -> None:
    cards, lacks_a_token = effects.cards, Operation(Opcode.LESS, VARIABLES["obtained"], crew_kinds)
    deck = [card for card, effect in enumerate(cards) for _ in range(int(effect.weight))]
    for place, card in enumerate(deck):
        packed.deck[place] = card
    packed.deck_size = len(deck)
    designed = [card for card, effect in enumerate(cards) if effect.designed]
    actions = range(FIRST_ACTION, FIRST_ACTION + len(effects.actions))
    packed.actions = sum(1 << action for action in actions)
    resize(packed.designed_plays, len(designed) + len(actions))
    for place, card in enumerate([*sorted(designed, key=lambda card: cards[card].id), *actions]):
        packed.designed_plays[place] = card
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
                for traits in _trait_sets_that_pass(comparisons_in(effect.target_condition) or []):
                    packed.attacks_on[traits] |= 1 << FIRST_PLAY_OF[card]
            elif card != Card.MIRROR:
                packed.free_plays |= PLAYS_OF[card]


def _can_be_looked_up(card: int, effect: Effect) -> bool:
    """Whether it is played in the printed way, and asks at most whether its target has things."""
    aim = Target.CHOSEN if is_printed_attack(card) else Target.NOBODY
    is_plain = card < CARD_KINDS and effect.target == aim and effect.condition is None
    tests = comparisons_in(effect.target_condition)
    return (
        is_plain
        and tests is not None
        and all(
            variable.whose == Who.TARGET
            and variable.key.upper() in Trait.__members__
            and number == 0
            for variable, _, number in tests
        )
    )


def _trait_sets_that_pass(condition: Sequence[Comparison]) -> Iterable[int]:
    passing: Iterable[int] = range(TRAIT_SETS)
    for comparison in condition:
        trait = Trait[comparison.variable.key.upper()]
        passing = [each for each in passing if compares(each >> trait & 1, comparison.relation, 0)]
    return passing
