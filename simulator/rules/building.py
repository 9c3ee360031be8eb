"""Builds rules from keys and values, and checks that they make a game."""

from collections.abc import Mapping
from functools import cache

from simulator.basics.errors import InputError
from simulator.rules.changes import RuleChanges, read_rule_changes
from simulator.rules.island_layout import try_layout
from simulator.rules.keys import KEYS, value_of
from simulator.rules.limits import MAX_BOARD_SIZE, MAX_CARDS, MAX_ISLANDS
from simulator.rules.luck import Stream
from simulator.rules.model import Board, Rules

# At least 1 trial layout in 100 must succeed.
LAYOUT_TRIALS = 500
LAYOUTS_NEEDED = LAYOUT_TRIALS // 100


def change_rules(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """`rules` with some keys changed, dotted or nested, and checked as a whole.

    A key whose value changes is no longer confirmed. A `confirmed` list replaces the old one.
    """
    changed = merge(rules, read_rule_changes(changes))
    check_whole(changed)
    return changed


def merge(rules: Rules, settings: RuleChanges) -> Rules:
    """As `change_rules`, but the result may still need other changes to make a game."""
    nested = rules.model_dump()
    for name, value in settings.values.items():
        section, _, field = name.rpartition(".")
        plain = KEYS[name].words[value] if isinstance(value, str) else value
        (nested[section] if section else nested)[field] = plain
    moved = {name for name, value in settings.values.items() if value != value_of(rules, name)}
    kept = rules.confirmed - moved
    nested["confirmed"] = kept if settings.confirmed is None else settings.confirmed
    return Rules.model_validate(nested)


def check_whole(rules: Rules) -> None:
    """Refuse keys that are each sound, but together make no game."""
    islands = sum(count for _, count in rules.islands)
    counted = f"The islands.* keys add up to {islands}"
    if islands > MAX_ISLANDS:
        raise InputError(f"{counted}, and the limit is {MAX_ISLANDS} islands. Lower some of them.")
    if islands <= rules.players:
        raise InputError(
            f"{counted}, but {rules.players} players need at least {rules.players + 1} islands. "
            "Add islands, or lower players."
        )
    if (cards := sum(count for _, count in rules.deck)) > MAX_CARDS:
        raise InputError(
            f"The deck.* keys add up to {cards}, and the limit is {MAX_CARDS} cards. "
            "Lower some of them."
        )
    if not any(weight for _, weight in rules.wheel):
        raise InputError("Every wheel.* weight is 0. Give at least one face a weight above 0.")
    board = rules.board
    for name, side in (("start_size", board.start_size), ("island_size", board.island_size)):
        if side > board.size:
            raise InputError(
                f"board.{name} = {side} does not fit on a board of board.size = {board.size}. "
                "Make the island smaller, or the board larger."
            )
    if not _can_be_laid(board, islands):
        raise InputError(
            f"{islands} islands can hardly be laid with board.size = {board.size}, "
            f"board.island_size = {board.island_size}, board.start_size = {board.start_size} and "
            f"board.gap = {board.gap}: fewer than 1 in 100 trial layouts succeed. "
            "Use a larger board, a smaller gap, or fewer or smaller islands."
        )


@cache
def _can_be_laid(board: Board, islands: int) -> bool:
    luck = Stream()
    luck.state = 0
    free, xs, ys = [0] * MAX_BOARD_SIZE, [0] * islands, [0] * islands
    laid = 0
    for _ in range(LAYOUT_TRIALS):
        laid += try_layout(board, islands, luck, free, xs, ys)
        if laid == LAYOUTS_NEEDED:
            return True
    return False
