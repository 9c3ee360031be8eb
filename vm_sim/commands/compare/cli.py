"""`vm-sim compare`."""

from typing import Any

import click

from vm_sim.cli.shared import Explaining, carry_out, shared_options


@click.command(cls=Explaining)
@click.argument("contenders", metavar="BOT BOT...", nargs=-1)
@shared_options(
    games="Games for the ranking. Default: until every pair is decided, or the budget is spent.",
    bots="Another way to list the bots.",
    without=("fixed_seats",),
)
def command(contenders: tuple[str, ...], **options: Any) -> None:
    """Which strategy is better, and how sure is that?

    A BOT is NAME, NAME:PARAMETER=VALUE, FILE.py or FILE.toml. `vm-sim bots` lists the names.

    \b
    Examples:
      vm-sim compare baseline raider homebody
      vm-sim compare mine.py allrounder:pull=2 --games 200k
    """
    from vm_sim.commands.compare.plan import COMPARE, with_contenders

    carry_out(COMPARE, {**options, **with_contenders(contenders, {"bots": options["bots"]})})
