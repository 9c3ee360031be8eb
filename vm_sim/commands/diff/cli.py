"""`vm-sim diff`."""

from typing import Any

import click

from vm_sim.cli.metric_option import RULES_BOTS_HELP
from vm_sim.cli.shared import Explaining, carry_out, shared_options, single


@click.command(cls=Explaining)
@click.option("--change", metavar="KEY=VALUE", multiple=True, help="A change. It can be repeated.")
@single("--against", "FILE", "Rules that take the place of --rules, on the after side.")
@shared_options(
    games="Games for each side. Default: until the answers are known, up to 400k.",
    bots=RULES_BOTS_HELP,
)
def command(**options: Any) -> None:
    """What does this rule change do?

    "Before" is --rules with --set. "After" is the same with --against in place of --rules, if it
    is given, and then each --change. Both sides play the same deals.

    \b
    Examples:
      vm-sim diff --change prices.card=2 --change start_berrys=3
      vm-sim diff --rules my-box.toml --against best.toml
    """
    from vm_sim.commands.diff.plan import DIFF

    carry_out(DIFF, options)
