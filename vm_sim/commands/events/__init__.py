"""`events`: give me everything that happened, for a question of my own."""

import logging
import os
import shutil
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from reports.measures.units import counted
from reports.wording.captions import assumed_keys
from simulator.basics.errors import InputError, VmSimWarning
from simulator.basics.user_files import expanded
from simulator.basics.values import escaped
from simulator.engine.faults import watching
from simulator.records.arms import Arm
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from simulator.storage.folder import Folder
from vm_sim.commands.replay import Stored, stored_arm
from vm_sim.pipeline.command import Command
from vm_sim.pipeline.new_files import free_path
from vm_sim.pipeline.options import BOTS_HELP, OF_ONE_GAME, Given, Shared, dashed, option
from vm_sim.pipeline.request import described_arm
from vm_sim.pipeline.result import Result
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


class Games(NamedTuple):
    arm: Arm
    seed: int
    total: int


@dataclass(frozen=True)
class EventsOptions:
    folder: Stored = option("[DIR]", argument=True)
    arm: str | None = option("NAME", "Which of a stored command's runs to list.")
    out: Stored = option(
        "PATH", "A FILE.parquet, or a folder. Default: a new folder in vm-sim-out/."
    )


def _main(given: Given) -> None:
    shared = EVENTS.parse_shared(given)
    with output_reserved():
        result, file = write_events(given["folder"], given["arm"], shared)
    if shared.json:
        emit(result.to_json())
    else:
        result.out = None  # which holds no report to point to
        emit(f"{result.summary(shutil.get_terminal_size().columns)}\n\nFile: {escaped(str(file))}")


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
    games = _games(folder, options.get("arm"), shared)
    _refuse_if_too_many(games.total, games.total * games.arm.rules.players)
    with watching(limit=shared.decision_limit), _destination(shared, always=False) as path:
        from vm_sim.commands.events.rows import EventRows, as_frame, write_parquet

        batches: Iterable[Batch] = _while_they_fit(EventRows(*games))
        if path:
            write_parquet(path, batches := list(batches), _about(games))
        return as_frame(batches, _about(games))


def write_events(folder: Stored, arm: str | None, shared: Shared) -> tuple[Result, Path]:
    """The command: what it says, and the file that it wrote."""
    began = time.perf_counter()
    games = _games(folder, arm, shared)
    with watching(limit=shared.decision_limit), _destination(shared, always=True) as path:
        from vm_sim.commands.events.rows import EventRows, write_parquet

        assert path
        log.info(f"Playing {counted(games.total, 'game')}, on seed {games.seed}.")
        rows = EventRows(*games)
        playing = time.perf_counter()
        write_parquet(path, rows, _about(games))
    ended = time.perf_counter()
    report = rows.report()
    seconds = {"simulate": ended - playing, "total": ended - began}
    return Result(report, path if _names_a_file(shared) else path.parent, False, seconds), path


def _games(folder: Stored, arm: str | None, shared: Shared) -> Games:
    if (shared.workers or 1) > 1:
        message = "events plays on one core, so --workers makes it no faster."
        warnings.warn(message, VmSimWarning, stacklevel=3)
    found = stored_arm(folder, arm, shared)
    if found is None:
        return Games(*described_arm(shared), shared.games or DEFAULT_GAMES)
    stored = Games(*found)
    count = shared.games or stored.total
    if count > stored.total:
        raise InputError(
            f"That run has only {counted(stored.total, 'game')}. "
            "Ask for fewer, or leave out --games."
        )
    return stored._replace(total=count)


def _about(games: Games) -> dict[str, Any]:
    rules = games.arm.rules
    changed = differences(Rules(), rules)
    return {
        "seed": games.seed,
        "games": games.total,
        "assumed": assumed_keys(rules),
        "changed": changed,
    }


def _names_a_file(shared: Shared) -> bool:
    """Whether `out` names a file, and not a folder."""
    return str(shared.out).lower().endswith(".parquet")


@contextmanager
def _destination(shared: Shared, always: bool) -> Iterator[Path | None]:
    out, force = shared.out, shared.force
    if out is None and not always:
        yield None
    elif out is not None and _names_a_file(shared):
        yield expanded(out) if force and expanded(out).is_file() else free_path(out, [".parquet"])
    else:
        folder = Folder.new("events") if out is None else Folder(out)
        with folder.locked():
            if not force and any(
                not each.name.startswith(".vm-sim") for each in folder.path.iterdir()
            ):
                raise InputError(
                    f"{folder.shown} is not empty. Choose another --out, or add --force, "
                    f"which writes or replaces only {FILE}."
                )
            yield folder.path / FILE


def _while_they_fit(rows: "EventRows") -> Iterator["Batch"]:
    for batch in rows:
        to_come = rows.games / rows.done if rows.done >= GAMES_TO_JUDGE_BY else 1
        _refuse_if_too_many(rows.games, rows.rows * to_come)
        yield batch


def _refuse_if_too_many(games: int, rows: float) -> None:
    if rows * ROW_BYTES > (memory := _memory()) / 2:
        raise InputError(
            f"The events of {counted(games, 'game')} would not fit in half of this machine's "
            f"{memory / 2**30:.0f} GB of memory. Ask for fewer games, or write them to a file "
            f"with your options and the command: vm-sim events --games {games}"
        )


def _memory() -> int:
    """In bytes. A container may have less than its machine."""
    memory = USUAL_MEMORY
    with suppress(AttributeError, OSError, ValueError):
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory
