"""`play`: let me play these rules against the bots."""

from os import PathLike
from typing import Unpack

from simulator.basics.errors import InputError
from simulator.basics.values import as_bool, as_int
from simulator.engine.faults import watching
from vm_sim.commands.replay.watch import check_page_path
from vm_sim.interactive.seating import YOU, described_arm, game_number, seated_with_you
from vm_sim.pipeline.shared import Shared, read_decision_limit


def play(
    *,
    seat: int | str | None = None,
    game: int | str = 0,
    html: str | PathLike[str] | None = None,
    expert: bool = True,
    **shared: Unpack[Shared],
) -> None:
    """Take a seat, counted from 1, against bots. It prints the game, and reads your entries.

    It takes rules, set, players, seed, ages and dexterity as `simulate` does. `bots` is one bot
    for all the other seats, or one for each seat, in order, with "you" for yours. `html` names a
    new file for the replay page; with `expert=False` that has no chances of winning and no advice.
    """
    page, expert = None if html is None else check_page_path(html), as_bool(expert, "expert")
    number = game_number(game)
    bots, marked = seated_with_you(shared.get("bots"))
    arm, seed = described_arm(shared | {"bots": bots, "fixed_seats": True})
    yours = marked or 1 if seat is None else as_int(seat, "--seat", typed=True)
    if not 1 <= yours <= arm.rules.players:
        raise InputError(f"--seat must be from 1 to {arm.rules.players}, not {yours}.")
    if marked not in (None, yours):
        raise InputError(f'--seat is {yours}, but --bots has "{YOU}" in seat {marked}. Keep one.')
    from vm_sim.interactive.play.sitting import Sitting

    takes_over = marked is None and bots is not None and len(arm.entrants) > 1
    with watching(limit=read_decision_limit(shared)):
        sitting = Sitting(arm, seed, number, yours - 1, takes_over)
        sitting.play()
    sitting.offer_page(page, expert)
