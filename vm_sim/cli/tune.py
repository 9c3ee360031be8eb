"""`vm-sim tune`."""

from typing import Any

import click

from vm_sim.cli.metric_option import RULES_BOTS_HELP
from vm_sim.cli.shared import Explaining, carry_out, shared_options


@click.command(cls=Explaining)
@click.option(
    "--target",
    metavar="METRIC=LOW..HIGH",
    multiple=True,
    help="A range for a metric, such as minutes=20..30. It can be repeated.",
)
@click.option(
    "--vary",
    metavar="KEY[=VALUES]",
    multiple=True,
    help="A key that may move, or a group such as prices, with LOW..HIGH or A,B,C if you wish. "
    "It can be repeated. Default: prices, rewards and starting goods.",
)
@shared_options(
    games="Games for each candidate; the pick plays ten times as many. Default: 20k.",
    bots=RULES_BOTS_HELP,
)
def command(**options: Any) -> None:
    """Which rules give the game that I want?

    Searches for a small change that meets the targets, measures it again on fresh seeds, and
    writes it to best.toml, which --rules loads.

    \b
    Examples:
      vm-sim tune --target minutes=20..30 --target first_seat_edge=-2%..2%
      vm-sim tune --target turns=80..90 --vary prices --vary launch.chance=0.6..1
    """
    from vm_sim.experiments.tune import TUNE

    carry_out(TUNE, options)
