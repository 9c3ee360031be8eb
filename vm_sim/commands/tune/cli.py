"""`vm-sim tune`."""

from typing import Any

import click

from vm_sim.cli.metric_option import RULES_BOTS_HELP
from vm_sim.cli.shared import Explaining, carry_out, shared_options, single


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
    "It can be repeated. Default: prices, rewards, starting goods and an edition's numbers.",
)
@single("--for-players", "COUNTS", "Meet the targets at each of these counts, such as 2..4.")
@click.option(
    "--allow",
    metavar="A,B,...",
    multiple=True,
    help="Drop no pick on these questions of the audit, such as length. turn_order also allows "
    "any seat or age edge, and exploits whatever an expert does.",
)
@shared_options(
    games="Games for each candidate; a pick plays ten times as many. Default: as few as will do.",
    bots=RULES_BOTS_HELP,
)
def command(**options: Any) -> None:
    """Which rules give the game that I want?

    Searches for up to three small changes, of different kinds, that meet the targets, keep the
    game fair, and pass the audit and an expert. It writes them as pick-1.toml and so on, which
    --rules loads.

    \b
    Examples:
      vm-sim tune --target minutes=20..30
      vm-sim tune --target minutes=15..35 --for-players 2..4
      vm-sim tune --target turns=80..90 --vary prices --vary launch.chance=0.6..1
    """
    from vm_sim.commands.tune.plan import TUNE

    carry_out(TUNE, options)
