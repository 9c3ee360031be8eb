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

Batch = dict[str, Records | Words]  # by column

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
WITH_GAPS = "other_seat"
# Where a DataFrame's column is gathered in less room than a batch gives it.
NARROWER = {"event": np.int16, "bot": np.int8}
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
        interruptibly(lambda: get_ready([self.arm], bind, LoggedWorkspace))

    def __iter__(self) -> Iterator[Batch]:
        logs = logged_games(self.arm, self.seed, self.games, bind)
        with progress_bar() as bar:
            while log := interruptibly(lambda: next(logs, None)):
                if len(log[1]):
                    yield self._batch(*log)
                if bar:
                    bar.show_games(self.done, 0, self.games)

    def write(self, batches: Iterable[Batch], path: Path) -> None:
        """As Parquet, all or nothing. pandas gives the seed and the rules back as `attrs`."""
        # With this note pandas reads whole numbers that have gaps as such, and not as fractions.
        note = pa.Schema.from_pandas(pd.DataFrame({WITH_GAPS: pd.array([], "Int32")})).metadata
        schema = pa.schema(COLUMNS, {**note, "PANDAS_ATTRS": json.dumps(self._about)})
        remaining = (
            pa.record_batch([_as_arrow(name, batch[name]) for name in COLUMNS], schema=schema)
            for batch in batches
        )
        with (
            writing_in(path.parent, path.name),
            atomic_write(path) as file,
            pq.ParquetWriter(file, schema, **PACKING) as writer,
        ):
            while group := list(islice(remaining, BATCHES_IN_A_GROUP)):
                writer.write_table(pa.Table.from_batches(group), MOST_ROWS_IN_A_GROUP)
                del group

    def as_frame(self, batches: Iterable[Batch]) -> pd.DataFrame:
        """Each column grows in place. Arrow's `to_pandas` needs over twice the result's memory."""
        gathered, last = {name: bytearray() for name in COLUMNS}, {}
        for batch in batches:
            for name, column in batch.items():
                numbers = column.places if isinstance(column, Words) else column
                numbers = numbers.astype(NARROWER.get(name, numbers.dtype), copy=False)
                gathered[name] += numbers.data
                last[name] = column, numbers.dtype
        columns: dict[str, Any] = {name: [] for name in COLUMNS}
        for name, (column, dtype) in last.items():
            columns[name] = numbers = np.frombuffer(gathered.pop(name), dtype)
            if isinstance(column, Words):  # Words are only ever added, so the last batch has all.
                columns[name] = pd.Categorical.from_codes(numbers, pd.Index(column.words))
            elif name == WITH_GAPS:
                columns[name] = pd.arrays.IntegerArray(numbers, numbers == NONE)
        frame = pd.DataFrame(columns, copy=False)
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
        rows = [(event, total / games, total) for event, total in sorted(totals.items())]
        frame = pd.DataFrame(rows, columns=["event", "per_game", "total"])
        finding = f"{counted(self.rows, 'row')}, one for each thing that happened."
        section = Section("Events", tables=[Table("events", "What happened", frame)])
        return Report(Record(settings, {arm.name: played}, None), "Events", [finding], [section])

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
        return {
            "game": first_game + games,
            "turn": entries["turn"].astype(np.int32),
            "seat": seats + 1,
            "event": events,
            "amount": amounts,
            "detail": details,
            "other_seat": others + (others != NONE),
            "bot": Words(entrants, [bot.name for bot in self.arm.entrants]),
        }


def _with_gaps(numbers: Records) -> Any:
    """As `pa.array` with a mask, but without its pass over each value."""
    present = numbers != NONE
    bitmap = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    return pa.Array.from_buffers(pa.int32(), len(numbers), [bitmap, pa.py_buffer(numbers)])


def _as_arrow(name: str, column: Records | Words) -> Any:
    if not isinstance(column, Words):
        return _with_gaps(column) if name == WITH_GAPS else pa.array(column)
    words = pa.array([word.encode(errors="replace").decode() for word in column.words], pa.string())
    return pa.DictionaryArray.from_arrays(_with_gaps(column.places), words, safe=False)
