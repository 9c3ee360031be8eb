"""Builds rules from keys and values, and checks that they make a game."""

from collections.abc import Mapping
from functools import cache

from simulator.basics.errors import InputError
from simulator.rules.changes import RuleChanges, read_rule_changes
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import CARDS, FACES, WEIGHED, tables_in
from simulator.rules.island_layout import try_layout
from simulator.rules.keys import (
    CONFIRMED,
    EDITION,
    KEYS,
    PLACES,
    TO_WIN,
    USUAL_COPIES,
    USUAL_WEIGHT,
    keys_of,
    value_of,
)
from simulator.rules.limits import MAX_BOARD_SIZE, MAX_CARDS, MAX_ISLANDS
from simulator.rules.luck import Stream
from simulator.rules.mistakes import RuleError, no_such_key
from simulator.rules.model import Board, Rules
from simulator.rules.places import check_places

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
    nested, tables = rules.model_dump(), dict(rules.tables)
    for name, value in settings.values.items():
        section, _, field = name.rpartition(".")
        if name == EDITION:
            nested[name] = value or ""
        elif name in KEYS:
            plain = KEYS[name].words[value] if isinstance(value, str) else value
            (nested[section] if section else nested)[field] = plain
        else:
            tables[name] = tuple(value) if isinstance(value, list) else value
    nested["tables"] = _with_weights(tables)
    crew = nested["crew"]
    if TO_WIN in settings.values:
        crew["follows_kinds"] = crew["to_win"] is None
    if crew["follows_kinds"]:
        crew["to_win"] = crew["kinds"]
    merged = Rules.model_validate(nested)
    kept = {name for name in rules.confirmed if value_of(merged, name) == value_of(rules, name)}
    confirmed = frozenset(kept) if settings.confirmed is None else settings.confirmed
    return merged.model_copy(update={"confirmed": confirmed})


def _with_weights(given: Mapping[str, object]) -> tuple[tuple[str, object], ...]:
    """The keys that are not removed, and the usual copies or weight for each new ID without."""
    tables = {name: value for name, value in given.items() if value is not None}
    for group, usual in ((CARDS, USUAL_COPIES), (FACES, USUAL_WEIGHT)):
        for id in tables_in(tables, group).keys() - group.printed.keys():
            tables.setdefault(f"{group.weights}.{id}", usual)
    return tuple(sorted(tables.items()))


def check_whole(rules: Rules) -> None:
    """Refuse keys that are each sound, but together make no game."""
    effects = effects_of(rules)
    _check_names(rules)
    if rules.crew.to_win > rules.crew.kinds:
        raise RuleError(
            TO_WIN,
            f"{TO_WIN} = {rules.crew.to_win} is more than crew.kinds = {rules.crew.kinds}, so "
            "nobody could win. Lower it, or leave it out to need one of each kind.",
        )
    islands = sum(count for _, count in rules.islands)
    counted = f"The islands.* keys add up to {islands}"
    if islands > MAX_ISLANDS:
        raise InputError(f"{counted}, and the limit is {MAX_ISLANDS} islands. Lower some of them.")
    if islands <= rules.players:
        raise InputError(
            f"{counted}, but {rules.players} players need at least {rules.players + 1} islands. "
            "Add islands, or lower players."
        )
    if (cards := sum(card.weight for card in effects.cards)) > MAX_CARDS:
        raise InputError(
            f"The deck.* keys add up to {cards}, and the limit is {MAX_CARDS} cards. "
            "Lower some of them."
        )
    if not any(face.weight for face in effects.faces):
        raise InputError("Every wheel.* weight is 0. Give at least one face a weight above 0.")
    board = rules.board
    for name, side in (("start_size", board.start_size), ("island_size", board.island_size)):
        if side > board.size:
            raise InputError(
                f"board.{name} = {side} does not fit on a board of board.size = {board.size}. "
                "Make the island smaller, or the board larger."
            )
    if board.places:
        try:
            check_places(board, islands)
        except InputError as error:
            raise RuleError(PLACES, str(error)) from None
    elif not _can_be_laid(board, islands):
        raise InputError(
            f"{islands} islands can hardly be laid with board.size = {board.size}, "
            f"board.island_size = {board.island_size}, board.start_size = {board.start_size} and "
            f"board.gap = {board.gap}: fewer than 1 in 100 trial layouts succeed. "
            "Use a larger board, a smaller gap, or fewer or smaller islands."
        )


def _check_names(rules: Rules) -> None:
    """Copies, weights and confirmations are read before it is known which IDs there are."""
    tables = dict(rules.tables)
    written = {section: tables_in(tables, group) for section, group in WEIGHED.items()}
    weights = (name.split(".") for name in tables if name.partition(".")[0] in WEIGHED)
    strays = dict.fromkeys(
        f"{section}.{id}" for section, id in weights if id not in written[section]
    )
    known = [name for name in KEYS | keys_of(rules) if name not in strays]
    for name in strays:
        section, _, id = name.partition(".")
        group = WEIGHED[section]
        table = f" A new {group.noun} needs a table, [{group.name}.{id}]."
        raise RuleError(name, f"{no_such_key(name, known)}{table}")
    for name in sorted(rules.confirmed.difference(known)):
        raise RuleError(CONFIRMED, f"{CONFIRMED} lists keys. {no_such_key(name, known)}")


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
