"""`vm-sim play`."""

from typing import Any

import click

from vm_sim.cli.process import give_up_on_output
from vm_sim.cli.shared import NO_EXPERT, Explaining, single, with_options


@click.command(cls=Explaining)
@single("--seat", "N", "Your seat, from 1. Default: 1.")
@single("--bots", "A,B,...", "One bot for all other seats; or one for each seat, and `you`.")
@with_options("players", "ages", "dexterity", "rules", "set", "decision_limit")
@single("--seed", "N", "The same seed and entries give the same game. Default: drawn by lot.")
@single("--game", "K", "Take the deal of this game of the seed's run. Default: 0.")
@single("--html", "FILE", "Save the replay page there, even if you quit.")
@NO_EXPERT
@click.option("--fixed-seats", is_flag=True, hidden=True)  # They always are.
def command(game: str | None, no_expert: bool | None, **options: Any) -> None:
    """Play one game yourself, against bots, under any rules.

    Type a choice's number, or h for a hint, u to undo, m for the map, r for the rules, q to quit.
    Entries can be piped in, one on each line.

    \b
    Examples:
      vm-sim play
      vm-sim play --rules my-edition.toml --bots child,you,champion
    """
    from vm_sim.interactive.play import play
    from vm_sim.interactive.play.console import NoScreen

    try:
        play(game=game or 0, expert=not no_expert, **options)
    except NoScreen as error:
        give_up_on_output(error)
