"""A row for each game, in Parquet parts under games/.

A part's name says which deals it holds, and a part is whole or absent. So the names alone tell
which rows are stored, whenever a run was killed.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.basics.errors import InputError
from simulator.basics.user_files import shown_path
from simulator.records.arms import Arm
from simulator.rules.pieces import MAX_PLAYERS
from simulator.storage.disk import write_whole, writing_in

GAMES = "games"
TRAITS = ("age", "dexterity")
PART_NAME = re.compile(r"([0-9a-f]{20})-([0-9]{13})-([0-9]{13})\.parquet")

Columns = Mapping[str, NDArray[Any]]


class Part(NamedTuple):
    key: str
    start: int  # the first deal
    stop: int  # the deal after the last

    @property
    def name(self) -> str:
        return f"{GAMES}/{self.key}-{self.start:013}-{self.stop:013}.parquet"


def parts_in(folder: Path) -> Iterator[Part]:
    for path in sorted((folder / GAMES).glob("*.parquet")):
        if match := PART_NAME.fullmatch(path.name):
            yield Part(match[1], int(match[2]), int(match[3]))


class GameRows:
    """With several arms, rows name their arm and have room for any number of players."""

    def __init__(self, folder: Path, several_arms: bool, traits: Sequence[str] = ()) -> None:
        """`traits` are those of TRAITS that each seat has a column for."""
        self._folder, self._several_arms, self._traits = folder, several_arms, traits
        self._parts: dict[str, list[Part]] = defaultdict(list)
        self._waiting: dict[str, tuple[Arm, list[Columns]]] = {}
        self.rows_waiting = 0
        for part in parts_in(folder):
            if part.start == self.deals_stored(part.key):
                self._parts[part.key].append(part)
            else:  # An earlier part was deleted, so the deals from there on are played again.
                self._delete(part)

    def deals_stored(self, key: str) -> int:
        return self._parts[key][-1].stop if self._parts[key] else 0

    def add(self, key: str, arm: Arm, columns: Columns) -> None:
        """Take an arm's next games. Those that are already stored are left out."""
        stored = self.deals_stored(key) * arm.games_per_deal - int(columns["game"][0])
        fresh = {name: column[max(stored, 0) :] for name, column in columns.items()}
        if len(fresh["game"]):
            self._waiting.setdefault(key, (arm, []))[1].append(fresh)
            self.rows_waiting += len(fresh["game"])

    def write(self) -> None:
        for key, (arm, chunks) in list(self._waiting.items()):
            first, last = int(chunks[0]["game"][0]), int(chunks[-1]["game"][-1])
            part = Part(key, first // arm.games_per_deal, (last + 1) // arm.games_per_deal)
            if part.start == self.deals_stored(key):  # An interrupt may have come just after it.
                self._add_part(part, self._table(arm, chunks))
            del self._waiting[key]
        self.rows_waiting = 0

    def keep_only(self, deals: Mapping[str, int]) -> None:
        """Keep the first so many deals of each key. An extended search may take another path."""
        for key in list(self._parts):
            self.cut_back(key, deals.get(key, 0))

    def cut_back(self, key: str, deals: int) -> None:
        parts = self._parts[key]
        while parts and parts[-1].stop > deals:
            last = parts.pop()
            if last.start < deals:
                table = self._read(last)
                rows_per_deal = len(table) // (last.stop - last.start)
                kept = table[: (deals - last.start) * rows_per_deal]
                self._add_part(last._replace(stop=deals), kept)
            self._delete(last)

    def worth_replaying(self, key: str) -> list[dict[str, Any]]:
        """The longest and shortest finished games, and an unfinished one: the first of each."""
        found: dict[str, list[Any]] = {"longest": [], "shortest": [], "unfinished": []}
        for part in self._parts[key]:
            table = self._read(part, ["game", "winner_seat", "turns"])
            games, winners, turns = (column.fill_null(0).to_numpy() for column in table.columns)
            for what, rank in {"longest": -turns, "shortest": turns, "unfinished": games}.items():
                rows = np.flatnonzero(winners == 0 if what == "unfinished" else winners)
                if len(rows):
                    row = rows[rank[rows].argmin()]
                    found[what].append((int(rank[row]), int(games[row]), int(turns[row])))
        best = {what: min(games) for what, games in found.items() if games}
        return [{"what": what, "game": game, "turns": n} for what, (_, game, n) in best.items()]

    def _add_part(self, part: Part, table: Any) -> None:
        import pyarrow.parquet as pq

        content = io.BytesIO()
        pq.write_table(table, content, compression="zstd")
        write_whole(self._folder, part.name, content.getvalue())
        self._parts[part.key].append(part)

    def _read(self, part: Part, columns: list[str] | None = None) -> Any:
        import pyarrow as pa
        import pyarrow.parquet as pq

        path = self._folder / part.name
        try:
            with path.open("rb") as file:
                return pq.ParquetFile(file).read(columns, use_threads=False)
        except (pa.ArrowException, OSError):
            raise InputError(
                f"{shown_path(path)} is damaged. Delete it, and --resume plays its games again."
            ) from None

    def _delete(self, part: Part) -> None:
        with writing_in(self._folder, part.name):
            (self._folder / part.name).unlink(missing_ok=True)

    def _table(self, arm: Arm, chunks: list[Columns]) -> Any:
        import pyarrow as pa

        def column(name: str) -> NDArray[Any]:
            return np.concatenate([chunk[name] for chunk in chunks])

        players, winners = arm.rules.players, column("winner_seat")
        names = pa.array([bot.name.encode(errors="replace").decode() for bot in arm.entrants])
        seated = np.stack([column(f"seat{seat + 1}_entrant") for seat in range(players)])
        rows = len(winners)
        table = {"arm": pa.repeat(arm.name, rows)} if self._several_arms else {}
        table["game"] = column("game")
        table["winner_seat"] = pa.array(winners, pa.int8(), mask=winners == 0)
        winning_bots = pa.array(seated[winners - 1, np.arange(rows)], mask=winners == 0)
        table["winner_bot"] = names.take(winning_bots)
        table |= {name: column(name) for name in ("turns", "minutes") if name in chunks[0]}
        fields = [name.removeprefix("seat1_") for name in chunks[0] if name.startswith("seat1_")]
        fields = [*(field for field in fields if field not in TRAITS), *self._traits]
        for seat in range(1, (MAX_PLAYERS if self._several_arms else players) + 1):
            for field in fields:
                name = "bot" if field == "entrant" else field
                if f"seat{seat}_{field}" not in chunks[0]:
                    kind = pa.float64() if field in TRAITS else table[f"seat1_{name}"].type
                    values = pa.nulls(rows, kind)
                elif field == "entrant":
                    values = names.take(seated[seat - 1])
                else:
                    values = pa.array(column(f"seat{seat}_{field}"))
                table[f"seat{seat}_{name}"] = values
        return pa.table(table)
