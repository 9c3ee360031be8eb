"""`events`: give me everything that happened, for a question of my own."""

import logging
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reports.measures.units import counted
from simulator.basics.errors import InputError, warn
from simulator.basics.values import escaped
from simulator.engine.faults import watching
from simulator.storage.folder import Folder
from vm_sim.commands.replay import Games, Stored, find_arm
from vm_sim.pipeline.command import Command, Result
from vm_sim.pipeline.new_files import free_path
from vm_sim.pipeline.options import BOTS_HELP, OF_ONE_GAME, Given, Shared, dashed, option
from vm_sim.pipeline.terminal import emit, output_reserved

if TYPE_CHECKING:
    from pandas import DataFrame

    from vm_sim.commands.events.rows import Batch, EventRows

log = logging.getLogger("vm_sim")

DEFAULT_GAMES = 1_000
FILE = "events.parquet"
ROW_BYTES = 70  # twice what a row takes, as pandas copies when it works
GAMES_TO_JUDGE_BY = 50
USUAL_MEMORY = 8 << 30  # where the system does not say


@dataclass(frozen=True)
class EventsOptions:
    folder: Stored = option("[DIR]", argument=True)
    arm: str | None = option("NAME", "Which of a stored command's runs to list.")
    out: Stored = option("PATH", "A FILE.parquet, or a folder. Default: a new one in vm-sim-out/.")


def _main(given: Given) -> None:
    shared, began = EVENTS.parse_shared(given), time.perf_counter()
    with output_reserved(), watching(limit=shared.decision_limit):
        arm, seed, games = _games(given["folder"], given["arm"], shared)
        with _destination(shared) as path:
            from vm_sim.commands.events.rows import EventRows

            log.info(f"Playing {counted(games, 'game')}, on seed {seed}.")
            rows = EventRows(arm, seed, games)
            playing = time.perf_counter()
            rows.write(rows, path)
    ended = time.perf_counter()
    seconds = {"simulate": ended - playing, "total": ended - began}
    result = Result(rows.report(), None, False, seconds)
    if shared.json:
        result.out = path if _names_a_file(shared) else path.parent
        emit(result.to_json())
    else:
        emit(f"{result.summary(shutil.get_terminal_size().columns)}\n\nFile: {escaped(str(path))}")


EVENTS = Command(
    name="events",
    place=40,
    summary="Give me everything that happened, for a question of my own.",
    help="""Write a row for each thing that happened, as Parquet: in new games or the run in DIR.

    The columns are game, turn, seat, event, amount, detail, other_seat and bot.
    A stored run's own Python bots are run, so give only folders that you trust.

    Examples:
      vm-sim events --games 10000 --seed 1 --out events.parquet
      vm-sim events vm-sim-out/run-20260101-120000 --games 1000
    """,
    options=EventsOptions,
    shared=[*OF_ONE_GAME, "games", "force", "json"],
    shared_help={
        "games": "How many games. Default: 1,000, or all of a stored run's.",
        "bots": BOTS_HELP,
    },
    hidden=["workers", "charts"],  # So that a run's options can be pasted.
    refused={
        name: f"events writes one file, in one go, on this machine. Leave out {dashed(name)}."
        for name in ("resume", "cluster", "keep_games", "xlsx")
    },
    main=_main,
)


@EVENTS.function
def events(folder: Stored = None, **options: Any) -> "DataFrame":
    """A row for each thing that happened: game, turn, seat, event, amount, detail, other_seat, bot.

    Give the games (1,000), bots, rules and seed as for `simulate`, or a stored run's folder. Seats
    count from 1. With `out`, the rows are written as Parquet too. A stored run's own Python bots
    are run, so give only folders that you trust.

        rows = vm_sim.events(games=1_000, bots="baseline", seed=1)
        rows[rows.event == "tokens_drawn"].detail.value_counts()
    """
    EVENTS.check_keywords(options)
    shared = EVENTS.parse_shared(options)
    arm, seed, games = _games(folder, options.get("arm"), shared)
    _refuse_if_too_many(games, games * arm.rules.players)
    destination = nullcontext() if shared.out is None else _destination(shared)
    with watching(limit=shared.decision_limit), destination as path:
        from vm_sim.commands.events.rows import EventRows

        rows = EventRows(arm, seed, games)
        batches: Iterable[Batch] = _while_they_fit(rows)
        if path:
            rows.write(batches := list(batches), path)
        return rows.as_frame(batches)


def _while_they_fit(rows: "EventRows") -> Iterator["Batch"]:
    for batch in rows:
        to_come = rows.games / rows.done if rows.done >= GAMES_TO_JUDGE_BY else 1
        _refuse_if_too_many(rows.games, rows.rows * to_come)
        yield batch


def _games(folder: Stored, name: str | None, shared: Shared) -> Games:
    if (shared.workers or 1) > 1:
        message = "events plays on one core, so --workers makes it no faster."
        warn(message)
    arm, seed, most = find_arm(folder, name, shared, DEFAULT_GAMES)
    if (games := shared.games or most) > most:
        raise InputError(
            f"That run has only {counted(most, 'game')}. Ask for fewer, or leave out --games."
        )
    return arm, seed, games


def _names_a_file(shared: Shared) -> bool:
    return str(shared.out).lower().endswith(".parquet")


@contextmanager
def _destination(shared: Shared) -> Iterator[Path]:
    if _names_a_file(shared):
        yield free_path(shared.out, [".parquet"], shared.force)
        return
    folder = Folder.new("events") if shared.out is None else Folder(shared.out)
    with folder.locked():
        is_used = any(not each.name.startswith(".vm-sim") for each in folder.path.iterdir())
        if is_used and not shared.force:
            raise InputError(
                f"{folder.shown} is not empty. Choose another --out, or add --force, "
                f"which writes or replaces only {FILE}."
            )
        yield folder.path / FILE


def _refuse_if_too_many(games: int, rows: float) -> None:
    memory = USUAL_MEMORY
    with suppress(AttributeError, OSError, ValueError):
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        # A container may have less than its machine.
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    if rows * ROW_BYTES > memory / 2:
        raise InputError(
            f"The events of {counted(games, 'game')} would not fit in half of this machine's "
            f"{memory / 2**30:.0f} GB of memory. Ask for fewer games, or write them to a file "
            f"with your options and the command: vm-sim events --games {games}"
        )
