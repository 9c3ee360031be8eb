"""Builds checked rules from keys and values."""

from collections.abc import Mapping

from simulator.rules.keys import KEYS
from simulator.rules.model import Rules


def change_rules(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """`rules` with some dotted keys (and perhaps `confirmed`) changed."""
    nested = rules.model_dump()
    for name, value in changes.items():
        section, _, field = name.rpartition(".")
        if name in KEYS and KEYS[name].words:
            value = KEYS[name].words[str(value)]
        (nested[section] if section else nested)[field] = value
    return Rules.model_validate(nested)
