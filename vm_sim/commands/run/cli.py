"""`vm-sim run`."""

from typing import Any

import click

from vm_sim.cli.shared import BOTS_HELP, NO_EXPERT, Explaining, carry_out, shared_options


@click.command(cls=Explaining)
@shared_options(
    games="Games to play, such as 250000, 100k or 1e6. Default: 100k.",
    bots=f"{BOTS_HELP} Default: a different one in each seat.",
)
@click.option(
    "--replays",
    is_flag=True,
    help="Also write pages that play a typical game, the longest and the greatest comeback.",
)
@NO_EXPERT
def command(replays: bool, no_expert: bool | None, **options: Any) -> None:
    """Who wins, how long does it take, and where does the money go?

    \b
    Examples:
      vm-sim --games 100000
      vm-sim run --bots baseline --players 3 --set prices.card=2 --seed 1
    """
    from vm_sim.commands.replay.watch import replay_maker
    from vm_sim.commands.run.plan import RUN

    carry_out(RUN, options, replays=replay_maker(replays, not no_expert))
