"""`vm-sim rules`."""

import sys
from typing import Any

import click

from vm_sim.cli.process import emit
from vm_sim.cli.shared import Explaining, with_options


@click.command(cls=Explaining)
@with_options("rules", "set", "players")
def command(**options: Any) -> None:
    """Print the rules in force as a commented file, with the assumed ones marked.

    It ends with an example of a new card, a new face of the wheel and a house rule.

    \b
    Examples:
      vm-sim rules > my-box.toml
      vm-sim rules --rules my-box.toml --set ending=collect
      vm-sim rules --rules seeds/editions/tribute.toml
    """
    from simulator.rules.keys import toml_escape
    from vm_sim.commands.rules import rules

    text = rules(**options)
    if str(getattr(sys.stdout, "encoding", "")).lower() != "utf-8":
        # Another encoding, as Windows gives to `> file`, would lose letters of a card's name.
        text = "".join(letter if letter.isascii() else toml_escape(letter) for letter in text)
    emit(text)
