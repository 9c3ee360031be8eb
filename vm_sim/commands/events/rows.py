"""An arm's events in batches, and where they go: a Parquet file, or a DataFrame."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from reports.contents import Report, Section, Table
from reports.measures.units import counted
from reports.wording.captions import assumed_keys
from simulator.basics.files import atomic_write
from simulator.engine.chunks import LoggedWorkspace, get_ready, logged_games
from simulator.engine.tallying import Records
from simulator.narration.event_names import NONE, EventNames, Words
from simulator.records.arms import Arm
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from simulator.running.threads import interruptibly
from simulator.storage.disk import writing_in
from strategies.loading.binding import bind
from vm_sim.pipeline.experts import ready_to_play
from vm_sim.pipeline.terminal import progress_bar

# The writer remembers a little about each group of rows, so it must not get too many.
BATCHES_IN_A_GROUP, MOST_ROWS_IN_A_GROUP = 6, 1 << 22
WORDS = pa.dictionary(pa.int32(), pa.string())
COLUMNS = {
    "game": pa.int64(),
    "turn": pa.int32(),
    "seat": pa.int32(),
    "event": WORDS,
    "amount": pa.int32(),
    "detail": WORDS,
    "other_seat": pa.int32(),
    "bot": WORDS,
}
PACKING = {
    "compression": "zstd",
    "use_dictionary": [name for name, kind in COLUMNS.items() if kind == WORDS],
    "column_encoding": dict.fromkeys(["game", "turn", "seat", "amount"], "DELTA_BINARY_PACKED"),
    "write_statistics": ["game"],
}


class EventRows:
    """Iterate once. `done` and `totals` follow the batches that have been given."""

    def __init__(self, arm: Arm, seed: int, games: int) -> None:
        self.arm, self.seed, self.games = ready_to_play(arm), seed, games
        self.done = self.rows = 0
        self.totals: Counter[str] = Counter()
        self._names, self._seatings = EventNames(arm.rules), np.array(arm.seatings, np.int32)
        self._about = {"seed": seed, "games": games, "assumed": assumed_keys(arm.rules)}
        self._about["changed"] = differences(Rules(), arm.rules)
        # With this note pandas reads whole numbers that have gaps as such, and not as fractions.
        note = pa.Schema.from_pandas(pd.DataFrame({"other_seat": pd.array([], "Int32")})).metadata
        self._schema = pa.schema(COLUMNS, {**note, "PANDAS_ATTRS": json.dumps(self._about)})
        interruptibly(lambda: get_ready([self.arm], bind, LoggedWorkspace))

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        logs = logged_games(self.arm, self.seed, self.games, bind)
        with progress_bar() as bar:
            while log := interruptibly(lambda: next(logs, None)):
                if len(log[1]):
                    yield self._batch(*log)
                if bar:
                    bar.show_games(self.done, 0, self.games)

    def write(self, batches: Iterable[pa.RecordBatch], path: Path) -> None:
        """As Parquet, all or nothing."""
        remaining = iter(batches)
        with (
            writing_in(path.parent, path.name),
            atomic_write(path) as file,
            pq.ParquetWriter(file, self._schema, **PACKING) as writer,
        ):
            while group := list(islice(remaining, BATCHES_IN_A_GROUP)):
                writer.write_table(pa.Table.from_batches(group), MOST_ROWS_IN_A_GROUP)
                del group

    def as_frame(self, batches: list[pa.RecordBatch]) -> pd.DataFrame:
        """It empties the list, so that each column's memory is freed once it is converted."""
        table = pa.Table.from_batches(batches, self._schema)
        batches.clear()
        frame: pd.DataFrame = table.to_pandas(self_destruct=True, use_threads=False)
        frame.attrs.update(self._about.items())
        return frame

    def report(self) -> Report:
        """What the command says, once every row has been given."""
        arm, games, totals = self.arm, self.games, self.totals
        seated = tuple(arm.entrants[entrant] for entrant in arm.seatings[0])
        people = arm.people.seated(0) if arm.people else ()
        ages = tuple(each.age for each in people)
        dexterity = tuple(each.dexterity for each in people)
        settings: Settings = replace(
            Settings("events", arm.rules, self.seed, games, seated),
            ages=ages if any(ages) else (),
            dexterity=() if set(dexterity) == {1} else dexterity,
        )
        tallies = {f"events.{event}": np.array([total]) for event, total in totals.items()}
        tallies["unfinished"] = np.array([games - totals.get("wins", 0)])
        played = Played(replace(arm, games_per_deal=1), self.seed, games, tallies)
        frame = pd.DataFrame(
            [(event, total / games, total) for event, total in sorted(totals.items())],
            columns=["event", "per_game", "total"],
        )
        finding = f"{counted(self.rows, 'row')}, one for each thing that happened."
        section = Section("Events", tables=[Table("events", "What happened", frame)])
        return Report(Record(settings, {arm.name: played}, None), "Events", [finding], [section])

    def _batch(self, first_game: int, entries: Records) -> pa.RecordBatch:
        events, details, others = self._names.columns(entries)
        games, seats = entries["game"].astype(np.int64), entries["seat"].astype(np.int32)
        amounts = entries["amount"].astype(np.int32)
        numbers = first_game + np.arange(games[-1] + 1)
        seated = self._seatings[numbers % len(self._seatings)]
        entrants = seated.take(games * self.arm.rules.players + seats)
        self.done, self.rows = int(numbers[-1]) + 1, self.rows + len(entries)
        sums = np.bincount(events.places, amounts)
        self.totals += Counter(dict(zip(events.words, map(int, sums), strict=False)))
        columns = {
            "game": first_game + games,
            "turn": entries["turn"].astype(np.int32),
            "seat": seats + 1,
            "event": _as_categories(events),
            "amount": amounts,
            "detail": _as_categories(details),
            "other_seat": _with_gaps(others + (others != NONE)),
            "bot": _as_categories(Words(entrants, [bot.name for bot in self.arm.entrants])),
        }
        return pa.record_batch(columns, schema=self._schema)


def _with_gaps(numbers: Records) -> Any:
    """As `pa.array` with a mask, but without its pass over each value."""
    present = numbers != NONE
    bitmap = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    return pa.Array.from_buffers(pa.int32(), len(numbers), [bitmap, pa.py_buffer(numbers)])


def _as_categories(column: Words) -> Any:
    words = pa.array([word.encode(errors="replace").decode() for word in column.words], pa.string())
    return pa.DictionaryArray.from_arrays(_with_gaps(column.places), words, safe=False)
