"""The shelf of ideas: each file here is a small edition with one well-known mechanism."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from simulator.basics.errors import InputError, did_you_mean
from simulator.basics.values import normal_key, shown
from simulator.rules.building import RulesSource, explicit_values
from simulator.rules.effect_tables import GROUPS
from simulator.rules.keys import KEYS, Value


class Idea(NamedTuple):
    name: str
    summary: str  # the file's first line
    path: Path


@cache
def all_ideas() -> dict[str, Idea]:
    return {
        path.stem: Idea(path.stem, path.read_text("utf-8").splitlines()[0].lstrip("# "), path)
        for path in sorted(Path(__file__).parent.glob("*.toml"))
    }


def changes_of_ideas(names: Iterable[object], rules: RulesSource = None) -> dict[str, Value]:
    """The keys that add these ideas to the rules. None may replace what the designer wrote."""
    own = {
        key: value
        for key, value in explicit_values(rules).items()
        if key not in KEYS or value != KEYS[key].default
    }
    changes: dict[str, Value] = {}
    for name in names:
        if not (idea := all_ideas().get(spelt := normal_key(str(name)).replace("_", "-"))):
            fix = did_you_mean(spelt, all_ideas()) or " `vm-sim rules --idea list` names them."
            raise InputError(f"There is no idea called {shown(name)}.{fix}")
        added = explicit_values(idea.path)
        places = {_place_of(key) for key in added}
        for key, value in own.items():
            if _place_of(key) in places and added.get(key) != value:
                raise InputError(
                    f"The idea {idea.name} would replace {_place_of(key)} in your rules. "
                    "Remove or rename yours first."
                )
        changes |= added
    return changes


def _place_of(key: str) -> str:
    """The fields of one table stand or fall together."""
    return f"[{key.rpartition('.')[0]}]" if key.partition(".")[0] in GROUPS else key
