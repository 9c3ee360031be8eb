"""`vm-sim readings`."""

from typing import Any

import click

from vm_sim.cli.metric_option import RULES_BOTS_HELP
from vm_sim.cli.shared import Explaining, carry_out, shared_options
from vm_sim.cli.threshold import threshold


@click.command(cls=Explaining)
@threshold
@shared_options(
    games="Games for each table of each reading. Default: until the answers are known, up to 50k.",
    bots=RULES_BOTS_HELP,
)
def command(**options: Any) -> None:
    """Which findings survive if our assumptions are wrong?

    Replays the main findings with each assumption changed alone, and ends with what to check
    against a real copy of the game. Keys that --rules lists as confirmed are left alone.

    \b
    Examples:
      vm-sim readings
      vm-sim readings --rules my-box.toml --threshold minutes=60
    """
    from vm_sim.commands.readings.plan import READINGS

    carry_out(READINGS, options)
