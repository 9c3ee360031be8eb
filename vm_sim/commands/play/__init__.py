"""`play`: let me play these rules against the bots, or with other people."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from simulator.basics.errors import InputError
from simulator.basics.values import as_int
from simulator.engine.faults import watching
from vm_sim.commands.replay import check_page_path
from vm_sim.pipeline.command import Command
from vm_sim.pipeline.lineup import GivenBot, listed_bots
from vm_sim.pipeline.options import EXPERT_HELP, OF_ONE_GAME, Given, option
from vm_sim.pipeline.parsing import parse_game_number
from vm_sim.pipeline.request import described_arm
from vm_sim.pipeline.terminal import give_up_on_output

YOU = "you"
STAND_IN = "baseline"  # keeps your seat, and is never asked


class NoScreen(OSError):
    """Standard output cannot be written to."""


@dataclass(frozen=True)
class PlayOptions:
    seat: int | None = option(
        "N",
        "Your seat, from 1. Default: 1.",
        parse=lambda given: as_int(given, "--seat", typed=True),
    )
    game: int = option(
        "K",
        "Take the deal of this game of the seed's run. Default: 0.",
        parse=parse_game_number,
        default=0,
    )
    html: Path | None = option(
        "FILE", "Save the replay page there, even if you quit.", parse=check_page_path
    )
    expert: bool = option(help=EXPERT_HELP, default=True)


def _main(given: Given) -> None:
    try:
        play(**given)
    except NoScreen as error:
        give_up_on_output(error)


PLAY = Command(
    name="play",
    place=30,
    summary="Let me play these rules against the bots, or with other people.",
    help="""Play one game yourself, against bots or other people, under any rules.

    Type a choice's number, or h for a hint, u to undo, m for the map, r for the rules, q to quit.
    Entries can be piped in, one on each line.

    Examples:
      vm-sim play
      vm-sim play --rules my-edition.toml --bots child,you,champion
      vm-sim play --bots you,you,child
    """,
    options=PlayOptions,
    shared=OF_ONE_GAME,
    shared_help={
        "bots": "One bot for all other seats; or one for each seat, with `you` for people.",
        "seed": "The same seed and entries give the same game. Default: drawn by lot.",
    },
    hidden=["fixed_seats"],  # They always are.
    main=_main,
)


@PLAY.function
def play(**options: Any) -> None:
    """Take a seat, counted from 1, against bots. It prints the game, and reads your entries.

    It takes rules, set, players, seed, ages and dexterity as `simulate` does. `bots` is one bot
    for all the other seats, or one for each seat, in order, with "you" for each person. `html`
    names a new file for the replay page; with `expert=False` that has no chances and no advice.
    """
    PLAY.check_keywords(options)
    own, shared = PLAY.parse(options)
    bots, marked = (None, []) if shared.bots is None else _seated_with_you(listed_bots(shared.bots))
    arm, seed = described_arm(replace(shared, bots=bots, fixed_seats=True))
    yours = 1 if own.seat is None else own.seat
    if not 1 <= yours <= arm.rules.players:
        raise InputError(f"--seat must be from 1 to {arm.rules.players}, not {yours}.")
    if marked and own.seat and marked != [yours - 1]:
        raise InputError(f'--seat is {yours}, but --bots has "{YOU}" in another seat. Keep one.')
    from vm_sim.commands.play.session import Session

    takes_over = not marked and bots is not None and len(arm.entrants) > 1
    with watching(limit=shared.decision_limit):
        session = Session(arm, seed, own.game, marked or [yours - 1], takes_over)
        session.play()
    session.offer_page(own.html, own.expert)


def _seated_with_you(bots: list[GivenBot]) -> tuple[list[GivenBot], list[int]]:
    """The bots, with a stand-in for each "you"; and those seats."""
    yours = [seat for seat, bot in enumerate(bots) if str(bot).strip().lower() == YOU]
    if yours and len(bots) == 1:
        raise InputError(f'With "{YOU}", name every seat, as in --bots {YOU},{YOU},child.')
    return [STAND_IN if seat in yours else bot for seat, bot in enumerate(bots)], yours
