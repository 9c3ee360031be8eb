"""`vm-sim rules`."""

from typing import Any

import click

from vm_sim.cli.process import emit
from vm_sim.cli.shared import Explaining, with_options


@click.command(cls=Explaining)
@with_options("rules", "set", "players")
def command(**options: Any) -> None:
    """Print the rules in force as a commented file, with the assumed ones marked.

    \b
    Examples:
      vm-sim rules > my-box.toml
      vm-sim rules --rules my-box.toml --set ending=collect
    """
    from vm_sim.experiments.rules import rules

    emit(rules(**options))
