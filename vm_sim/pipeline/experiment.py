"""The former way to declare a command, for those that do not yet use `pipeline.command`."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from simulator.records.record import NoOptions
from vm_sim.pipeline import command
from vm_sim.pipeline.command import Lineup as Lineup
from vm_sim.pipeline.command import Plan as Plan
from vm_sim.pipeline.command import Request as Request
from vm_sim.pipeline.options import Option as Option
from vm_sim.pipeline.people import users_lineup_arm as users_lineup_arm


@dataclass(frozen=True, kw_only=True)
class _Former(command.Experiment[Any]):
    listed: Mapping[str, Option]

    @property
    def own(self) -> Mapping[str, Option]:
        return self.listed


def Experiment(name: str, plan: Any, *defaults: Any, options: Any = None, **more: Any) -> _Former:
    types = vars(import_module(f"vm_sim.commands.{name}.options"))
    more |= dict(zip(("default_games", "default_bots"), defaults, strict=False))
    return _Former(
        name=name,
        help="",
        plan=plan,
        listed=options or {},
        options=types.get(f"{name.title()}Options", NoOptions),
        outcome=types.get(f"{name.title()}Outcome") or types["VariantsOutcome"],
        **more,
    )
