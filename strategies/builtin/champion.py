"""The best hand-written bot. It scores every choice by trained weights, and takes the best."""

from math import inf
from typing import Annotated

from simulator.game import board, choices
from simulator.game.choices import BUY_CARD, BUY_LAUNCHER, BUY_MEAT, FIRST_PLAY_OF, SHIP, STOP
from simulator.game.conditions import obtained, progress
from simulator.game.crew import tokens_in_bag
from simulator.game.launch import hit_chances_at, is_ready, launchable
from simulator.game.prepare import spendable
from simulator.game.state import View
from simulator.native import compiled, compiled_apart, vectors
from simulator.native.bits import all_below, count, has, members, only, only_if
from simulator.native.vectors import WIDTH, Vector, among, counting_from, part_of, where
from simulator.rules.model import Ending
from simulator.rules.pieces import BERTHS, MAX_ISLANDS, MAX_PLAYERS, Card
from strategies import appraisal
from strategies.appraisal import NOTHING, is_designed, launches_matter, shot
from strategies.bot import Between, Bot, worth_taking
from strategies.builtin import tactics
from strategies.builtin.tactics import cost_of_launching, gear_wanted, is_armed, scarcest
from strategies.helpers import opponents


def worth(about: str) -> Between:
    return Between(-4, 4, about)


class Champion(Bot):
    """The skill ceiling: looks ahead, and times its cards and launches."""

    # Sailing: the worth of the cell where a move would end.
    land: Annotated[float, worth("Landing on an island")] = 4.0
    land_laden: Annotated[float, worth("... for each token in hand, which Kuro could take")] = 1.07
    land_set: Annotated[float, worth("... when set to launch")] = -0.14
    recall: Annotated[float, worth("... and what the island is known to hide")] = 1.06
    gap: Annotated[float, worth("The steps from there to the next island")] = -0.48
    company: Annotated[float, worth("Many islands near there")] = 0.77
    here: Annotated[float, worth("The chance of a hit from there")] = 1.03
    ahead: Annotated[float, worth("... once the ship has moved one berth")] = 2.09
    beyond: Annotated[float, worth("... two berths")] = -0.41
    far_beyond: Annotated[float, worth("... three berths")] = 2.3
    here_set: Annotated[float, worth("When set to launch, the chance of a hit from there")] = 3.18
    ahead_set: Annotated[float, worth("... once the ship has moved one berth")] = 1.32
    beyond_set: Annotated[float, worth("... two berths")] = 2.5

    # Launching: added to the chance of a hit. It launches when the sum is above zero.
    shoot: Annotated[float, worth("Launching now")] = -2.49
    shoot_early: Annotated[float, worth("... when the ship's next berth is nearer")] = -0.91
    shoot_rich: Annotated[float, worth("... for each further launch that it can pay for")] = 0.88
    shoot_laden: Annotated[float, worth("... for each token in hand")] = 0.45
    shoot_late: Annotated[float, worth("... for the best opponent's progress")] = -0.32
    shoot_last: Annotated[float, worth("... when a hit wins")] = 1.6

    # Buying.
    launcher: Annotated[float, worth("Buying a launcher before it is needed")] = 0.41
    launcher_crew: Annotated[float, worth("... for each token held, or card that gives one")] = 2.28
    meat: Annotated[float, worth("Buying meat before it is needed")] = -0.5
    meat_ready: Annotated[float, worth("... when ready to launch")] = -0.95
    card: Annotated[float, worth("Buying a card")] = -1.44
    card_missing: Annotated[float, worth("... for each token not yet obtained")] = 3.0
    card_ready: Annotated[float, worth("... when ready to launch")] = -2.13
    card_stocked: Annotated[float, worth("... for each card in hand that gives a token")] = -3.2
    card_surplus: Annotated[float, worth("... for Berrys beyond the next launch")] = 1.26
    card_launcher: Annotated[float, worth("... when it has a launcher")] = -2.58
    card_late: Annotated[float, worth("... for the best opponent's progress")] = -0.17

    # Cards. A token is safer as an unplayed card than in hand.
    recruit: Annotated[float, worth("Playing Recruit")] = -1.43
    recruit_odds: Annotated[float, worth("... for the chance of a new token")] = -0.53
    recruit_go: Annotated[float, worth("... when the token could be launched at once")] = 3.82
    recruit_ready: Annotated[float, worth("... when already ready to launch")] = -0.87
    kidnap: Annotated[float, worth("Playing Steal crew")] = -3.38
    kidnap_need: Annotated[float, worth("... on a token that it lacks")] = -0.23
    kidnap_go: Annotated[float, worth("... that could be launched at once")] = 3.95
    kidnap_ready: Annotated[float, worth("... when already ready to launch")] = -0.4
    kidnap_leader: Annotated[float, worth("... for the target's progress")] = 1.39
    kidnap_last: Annotated[float, worth("... on a target with its whole crew")] = 0.55
    kidnap_risk: Annotated[float, worth("... for the risk of a Mirror")] = -1.1
    kidnap_stake: Annotated[float, worth("... and the tokens that a Mirror would expose")] = 0.4
    storm: Annotated[float, worth("Playing Storm")] = -3.44
    theft: Annotated[float, worth("Playing Steal Berrys")] = -3.06
    theft_full: Annotated[float, worth("... for the full amount")] = 0.1
    current: Annotated[float, worth("Playing Current")] = 4.0
    current_risk: Annotated[float, worth("... for the risk of a Mirror")] = 1.91
    attack_leader: Annotated[float, worth("Any other attack, for the target's progress")] = 1.76
    attack_armed: Annotated[float, worth("... on a target that is set to launch")] = 1.99
    attack_risk: Annotated[float, worth("... for the risk of a Mirror")] = -1.82
    mirror_storm: Annotated[float, worth("Mirroring a Storm")] = -1.39
    mirror_theft: Annotated[float, worth("Mirroring Steal Berrys")] = 1.94
    mirror_spare: Annotated[float, worth("... for each further Mirror in hand")] = 2.36

    _foresight: bool = True  # Only a migration turns it off: see appraisal.py.
    _waited: int = 0  # turns since it could first have launched
    _hoarded: int = 0  # turns since it could first have launched, had it played a card
    # For each seat, the turn in which it was last attacked, and its hand's size just before.
    _probed_turn: list[int] = [0] * MAX_PLAYERS
    _probed_hand: list[int] = [0] * MAX_PLAYERS

    def prepare(self, view: View) -> int:
        return tactics.unless_saving(view, best_action(self, view), self._foresight)

    def sail(self, view: View) -> int:
        return best_goal(self, view)

    def give_up(self, view: View) -> int:
        return tactics.cheapest_loss(view)

    def take(self, view: View) -> int:
        return scarcest(view, worth_taking(view))

    def mirror(self, view: View) -> bool:
        if is_designed(view, view.card):
            return appraisal.worth_of_mirroring(view, self._foresight) > 0
        spare = self.mirror_spare * (view.hand[Card.MIRROR] - 1)
        if view.card == Card.STORM:
            return self.mirror_storm + spare > 0
        if view.card == Card.STEAL_BERRYS:
            return self.mirror_theft + spare > 0
        return True


# Puts a chance on the scale of the weights.
CHANCE_SCALE = 4.0


@compiled
def shots(view: View, x: Vector, y: Vector, berths_on: int) -> Vector:
    """The scaled chance of a hit from many cells, after the ship has moved on."""
    ship_x, ship_y = board.berth_cell(view, (view.berth + berths_on) % BERTHS)
    return CHANCE_SCALE * hit_chances_at(view, board.cells_between(ship_x - x, ship_y - y))


@compiled
def launches_singly(view: View) -> bool:
    return view.rules.ending == Ending.LAUNCH or view.rules.ending == Ending.OWN


@compiled
def crew_cards(view: View) -> int:
    """The printed cards in hand that could give a token."""
    lacking = obtained(view.me) != view.packed.whole_crew
    recruits = view.hand[Card.RECRUIT] * (not is_designed(view, Card.RECRUIT))
    thefts = view.hand[Card.STEAL_CREW] * (not is_designed(view, Card.STEAL_CREW))
    return (recruits + thefts) * lacking


@compiled
def is_set(view: View) -> bool:
    """As `is_armed`, but counting the cards in hand."""
    me = view.me
    by_card = launches_singly(view) and crew_cards(view) > 0
    return (by_card or is_ready(view, me)) and cost_of_launching(view, me) <= me.berrys


AT_ONCE = 100.0
# Under rules with no good shot, it takes a poor one after so many turns.
PATIENCE = 8
PATIENCE_WITH_CARDS = 40


@compiled
def best_action(bot: Champion, view: View) -> int:
    me, threat = view.me, 0
    for seat in opponents(view):
        threat = max(threat, progress(view, seat))
    go = would_launch(bot, view, threat)
    action = card_to_play(bot, view, go and not is_ready(view, me))
    if action == NOTHING and len(view.packed.designed_plays):
        action = appraisal.best_designed_play(view, bot._foresight)
    if action != NOTHING:
        return action
    if go and is_ready(view, me):
        gear = gear_wanted(view, me)
        wish = choices.launch_of(scarcest(view, me.in_hand)) if launchable(view) else gear
        if wish != NOTHING and has(view.choices, wish):
            return wish
    return purchase(bot, view, threat)


@compiled
def would_launch(bot: Champion, view: View, threat: int) -> bool:
    """Whether it can pay for a launch now, and would make it, given a token."""
    me, rules = view.me, view.rules
    surplus = spendable(view) - cost_of_launching(view, me)
    if surplus < 0 or view.launches_made >= rules.launch.per_turn:
        return False
    now, later = CHANCE_SCALE * shot(view, me, 0), CHANCE_SCALE * shot(view, me, 1)
    last = count(me.aboard) == rules.crew.to_win - 1 or rules.ending == Ending.LAUNCH_TOGETHER
    worth = now + bot.shoot + bot.shoot_early * (later - now)
    worth += bot.shoot_rich * min(surplus // rules.prices.meat, 3)
    worth += bot.shoot_laden * count(me.in_hand) + bot.shoot_late * threat / 3
    overdue = bot._waited > PATIENCE or bot._hoarded > PATIENCE_WITH_CARDS
    return worth + bot.shoot_last * last > 0 or overdue


@compiled
def card_to_play(bot: Champion, view: View, go: bool) -> int:
    best, most = NOTHING, 0.0
    for action in members(view.choices & view.packed.printed_plays, 0):
        card = choices.CARD_PLAYED_BY[action]
        if choices.is_printed_attack(card):
            worth = attack_worth(bot, view, card, action - FIRST_PLAY_OF[card], go)
        else:
            worth = recruit_worth(bot, view, go) if card == Card.RECRUIT else AT_ONCE
        best, most = (action, worth) if worth > most else (best, most)
    if best != NOTHING and choices.is_printed_attack(choices.CARD_PLAYED_BY[best]):
        seat = best - FIRST_PLAY_OF[choices.CARD_PLAYED_BY[best]]
        bot._probed_turn[seat], bot._probed_hand[seat] = view.turn, view.players[seat].hand_size
    return best


@compiled
def recruit_worth(bot: Champion, view: View, go: bool) -> float:
    new = appraisal.copies_in_bag(view, view.packed.whole_crew & ~obtained(view.me))
    if not launches_singly(view) or new == 0:
        return AT_ONCE * (new > 0)
    odds = bot.recruit_odds * new / tokens_in_bag(view)
    return bot.recruit + odds + bot.recruit_go * go + bot.recruit_ready * is_ready(view, view.me)


@compiled_apart
def attack_worth(bot: Champion, view: View, card: int, seat: int, go: bool) -> float:
    me, target = view.me, view.players[seat]
    # An attack that went through this turn shows that the hand holds no Mirror.
    safe = bot._probed_turn[seat] == view.turn and bot._probed_hand[seat] == target.hand_size
    risk = 0.0 if safe else 3 * target.hand_size / (target.hand_size + 2)
    worth = -tactics.seats_clockwise(view, seat) / 1e6
    need = target.in_hand & ~obtained(me) != 0
    if not launches_matter(view):
        # The race is too short to keep a card for a better moment.
        useful = need or card != Card.STEAL_CREW
        return useful * (AT_ONCE + worth + progress(view, seat) - risk)
    if card == Card.STEAL_CREW:
        go = go or not launches_singly(view)
        worth += bot.kidnap + need * (bot.kidnap_need + bot.kidnap_go * go)
        leading = bot.kidnap_leader * progress(view, seat) / 2
        worth += bot.kidnap_ready * is_ready(view, me) + leading
        worth += bot.kidnap_last * (obtained(target) == view.packed.whole_crew)
        return worth + risk * (bot.kidnap_risk + bot.kidnap_stake * count(me.in_hand))
    worth += bot.attack_leader * progress(view, seat) / 2 + bot.attack_risk * risk
    worth += bot.attack_armed * is_armed(view, target)
    if card == Card.STORM:
        return worth + bot.storm
    if card == Card.STEAL_BERRYS:
        return worth + bot.theft + bot.theft_full * (target.berrys >= view.rules.rewards.theft)
    if card == Card.CURRENT:
        return worth + bot.current + bot.current_risk * risk * (not me.current)
    return worth + AT_ONCE


@compiled
def purchase(bot: Champion, view: View, threat: int) -> int:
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
    saving = obtained(me) == view.packed.whole_crew and surplus < 1
    return BUY_CARD if has(view.choices, BUY_CARD) and card > 0 and not saving else STOP


NEAR = 6  # steps within which an island counts as company
OUT_OF_REACH = 1 << 10


@compiled
def best_goal(bot: Champion, view: View) -> int:
    me, set_to_launch, armed = view.me, is_set(view), is_armed(view, view.me)
    bot._waited = (bot._waited + 1) * armed
    bot._hoarded = (bot._hoarded + 1) * (set_to_launch and not armed)
    landing = bot.land + bot.land_laden * count(me.in_hand) + bot.land_set * set_to_launch
    ship = view.island_count
    goals = view.choices & all_below(ship) | only(ship)
    best, least = ship, inf
    for start in range(0, ship + 1, WIDTH):
        x, y, landed = moves(view, goals >> start & all_below(WIDTH), start)
        worth = onward(bot, view, x, y, where(landed, counting_from(start), me.last_island))
        secrets = tactics.secrets_worth(part_of(view.known, start % MAX_ISLANDS))
        if view.packed.worths.lure:
            secrets = bot.land * tactics.lures(view, start % MAX_ISLANDS)
        worth = where(landed, worth + (landing + bot.recall * secrets), worth)
        if launches_matter(view):
            worth += shots_from(bot, view, x, y, set_to_launch)
        place, cost = vectors.cheapest(where(among(goals >> start), 0 - worth, inf))
        best, least = (start + place, cost) if cost < least else (best, least)
    return SHIP if best == ship else best


@compiled
def moves(view: View, places: int, start: int) -> tuple[Vector, Vector, Vector]:
    """For a set of goals, counted from `start`: where each move ends, and whether it lands."""
    xs = ys = counting = counting_from(0)
    landed = 0
    for place in members(places, 0):
        goal = SHIP if start + place == view.island_count else start + place
        x, y, arrived = board.move_towards(view, view.me, goal, view.spin)
        xs, ys = where(counting == place, x, xs), where(counting == place, y, ys)
        landed |= only_if(place, arrived & (goal != SHIP))
    return xs, ys, among(landed)


@compiled
def onward(bot: Champion, view: View, x: Vector, y: Vector, barred: Vector) -> Vector:
    company = x * 0
    gap = company + OUT_OF_REACH
    for island in range(view.island_count):
        dx, dy = view.island_x[island] - x, view.island_y[island] - y
        steps = board.steps_to_islands(view, dx, dy, view.me.current)
        steps = where(barred == island, OUT_OF_REACH, steps)
        gap = vectors.lesser(gap, steps)
        company += vectors.greater(NEAR - steps, 0)
    worth: Vector = bot.gap * vectors.greater(gap, 1) + bot.company * company / NEAR
    return worth


@compiled
def shots_from(bot: Champion, view: View, x: Vector, y: Vector, set_to_launch: bool) -> Vector:
    return (
        (bot.here + bot.here_set * set_to_launch) * shots(view, x, y, 0)
        + (bot.ahead + bot.ahead_set * set_to_launch) * shots(view, x, y, 1)
        + (bot.beyond + bot.beyond_set * set_to_launch) * shots(view, x, y, 2)
        + bot.far_beyond * shots(view, x, y, 3)
    ) / 2
