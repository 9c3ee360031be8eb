"""Play styles that a player would recognise. Most are the all-rounder with other habits."""

from math import inf
from typing import Annotated

from simulator.game import board, choices
from simulator.game.board import cells_from_ship, goal_cell
from simulator.game.choices import BUY_CARD, BUY_MEAT, SHIP, STOP, launch_of
from simulator.game.conditions import obtained, progress
from simulator.game.launch import hit_chance_of, is_ready, launchable
from simulator.game.state import View
from simulator.native import compiled
from simulator.native.bits import count, first, has, members
from simulator.native.vectors import WIDTH, Vector, among, cheapest, part_of, where
from simulator.rules.pieces import Card
from strategies import appraisal
from strategies.appraisal import NOTHING, launches_matter
from strategies.bot import Between, Bot, most_plentiful, worth_taking
from strategies.builtin import tactics
from strategies.helpers import hit_chance, random_choice, random_fraction, spendable


class Baseline(Bot):
    """The fixed yardstick: every card at once, and the nearest island."""

    def choose(self, view: View) -> int:
        return first(view.choices)


class Random(Bot):
    """Makes any legal choice, all equally likely."""

    def prepare(self, view: View) -> int:
        return random_choice(self.luck, view)

    sail = guess = give_up = take = choose = prepare

    def mirror(self, view: View) -> bool:
        return random_choice(self.luck, view) == 1


# An island in reach is worth this many cells of sailing more than one that is not.
LANDING = 8.0


class Allrounder(Bot):
    """A competent player: keeps near the ship, and attacks with care."""

    gear_first: Annotated[bool, Between(0, 1, "Buys launcher and meat before it has crew")] = False
    cards_until: Annotated[int, Between(0, 3, "Spends savings on cards until so many tokens")] = 2
    spend_all: Annotated[bool, Between(0, 1, "Spends leftover Berrys, to be Kuro")] = False
    pull: Annotated[float, Between(0, 3, "Worth of a cell nearer the ship, in cells sailed")] = 0.9
    recall: Annotated[float, Between(0, 5, "Weight of what turned islands hide")] = 1.0
    aim: Annotated[float, Between(0, 1, "Waits for this share of the best chance to hit")] = 0.3
    patience: Annotated[int, Between(0, 30, "Most turns that it waits for that chance")] = 3
    docks: Annotated[bool, Between(0, 1, "Sails to the ship itself when set to launch")] = False
    envy: Annotated[float, Between(0, 5, "How much it prefers to attack the leader")] = 1.5
    caution: Annotated[float, Between(0, 5, "How much it avoids hands that may hide a Mirror")] = 1
    saves_mirror: Annotated[bool, Between(0, 1, "Keeps its last Mirror for a grave attack")] = False
    slips: Annotated[float, Between(0, 1, "Share of its choices that are made at random")] = 0

    _foresight: bool = True  # Only a migration turns it off: see appraisal.py.
    _waited: int = 0

    def prepare(self, view: View) -> int:
        if slips_up(self):
            return random_choice(self.luck, view)
        action = card_to_play(self, view)
        if action == NOTHING:
            action = token_to_launch(self, view)
        action = purchase(self, view) if action == NOTHING else action
        return tactics.unless_saving(view, action, self._foresight)

    def sail(self, view: View) -> int:
        if slips_up(self):
            return random_choice(self.luck, view)
        me = view.me
        set_to_launch = tactics.is_armed(view, me)
        self._waited = (self._waited + 1) * set_to_launch
        best = best_island(self, view)
        if self.docks and set_to_launch:
            x, y = goal_cell(view, best, me.x, me.y)
            if not is_good_shot(self, view, hit_chance_of(view, me, cells_from_ship(view, x, y))):
                return SHIP
        return best

    def guess(self, view: View) -> int:
        return unless_it_slips(self, view, most_plentiful(view, view.choices))

    def give_up(self, view: View) -> int:
        return unless_it_slips(self, view, tactics.cheapest_loss(view))

    def take(self, view: View) -> int:
        return unless_it_slips(self, view, tactics.scarcest(view, worth_taking(view)))

    def mirror(self, view: View) -> bool:
        can_spare = not self.saves_mirror or view.hand[Card.MIRROR] > 1
        if appraisal.is_designed(view, view.card):
            cost = 0 if can_spare else view.rules.prices.card
            wish = appraisal.worth_of_mirroring(view, self._foresight) > cost
        else:
            wish = can_spare or view.card == Card.STEAL_CREW or view.card == Card.CURRENT
        return unless_it_slips(self, view, int(wish)) == 1

    def choose(self, view: View) -> int:
        return unless_it_slips(self, view, appraisal.best_option(view))


@compiled
def best_island(bot: Allrounder, view: View) -> int:
    in_reach = board.islands_in_reach(view, view.me, view.spin)
    best, least = cheapest(island_costs(bot, view, in_reach, 0))
    if view.island_count > WIDTH:
        other, cost = cheapest(island_costs(bot, view, in_reach, WIDTH))
        return WIDTH + other if cost < least else best
    return best


@compiled
def island_costs(bot: Allrounder, view: View, in_reach: int, start: int) -> Vector:
    """For a vector of islands from `start` on."""
    me, pull = view.me, bot.pull * launches_matter(view)
    x, y = board.nearest_cells(view, start, me.x, me.y)
    short = part_of(me.distances, start) - float(view.spin)
    costs = where(among(in_reach >> start), -LANDING, short)
    costs = where(among(view.choices >> start), costs, inf)
    costs += pull * board.cells_between(view.ship_x - x, view.ship_y - y)
    if view.packed.worths.lure:
        recall = 1.0 if view.rules.board.face_up else bot.recall
        lure = LANDING * tactics.lures(view, start) * recall
        return costs - where(among(in_reach >> start), lure, lure / 2)
    return costs + -bot.recall * tactics.secrets_worth(part_of(view.known, start))


@compiled
def slips_up(bot: Allrounder) -> bool:
    return bot.slips > 0 and random_fraction(bot.luck) < bot.slips


@compiled
def unless_it_slips(bot: Allrounder, view: View, choice: int) -> int:
    return random_choice(bot.luck, view) if slips_up(bot) else choice


@compiled
def card_to_play(bot: Allrounder, view: View) -> int:
    """A printed card with no target first, then the best attack, then an edition's card."""
    best, most = NOTHING, -inf
    for action in members(view.choices & view.packed.printed_plays, 0):
        card = choices.CARD_PLAYED_BY[action]
        if not choices.is_printed_attack(card):
            return action
        seat = action - choices.FIRST_PLAY_OF[card]
        target = view.players[seat]
        if card == Card.STEAL_CREW and target.in_hand & ~obtained(view.me) == 0:
            continue
        clockwise = tactics.seats_clockwise(view, seat)
        worth = bot.envy * progress(view, seat) - bot.caution * target.hand_size - clockwise / 1000
        best, most = (action, worth) if worth > most else (best, most)
    if best == NOTHING and len(view.packed.designed_plays):
        return appraisal.best_designed_play(view, bot._foresight)
    return best


@compiled
def is_good_shot(bot: Allrounder, view: View, chance: float) -> bool:
    return chance >= bot.aim * hit_chance_of(view, view.me, 1) or bot._waited > bot.patience


@compiled
def token_to_launch(bot: Allrounder, view: View) -> int:
    tokens = launchable(view)
    if tokens == 0 or not is_good_shot(bot, view, hit_chance(view)):
        return NOTHING
    bot._waited = 0
    return launch_of(tactics.scarcest(view, tokens))


@compiled
def purchase(bot: Allrounder, view: View) -> int:
    me = view.me
    saving = is_ready(view, me) or (bot.gear_first and launches_matter(view))
    gear = tactics.gear_wanted(view, me)
    if saving and gear != NOTHING and has(view.choices, gear):
        return gear
    reserve = tactics.cost_of_launching(view, me) + view.rules.prices.meat * is_ready(view, me)
    if saving and bot.spend_all and me.launcher and has(view.choices, BUY_MEAT):
        return BUY_MEAT
    can_spare = not saving or spendable(view) - view.rules.prices.card >= reserve
    tempted = count(obtained(me)) < bot.cards_until or (bot.spend_all and gear == NOTHING)
    return BUY_CARD if has(view.choices, BUY_CARD) and (can_spare or tempted) else STOP


class Gunner(Allrounder):
    """Buys launcher and meat first, and launches at once from anywhere."""

    gear_first = True
    cards_until = 0
    pull = 0.2
    aim = 0.0


class Homebody(Allrounder):
    """Stays near the ship, where launches are easy."""

    pull = 2.5


class Sniper(Allrounder):
    """Waits for a short launch, and sails up to the ship to get it."""

    docks = True
    aim = 0.7
    patience = 6


class Raider(Allrounder):
    """Attacks the leader, and keeps a Mirror to guard its crew."""

    envy = 5.0
    caution = 0.0
    saves_mirror = True


class Gambler(Allrounder):
    """Buys cards whenever it can, until its crew is complete."""

    cards_until = 3
    pull = 0.2
    aim = caution = 0.0


class Pauper(Allrounder):
    """Spends everything, so as to be the poorest and play Kuro."""

    spend_all = True
    aim = 0.0


class Navigator(Allrounder):
    """Remembers turned islands: returns to the good ones, and shuns Kuro."""

    recall = 4.0
    pull = 0.4


class Child(Allrounder):
    """Plays sensibly, but makes one choice in four at random."""

    slips = 0.25
    pull = 0.2
    recall = aim = caution = 0.0
