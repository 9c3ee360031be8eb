"""`vm-sim events`."""

import shutil
from typing import Any

import click

from simulator.basics.values import escaped
from vm_sim.cli.process import emit, output_reserved
from vm_sim.cli.shared import BOTS_HELP, Explaining, shared_in, shared_options, single

NOT_TAKEN = ("workers", "cluster", "out", "resume", "keep_games", "no_charts", "xlsx")


@click.command(cls=Explaining)
@click.argument("folder", metavar="[DIR]", required=False)
@single("--arm", "NAME", "Which of a stored command's runs to list.")
@single("--out", "PATH", "A FILE.parquet, or a folder. Default: a new folder in vm-sim-out/.")
@shared_options("How many games. Default: 1,000, or all of a stored run's.", BOTS_HELP, NOT_TAKEN)
@click.option("--workers", hidden=True)  # These too, so that a run's options can be pasted.
@click.option("--no-charts", is_flag=True, hidden=True)
@click.option("--cluster", hidden=True)  # And these, so that the refusal can say why.
@click.option("--resume", is_flag=True, hidden=True)
@click.option("--keep-games", is_flag=True, hidden=True)
@click.option("--xlsx", is_flag=True, hidden=True)
def command(folder: str | None, arm: str | None, **options: Any) -> None:
    """Write a row for each thing that happened, as Parquet: in new games, or in the run in DIR.

    The columns are game, turn, seat, event, amount, detail, other_seat and bot.
    A stored run's own Python bots are run, so give only folders that you trust.

    \b
    Examples:
      vm-sim events --games 10000 --seed 1 --out events.parquet
      vm-sim events vm-sim-out/run-20260101-120000 --games 1000
    """
    from vm_sim.commands.events.plan import write_events

    with output_reserved():
        result, file = write_events(folder, arm, shared_in(options))
    if options["json"]:
        emit(result.to_json())
    else:
        result.out = None  # which holds no report to point to
        emit(f"{result.summary(shutil.get_terminal_size().columns)}\n\nFile: {escaped(str(file))}")
