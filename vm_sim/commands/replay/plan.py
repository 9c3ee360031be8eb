"""`replay`: what happened in that game?"""

import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Unpack

from simulator.basics.errors import InputError, VmSimWarning, did_you_mean
from simulator.basics.values import as_bool, as_int, printable, ungrouped
from simulator.engine.bot_interface import BotError
from simulator.engine.faults import watching
from simulator.records.arms import Arm
from simulator.storage.folder import Folder
from strategies.loading.entrants import has_changed
from vm_sim.commands.replay.watch import check_page_path, save_page
from vm_sim.commands.run import ARM, RUN
from vm_sim.pipeline.coaching import ready_to_play
from vm_sim.pipeline.experiment import users_lineup_arm
from vm_sim.pipeline.lineup import load_bots
from vm_sim.pipeline.parsing import MAX_GAMES
from vm_sim.pipeline.request import new_settings
from vm_sim.pipeline.result import Text
from vm_sim.pipeline.resuming import with_live_code
from vm_sim.pipeline.shared import (
    Shared,
    dashed,
    read_decision_limit,
    refuse_options,
    refuse_unknown,
)

if TYPE_CHECKING:
    from simulator.engine.one_game import OneGame

ARMS_LISTED = 12
LINES_BEFORE_FAULT = 30


def replay(
    folder: str | PathLike[str] | None = None,
    *,
    game: int,
    arm: str | None = None,
    html: str | PathLike[str] | None = None,
    expert: bool = True,
    **shared: Unpack[Shared],
) -> str:
    """The transcript of one game, counted from 0.

    Give a stored run's folder, or else the seed, bots and rules that `simulate` was given.
    `html` names a new file, for a page that plays the game on its board; with `expert=False`, that
    page leaves out the chances of winning and the advice, for which `expert` must learn the rules.
    A stored run's own Python bots are run, so replay only folders that you trust.
    """
    path, expert = None if html is None else check_page_path(html), as_bool(expert, "expert")
    played, lines = find_game(folder, game, arm, shared), list[str]()
    try:
        lines.extend(transcript(played, shared))
    except BotError as error:
        error.add_note("\n".join(["The game until then:", *deque(lines, LINES_BEFORE_FAULT)]))
        raise
    if path:
        save_page(played, path, expert=expert)
    return Text("\n".join(lines) + "\n")


def transcript(game: "OneGame", shared: Shared) -> Iterator[str]:
    """Plays a game that is set up, and tells it."""
    from simulator.engine.one_game import transcript_of
    from simulator.running.threads import interruptibly

    lines, limit = transcript_of(game), read_decision_limit(shared)

    def next_line() -> str | None:
        with watching(limit=limit):  # A stuck compiled bot would leave this thread deaf to Ctrl-C.
            return interruptibly(lambda: next(lines, None))

    return iter(next_line, None)


def find_game(
    folder: str | PathLike[str] | None, game: object, arm: str | None, shared: Shared
) -> "OneGame":
    """Set up, and not yet started."""
    refuse_unknown(shared, Shared.__annotations__)
    refuse_options(shared, "replay", "resume")
    number = as_int(ungrouped(game), "--game", typed=True)
    if folder is None:
        played, seed, games = _described(arm, shared)
    else:
        played, seed, games = stored_arm(Folder(folder), arm, shared)
    if not 0 <= number < games:
        raise InputError(f"--game counts from 0, and goes up to {games - 1:,}, not {number:,}.")
    if shared.get("out") is not None:
        message = "replay leaves --out alone: it neither reads nor writes that folder."
        warnings.warn(message, VmSimWarning, stacklevel=3)
    from simulator.engine.chunks import get_ready
    from simulator.engine.one_game import OneGame
    from simulator.running.threads import interruptibly
    from strategies.loading.binding import bind

    played = ready_to_play(played)
    interruptibly(lambda: get_ready([played], bind))
    return OneGame.of_run(played, seed, number, bind)


def _described(arm: str | None, shared: Shared) -> tuple[Arm, int, int]:
    if arm is not None:
        raise InputError("--arm picks among the arms of a stored run. Name its folder too.")
    if shared.get("seed") is None:
        raise InputError(
            "Say which run the game is from: give its folder, as in `vm-sim replay DIR --game 0`, "
            "or its --seed."
        )
    settings = new_settings(RUN, shared, {})
    games = settings.games if shared.get("games") is not None else None
    return users_lineup_arm(ARM, settings.rules, settings), settings.seed, games or MAX_GAMES


def stored_arm(folder: Folder, name: str | None, shared: Shared) -> tuple[Arm, int, int]:
    for option in ("seed", "rules", "set", "players", "fixed_seats", "ages", "dexterity"):
        value = shared.get(option)
        if not (value is None or value is False or (isinstance(value, tuple) and not value)):
            raise InputError(f"A stored run is replayed as it was. Leave out {dashed(option)}.")
    folder.settings()
    with closing(folder.store()) as store:
        picked = _pick(None if name is None else str(name), store.arm_names(), folder)
        arm, seed, games = store.arm(picked)
    given = shared.get("bots")
    if given is not None and all(bot.origin != "live" for bot in arm.entrants):
        raise InputError("A stored run is replayed with its own bots. Leave out --bots.")
    try:
        entrants = with_live_code(arm.entrants, () if given is None else load_bots(given))
    except InputError as error:
        raise InputError(f"Cannot replay {folder.shown}: {error}") from None
    changed = ["the engine"] * folder.has_other_engine
    changed += sorted({f"the bot {bot.kind}" for bot in entrants if has_changed(bot)})
    if changed:
        message = (
            f"Since this run was played, vm-sim has changed {' and '.join(changed)}. "
            "This may not be the game that was played then."
        )
        warnings.warn(message, VmSimWarning, stacklevel=4)
    arm = replace(arm, entrants=entrants)
    if not changed and any(bot.origin != "builtin" for bot in entrants):
        _refuse_changed_bots(folder, arm)
    return arm, seed, games


def _refuse_changed_bots(folder: Folder, wanted: Arm) -> None:
    """A run notes the first deals of the first arm that seats each of the user's bots."""
    from simulator.running.first_deals import complaint, users_bots
    from strategies.loading.binding import bind

    unseen = set(users_bots(wanted))
    with closing(folder.store()) as store:
        for name in store.arm_names():
            arm, seed, _ = store.arm(name)
            if seated := unseen & users_bots(arm).keys():
                with suppress(InputError):  # Another bot of that arm may not be at hand.
                    arm = replace(arm, entrants=with_live_code(arm.entrants, wanted.entrants))
                is_at_hand = all(bot.origin != "live" or bot.live_class for bot in arm.entrants)
                if is_at_hand and (why := complaint(store, arm, seed, bind)):
                    raise InputError(f"Cannot replay {folder.shown}. {why}")
                if not (unseen := unseen - seated):
                    break


def _pick(name: str | None, names: list[str], folder: Folder) -> str:
    if name in names:
        return name
    if name is None and len(names) == 1:
        return names[0]
    if not names:
        raise InputError(f"The run in {folder.shown} was stopped before its first game.")
    listed = "".join(f"\n  {printable(known, 200)}" for known in names[:ARMS_LISTED])
    if len(names) > ARMS_LISTED:
        listed += f"\n  and {len(names) - ARMS_LISTED:,} more"
    fault = "has several arms." if name is None else f"has no arm {printable(name)}."
    raise InputError(
        f"The run in {folder.shown} {fault}{did_you_mean(name or '', names)} "
        f"Give --arm one of:{listed}"
    )
