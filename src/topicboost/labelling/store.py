"""The project file: JSON records in SQLite, changed in steps that can be undone.

A record is a value under a kind and a key. A step keeps the values that it replaced, and undoing it writes
those back. Every write is one transaction, which is on disk when the call returns.
"""

import json
import os
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from topicboost.errors import DataError, OutputError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"tbLP")
_WAIT_SECONDS = 1  # for a process that is just letting go of the file
_TABLES = (
    "records (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key))",
    "steps (number INTEGER PRIMARY KEY AUTOINCREMENT, description TEXT NOT NULL, replaced TEXT NOT NULL)",
    "files (name TEXT PRIMARY KEY, content BLOB NOT NULL)",
)

Changes = Mapping[tuple[str, str], Any]
"""The new value for each kind and key. None removes the record."""


class Step(NamedTuple):
    """A change that can be undone. Numbers are never reused."""

    number: int
    description: str


class Store:
    """An open project file, which no other process can open meanwhile.

    Hold `lock` to read several records as they stood at one moment.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        self.records: dict[str, dict[str, Any]] = defaultdict(dict)
        self.on_change: Callable[[Changes], None] = lambda changes: None
        self.closed = False
        try:
            self._database = sqlite3.connect(
                path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise _opening_error(path, error) from error
        try:
            self._load()
        except (sqlite3.Error, ValueError) as error:
            self._database.close()
            raise _opening_error(path, error) from error
        self._identity = path.stat()

    def _load(self) -> None:
        run = self._database.execute
        # With a rollback journal, unlike a write-ahead log, the one file holds every saved label.
        run("PRAGMA locking_mode = EXCLUSIVE")
        run("PRAGMA synchronous = FULL")
        run("PRAGMA fullfsync = ON")  # macOS would otherwise leave the data in the drive's cache.
        run("BEGIN EXCLUSIVE")
        if not run("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            for table in _TABLES:
                run(f"CREATE TABLE {table}")
            run(f"PRAGMA application_id = {_APPLICATION_ID}")
            run(f"PRAGMA user_version = {FORMAT_VERSION}")
        if run("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise sqlite3.DatabaseError("it is the database of another program")
        if (version := run("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            raise DataError(
                f"The project {self.path} has format {version}, and this topicboost reads format "
                f"{FORMAT_VERSION}. Upgrade topicboost."
            )
        run("COMMIT")
        for kind, key, value in run("SELECT kind, key, value FROM records ORDER BY rowid"):
            self.records[kind][json.loads(key)] = json.loads(value)
        self.last_step = self._last_step()

    def write(self, changes: Changes, description: str | None = None, final: bool = False) -> None:
        """Save `changes`, or none of them. With a `description`, they are a step that `undo` takes back.

        `final` changes build on the steps so far, which can then no longer be undone.
        """
        with self.lock:
            changes = {
                (kind, key): new for (kind, key), new in changes.items() if new != self.records[kind].get(key)
            }
            if not changes:
                return
            with self._transaction() as run:
                if final:
                    run("DELETE FROM steps")
                if description is not None:
                    replaced = [(kind, key, self.records[kind].get(key)) for kind, key in changes]
                    values = json.dumps(description), json.dumps(replaced)
                    run("INSERT INTO steps (description, replaced) VALUES (?, ?)", values)
                self._put(changes)
            self._mirror(changes)

    def undo(self) -> Changes:
        """Take back the last step, and return the records that it had changed, as they now are."""
        with self.lock:
            if self.last_step is None:
                raise DataError("There is nothing to undo.")
            with self._transaction() as run:
                number = (self.last_step.number,)
                (replaced,) = run("SELECT replaced FROM steps WHERE number = ?", number).fetchone()
                changes = {(kind, key): value for kind, key, value in json.loads(replaced)}
                run("DELETE FROM steps WHERE number = ?", number)
                self._put(changes)
            self._mirror(changes)
            return changes

    def files(self) -> list[tuple[str, bytes]]:
        """The name and content of each file that the project keeps a copy of."""
        with self.lock:
            return self._database.execute("SELECT name, content FROM files ORDER BY rowid").fetchall()

    def keep_file(self, name: str, content: bytes | None) -> None:
        """Keep a copy of a file. None removes it."""
        with self.lock, self._transaction() as run:
            run("DELETE FROM files WHERE name = ?", (name,))
            if content is not None:
                run("INSERT INTO files VALUES (?, ?)", (name, content))

    def close(self) -> None:
        """Let go of the file."""
        with self.lock:
            self.closed = True
            self._database.close()

    def _put(self, changes: Changes) -> None:
        # JSON escapes lone surrogates, which users' text can hold and SQLite cannot.
        for (kind, key), value in changes.items():
            if value is None:
                self._database.execute(
                    "DELETE FROM records WHERE kind = ? AND key = ?", (kind, json.dumps(key))
                )
            else:
                self._database.execute(
                    "INSERT INTO records VALUES (?, ?, ?) "
                    "ON CONFLICT (kind, key) DO UPDATE SET value = excluded.value",
                    (kind, json.dumps(key), json.dumps(value)),
                )

    def _mirror(self, changes: Changes) -> None:
        for (kind, key), value in changes.items():
            if value is None:
                self.records[kind].pop(key, None)
            else:
                self.records[kind][key] = value
        self.last_step = self._last_step()
        self.on_change(changes)

    def _last_step(self) -> Step | None:
        query = "SELECT number, description FROM steps ORDER BY number DESC LIMIT 1"
        found = self._database.execute(query).fetchone()
        return found and Step(found[0], json.loads(found[1]))

    @contextmanager
    def _transaction(self) -> Iterator[Callable[..., sqlite3.Cursor]]:
        if self.closed:
            raise OutputError(f"Not saved: the project {self.path} is closed.")
        # SQLite would go on writing to a file that no longer has a name.
        if not (self.path.exists() and os.path.samestat(self.path.stat(), self._identity)):
            raise OutputError(
                f"Not saved: the project {self.path} was moved, replaced or deleted. "
                "Put it back, or stop topicboost and start it again."
            )
        try:
            with self._database:
                self._database.execute("BEGIN")
                yield self._database.execute
        except sqlite3.Error as error:
            full = error.sqlite_errorcode == sqlite3.SQLITE_FULL
            cause = "the disk is full" if full else f"the disk may be full or read-only ({error})"
            raise OutputError(
                f"Not saved: {cause}. Make room for {self.path}, and try again. Your earlier work is safe."
            ) from error


def _opening_error(path: Path, error: Exception) -> Exception:
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, DataError):
        return DataError(str(error))
    if name.startswith("SQLITE_BUSY"):
        return OutputError(
            f"The project {path} is open in another topicboost. Use the page of that one, or stop it first."
        )
    if name.startswith(("SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY")):
        return OutputError(f"Cannot write the project {path}: {error}. Choose another place with --project.")
    return DataError(f"{path} is not a labelling project, or is damaged: {error}. It was left as it is.")
