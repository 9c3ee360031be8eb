"""The choices of one decision, each with what to type for it. It reads only the player's view."""

from itertools import count
from typing import NamedTuple

from simulator.game.board import islands_in_reach, move_towards
from simulator.game.choices import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    SHIP,
    STOP,
    UNAIMED,
    Decision,
    card_and_seat,
    is_launch,
)
from simulator.game.conditions import targets_of
from simulator.game.launch import cells_from_ship, hit_chance_of
from simulator.game.legal import each_choice
from simulator.game.state import View
from simulator.narration.words import (
    amount_of,
    counted,
    describe_choice,
    goal_name,
    listed,
    percent,
    seat_name,
)
from simulator.native.bits import has, members
from simulator.rules.edition import effects_of
from simulator.rules.effects import Target, Thing
from simulator.rules.model import Rules
from simulator.rules.pieces import Secret

SECRETS = {Secret.BERRYS: "Berrys", Secret.CARDS: "cards", Secret.KURO: "Kuro", Secret.MEAT: "meat"}


class Item(NamedTuple):
    entry: str
    choice: int
    words: str
    folded: bool = False  # an island that this spin does not reach


def menu(view: View, rules: Rules) -> list[Item]:
    """An island is chosen by its own number, and a purchase always by the same one."""
    choices = list(each_choice(view))
    if view.decision == Decision.SAIL:
        return [_goal(view, goal) for goal in choices]
    if view.decision == Decision.PREPARE:
        later = count(BUY_LAUNCHER + 1)
        entries = [choice if choice <= BUY_LAUNCHER else next(later) for choice in choices]
    else:
        entries = [choice + (view.decision != Decision.MIRROR) for choice in choices]
    return [
        Item(str(entry), choice, _words(view, choice, rules))
        for entry, choice in zip(entries, choices, strict=True)
    ]


def question(view: View, rules: Rules) -> str:
    match view.decision:
        case Decision.PREPARE:
            return "What do you do before you sail?"
        case Decision.SAIL:
            return f"You may sail {counted(view.spin, 'step')}. Where to?"
        case Decision.GUESS:
            return "Which token has Kuro drawn from the bag?"
        case Decision.GIVE_UP:
            return "Which token do you part with?"
        case Decision.TAKE:
            return f"Which token do you take from {seat_name(view.rival)}?"
    return f"Do you turn {effects_of(rules).cards[view.card].name} back on {seat_name(view.rival)}?"


def _words(view: View, choice: int, rules: Rules) -> str:
    words, me = describe_choice(view, choice, rules), view.me
    if view.decision == Decision.GUESS:
        return f"{words} ({view.bag[choice]} in the bag)"
    if view.decision != Decision.PREPARE:
        return words
    prices = rules.prices
    price = {BUY_CARD: prices.card, BUY_MEAT: prices.meat, BUY_LAUNCHER: prices.launcher}
    if choice == STOP:
        return f"{words}, and sit out the Storm" if me.storm else f"{words}, and spin"
    if choice in price:
        return f"{words} for {amount_of(price[choice], Thing.BERRYS)}"
    if is_launch(choice):
        return f"{words}: {_hit_chance(view, me.x, me.y)} chance"
    card, aim = card_and_seat(choice)
    if aim == UNAIMED and (effect := view.packed.effects[card]).target != Target.NOBODY:
        targets = members(targets_of(view, effect, view.seat), view.seat)
        return f"{words} on {listed(map(seat_name, targets))}"
    return words


def _goal(view: View, goal: int) -> Item:
    x, y, _ = move_towards(view, view.me, goal, view.spin)
    notes = []
    if goal != SHIP and view.known[goal] in SECRETS:
        notes.append(f"hides {SECRETS[Secret(view.known[goal])]}")
    if goal != SHIP and not has(islands_in_reach(view, view.me, view.spin), goal):
        return Item(str(goal + 1), goal, f"head for {goal_name(goal)}", folded=True)
    if view.me.in_hand and view.packed.tokens_to_launch <= len(view.bag):
        notes.append(f"a launch from there has {_hit_chance(view, x, y)}")
    words = "head for the ship, and wait at sea" if goal == SHIP else f"land on {goal_name(goal)}"
    if notes:
        words += f" ({'; '.join(notes)})"
    return Item("0" if goal == SHIP else str(goal + 1), goal, words)


def _hit_chance(view: View, x: int, y: int) -> str:
    return percent(hit_chance_of(view, view.me, cells_from_ship(view, x, y)))
