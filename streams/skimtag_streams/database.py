"""SQLite files with a schema version, shared safely by the processes of one host."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from skimtag_streams.errors import UsageError

SCHEMA_VERSION = 1
_BUSY_SECONDS = 30

T = TypeVar("T")


def connect(path: Path, what: str, schema: list[str], *, read_only: bool = False) -> sqlite3.Connection:
    """Open or create a database. `what` names it in errors, and is stored so that no other file passes for it."""
    mark = int.from_bytes(what.encode()[:4].ljust(4), "big")
    try:
        if not read_only:
            path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(
            f"{path.resolve().as_uri()}?mode={'ro' if read_only else 'rwc'}",
            uri=True,
            timeout=_BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        if not read_only and _is_new(database):
            _create(database, mark, schema)
        found_mark, version = database.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
        database.execute("PRAGMA synchronous = NORMAL")
    except (sqlite3.Error, OSError) as error:
        raise UsageError(f"cannot open the {what} {path}: {error}") from error
    if found_mark != mark or version > SCHEMA_VERSION:
        database.close()
        if found_mark != mark:
            raise UsageError(f"{path} is not a skimtag {what}")
        raise UsageError(f"{path} has format {version}, and this release reads up to {SCHEMA_VERSION}: upgrade skimtag")
    return database


def copy_database(source: Path, target: Path) -> None:
    try:
        with (
            closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(target)) as copy,
        ):
            original.backup(copy)
    except sqlite3.Error as error:
        raise UsageError(f"cannot open {source}: {error}") from error


def _is_new(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _create(database: sqlite3.Connection, mark: int, schema: list[str]) -> None:
    # Changing the journal does not wait for a lock, and two workers often start together.
    for attempts_left in reversed(range(50)):
        try:
            database.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError:
            if not attempts_left:
                raise
            time.sleep(0.05)
    with transaction(database):
        if _is_new(database):
            for statement in [*schema, f"PRAGMA application_id = {mark}", f"PRAGMA user_version = {SCHEMA_VERSION}"]:
                database.execute(statement)


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock at once, so that what is read inside still holds at the commit."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        yield


class DatabaseThread:
    """Keeps a connection's blocking calls off the event loop, one at a time and in order."""

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, "sqlite")

    async def run(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._executor, work)

    async def close(self, last_work: Callable[[], None]) -> None:
        await self.run(last_work)
        self._executor.shutdown()
