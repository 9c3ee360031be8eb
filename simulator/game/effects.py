"""Rules 22 to 30: playing a card, and running the effects in progress: Mirrors, then steps."""

from simulator.basics.structs import copy_into
from simulator.game import frames
from simulator.game.announcing import ask, note, note_card, tell
from simulator.game.choices import FIRST_ACTION, UNAIMED, Decision
from simulator.game.conditions import meets, options_open, step_amount, targets_of
from simulator.game.deck import spend_card
from simulator.game.events import Event, Fate
from simulator.game.explore import spin_and_set_off
from simulator.game.holdings import add_berrys, set_current
from simulator.game.packed import FIRST_OPTION, NO_EFFECT, PackedStep
from simulator.game.state import Frame, Game, Phase, Profile
from simulator.game.steps import do_step
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, first, first_from, has, members, only, only_if
from simulator.rules.effects import Target, When, Who
from simulator.rules.pieces import MAX_STEPS_IN_A_TURN, Card

YES_OR_NO = 0b11


@compiled_apart
def play_card(game: Game, card: int, chosen: int) -> None:
    """Or use an action. `chosen` is a seat, or UNAIMED."""
    table = game.table
    seat, effect = table.active, table.packed.effects[card]
    targets, target = 0, seat
    if effect.target != Target.NOBODY:
        targets = targets_of(table, effect, seat) if chosen == UNAIMED else only(chosen)
        target, table.card = first_from(targets, seat), card
    if card >= FIRST_ACTION:
        _pay_for_action(game, card)
    else:
        spend_card(game, seat, card)
    if targets and (card < FIRST_ACTION or effect.mirror):
        note(game, Event.ATTACKS, seat, 1, target)
        for attacked in members(targets, 0):
            game.attacks_suffered[attacked] += 1
    if card == Card.MIRROR:
        set_current(game, seat, False)
        note(game, Event.CURRENTS_LIFTED, seat, 1, 0)
    elif effect.is_immediate and not (effect.mirror & (game.seats[target].hand[Card.MIRROR] > 0)):
        tell(game, "effect", card, seat, targets)
        step = effect.first_step
        do_step(game, step, target if step.who == Who.TARGET else seat, target, step.amount)
    else:
        frames.begin(game, card, seat, targets, 0)


@compiled
def _pay_for_action(game: Game, action: int) -> None:
    table, effect = game.table, game.table.packed.effects[action]
    table.action_uses[action - FIRST_ACTION] += 1
    game.actions_counted &= ~only(action)
    add_berrys(game, table.active, -effect.price)
    table.budget -= effect.price
    note(game, Event.ACTIONS_USED, table.active, 1, action)
    note(game, effect.payments, table.active, effect.price, 0)


@compiled_apart
def run_effects(game: Game) -> None:
    """Until none is left, somebody must decide, or the game is over."""
    table = game.table
    while table.depth and not game.waiting and table.phase != Phase.OVER:
        frame = table.frames[table.depth - 1]
        if frame.step == frames.QUEUED:
            _try_house_rule(game, frame.effect, frame.you)
        elif frame.step == frames.LANDED:
            table.depth -= 1
            if frame.targets:
                spin_and_set_off(game, frame.you, False)
        elif frame.unasked:
            _warn_next_target(game, frame)
        elif frame.repeats:
            _move_one_piece(game, frame)
        elif frame.pending or _go_to_next_step(game, frame):
            _run_step(game, frame)


@compiled
def _try_house_rule(game: Game, rule: int, seat: int) -> None:
    table = game.table
    table.depth -= 1
    next_rule = table.packed.effects[rule].next_rule
    if next_rule != NO_EFFECT:
        frames.push(table, next_rule, seat, frames.QUEUED)
    frames.set_off(game, rule, seat)


@compiled
def _warn_next_target(game: Game, frame: Frame) -> None:
    """First come its house rules. Then it may mirror, and if it does, so may the attacker."""
    target = first_from(frame.unasked, frame.you)
    attacker, defender = _pair(frame, target)
    if has(frame.unwarned, target):
        frame.unwarned ^= only(target)
        frames.set_off_house_rules(game, When.ATTACKED, target)
    elif game.seats[defender].hand[Card.MIRROR] > 0:
        game.table.rival = attacker
        ask(game, defender, Decision.MIRROR, YES_OR_NO)
    else:
        frame.unasked ^= only(target)


@compiled_apart
def answer_attack(game: Game, mirrored: bool) -> None:
    table = game.table
    frame = table.frames[table.depth - 1]
    target = first_from(frame.unasked, frame.you)
    if mirrored:
        spend_card(game, table.seat, Card.MIRROR)
        if table.card >= FIRST_ACTION:
            note(game, Event.ACTIONS_MIRRORED, table.rival, 1, table.card)
        else:
            note_card(game, Fate.MIRRORED, table.rival, table.card)
        frame.turned ^= only(target)
    if not (mirrored and table.rules.readings.mirror_chain):
        frame.unasked ^= only(target)


@compiled
def _pair(frame: Frame, seat: int) -> tuple[int, int]:
    """Who `you` and `target` are for one target, which may have changed places by a Mirror."""
    return (seat, frame.you) if has(frame.turned, seat) else (frame.you, seat)


@compiled
def _go_to_next_step(game: Game, frame: Frame) -> bool:
    """Says whether that step is to be run for anybody. Past the turn's limit, the effect ends."""
    table, effect = game.table, game.table.packed.effects[frame.effect]
    frame.nesting += effect.designed & (frame.step == frames.UNSTARTED)
    frame.step += 1
    if frame.step == len(effect.steps):
        table.depth -= 1
    elif effect.designed and table.steps_taken == MAX_STEPS_IN_A_TURN:
        note(game, Event.EFFECTS_CUT_SHORT, frame.you, 1, frame.effect)
        table.depth -= 1
    else:
        table.steps_taken += effect.designed
        step = effect.steps[frame.step]
        frame.pending = frame.targets if step.involves_target else only(frame.you)
    return frame.pending != 0


@compiled
def _run_step(game: Game, frame: Frame) -> None:
    """Run the step in hand for the next target."""
    table, step = game.table, game.table.packed.effects[frame.effect].steps[frame.step]
    frame.seat = first_from(frame.pending, frame.you)
    frame.pending ^= only(frame.seat)
    game.effort += 1
    you, target = _pair(frame, frame.seat)
    if not meets(table, step.condition, you, target):
        return
    who = target if step.who == Who.TARGET else you
    amount = step_amount(table, step, you, target, table.roll)
    tell(game, "step", frame.effect, frame.step, who, target, amount)
    if step.option_count:
        _offer_options(game, frame, step, who)
    elif step.one_at_a_time:
        frame.repeats = amount
    else:
        do_step(game, step, who, target, amount)


@compiled_apart
def _move_one_piece(game: Game, frame: Frame) -> None:
    step = game.table.packed.effects[frame.effect].steps[frame.step]
    you, target = _pair(frame, frame.seat)
    frame.repeats -= 1
    game.effort += 1
    if not do_step(game, step, target if step.who == Who.TARGET else you, target, 1):
        frame.repeats = 0


@compiled
def _offer_options(game: Game, frame: Frame, step: PackedStep, chooser: int) -> None:
    """For `do` and `choose`. With only one on offer, it just happens."""
    table, offer = game.table, game.table.offer
    you, target = _pair(frame, frame.seat)
    places = options_open(table, step, you, target)
    if game.profiles[chooser].habit_options:
        places = places & _habitual_place(game.profiles[chooser], step) or places
    copy_into(offer.options, step.options)
    if step.involves_target:
        offer.you, offer.targets, offer.turned = you, only(target), 0
    else:
        offer.you, offer.targets, offer.turned = you, frame.targets, frame.turned
        if frame.step == len(table.packed.effects[frame.effect].steps) - 1:
            table.depth -= 1  # The option takes its caller's place.
    if count(places) > 1:
        for place in members(places, 0):
            if step.options[place] != NO_EFFECT:
                note(game, table.packed.effects[step.options[place]].offers, chooser, 1, 0)
        table.rival = you if chooser == target else target
        ask(game, chooser, Decision.CHOOSE, places)
    elif places:
        _begin_option(game, offer.options[first(places)])


@compiled
def option_bit(option: int) -> int:
    return only(0 if option == NO_EFFECT else 1 + option - FIRST_OPTION)


@compiled
def _habitual_place(profile: Profile, step: PackedStep) -> int:
    """As a set. It is empty if the habit is for another choice."""
    options, places = 0, 0
    for place in range(step.option_count):
        options |= option_bit(step.options[place])
        places |= only_if(place, step.options[place] == profile.habit_pick)
    return places if options == profile.habit_options else 0


@compiled_apart
def pick_option(game: Game, place: int) -> None:
    table, option = game.table, game.table.offer.options[place]
    pick = Event.CHOICES_DECLINED if option == NO_EFFECT else table.packed.effects[option].picks
    note(game, Event.CHOICES, table.seat, 1, 0)
    note(game, pick, table.seat, 1, 0)
    _begin_option(game, option)


@compiled
def _begin_option(game: Game, option: int) -> None:
    offer = game.table.offer
    if option != NO_EFFECT:
        frames.begin(game, option, offer.you, offer.targets, offer.turned)
