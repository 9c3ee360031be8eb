"""The champion takes the action that is worth most, and stops when none is worth anything."""

from simulator.game.choices import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    CARD_PLAYED_BY,
    FIRST_PLAY_OF,
    STOP,
    is_printed_attack,
    launch_of,
)
from simulator.game.conditions import obtained, progress
from simulator.game.crew import tokens_in_bag
from simulator.game.launch import is_ready, launchable
from simulator.game.prepare import spendable
from simulator.game.state import View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, has, members
from simulator.rules.model import Ending
from simulator.rules.pieces import Card
from strategies.builtin.appraisal import best_designed_play
from strategies.builtin.champion.outlook import crew_cards, shot
from strategies.builtin.champion.weights import Weights
from strategies.builtin.tactics import (
    NOTHING,
    cost_of_launching,
    gear_wanted,
    is_armed,
    launches_matter,
    scarcest,
    seats_clockwise,
)
from strategies.helpers import opponents

AT_ONCE = 100.0
# Under rules with no good shot, it takes a poor one after so many turns.
PATIENCE = 8
PATIENCE_WITH_CARDS = 40


@compiled
def best_action(bot: Weights, view: View) -> int:
    me, threat = view.me, 0
    for seat in opponents(view):
        threat = max(threat, progress(view.players[seat]))
    go = would_launch(bot, view, threat)
    action = card_to_play(bot, view, go and not is_ready(view, me))
    if action == NOTHING and len(view.box.designed_cards):
        action = best_designed_play(view)
    if action != NOTHING:
        return action
    if go and is_ready(view, me):
        gear = gear_wanted(view, me)
        wish = launch_of(scarcest(view, me.in_hand)) if launchable(view) else gear
        if wish != NOTHING and has(view.choices, wish):
            return wish
    return purchase(bot, view, threat)


@compiled
def would_launch(bot: Weights, view: View, threat: int) -> bool:
    """Whether it can pay for a launch now, and would make it, given a token."""
    me, rules = view.me, view.rules
    surplus = spendable(view) - cost_of_launching(view, me)
    if surplus < 0 or view.launches_made >= rules.launch.per_turn:
        return False
    now = shot(view, me.x, me.y, 0)
    last = count(me.aboard) == rules.crew.to_win - 1 or rules.ending == Ending.LAUNCH_TOGETHER
    worth = now + bot.shoot + bot.shoot_early * (shot(view, me.x, me.y, 1) - now)
    worth += bot.shoot_rich * min(surplus // rules.prices.meat, 3)
    worth += bot.shoot_laden * count(me.in_hand) + bot.shoot_late * threat / 3
    overdue = bot._waited > PATIENCE or bot._hoarded > PATIENCE_WITH_CARDS
    return worth + bot.shoot_last * last > 0 or overdue


@compiled
def card_to_play(bot: Weights, view: View, go: bool) -> int:
    best, most = NOTHING, 0.0
    for action in members(view.choices & view.box.printed_plays, 0):
        card = CARD_PLAYED_BY[action]
        if is_printed_attack(card):
            worth = attack_worth(bot, view, card, action - FIRST_PLAY_OF[card], go)
        else:
            worth = recruit_worth(bot, view, go) if card == Card.RECRUIT else AT_ONCE
        best, most = (action, worth) if worth > most else (best, most)
    if best != NOTHING and is_printed_attack(CARD_PLAYED_BY[best]):
        seat = best - FIRST_PLAY_OF[CARD_PLAYED_BY[best]]
        bot._probed_turn[seat], bot._probed_hand[seat] = view.turn, view.players[seat].hand_size
    return best


@compiled
def recruit_worth(bot: Weights, view: View, go: bool) -> float:
    new = 0
    for token in members(view.box.whole_crew & ~obtained(view.me), 0):
        new += view.bag[token]
    if view.rules.ending != Ending.LAUNCH or new == 0:
        return AT_ONCE * (new > 0)
    odds = bot.recruit_odds * new / tokens_in_bag(view)
    return bot.recruit + odds + bot.recruit_go * go + bot.recruit_ready * is_ready(view, view.me)


@compiled_apart
def attack_worth(bot: Weights, view: View, card: int, seat: int, go: bool) -> float:
    me, target = view.me, view.players[seat]
    # An attack that went through this turn shows that the hand holds no Mirror.
    safe = bot._probed_turn[seat] == view.turn and bot._probed_hand[seat] == target.hand_size
    risk = 0.0 if safe else 3 * target.hand_size / (target.hand_size + 2)
    worth = -seats_clockwise(view, seat) / 1e6
    need = target.in_hand & ~obtained(me) != 0
    if not launches_matter(view):
        # The race is too short to keep a card for a better moment.
        useful = need or card != Card.STEAL_CREW
        return useful * (AT_ONCE + worth + progress(target) - risk)
    if card == Card.STEAL_CREW:
        go = go or view.rules.ending != Ending.LAUNCH
        worth += bot.kidnap + need * (bot.kidnap_need + bot.kidnap_go * go)
        worth += bot.kidnap_ready * is_ready(view, me) + bot.kidnap_leader * progress(target) / 2
        worth += bot.kidnap_last * (obtained(target) == view.box.whole_crew)
        return worth + risk * (bot.kidnap_risk + bot.kidnap_stake * count(me.in_hand))
    worth += bot.attack_leader * progress(target) / 2 + bot.attack_risk * risk
    worth += bot.attack_armed * is_armed(view, target)
    if card == Card.STORM:
        return worth + bot.storm
    if card == Card.STEAL_BERRYS:
        return worth + bot.theft + bot.theft_full * (target.berrys >= view.rules.rewards.theft)
    if card == Card.CURRENT:
        return worth + bot.current + bot.current_risk * risk * (not me.current)
    return worth + AT_ONCE


@compiled
def purchase(bot: Weights, view: View, threat: int) -> int:
    me, prices = view.me, view.rules.prices
    if not launches_matter(view):
        return BUY_CARD if has(view.choices, BUY_CARD) else STOP
    ready, stock = is_ready(view, me), crew_cards(view)
    launcher = bot.launcher + bot.launcher_crew * (count(me.in_hand) + stock)
    if has(view.choices, BUY_LAUNCHER) and launcher > 0:
        return BUY_LAUNCHER
    meat = bot.meat + bot.meat_ready * ready
    if has(view.choices, BUY_MEAT) and gear_wanted(view, me) == BUY_MEAT and meat > 0:
        return BUY_MEAT
    surplus = (spendable(view) - cost_of_launching(view, me)) / prices.card
    card = bot.card + bot.card_missing * max(view.rules.crew.to_win - count(obtained(me)), 0)
    card += bot.card_ready * ready + bot.card_stocked * stock + bot.card_surplus * surplus
    card += bot.card_launcher * me.launcher + bot.card_late * threat / 3
    # Whatever the weights, it must be able to save up for a launch.
    saving = obtained(me) == view.box.whole_crew and surplus < 1
    return BUY_CARD if has(view.choices, BUY_CARD) and card > 0 and not saving else STOP
