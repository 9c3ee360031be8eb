"""`vm-sim sweep`."""

from typing import Any

import click

from vm_sim.cli.metric_option import RULES_BOTS_HELP, metric_option
from vm_sim.cli.shared import Explaining, carry_out, shared_options


@click.command(cls=Explaining)
@click.option(
    "--vary",
    metavar="KEY=VALUES",
    multiple=True,
    help="LOW..HIGH, LOW..HIGH:STEP or A,B,C. Give it once for curves, or twice for heatmaps.",
)
@metric_option
@shared_options(
    games="Games for each point. Default: until the answers are known, up to 100k.",
    bots=RULES_BOTS_HELP,
)
def command(**options: Any) -> None:
    """How does the game move along one or two rules?

    \b
    Examples:
      vm-sim sweep --vary players=2..6
      vm-sim sweep --vary launch.chance=0.5..0.9:0.1 --vary prices.meat=2..6
      vm-sim sweep --vary ending=launch,collect --metric minutes,skill
    """
    from vm_sim.commands.sweep.plan import SWEEP

    carry_out(SWEEP, options)
