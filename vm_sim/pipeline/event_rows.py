"""An arm's events as Arrow batches, and where they go: a Parquet file, or a DataFrame."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from simulator.engine.chunks import get_ready
from simulator.engine.logged_games import LoggedWorkspace, logged_games
from simulator.engine.tallying import Records
from simulator.narration.event_names import NONE, EventNames, Words
from simulator.records.arms import Arm
from simulator.running.threads import interruptibly
from simulator.storage.disk import writing_in
from strategies.loading.binding import bind
from vm_sim.pipeline.progress import progress_bar

Batch = Any  # a pyarrow.RecordBatch

# The writer remembers a little about each group of rows, so it must not get too many.
BATCHES_IN_A_GROUP, MOST_ROWS_IN_A_GROUP = 6, 1 << 22
WORDS = pa.dictionary(pa.int32(), pa.string())
NUMBERS = {"game": pa.int64(), "turn": pa.int32(), "seat": pa.int32()}
COLUMNS = NUMBERS | {
    "event": WORDS,
    "amount": pa.int32(),
    "detail": WORDS,
    "other_seat": pa.int32(),
    "bot": WORDS,
}
# With this note pandas reads `other_seat` as whole numbers with gaps, and not as fractions.
SCHEMA = pa.schema(
    COLUMNS, pa.Schema.from_pandas(pd.DataFrame({"other_seat": pd.array([], "Int32")})).metadata
)


class EventRows:
    """Iterate once. `done` and `totals` follow the batches that have been given."""

    def __init__(self, arm: Arm, seed: int, games: int) -> None:
        self.arm, self.seed, self.games = arm, seed, games
        self.done = self.rows = 0
        self.totals: Counter[str] = Counter()
        self._names, self._seatings = EventNames(arm.rules), np.array(arm.seatings, np.int32)
        interruptibly(lambda: get_ready([arm], bind, LoggedWorkspace))

    def __iter__(self) -> Iterator[Batch]:
        logs = logged_games(self.arm, self.seed, self.games, bind)
        with progress_bar() as progress:
            while log := interruptibly(lambda: next(logs, None)):
                if len(log[1]):
                    yield self._batch(*log)
                if progress:
                    progress(self.done, 0, self.games)

    def _batch(self, first_game: int, entries: Records) -> Batch:
        events, details, others = self._names.columns(entries)
        games, seats = entries["game"].astype(np.int64), entries["seat"].astype(np.int32)
        amounts = entries["amount"].astype(np.int32)
        numbers = first_game + np.arange(games[-1] + 1)
        seated = self._seatings[numbers % len(self._seatings)]
        entrants = seated.take(games * self.arm.rules.players + seats)
        self.done, self.rows = int(numbers[-1]) + 1, self.rows + len(entries)
        sums = np.bincount(events.places, amounts)
        self.totals += Counter(dict(zip(events.words, map(int, sums), strict=False)))
        columns = [
            first_game + games,
            entries["turn"].astype(np.int32),
            seats + 1,
            _categories(events),
            amounts,
            _categories(details),
            _with_gaps(others + 1, others != NONE),
            _categories(Words(entrants, [bot.name for bot in self.arm.entrants])),
        ]
        return pa.record_batch(columns, schema=SCHEMA)


def _with_gaps(numbers: Records, present: Records) -> Any:
    """As `pa.array` with a mask, but without its pass over each value."""
    buffers = [None if present.all() else np.packbits(present, bitorder="little"), numbers]
    buffers = [None if each is None else pa.py_buffer(each) for each in buffers]
    return pa.Array.from_buffers(pa.int32(), len(numbers), buffers)


def _categories(column: Words) -> Any:
    words = [word.encode(errors="replace").decode() for word in column.words]
    places = _with_gaps(column.places, column.places != NONE)
    return pa.DictionaryArray.from_arrays(places, pa.array(words, pa.string()), safe=False)


def write_parquet(path: Path, batches: Iterable[Batch], about: dict[str, Any]) -> None:
    """All or nothing. `about` is kept in the file, and pandas gives it back as `attrs`."""
    draft = path.with_name(f".vm-sim-{os.getpid()}.draft")
    schema = SCHEMA.with_metadata({**SCHEMA.metadata, "PANDAS_ATTRS": json.dumps(about)})
    remaining = iter(batches)
    with writing_in(path.parent, path.name):
        try:
            with draft.open("wb") as file, _writer(file, schema) as writer:
                while group := list(islice(remaining, BATCHES_IN_A_GROUP)):
                    writer.write_table(pa.Table.from_batches(group), MOST_ROWS_IN_A_GROUP)
                    del group
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()


def _writer(file: Any, schema: Any) -> Any:
    return pq.ParquetWriter(
        file,
        schema,
        compression="zstd",
        use_dictionary=[name for name, kind in COLUMNS.items() if kind == WORDS],
        column_encoding=dict.fromkeys([*NUMBERS, "amount"], "DELTA_BINARY_PACKED"),
        write_statistics=["game"],
    )


def as_frame(batches: Iterable[Batch], about: dict[str, Any]) -> pd.DataFrame:
    frame: pd.DataFrame = pa.Table.from_batches(batches, SCHEMA).to_pandas()
    frame.attrs = about
    return frame
