"""What an edition's card, action or option is worth to a bot, in Berrys: its steps, priced.

What an opponent gains counts as a loss, and the more so the further on that opponent is.
Without `foresight`, as in stored runs of older formats, each step is judged on the table as it
stands, at the shop's prices.
"""

from collections.abc import Callable
from math import inf

from simulator.game import board
from simulator.game.board import clamp
from simulator.game.choices import FIRST_ACTION, UNAIMED, play_of
from simulator.game.conditions import obtained, progress, targets_of
from simulator.game.crew import tokens_in_bag
from simulator.game.deck import has_room
from simulator.game.frames import LANDED
from simulator.game.holdings import earthquake_moves_islands
from simulator.game.launch import hit_chance_at
from simulator.game.legal import legal_aims
from simulator.game.packed import NO_EFFECT, PackedEffect, PackedStep
from simulator.game.state import Player, View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, has, members, only
from simulator.native.vectors import place_of_least
from simulator.rules.effects import Quantity, Target, Verb, When, Who
from simulator.rules.goods import FIRST_COUNTER, MAX_THINGS, Thing
from simulator.rules.model import Ending
from simulator.rules.pieces import BERTHS, NO_ISLAND, Secret
from strategies import supposing
from strategies.supposing import Supposed, amount_in, as_it_stands, holds_in, quantity_in, suppose

NOTHING = -1
A_WIN = 1_000.0
MOST_ROLLS = 12  # A larger die is sampled, evenly.
FAR = 5  # steps to the nearest island, from which new places for the islands are welcome

# An effect, its step that calls options, that step's you and target, and the options' targets.
Call = tuple[PackedEffect, PackedStep, int, int, int]
# Compiled code cannot recurse, so it is told how to judge a call.
OfCall = Callable[[Supposed, Call], float]


@compiled
def launches_matter(view: View) -> bool:
    return view.rules.ending != Ending.COLLECT


@compiled_apart
def best_designed_play(view: View, foresight: bool) -> int:
    """The play worth most among the edition's own cards and actions, or NOTHING if none gains."""
    # A full hand draws nothing, so a card that does no harm makes room.
    best, most = NOTHING, 0.0 if has_room(view, view.seat) else -1e-9
    table = as_it_stands(view, When.PLAYED, foresight)
    for card in view.packed.designed_plays:
        effect = view.packed.effects[card]
        for aim in members(legal_aims(view, card), view.seat):
            targets = 0 if aim == UNAIMED else only(aim)
            if aim == UNAIMED and effect.target != Target.NOBODY:
                targets = targets_of(view, effect, view.seat)
            worth = _worth_of_playing(table, effect, targets)
            worth = worth if card < FIRST_ACTION or worth > 0 else -inf
            best, most = (play_of(card, aim), worth) if worth > most else (best, most)
    return best


@compiled_apart
def worth_of_using(table: Supposed, effect: PackedEffect) -> float:
    """If the deciding seat set it off, on its best target. Nothing if its `if` fails."""
    view = table.now
    if not holds_in(table, effect.condition, view.seat, view.seat):
        return 0.0
    if effect.target == Target.NOBODY:
        return _worth_of_playing(table, effect, 0)
    targets = targets_of(view, effect, view.seat)
    if effect.target == Target.ATTACKER:
        targets = only((view.seat + 1) % len(view.players))
    if effect.target != Target.CHOSEN:
        return _worth_of_playing(table, effect, targets) if targets else 0.0
    most = 0.0
    for seat in members(targets, 0):
        most = max(most, _worth_of_playing(table, effect, only(seat)))
    return most


@compiled_apart
def _worth_of_playing(table: Supposed, effect: PackedEffect, targets: int) -> float:
    seat = table.now.seat
    paying, table = _change(table, seat, Thing.BERRYS, -effect.price)
    table = suppose(table, seat, Thing.CARDS, -int(effect.when == When.PLAYED))
    return _worth_of_effect(table, effect, seat, targets, 0) - effect.price + paying


@compiled_apart
def best_option(view: View) -> int:
    """In `choose`: the choice worth most; the first on a tie."""
    best, most, offer, is_landing = 0, -inf, view.offer, False
    for depth in range(view.depth):
        is_landing |= view.frames[depth].step == LANDED
    table = as_it_stands(view, When.LANDING if is_landing else When.CALLED, True)
    for place in members(view.choices, 0):
        worth = 0.0
        if offer.options[place] != NO_EFFECT:
            effect = view.packed.effects[offer.options[place]]
            worth = _worth_of_effect(table, effect, offer.you, offer.targets, offer.turned)
        best, most = (place, worth) if worth > most else (best, most)
    return best


@compiled
def is_designed(view: View, card: int) -> bool:
    return view.packed.effects[card].designed


@compiled_apart
def worth_of_mirroring(view: View, foresight: bool) -> float:
    """What is gained by changing places with the attacker. A gift gives less than nothing."""
    table, effect = as_it_stands(view, When.PLAYED, foresight), view.packed.effects[view.card]
    me, rival = view.seat, view.rival
    if foresight:
        turned = _worth_of_effect(table, effect, rival, only(me), only(me))
        return turned - _worth_of_effect(table, effect, rival, only(me), 0)
    worth = 0.0
    for step in effect.steps:
        if step.involves_target:
            worth += _worth_of_step(table, step, me, rival, step.amount)[0]
            worth -= _worth_of_step(table, step, rival, me, step.amount)[0]
    return worth


@compiled_apart
def _worth_of_effect(
    table: Supposed, effect: PackedEffect, you: int, targets: int, turned: int
) -> float:
    """It looks two options deep."""
    return _over_the_die(table, effect, you, targets, turned, _worth_of_a_call)


@compiled_apart
def _worth_of_a_call(table: Supposed, call: Call) -> float:
    return _over_the_options(table, call, _worth_of_a_last_call)


@compiled_apart
def _worth_of_a_last_call(table: Supposed, call: Call) -> float:
    return _over_the_options(table, call, _no_worth)


@compiled
def _no_worth(table: Supposed, call: Call) -> float:
    return 0.0


@compiled
def _over_the_options(table: Supposed, call: Call, of_call: OfCall) -> float:
    """An opponent's pick is taken to lie midway between the best and the worst.

    A gamble that can be repeated is judged as one more try, and then stopping.
    """
    caller, step, you, target, targets = call
    best, worst = -inf, inf
    for place in range(step.option_count):
        worth = 0.0
        if step.options[place] != NO_EFFECT:
            option = table.packed.effects[step.options[place]]
            if option.id_key == caller.id_key and caller.when == When.CALLED:
                continue
            if not holds_in(table, option.condition, you, target):
                continue
            worth = _over_the_die(table, option, you, targets, 0, of_call)
        best, worst = max(best, worth), min(worst, worth)
    if best == -inf:
        return 0.0
    chooser = target if step.who == Who.TARGET else you
    return best if chooser == table.now.seat else (best + worst) / 2


@compiled
def _over_the_die(
    table: Supposed, effect: PackedEffect, you: int, targets: int, turned: int, of_call: OfCall
) -> float:
    """The mean over an effect's dice. Each further die meets its sides in another order."""
    samples = 1
    for step in effect.steps:
        if step.verb == Verb.ROLL:
            samples *= max(amount_in(table, step, you, you), 1)
            samples = min(samples, MOST_ROLLS)
    worth = 0.0
    for sample in range(samples):
        after, place = table, sample
        for step in effect.steps:
            for seat in members(targets if step.involves_target else only(you), 0):
                one, other = (seat, you) if has(turned, seat) else (you, seat)
                if not holds_in(after, step.condition, one, other):
                    continue
                amount = amount_in(after, step, one, other)
                if step.verb == Verb.ROLL:
                    roll = min((2 * place + 1) * amount // (2 * samples) + 1, amount)
                    after, place = supposing.rolled(after, roll), (5 * place + 1) % samples
                elif step.option_count:
                    theirs = only(other) if step.involves_target else targets
                    worth += of_call(after, (effect, step, one, other, theirs))
                else:
                    gain, after = _worth_of_step(after, step, one, other, amount)
                    worth += gain
    return worth / samples


@compiled_apart
def _worth_of_step(
    table: Supposed, step: PackedStep, you: int, target: int, amount: int
) -> tuple[float, Supposed]:
    """To the seat that is deciding; and the table after it."""
    view, verb, who = table.now, step.verb, target if step.who == Who.TARGET else you
    if step.thing != Thing.NOTHING:
        giver, receiver = (target, you) if verb == Verb.STEAL else (who, target)
        return _move_goods(table, step, giver, who if verb == Verb.GAIN else receiver, amount)
    if verb == Verb.MOVE_SHIP:
        return _worth_of_moving_the_ship(view, amount), table
    if verb == Verb.EARTHQUAKE:
        nearest = place_of_least(view.me.distances, board.islands_open_to(view, view.me))
        is_void = table.foresight and not earthquake_moves_islands(view)
        return 0.0 if is_void else float(view.me.distances[nearest] - FAR + 1), table
    if verb == Verb.SWAP:
        nearer = shot(view, view.players[target], 0) - shot(view, view.players[you], 0)
        stake = _stake_in(view, you) - _stake_in(view, target)
        return nearer * _worth_of_a_hit(view) * stake, table
    token, stake = view.packed.goods[Thing.CREW].price, _stake_in(view, who)
    if verb == Verb.RECRUIT:
        is_new = view.bag[step.token] > 0 and not has(obtained(view.players[who]), step.token)
        gain, table = _change(table, who, Thing.CREW, int(is_new))
        return gain + token * is_new * stake, table
    if verb == Verb.BOARD:
        boarded = min(amount, quantity_in(table, who, Thing.CREW))
        loss, table = _change(table, who, Thing.CREW, -boarded)
        gain, table = _change(table, who, Quantity.ABOARD, boarded)
        wins = quantity_in(table, who, Quantity.ABOARD) >= view.packed.aboard_to_win
        saved = (token + 2 * view.rules.prices.meat) * boarded  # A launch misses as often as not.
        # While worths are measured, the last token counts as any other, or all would wait for it.
        is_last = wins and not view.packed.worths.is_being_measured
        return gain + loss + (A_WIN if is_last else saved) * stake, table
    return _worth_to_its_doer(table, verb, who, amount) * stake, table


@compiled
def _worth_to_its_doer(table: Supposed, verb: int, seat: int, amount: int) -> float:
    view, worths = table.now, table.now.packed.worths
    player, token = view.players[seat], view.packed.goods[Thing.CREW].price
    is_ashore = player.ashore != NO_ISLAND or table.moment == When.SPUN
    is_ashore |= table.moment == When.LANDING or table.moment == When.TURNED
    if verb == Verb.FIGHT:
        if table.foresight and tokens_in_bag(view) == 0:
            return 0.0
        won, at_stake = 1 / len(view.bag), quantity_in(table, seat, Thing.CREW)
        return won * view.rules.rewards.fight - (1 - won) * (token if at_stake else 0.0)
    if verb == Verb.TURN_ISLAND:
        secret = Secret.UNKNOWN if player.ashore == NO_ISLAND else view.known[player.ashore]
        return worths.secrets[secret] * is_ashore
    if verb == Verb.SPIN_AGAIN:
        return worths.spin * is_ashore
    if verb == Verb.SAIL:
        return worths.landing if board.islands_in_reach(view, player, amount) else 0.0
    if verb == Verb.CANCEL:
        return -worths.spin if table.moment == When.LANDING else float(view.rules.prices.card)
    if verb == Verb.WIN:
        return A_WIN
    raise NotImplementedError("a verb has no case")


@compiled
def _move_goods(
    table: Supposed, step: PackedStep, giver: int, receiver: int, amount: int
) -> tuple[float, Supposed]:
    view, thing, is_gain = table.now, step.thing, step.verb == Verb.GAIN
    price = view.packed.goods[thing].price if thing < FIRST_COUNTER else 0.0
    lost = 0 if is_gain else min(amount, quantity_in(table, giver, thing))
    gained = 0 if step.verb == Verb.LOSE else amount if is_gain else lost
    chance = 1.0
    if thing == Thing.CREW:
        tokens = view.packed.whole_crew if is_gain else view.players[giver].in_hand
        tokens &= ~obtained(view.players[receiver])
        gained = min(gained, count(tokens))
        if is_gain and table.foresight:
            chance = copies_in_bag(view, tokens) / max(tokens_in_bag(view), 1)
    else:
        gained = clamp(room_for(table, receiver, thing), 0, gained)
        if table.foresight and is_gain and thing == Thing.CARDS:  # A played card goes under first.
            gained = min(gained, view.deck_size + (table.moment == When.PLAYED))
        if table.foresight and step.verb != Verb.LOSE:  # What finds no room stays where it was.
            lost = min(lost, gained)
    loss, table = _change(table, giver, thing, -lost)
    gain, table = _change(table, receiver, thing, gained)
    if is_gain:
        return (price * gained * _stake_in(view, receiver) + gain) * chance, table
    moved = -lost * _stake_in(view, giver) + gained * _stake_in(view, receiver)
    return price * moved + loss + gain, table


@compiled
def room_for(table: Supposed, seat: int, thing: int) -> int:
    """How much more of a thing would make a difference to a player."""
    view, held = table.now, quantity_in(table, seat, thing)
    if thing == Thing.CARDS and table.foresight:
        return view.rules.hand_limit - held
    return view.packed.goods[thing].enough - held


@compiled
def copies_in_bag(view: View, tokens: int) -> int:
    copies = 0
    for token in members(tokens, 0):
        copies += view.bag[token]
    return copies


@compiled_apart
def _change(table: Supposed, seat: int, quantity: int, more: int) -> tuple[float, Supposed]:
    """What a change is worth beyond the shop's price; and the table after it."""
    if more == 0 or not table.foresight:
        return 0.0, table
    view, after = table.now, suppose(table, seat, quantity, more)
    held, worth = quantity_in(table, seat, quantity), 0.0
    if FIRST_COUNTER <= quantity < MAX_THINGS:
        counter = quantity - FIRST_COUNTER
        worth = worth_held(view, counter, held + more) - worth_held(view, counter, held)
        worth /= len(view.players) if view.packed.goods[quantity].is_shared else 1
    elif quantity == Thing.MEAT:  # Beyond the launches still to come, it is worth a quarter.
        launches = max(view.rules.crew.to_win - count(view.players[seat].aboard), 0)
        need = launches * view.rules.launch.meat
        spare = max(held + more, need) - max(held, need)
        worth = -0.75 * view.packed.goods[quantity].price * spare
    if view.packed.worths.progress:
        before = quantity_in(table, seat, Quantity.PROGRESS)
        gained = quantity_in(after, seat, Quantity.PROGRESS) - before
        worth += view.packed.worths.progress * gained
    return worth * _stake_in(view, seat), after


@compiled
def worth_held(view: View, counter: int, held: int) -> float:
    """On the line between the two nearest amounts that were measured."""
    curve = view.packed.worths.counters[counter]
    place = held / max(curve.spacing, 1)
    level = max(min(int(place), int(curve.last) - 1), 0)
    return curve.worth[level] + (curve.worth[level + 1] - curve.worth[level]) * (place - level)


@compiled_apart
def _stake_in(view: View, seat: int) -> float:
    """What a Berry of that seat's is worth to the one deciding. The opponents' add up to -1."""
    if seat == view.seat:
        return 1.0
    rivalry = 0
    for other in range(len(view.players)):
        rivalry += 1 + max(progress(view, other), 0) if other != view.seat else 0
    return -(1 + max(progress(view, seat), 0)) / rivalry


@compiled
def _worth_of_moving_the_ship(view: View, berths: int) -> float:
    worth = 0.0
    for seat in range(len(view.players)):
        player = view.players[seat]
        worth += (shot(view, player, berths) - shot(view, player, 0)) * _stake_in(view, seat)
    return worth * _worth_of_a_hit(view)


@compiled
def shot(view: View, player: Player, berths_on: int) -> float:
    """The chance of a hit, with no aim, after the ship has moved on."""
    x, y = board.berth_cell(view, (view.berth + berths_on) % BERTHS)
    return hit_chance_at(view, board.steps_between(x - player.x, y - player.y, False))


@compiled
def _worth_of_a_hit(view: View) -> float:
    return view.packed.goods[Thing.CREW].price if launches_matter(view) else 0.0
