"""Rules from a user's file, and to and from the JSON of a run's folder."""

import warnings
from collections.abc import Mapping
from os import PathLike, fsdecode
from pathlib import Path
from typing import Any

from simulator.basics.errors import InputError, VmSimWarning
from simulator.basics.user_files import read_toml, shown_path
from simulator.basics.values import shown
from simulator.rules.building import change_rules, check_whole, merge
from simulator.rules.changes import CONFIRMED, RuleChanges, read_rule_changes
from simulator.rules.keys import KEYS, SECTIONS, differences, flatten
from simulator.rules.model import Rules

RulesSource = Rules | Mapping[str, object] | str | PathLike[str] | None


def load_rules(source: RulesSource, changes: Mapping[str, object] | None = None) -> Rules:
    """The defaults, then `source`, then `changes`. Only the result must make a game."""
    settings = _settings_in(source)
    file = shown_path(Path(fsdecode(source))) if isinstance(source, str | PathLike) else None
    if file and settings == RuleChanges():
        message = f"The rules file {file} sets nothing, so the defaults apply. Was it saved?"
        warnings.warn(message, VmSimWarning, stacklevel=2)
    given = merge(Rules(), settings)
    rules = merge(given, read_rule_changes({} if changes is None else changes))
    try:
        check_whole(rules)
    except InputError as error:
        if file:
            changed = ", with your changes" if rules != given else ""
            raise InputError(f"{file}{changed}: {error}") from None
        raise
    return rules


def explicit_keys(source: RulesSource) -> set[str]:
    """The keys that a file or a mapping gives; for `Rules`, those that differ from the defaults."""
    return set(_settings_in(source).values)


def rules_to_json(rules: Rules) -> dict[str, Any]:
    return {**flatten(rules), CONFIRMED: [key for key in KEYS if key in rules.confirmed]}


def rules_from_json(stored: Mapping[str, Any]) -> Rules:
    """Stored rules, checked afresh. A key that did not exist yet takes its default."""
    return change_rules(Rules(), stored)


def _settings_in(source: RulesSource) -> RuleChanges:
    if source is None:
        return RuleChanges()
    if isinstance(source, Rules):
        return read_rule_changes({**differences(Rules(), source), CONFIRMED: source.confirmed})
    if isinstance(source, Mapping):
        return read_rule_changes(source)
    if not isinstance(source, str | PathLike) or source == "":
        raise InputError(f"The rules must be a file's path or a dict of keys, not {shown(source)}.")
    file = read_toml(Path(fsdecode(source)), "rules file", SECTIONS)
    settings = RuleChanges()
    for name, entry in file.entries.items():
        with file.reading(name):
            settings.add(name, entry.value)
    return settings
