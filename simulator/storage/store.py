"""Tallies, arms and results in SQLite, whose transactions make each checkpoint atomic."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from simulator.basics.errors import RunError
from simulator.basics.files import has_locks
from simulator.basics.user_files import shown_path
from simulator.records.arms import Arm, Entrant
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played, Tallies
from simulator.storage import encoding
from simulator.storage.disk import cannot_write, damaged
from simulator.storage.encoding import DAMAGE, pack_arm, pack_tallies, unpack_tallies
from simulator.storage.migrations import Migration

# Seeds are text, since SQLite's integers end at 2^63.
SCHEMA = """
BEGIN;
CREATE TABLE arms (name TEXT PRIMARY KEY, seed TEXT, games INTEGER, arm BLOB);
CREATE TABLE progress (
    key TEXT, deals INTEGER, games INTEGER, asked_for INTEGER, tallies BLOB,
    PRIMARY KEY (key, deals)
);
CREATE TABLE results (name TEXT, seed TEXT, deals INTEGER, arm BLOB, tallies BLOB);
CREATE TABLE finished (games INTEGER, notes TEXT);
COMMIT;
"""
# Each result's share of an interval's chance of error. It is made when a run finishes.
ERROR_SHARES = "CREATE TABLE IF NOT EXISTS looks (name TEXT, error_share REAL)"
BUSY_SECONDS = 20
DAMAGE_CODES = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Store:
    """Changes last once they are committed. With no path, the store is in memory."""

    def __init__(
        self,
        path: Path | None = None,
        sources: Mapping[str, str] | None = None,
        save: Callable[..., None] | None = None,  # is given `sources=` before each commit
        migration: Migration | None = None,
    ) -> None:
        self.migration = migration or Migration()
        self._path, self.is_on_disk = path or Path(":memory:"), path is not None
        self._sources, self._save = dict(sources or {}), save
        is_new = path is None or not path.exists()
        with self._explaining():
            if path and not has_locks(path.parent):
                self._db = sqlite3.connect(f"{path.absolute().as_uri()}?nolock=1", uri=True)
            else:
                self._db = sqlite3.connect(self._path, timeout=BUSY_SECONDS)
            if is_new:
                self._db.executescript(SCHEMA)
            (health,) = self._db.execute("PRAGMA integrity_check(1)").fetchone()
        if health != "ok":
            self.close()
            raise damaged(self._path, health.splitlines()[-1])

    def fingerprint(self, arm: Arm) -> str:
        return encoding.fingerprint(self.migration.as_first_stored(arm))

    def longest(self, key: str, at_most: int) -> tuple[int, Tallies]:
        """The most deals stored under a key, up to a limit, and their tallies."""
        query = "SELECT deals, tallies FROM progress WHERE key = ? AND deals <= ? ORDER BY 1 DESC"
        with self._explaining():
            row = self._db.execute(f"{query} LIMIT 1", (key, at_most)).fetchone()
            return (row[0], unpack_tallies(row[1])) if row else (0, {})

    def most_games(self) -> int:
        """The most games that any one arm has played."""
        return self._execute("SELECT max(games) FROM progress")[0][0] or 0

    def games_asked(self) -> int:
        """Of all arms together."""
        return self._execute("SELECT sum(games) FROM arms")[0][0] or 0

    def put(self, key: str, played: Played, asked_for: bool) -> None:
        """Counts that were asked for stay, since a resumed command asks for them again."""
        row = (key, played.deals, played.games, asked_for, pack_tallies(played.tallies))
        self._execute("INSERT OR REPLACE INTO progress VALUES (?, ?, ?, ?, ?)", *row)
        outgrown = "DELETE FROM progress WHERE key = ? AND deals < ? AND NOT asked_for"
        self._execute(outgrown, key, played.deals)

    def name_arm(self, arm: Arm, seed: int, games: int) -> None:
        row = (_text(arm.name), str(seed), games, pack_arm(arm, self._sources))
        self._execute("INSERT OR REPLACE INTO arms VALUES (?, ?, ?, ?)", *row)

    def arm_names(self) -> list[str]:
        return [name for (name,) in self._execute("SELECT name FROM arms ORDER BY rowid")]

    def tallies_kept(self) -> dict[str, frozenset[str] | None]:
        """The `keep` of each arm that was begun, by the arm's name."""
        rows = [] if self.migration.restarts else self._execute("SELECT name, arm FROM arms")
        with self._explaining():
            return {name: encoding.unpack_keep(arm) for name, arm in rows}

    def arm(self, name: str) -> tuple[Arm, int, int]:
        """An arm, its seed, and the games that it was to play."""
        with self._explaining():
            query = self._db.execute("SELECT arm, seed, games FROM arms WHERE name = ?", (name,))
            arm, seed, games = query.fetchone()
            return self._unpacked(arm), int(seed), int(games)

    def experts(self) -> list[Entrant]:
        """Those that have sat down to play: one for each net."""
        bots = (bot for name in self.arm_names() for bot in self.arm(name)[0].entrants)
        return list({bot.net: bot for bot in bots if bot.net}.values())

    def finish(self, record: Record) -> None:
        self.commit()
        with self._explaining(), self._db as db:
            db.execute(ERROR_SHARES)
            for table in ("results", "finished", "looks"):
                db.execute(f"DELETE FROM {table}")
            for name, played in record.arms.items():
                packed = pack_arm(played.arm, self._sources), pack_tallies(played.tallies)
                row = _text(name), str(played.seed), played.deals, *packed
                db.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?)", row)
                db.execute("INSERT INTO looks VALUES (?, ?)", (_text(name), played.error_share))
            finished = record.settings.games, json.dumps(record.outcome)
            db.execute("INSERT INTO finished VALUES (?, ?)", finished)
            self.commit()

    def record(self, settings: Settings) -> Record | None:
        """What the command had played when it last finished, if it ever did."""
        with self._explaining():
            finished = self._db.execute("SELECT games, notes FROM finished").fetchone()
            if finished is None:
                return None
            rows = self._db.execute("SELECT * FROM results ORDER BY rowid")
            arms = {
                name: Played(self._unpacked(arm), int(seed), deals, unpack_tallies(data))
                for name, seed, deals, arm, data in rows
            }
            if self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'looks'").fetchone():
                for name, share in self._db.execute("SELECT * FROM looks"):
                    arms[name] = replace(arms[name], error_share=share)
            outcome = self.migration.outcome | json.loads(finished[1])
            return Record(replace(settings, games=finished[0]), arms, outcome)

    def commit(self) -> None:
        if self._save:
            self._save(sources=dict(self._sources))
        with self._explaining():
            self._db.commit()

    def close(self) -> None:
        self._db.close()

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self._explaining():
            return self._db.execute(statement, values).fetchall()

    def _unpacked(self, arm: bytes) -> Arm:
        return self.migration.arm(encoding.unpack_arm(arm, self._sources))

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code in DAMAGE_CODES:
                raise damaged(self._path, error) from None
            if code == sqlite3.SQLITE_BUSY:
                raise RunError(
                    f"Another program is holding {shown_path(self._path)}. Close it there."
                ) from None
            raise cannot_write(self._path, str(error)) from None
        except DAMAGE as error:
            raise damaged(self._path, error) from None


def _text(name: str) -> str:
    """SQLite refuses the lone surrogates that stand for a file name's undecodable bytes."""
    return name.encode(errors="backslashreplace").decode()
