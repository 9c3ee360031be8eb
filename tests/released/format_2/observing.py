"""What is noted of release 753c1d0 alone: by record.py then, and by the tests now."""

from pathlib import Path

import vm_sim
from tests.released.observing import digest_of_games

HERE = Path(__file__).parent
FILES = HERE / "files"
EDITIONS = ("tribute", "fair-winds", "short-voyage", "broadside", "weather")


def digest_of_play(bot, folder, edition=None):
    """Of how 60 games end."""
    rules = edition and FILES / f"{edition}.toml"
    vm_sim.simulate(
        games=60, bots=bot, rules=rules, seed=1, keep_games=True, out=folder, charts=False
    )
    return digest_of_games(folder, players=2)


def members():
    """The public attributes of the public classes, and the members of the enumerations."""
    classes = {name: getattr(vm_sim, name) for name in ("Game", "Result", "Bot")}
    found = {
        name: [member for member in dir(kind) if not member.startswith("_")]
        for name, kind in classes.items()
    }
    return found | {name: list(getattr(vm_sim, name).__members__) for name in ("Verb", "Thing")}
