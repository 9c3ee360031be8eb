"""`vm-sim editions`."""

from typing import Any

import click

from vm_sim.cli.metric_option import RULES_BOTS_HELP
from vm_sim.cli.shared import Explaining, carry_out, shared_options, single


@click.command(cls=Explaining)
@click.argument("files", metavar="FILE...", nargs=-1)
@single("--lang", "en|fr", "The language of the brief. Default: en.")
@shared_options(
    games="Games for each edition. Default: until the answers are known, up to 100k.",
    bots=RULES_BOTS_HELP,
)
def command(**options: Any) -> None:
    """Which of my editions is best, and what do I send the publisher?

    Plays the printed game and up to eight editions on the same deals, with children, regular
    players and experts. Its page is a brief for a reader who has never heard of vm-sim, and prints
    on A4. Each file takes the place of --rules, and --set applies to all.

    \b
    Examples:
      vm-sim editions seeds/editions/short-voyage.toml seeds/editions/tribute.toml
      vm-sim editions my-edition.toml --lang fr --out brief
    """
    from vm_sim.commands.editions.plan import EDITIONS

    carry_out(EDITIONS, options)
