"""What the player is shown, as lines of at most 80 columns. It reads only the player's view."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, zip_longest
from textwrap import wrap
from typing import Any, NamedTuple

import click

from simulator.basics.values import escaped
from simulator.game import choices
from simulator.game.board import cells_from_ship, islands_in_reach, move_towards
from simulator.game.choices import BUY_CARD, BUY_LAUNCHER, BUY_MEAT, SHIP, STOP, Decision
from simulator.game.conditions import targets_of
from simulator.game.launch import hit_chance_of
from simulator.game.legal import each_choice
from simulator.game.packed import numbered_effects
from simulator.game.prepare import spendable
from simulator.game.state import View
from simulator.narration import words
from simulator.narration.board_map import Cell, board_marks, draw_grid, place_of, scale_of
from simulator.narration.words import COLUMNS, describe_card, fitted, goal_name, listed, seat_name
from simulator.native.bits import has, members
from simulator.rules.edition import effects_of
from simulator.rules.effects import Target
from simulator.rules.goods import Thing
from simulator.rules.model import Ending, Rules
from simulator.rules.pieces import NO_ISLAND, Secret

Pawns = dict[Cell, list[int]]  # the seats on each cell

GUTTER = 3
NARROWEST_KEY = 20
PURCHASES = {BUY_CARD: "card", BUY_MEAT: "meat", BUY_LAUNCHER: "launcher"}  # as `prices` has them
QUESTIONS: dict[int, str] = {
    Decision.PREPARE: "What do you do before you sail?",
    Decision.SAIL: "You may sail {steps}. Where to?",
    Decision.GUESS: "Which token has Kuro drawn from the bag?",
    Decision.GIVE_UP: "Which token do you part with?",
    Decision.TAKE: "Which token do you take from {rival}?",
    Decision.MIRROR: "Do you turn {attack.name} back on {rival}?",
    Decision.CHOOSE: "What do you choose?",
}
STYLES: dict[str, dict[str, Any]] = {
    ".": {"dim": True},
    "V": {"fg": "red", "bold": True},
    "pawn": {"fg": "cyan", "bold": True},
    "you": {"fg": "cyan", "bold": True, "reverse": True},
    "in reach": {"fg": "green", "bold": True},
}


class Item(NamedTuple):
    entry: str
    choice: int
    label: str
    folded: bool = False  # an island that this spin does not reach


def aim_of_the_game(rules: Rules) -> str:
    """For somebody who has not read the rulebook."""
    find = f"Land on islands to win Berrys, cards and crew. Find {rules.crew.to_win} different crew"
    if rules.ending == Ending.OWN:
        return "Land on islands to win Berrys, cards and crew. This edition says who wins."
    if rules.ending == Ending.COLLECT:
        return f"{find} to win."
    how = "all at once" if rules.ending == Ending.LAUNCH_TOGETHER else "one at a time"
    return (
        f"{find}, and launch them onto the ship, {how}, to win. A launch needs a launcher, and "
        f"uses up {rules.launch.meat} meat. It hits more often from near the ship."
    )


def board(view: View, rules: Rules) -> list[str]:
    """With its key beside it, where there is room."""
    marks, pawns = board_marks(view), defaultdict[Cell, list[int]](list)
    for seat, player in enumerate(view.players):
        pawns[place_of(view, player.x, player.y)].append(seat)
    for cell, seats in pawns.items():
        marks[cell] = f"P{view.seat + 1 if view.seat in seats else seats[0] + 1}"
    in_reach = islands_in_reach(view, view.me, view.spin) if view.decision == Decision.SAIL else 0
    kinds = {str(island + 1): "in reach" for island in members(in_reach, 0)}
    kinds |= {f"P{seat + 1}": "pawn" for seat in range(len(view.players))}
    kinds[f"P{view.seat + 1}"] = "you"

    def styled(mark: str) -> str:
        style = STYLES.get(kinds.get(mark, mark))
        return click.style(mark, **style) if style else mark

    grid = draw_grid(view, marks, styled)
    width = max(len(click.unstyle(line)) for line in grid) + GUTTER
    key = list(_key(view, rules, marks, pawns))
    if COLUMNS - width < NARROWEST_KEY:
        return [*grid, *fitted("  " + "; ".join(filter(None, key)) + ".", 2)]
    wrapped = (wrap(line, COLUMNS - width, subsequent_indent="  ") or [""] for line in key)
    return [
        (left + " " * (width - len(click.unstyle(left))) + right).rstrip()
        for left, right in zip_longest(grid, chain([""], *wrapped), fillvalue="")
    ]


def _key(view: View, rules: Rules, marks: dict[Cell, str], pawns: Pawns) -> Iterator[str]:
    yield from (f"P{view.seat + 1} is you", "V is the ship", "S is the start")
    if (scale := scale_of(view)) > 1:
        yield f"a mark is {scale} cells wide"
    for cell, seats in pawns.items():
        if below := [f"P{seat + 1}" for seat in seats if f"P{seat + 1}" != marks[cell]]:
            yield f"under {marks[cell]}: {' '.join(below)}"
    shown = set(marks.values())
    if hidden := [str(at + 1) for at in range(view.island_count) if str(at + 1) not in shown]:
        yield f"covered: island {listed(hidden)}"
    yield ""
    for secret in effects_of(rules).numbered_secrets:
        if islands := [str(at + 1) for at in range(view.island_count) if view.known[at] == secret]:
            yield f"{escaped(words.secret_name(secret, rules))} under {listed(islands)}"


def players(view: View, rules: Rules, names: Sequence[str]) -> Iterator[str]:
    for seat, player in enumerate(view.players):
        goods, *rest = words.holdings_of(player, rules)
        place = words.cell_name(player.x, player.y)
        place = f"at {place}" if player.island == NO_ISLAND else f"on {goal_name(player.island)}"
        cards = f", {words.amount_of(player.hand_size, Thing.CARDS)}" if player.hand_size else ""
        name = f"{words.capitalised(seat_name(seat))} ({names[seat]})"
        yield from fitted(f"  {name} {place}: {'; '.join([goods + cards, *rest])}.", 6)


def hand(view: View, rules: Rules) -> Iterator[str]:
    """Each card with its text."""
    for card, effect in enumerate(effects_of(rules).cards):
        if copies := view.hand[card]:
            name = f"{effect.name} x{copies}" if copies > 1 else effect.name
            yield from fitted(f"  You hold {name}: {describe_card(card, rules)}", 6)


def asking(view: View, rules: Rules, items: Sequence[Item]) -> Iterator[str]:
    if view.decision == Decision.PREPARE and spendable(view) < view.me.berrys:
        yield f"Berrys from this turn wait until the next: you can spend {spendable(view)}."
    steps, rival = words.counted(view.spin, "step"), seat_name(view.rival)
    attack = numbered_effects(effects_of(rules)).get(view.card)
    asked = QUESTIONS[view.decision].format(steps=steps, rival=rival, attack=attack)
    yield from (click.style(line, bold=True) for line in fitted(asked))
    for item in items:
        if not item.folded:
            yield from fitted(f"  {item.entry:>2}  {item.label}", 6)
    far = sorted((view.me.distances[item.choice], item.choice) for item in items if item.folded)
    if far:
        # No line may break between an island and its distance.
        islands = ", ".join(f"{island + 1}_({away})" for away, island in far)
        lines = fitted(f"  Or head for an island out of reach (steps away): {islands}", 6)
        yield from (line.replace("_", " ") for line in lines)
    if view.decision == Decision.SAIL:
        barred = [str(at + 1) for at in range(view.island_count) if not has(view.choices, at)]
        if barred:
            yield from fitted(f"  Occupied, or your last island: {listed(barred)}", 6)


def menu(view: View, rules: Rules) -> list[Item]:
    """An island is chosen by its own number, and a purchase always by the same one."""
    legal = list(each_choice(view))
    if view.decision == Decision.SAIL:
        return [_goal(view, rules, goal) for goal in legal]
    if view.decision == Decision.PREPARE:
        later = count(BUY_LAUNCHER + 1)
        entries = [choice if choice <= BUY_LAUNCHER else next(later) for choice in legal]
    else:
        entries = [choice + (view.decision != Decision.MIRROR) for choice in legal]
    labels = [_label(view, choice, rules) for choice in legal]
    return [*map(Item, map(str, entries), legal, labels)]


def _label(view: View, choice: int, rules: Rules) -> str:
    label, me = words.describe_choice(view, choice, rules), view.me
    if view.decision == Decision.GUESS:
        return f"{label} ({view.bag[choice]} in the bag)"
    if view.decision == Decision.CHOOSE and view.offer.options[choice] >= 0:
        return f"{label}: {describe_card(view.offer.options[choice], rules)}"
    if view.decision != Decision.PREPARE:
        return label
    if choice == STOP:
        return f"{label}, and sit out the Storm" if me.storm else f"{label}, and spin"
    if bought := PURCHASES.get(choice):
        return f"{label} for {words.amount_of(getattr(rules.prices, bought), Thing.BERRYS)}"
    if choices.is_launch(choice):
        return f"{label}: {words.percent(launch_chance(view, me.x, me.y))} chance"
    card, aim = choices.card_and_seat(choice)
    if aim == choices.UNAIMED and (effect := view.packed.effects[card]).target != Target.NOBODY:
        targets = members(targets_of(view, effect, view.seat), view.seat)
        label += f" on {listed(map(seat_name, targets))}"
    return f"{label}: {describe_card(card, rules)}" if card >= choices.FIRST_ACTION else label


def _goal(view: View, rules: Rules, goal: int) -> Item:
    if goal != SHIP and not has(islands_in_reach(view, view.me, view.spin), goal):
        return Item(str(goal + 1), goal, f"head for {goal_name(goal)}", folded=True)
    notes = []
    if goal != SHIP and view.known[goal] != Secret.UNKNOWN:
        notes.append(f"hides {words.secret_name(view.known[goal], rules)}")
    if view.me.in_hand and view.packed.tokens_to_launch <= len(view.bag):
        x, y, _ = move_towards(view, view.me, goal, view.spin)
        notes.append(f"a launch from there has {words.percent(launch_chance(view, x, y))}")
    label = "head for the ship, and wait at sea" if goal == SHIP else f"land on {goal_name(goal)}"
    if notes:
        label += f" ({'; '.join(notes)})"
    return Item("0" if goal == SHIP else str(goal + 1), goal, label)


def launch_chance(view: View, x: int, y: int) -> float:
    return hit_chance_of(view, view.me, cells_from_ship(view, x, y))
