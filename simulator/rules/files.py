"""Rules from a user's file, and to and from the JSON of a run's folder."""

import warnings
from collections.abc import Mapping
from os import PathLike, fsdecode
from pathlib import Path
from typing import Any

from simulator.basics.errors import InputError, VmSimWarning
from simulator.basics.user_files import TomlFile, read_toml, shown_path
from simulator.basics.values import shown
from simulator.rules.building import change_rules, check_whole, merge
from simulator.rules.changes import RuleChanges, read_rule_changes
from simulator.rules.effect_tables import GROUPS
from simulator.rules.keys import CONFIRMED, KEYS, SECTIONS, TO_WIN, differences, flatten, keys_of
from simulator.rules.mistakes import RuleError
from simulator.rules.model import Rules

RulesSource = Rules | Mapping[str, object] | str | PathLike[str] | None


def load_rules(source: RulesSource, changes: Mapping[str, object] | None = None) -> Rules:
    """The defaults, then `source`, then `changes`. Only the result must make a game."""
    settings, file = _settings_in(source)
    if file and settings == RuleChanges():
        message = (
            f"The rules file {shown_path(file.path)} sets nothing, so the defaults apply. "
            "Was it saved?"
        )
        warnings.warn(message, VmSimWarning, stacklevel=2)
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


def explicit_keys(source: RulesSource) -> set[str]:
    """The keys that a file or a mapping gives; for `Rules`, those that differ from the defaults."""
    return set(_settings_in(source)[0].values)


def rules_to_json(rules: Rules) -> dict[str, Any]:
    stored = {
        **flatten(rules),
        CONFIRMED: [key for key in keys_of(rules) if key in rules.confirmed],
    }
    if rules.crew.follows_kinds:
        stored.pop(TO_WIN, None)
    else:
        stored[TO_WIN] = rules.crew.to_win
    return stored


def rules_from_json(stored: Mapping[str, Any]) -> Rules:
    """Stored rules, checked afresh. A key that did not exist yet takes its default."""
    has_clock = all(key in stored for key in KEYS if key.startswith("clock."))
    return change_rules(Rules(flat_clock=not has_clock), stored)


def _settings_in(source: RulesSource) -> tuple[RuleChanges, TomlFile | None]:
    if source is None:
        return RuleChanges(), None
    if isinstance(source, Rules):
        pinned = {} if source.crew.follows_kinds else {TO_WIN: source.crew.to_win}
        source = {**differences(Rules(), source), **pinned, CONFIRMED: source.confirmed}
    if isinstance(source, Mapping):
        return read_rule_changes(source), None
    if not isinstance(source, str | PathLike) or source == "":
        raise InputError(f"The rules must be a file's path or a dict of keys, not {shown(source)}.")
    file = read_toml(Path(fsdecode(source)), "rules file", (*SECTIONS, *GROUPS))
    settings = RuleChanges()
    for name, entry in file.entries.items():
        with file.reading(name):
            settings.add(name, entry.value)
    return settings, file
