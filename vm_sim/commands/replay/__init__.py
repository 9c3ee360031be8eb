"""`replay`: what happened in that game?"""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from simulator.basics.errors import InputError, did_you_mean, warn
from simulator.basics.values import as_int, escaped, printable, ungrouped
from simulator.engine.bot_interface import BotError
from simulator.engine.chunks import get_ready
from simulator.engine.faults import watching
from simulator.engine.one_game import OneGame, transcript_of
from simulator.records.arms import Arm
from simulator.running.determinism import complaint, users_bots
from simulator.running.threads import interruptibly
from simulator.storage.folder import Folder
from simulator.storage.store import Store
from strategies.loading.binding import bind
from strategies.loading.entrants import has_changed
from vm_sim.pipeline.command import Command, Given
from vm_sim.pipeline.experts import ready_to_play
from vm_sim.pipeline.lineup import load_bots
from vm_sim.pipeline.new_files import free_path, write_new
from vm_sim.pipeline.options import EXPERT_HELP, MAX_GAMES, OF_ONE_GAME, Shared, dashed, option
from vm_sim.pipeline.request import described_arm
from vm_sim.pipeline.result import Text
from vm_sim.pipeline.resuming import with_live_code
from vm_sim.pipeline.terminal import emit

ARMS_LISTED = 12
LINES_BEFORE_FAULT = 30

Stored = str | PathLike[str] | None
Games = tuple[Arm, int, int]  # with its seed, and how many


def check_page_path(given: object) -> Path:
    return free_path(given, [".html", ".htm"])


@dataclass(frozen=True)
class ReplayOptions:
    folder: Stored = option("[DIR]", argument=True)
    game: int = option(
        "K",
        "The game's number, counted from 0.",
        parse=lambda given: as_int(ungrouped(given), "--game", typed=True),
        required="Say which game to tell, as in --game 0.",
    )
    arm: str | None = option("NAME", "Which of a stored command's runs the game is from.")
    html: Path | None = option(
        "FILE",
        "Write a page that plays the game on its board, and print no story.",
        parse=check_page_path,
    )
    expert: bool = option(help=EXPERT_HELP, default=True)
    replays: bool | None = option(in_python=False)


def _main(given: Given) -> None:
    options, shared = REPLAY.parse(given)
    for line in _played(find_game(options, shared), options, shared):
        if options.html is None:
            emit(line)
    if options.html:
        emit(f"Replay: {escaped(str(options.html))}")


REPLAY = Command(
    name="replay",
    place=20,
    summary="What happened in that game?",
    help="""Tell one game, turn by turn: from the run stored in DIR, or from a run's options.

    A stored run's own Python bots are run, so replay only folders that you trust.

    Examples:
      vm-sim replay --seed 1 --game 17 --bots baseline
      vm-sim replay vm-sim-out/run-20260101-120000 --game 17
      vm-sim replay --seed 1 --game 17 --html game.html
    """,
    options=ReplayOptions,
    shared=[*OF_ONE_GAME, "games"],
    shared_help={
        "seed": "The run's seed.",
        "bots": "The run's bots.",
        "games": "The run's size. It changes no game.",
    },
    # So that a run's options can be pasted.
    hidden=["workers", "cluster", "out", "force", "keep_games", "charts", "xlsx", "replays"],
    main=_main,
)


@REPLAY.function
def replay(folder: Stored = None, **options: Any) -> str:
    """The transcript of one game, counted from 0.

    Give a stored run's folder, or else the seed, bots and rules that `simulate` was given.
    `html` names a new file, for a page that plays the game on its board; with `expert=False`, that
    page leaves out the chances of winning and the advice, for which `expert` must learn the rules.
    A stored run's own Python bots are run, so replay only folders that you trust.
    """
    REPLAY.check_keywords(options)
    own, shared = REPLAY.parse({"folder": folder, **options})
    game, lines = find_game(own, shared), list[str]()
    try:
        lines.extend(_played(game, own, shared))
    except BotError as error:
        error.add_note("\n".join(["The game until then:", *lines[-LINES_BEFORE_FAULT:]]))
        raise
    return Text("\n".join(lines) + "\n")


def _played(game: OneGame, options: ReplayOptions, shared: Shared) -> Iterator[str]:
    """Plays a game that is set up, tells it, and then saves any page that was asked for."""
    lines, limit = transcript_of(game), shared.decision_limit

    def next_line() -> str | None:
        with watching(limit=limit):  # A stuck compiled bot would leave this thread deaf to Ctrl-C.
            return interruptibly(lambda: next(lines, None))

    yield from iter(next_line, None)
    if options.html:
        from vm_sim.commands.replay.page import page_of

        write_new(options.html, page_of(game, expert=options.expert))


def find_game(options: ReplayOptions, shared: Shared) -> OneGame:
    """Set up, and not yet started."""
    if options.folder is None and options.arm is None and shared.seed is None:
        raise InputError(
            "Say which run the game is from: give its folder, as in `vm-sim replay DIR --game 0`, "
            "or its --seed."
        )
    arm, seed, games = find_arm(options.folder, options.arm, shared, MAX_GAMES)
    if not 0 <= (number := options.game) < games:
        raise InputError(f"--game counts from 0, and goes up to {games - 1:,}, not {number:,}.")
    if shared.out is not None:
        message = "replay leaves --out alone: it neither reads nor writes that folder."
        warn(message)
    arm = ready_to_play(arm)
    interruptibly(lambda: get_ready([arm], bind))
    return OneGame.of_run(arm, seed, number, bind)


def find_arm(folder: Stored, name: str | None, shared: Shared, games: int) -> Games:
    """That of a stored run; or else of these options, with `games` if they give no count."""
    if folder is None and name is not None:
        raise InputError("--arm picks among the arms of a stored run. Name its folder too.")
    if folder is None:
        return *described_arm(shared), shared.games or games
    for each in ("seed", "rules", "set", "players", "fixed_seats", "ages", "dexterity"):
        if (value := getattr(shared, each)) is not None and value is not False and value != {}:
            raise InputError(f"A stored run is replayed as it was. Leave out {dashed(each)}.")
    stored = Folder(folder)
    stored.settings()
    with closing(stored.store()) as store:
        arm, seed, games = store.arm(_pick(name, store.arm_names(), stored))
        return _as_it_was(arm, shared.bots, stored, store), seed, games


def _as_it_was(arm: Arm, given: Any, folder: Folder, store: Store) -> Arm:
    """With the `given` bots that a script or notebook defined, as their code is not stored."""
    if given is not None and all(bot.origin != "live" for bot in arm.entrants):
        raise InputError("A stored run is replayed with its own bots. Leave out --bots.")
    try:
        entrants = with_live_code(arm.entrants, () if given is None else load_bots(given))
    except InputError as error:
        raise InputError(f"Cannot replay {folder.shown}: {error}") from None
    arm = replace(arm, entrants=entrants)
    changed = ["the engine"] if folder.has_other_engine else []
    changed += sorted({f"the bot {bot.kind}" for bot in entrants if has_changed(bot)})
    if changed:
        message = (
            f"Since this run was played, vm-sim has changed {' and '.join(changed)}. "
            "This may not be the game that was played then."
        )
        warn(message)
    elif why := _change_in_users_bots(store, arm):
        raise InputError(f"Cannot replay {folder.shown}. {why}")
    return arm


def _change_in_users_bots(store: Store, wanted: Arm) -> str | None:
    """A run notes the first deals of the first arm that seats each of the user's bots."""
    unseen = set(users_bots(wanted))
    for name in store.arm_names():
        if not unseen:
            break
        arm, seed, _ = store.arm(name)
        if seated := unseen & users_bots(arm).keys():
            unseen -= seated
            with suppress(InputError):  # Another bot of that arm may not be at hand.
                arm = replace(arm, entrants=with_live_code(arm.entrants, wanted.entrants))
            is_at_hand = all(bot.origin != "live" or bot.live_class for bot in arm.entrants)
            if is_at_hand and (why := complaint(store, arm, seed, bind)):
                return why
    return None


def _pick(given: object, names: list[str], folder: Folder) -> str:
    name = None if given is None else str(given)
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
