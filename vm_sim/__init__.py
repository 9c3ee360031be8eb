"""Balance analysis for One Piece: En route pour Grand Line.

The names in `__all__` are the public API. Each is imported when it is first used.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simulator.basics.errors import InputError as InputError
    from simulator.basics.errors import RunError as RunError
    from simulator.basics.errors import VmSimError as VmSimError
    from simulator.basics.errors import VmSimWarning as VmSimWarning
    from vm_sim.bot_kit import *  # noqa: F403
    from vm_sim.interactive.game import Game as Game
    from vm_sim.interactive.game import env as env
    from vm_sim.pipeline.result import Result as Result

# No module of this package may share a name with these: importing it would hide the function.
_HOMES = {
    "simulate": "vm_sim.commands.run",
    "rules": "vm_sim.commands.rules",
    "replay": "vm_sim.commands.replay.plan",
    "events": "vm_sim.commands.events.plan",
    "report": "vm_sim.commands.report",
    "compare": "vm_sim.commands.compare",
    "audit": "vm_sim.commands.audit.plan",
    "diff": "vm_sim.commands.diff.plan",
    "sweep": "vm_sim.commands.sweep.plan",
    "sensitivity": "vm_sim.commands.sensitivity.plan",
    "readings": "vm_sim.commands.readings.plan",
    "tune": "vm_sim.commands.tune.plan",
    "editions": "vm_sim.commands.editions.plan",
    "playtests": "vm_sim.commands.playtests.plan",
    "list_bots": "vm_sim.commands.bots",
    "new_bot": "vm_sim.commands.bots",
    "check_bot": "vm_sim.commands.check.plan",
    "train_bot": "vm_sim.commands.train.plan",
    "learn_bot": "vm_sim.commands.learn.plan",
    "play": "vm_sim.commands.play",
    "env": "vm_sim.interactive.game",
    "Game": "vm_sim.interactive.game",
    "Result": "vm_sim.pipeline.result",
    "VmSimError": "simulator.basics.errors",
    "InputError": "simulator.basics.errors",
    "RunError": "simulator.basics.errors",
    "VmSimWarning": "simulator.basics.errors",
}
_BOT_KIT = "vm_sim.bot_kit"


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("simulator.basics.version").VERSION
    if name == "__all__":
        return [*_HOMES, *import_module(_BOT_KIT).__all__]
    if name not in _HOMES and (name.startswith("_") or name not in __getattr__("__all__")):
        raise AttributeError(f"module 'vm_sim' has no attribute {name!r}")
    if _HOMES.get(name, "").startswith("vm_sim.commands"):
        for command in import_module("vm_sim.commands").each_command(first=name):
            for function in command.functions:
                if function.__name__ == name:
                    return function
    return getattr(import_module(_HOMES.get(name, _BOT_KIT)), name)


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "__version__"]


def _refuse_hidden_packages() -> None:
    """Our other packages have common names, and Python looks in a script's own folder first."""
    home = Path(__file__).resolve().parents[1]
    for name in ("simulator", "strategies", "reports"):
        if name in sys.modules:
            found = getattr(sys.modules[name], "__file__", None)
        else:
            found = spec.origin if (spec := find_spec(name)) else None
        if found and Path(found).resolve().parent != home / name:
            raise ImportError(
                f"{found} hides vm-sim's own package named {name}. "
                f"Rename your {name} to something else, such as my_{name}."
            )


_refuse_hidden_packages()
