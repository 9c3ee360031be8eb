"""`vm-sim replay`."""

from typing import Any

import click

from vm_sim.cli.process import emit
from vm_sim.cli.shared import Explaining, shared_in, single, with_options


@click.command(cls=Explaining)
@click.argument("folder", metavar="[DIR]", required=False)
@single("--game", "K", "The game's number, counted from 0.")
@single("--arm", "NAME", "Which of a stored command's runs the game is from.")
@single("--seed", "N", "The run's seed.")
@single("--bots", "A,B,...", "The run's bots.")
@with_options("players", "fixed_seats", "rules", "set")
@single("--games", "N", "The run's size. It changes no game.")
@click.option("--workers", hidden=True)  # These too, so that a run's options can be pasted.
@click.option("--cluster", hidden=True)
@click.option("--out", hidden=True)
@click.option("--force", is_flag=True, hidden=True)
@click.option("--keep-games", is_flag=True, hidden=True)
@click.option("--no-charts", is_flag=True, hidden=True)
@click.option("--xlsx", is_flag=True, hidden=True)
def command(folder: str | None, game: str | None, arm: str | None, **options: Any) -> None:
    """Tell one game, turn by turn: from the run stored in DIR, or from a run's options.

    A stored run's own Python bots are run, so replay only folders that you trust.

    \b
    Examples:
      vm-sim replay --seed 1 --game 17 --bots baseline
      vm-sim replay vm-sim-out/run-20260101-120000 --game 17
    """
    if game is None:
        raise click.UsageError("Say which game to tell, as in --game 0.")
    from vm_sim.experiments.replay import transcript

    for line in transcript(folder, game, arm, shared_in(options)):
        emit(line)
