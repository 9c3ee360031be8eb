"""Balance analysis for One Piece: En route pour Grand Line.

The names in `__all__` are the public API. Each is imported when it is first used.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # For editors. A command works without a line here.
    from simulator.basics.errors import InputError as InputError
    from simulator.basics.errors import RunError as RunError
    from simulator.basics.errors import VmSimError as VmSimError
    from simulator.basics.errors import VmSimWarning as VmSimWarning
    from vm_sim.bot_kit import *  # noqa: F403
    from vm_sim.commands.audit import audit as audit
    from vm_sim.commands.bots import list_bots as list_bots
    from vm_sim.commands.bots import new_bot as new_bot
    from vm_sim.commands.check import check_bot as check_bot
    from vm_sim.commands.compare import compare as compare
    from vm_sim.commands.diff import diff as diff
    from vm_sim.commands.editions import editions as editions
    from vm_sim.commands.events import events as events
    from vm_sim.commands.kit import kit as kit
    from vm_sim.commands.learn import learn_bot as learn_bot
    from vm_sim.commands.play import play as play
    from vm_sim.commands.playtests import playtests as playtests
    from vm_sim.commands.readings import readings as readings
    from vm_sim.commands.replay import replay as replay
    from vm_sim.commands.report import report as report
    from vm_sim.commands.rules import rules as rules
    from vm_sim.commands.run import simulate as simulate
    from vm_sim.commands.sensitivity import sensitivity as sensitivity
    from vm_sim.commands.studio import studio as studio
    from vm_sim.commands.sweep import sweep as sweep
    from vm_sim.commands.train import train_bot as train_bot
    from vm_sim.commands.tune import tune as tune
    from vm_sim.interactive.game import Game as Game
    from vm_sim.interactive.game import env as env
    from vm_sim.pipeline.result import Result as Result

# No module of this package may share a public name: importing it would hide the function.
_HOMES = dict.fromkeys(["Game", "env"], "vm_sim.interactive.game")
_HOMES["Result"] = "vm_sim.pipeline.result"
_ERRORS = ("VmSimError", "InputError", "RunError", "VmSimWarning")
_HOMES |= dict.fromkeys(_ERRORS, "simulator.basics.errors")


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("simulator.basics.version").VERSION
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    commands = import_module("vm_sim.commands").each_command(first=name)
    functions = (function for command in commands for function in command.functions)
    if name == "__all__":
        for_bots = (each for each in dir(import_module("vm_sim.bot_kit")) if each[0] != "_")
        return [*dict.fromkeys(each.__name__ for each in functions), *_HOMES, *for_bots]
    if name[:1].islower():
        for function in functions:
            if function.__name__ == name:
                return function
    if name.startswith("_") or not hasattr(import_module("vm_sim.bot_kit"), name):
        raise AttributeError(f"module 'vm_sim' has no attribute {name!r}")
    return getattr(import_module("vm_sim.bot_kit"), name)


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
