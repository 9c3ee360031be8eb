"""`vm-sim sensitivity`."""

from typing import Any

import click

from vm_sim.cli.metric_option import RULES_BOTS_HELP, metric_option
from vm_sim.cli.shared import Explaining, carry_out, shared_options


@click.command(cls=Explaining)
@click.option(
    "--vary",
    metavar="KEY[=LOW..HIGH]",
    multiple=True,
    help="Move only this key, or a group such as deck. It can be repeated.",
)
@metric_option
@shared_options(
    games="Games for each low and high. Default: until the answers are known, up to 100k.",
    bots=RULES_BOTS_HELP,
)
def command(**options: Any) -> None:
    """Which rules matter most?

    Each numeric key moves alone, a quarter down and a quarter up, as far as the rules stay legal.

    \b
    Examples:
      vm-sim sensitivity
      vm-sim sensitivity --vary deck --vary launch.chance=0.5..0.9
    """
    from vm_sim.commands.sensitivity.plan import SENSITIVITY

    carry_out(SENSITIVITY, options)
