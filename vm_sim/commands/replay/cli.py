"""`vm-sim replay`."""

from typing import Any

import click

from simulator.basics.values import escaped
from vm_sim.cli.process import emit
from vm_sim.cli.shared import NO_EXPERT, Explaining, shared_in, single, with_options


@click.command(cls=Explaining)
@click.argument("folder", metavar="[DIR]", required=False)
@single("--game", "K", "The game's number, counted from 0.")
@single("--arm", "NAME", "Which of a stored command's runs the game is from.")
@single("--html", "FILE", "Write a page that plays the game on its board, and print no story.")
@NO_EXPERT
@single("--seed", "N", "The run's seed.")
@single("--bots", "A,B,...", "The run's bots.")
@with_options("players", "fixed_seats", "ages", "dexterity", "rules", "set", "decision_limit")
@single("--games", "N", "The run's size. It changes no game.")
@click.option("--workers", hidden=True)  # These too, so that a run's options can be pasted.
@click.option("--cluster", hidden=True)
@click.option("--out", hidden=True)
@click.option("--force", is_flag=True, hidden=True)
@click.option("--keep-games", is_flag=True, hidden=True)
@click.option("--no-charts", is_flag=True, hidden=True)
@click.option("--xlsx", is_flag=True, hidden=True)
@click.option("--replays", is_flag=True, hidden=True, expose_value=False)
def command(
    folder: str | None,
    game: str | None,
    arm: str | None,
    html: str | None,
    no_expert: bool | None,
    **options: Any,
) -> None:
    """Tell one game, turn by turn: from the run stored in DIR, or from a run's options.

    A stored run's own Python bots are run, so replay only folders that you trust.

    \b
    Examples:
      vm-sim replay --seed 1 --game 17 --bots baseline
      vm-sim replay vm-sim-out/run-20260101-120000 --game 17
      vm-sim replay --seed 1 --game 17 --html game.html
    """
    if game is None:
        raise click.UsageError("Say which game to tell, as in --game 0.")
    from vm_sim.commands.replay.plan import find_game, transcript
    from vm_sim.commands.replay.watch import check_page_path, save_page

    path = None if html is None else check_page_path(html)
    played = find_game(folder, game, arm, shared_in(options))
    for line in transcript(played, shared_in(options)):
        if path is None:
            emit(line)
    if path:
        save_page(played, path, expert=not no_expert)
        emit(f"Replay: {escaped(str(path))}")
