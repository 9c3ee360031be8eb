"""`vm-sim playtests`."""

from typing import Any

import click

from vm_sim.cli.shared import Explaining, carry_out, shared_options


@click.command(cls=Explaining)
@click.argument("file", metavar="FILE.csv", required=False)
@shared_options(
    games="Games to simulate for each ending and player count. Default: 20k.",
    bots="The bot that plays most like your table, such as child. Default: allrounder.",
    without=("players",),
)
@click.option("--players", hidden=True)  # So that the refusal can say why.
def command(players: str | None, **options: Any) -> None:
    """Do the simulated games resemble the ones that I have played?

    FILE.csv has a row for each real game, with the columns minutes and players, and perhaps turns
    and winner_seat. French headings, semicolons and lengths such as 1h05 are read too. Your table's
    pace is fitted, and written in a rules file.

    \b
    Examples:
      vm-sim playtests playtests.csv
      vm-sim playtests parties.csv --rules my-box.toml --bots child
    """
    if players is not None:
        raise click.UsageError("The file gives each game's players. Leave out --players.")
    from vm_sim.commands.playtests.plan import PLAYTESTS

    carry_out(PLAYTESTS, options)
