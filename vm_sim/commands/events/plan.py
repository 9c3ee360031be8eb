"""`events`: give me everything that happened, for a question of my own."""

import logging
import os
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from reports.measures.units import counted
from reports.wording.captions import assumed_keys
from simulator.basics.errors import InputError, VmSimWarning
from simulator.basics.user_files import expanded
from simulator.engine.faults import watching
from simulator.records.arms import Arm
from simulator.records.record import Settings
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from simulator.storage.folder import Folder
from vm_sim.commands.replay.plan import stored_arm
from vm_sim.commands.run import ARM, RUN
from vm_sim.pipeline.experiment import users_lineup_arm
from vm_sim.pipeline.new_files import free_path
from vm_sim.pipeline.parsing import parse_games
from vm_sim.pipeline.request import new_settings
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import (
    Shared,
    dashed,
    flag,
    read_decision_limit,
    read_workers,
    refuse_unknown,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from vm_sim.commands.events.rows import Batch, EventRows

log = logging.getLogger("vm_sim")

DEFAULT_GAMES = 1_000
FILE = "events.parquet"
ROW_BYTES = 70  # twice what a row takes, as pandas copies when it works
GAMES_TO_JUDGE_BY = 50
USUAL_MEMORY = 8 << 30  # where the system does not say

Stored = str | PathLike[str] | None


class Games(NamedTuple):
    arm: Arm
    seed: int
    total: int


def events(
    folder: Stored = None, *, arm: str | None = None, **shared: Unpack[Shared]
) -> "DataFrame":
    """A row for each thing that happened: game, turn, seat, event, amount, detail, other_seat, bot.

    Give the games (1,000), bots, rules and seed as for `simulate`, or a stored run's folder. Seats
    count from 1. With `out`, the rows are written as Parquet too. A stored run's own Python bots
    are run, so give only folders that you trust.

        rows = vm_sim.events(games=1_000, bots="baseline", seed=1)
        rows[rows.event == "tokens_drawn"].detail.value_counts()
    """
    games = _games(folder, arm, shared)
    _refuse_if_too_many(games.total, games.total * games.arm.rules.players)
    with watching(limit=read_decision_limit(shared)), _destination(shared, always=False) as path:
        from vm_sim.commands.events.rows import EventRows, as_frame, write_parquet

        batches: Iterable[Batch] = _while_they_fit(EventRows(*games))
        if path:
            write_parquet(path, batches := list(batches), _about(games))
        return as_frame(batches, _about(games))


def write_events(folder: Stored, arm: str | None, shared: Shared) -> tuple[Result, Path]:
    """The command: what it says, and the file that it wrote."""
    began = time.perf_counter()
    games = _games(folder, arm, shared)
    with watching(limit=read_decision_limit(shared)), _destination(shared, always=True) as path:
        from vm_sim.commands.events.report import events_report
        from vm_sim.commands.events.rows import EventRows, write_parquet

        assert path
        log.info(f"Playing {counted(games.total, 'game')}, on seed {games.seed}.")
        rows = EventRows(*games)
        playing = time.perf_counter()
        write_parquet(path, rows, _about(games))
    ended = time.perf_counter()
    seated = tuple(games.arm.entrants[entrant] for entrant in games.arm.seatings[0])
    settings: Settings = Settings("events", games.arm.rules, games.seed, games.total, seated)
    if games.arm.people:
        ages, dexterity = zip(*map(astuple, games.arm.people.seated(0)), strict=True)
        is_even = set(dexterity) == {1}
        settings = replace(settings, ages=ages * any(ages), dexterity=dexterity * (not is_even))
    report = events_report(settings, rows.arm, rows.totals, rows.rows)
    seconds = {"simulate": ended - playing, "total": ended - began}
    return Result(report, path if _names_a_file(shared) else path.parent, False, seconds), path


def _games(folder: Stored, arm: str | None, shared: Shared) -> Games:
    refuse_unknown(shared, Shared.__annotations__)
    for option in ("resume", "cluster", "keep_games", "xlsx"):
        if shared.get(option):
            raise InputError(
                f"events writes one file, in one go, on this machine. Leave out {dashed(option)}."
            )
    if (read_workers(shared) or 1) > 1:
        message = "events plays on one core, so --workers makes it no faster."
        warnings.warn(message, VmSimWarning, stacklevel=3)
    if folder is None:
        if arm is not None:
            raise InputError("--arm picks among the arms of a stored run. Name its folder too.")
        settings = new_settings(replace(RUN, default_games=DEFAULT_GAMES), shared, {})
        played = users_lineup_arm(ARM, settings.rules, settings)
        return Games(played, settings.seed, settings.games or DEFAULT_GAMES)
    stored = Games(*stored_arm(Folder(folder), arm, shared))
    count = stored.total if shared.get("games") is None else parse_games(shared["games"])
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
    return str(shared.get("out")).lower().endswith(".parquet")


@contextmanager
def _destination(shared: Shared, always: bool) -> Iterator[Path | None]:
    out, force = shared.get("out"), flag(shared, "force")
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
            f"with the command: vm-sim events --games {games}"
        )


def _memory() -> int:
    """In bytes. A container may have less than its machine."""
    memory = USUAL_MEMORY
    with suppress(AttributeError, OSError, ValueError):
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory
