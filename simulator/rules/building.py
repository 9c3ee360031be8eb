"""Builds rules from a file, from keys or from stored JSON."""

from collections.abc import Mapping
from os import PathLike, fsdecode
from pathlib import Path
from typing import Any

from simulator.basics.errors import InputError, warn
from simulator.basics.user_files import Entry, TomlFile, read_toml, shown_path
from simulator.basics.values import shown
from simulator.rules import keys
from simulator.rules.changes import MAY_BE_EMPTY, RuleChanges, read_rule_changes
from simulator.rules.coherence import check_whole
from simulator.rules.effect_tables import GROUPS, tables_in
from simulator.rules.keys import CONFIRMED, KEYS, TO_WIN, RuleError, Value, value_of
from simulator.rules.model import Rules


def change_rules(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """`rules` with some keys changed, dotted or nested, and checked as a whole.

    A key whose value changes is no longer confirmed. A `confirmed` list replaces the old one.
    """
    changed = merge(rules, read_rule_changes(changes))
    check_whole(changed)
    return changed


def in_language(rules: Rules, code: str) -> Rules:
    """With each name and text that is also given in this language, as name_fr is."""
    given = (key for key, _ in rules.tables if keys.is_wording(key) and key.endswith(f"_{code}"))
    own = {key.removesuffix(f"_{code}"): value_of(rules, key) for key in given}
    return change_rules(rules, own) if own else rules


def merge(rules: Rules, settings: RuleChanges) -> Rules:
    """As `change_rules`, but the result may still need other changes to make a game."""
    nested, tables = rules.model_dump(), dict(rules.tables)
    for name, value in settings.values.items():
        section, _, field = name.rpartition(".")
        if name == keys.EDITION:
            nested[name] = value or ""
        elif name in KEYS:
            plain = KEYS[name].words[str(value)] if KEYS[name].words else value
            (nested[section] if section else nested)[field] = plain
        else:
            tables[name] = tuple(value) if isinstance(value, list) else value
    nested["tables"] = _with_defaults(tables)
    crew = nested["crew"]
    if TO_WIN in settings.values:
        crew["follows_kinds"] = crew["to_win"] is None
    if crew["follows_kinds"]:
        crew["to_win"] = crew["kinds"]
    merged = Rules.model_validate(nested)
    kept = {name for name in rules.confirmed if value_of(merged, name) == value_of(rules, name)}
    confirmed = frozenset(kept) if settings.confirmed is None else settings.confirmed
    return merged.model_copy(update={"confirmed": confirmed})


def _with_defaults(given: Mapping[str, object]) -> tuple[tuple[str, object], ...]:
    """The keys that are not removed, and the usual value of each that a table leaves out."""
    tables = {name: value for name, value in given.items() if value is not None}
    for group in GROUPS.values():
        for id in tables_in(tables, group).keys() - group.printed.keys():
            if group.weights:
                tables.setdefault(f"{group.weights}.{id}", group.usual_weight)
            for name, field in group.fields.items():
                if field.default is not None:
                    tables.setdefault(f"{group.name}.{id}.{name}", field.default)
    return tuple(sorted(tables.items()))


RulesSource = Rules | Mapping[str, object] | str | PathLike[str] | None


def load_rules(source: RulesSource, changes: Mapping[str, object] | None = None) -> Rules:
    """The defaults, then `source`, then `changes`. Only the result must make a game."""
    settings, file = _settings_in(source)
    if file and settings == RuleChanges():
        message = f"The rules file {shown_path(file.path)} sets nothing, so the defaults apply."
        warn(f"{message} Was it saved?")
    flat_clock = isinstance(source, Rules) and source.flat_clock
    given = merge(Rules(flat_clock=flat_clock), settings)
    later = read_rule_changes({} if changes is None else changes)
    rules = merge(given, later)
    try:
        check_whole(rules)
    except InputError as error:
        if not file:
            raise
        where = shown_path(file.path)
        if isinstance(error, RuleError) and error.key not in later.values:
            where = file.place_of(error.key, error.item)
        changed = ", with your changes" if rules != given else ""
        raise InputError(f"{where}{changed}: {error}") from None
    return rules


def explicit_values(source: RulesSource) -> dict[str, Value]:
    """The keys that a file or a mapping gives; for `Rules`, those that differ from the defaults."""
    return _settings_in(source)[0].values


def rules_to_json(rules: Rules) -> dict[str, Any]:
    stored = {key: value_of(rules, key) for key in keys.keys_of(rules)}
    stored[CONFIRMED] = [key for key in stored if key in rules.confirmed]
    if rules.crew.follows_kinds:
        stored.pop(TO_WIN, None)
    else:
        stored[TO_WIN] = rules.crew.to_win
    return stored


def rules_from_json(stored: Mapping[str, Any]) -> Rules:
    """Stored rules, checked afresh. A key that did not exist yet takes its default."""
    return change_rules(Rules(flat_clock="clock.turn" not in stored), stored)


def _settings_in(source: RulesSource) -> tuple[RuleChanges, TomlFile | None]:
    if source is None:
        return RuleChanges(), None
    if isinstance(source, Rules):
        pinned = {} if source.crew.follows_kinds else {TO_WIN: source.crew.to_win}
        source = {**keys.differences(Rules(), source), **pinned, CONFIRMED: source.confirmed}
    if isinstance(source, Mapping):
        return read_rule_changes(source), None
    if not isinstance(source, str | PathLike) or source == "":
        raise InputError(f"The rules must be a file's path or a dict of keys, not {shown(source)}.")
    file = read_toml(Path(fsdecode(source)), "rules file", (*keys.SECTIONS, *GROUPS), MAY_BE_EMPTY)
    settings = RuleChanges()
    for name, entry in file.entries.items():
        with file.reading(name):
            settings.add(name, entry.value)
    for table, line in file.headings.items():
        is_empty = not any(name.startswith(f"{table}.") for name in file.entries)
        if is_empty and table.rpartition(".")[0] in MAY_BE_EMPTY:
            with TomlFile(file.path, {table: Entry({}, line)}).reading(table):
                settings.add(table, {})
    return settings, file
