"""The shared state of one host's workers. The cache has a file of its own, which can be deleted at no risk."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from skimtag_streams.database import DatabaseThread, connect, transaction
from skimtag_streams.search.backend import Rate
from skimtag_streams.search.store import Spending, StoreError, Usage

_CACHE = ["CREATE TABLE answers (row INTEGER PRIMARY KEY, key BLOB NOT NULL UNIQUE, answer BLOB, expires REAL)"]
_BUDGET = [
    "CREATE TABLE spending (backend TEXT, day TEXT, queries INTEGER, cost INTEGER, PRIMARY KEY (backend, day))",
    "CREATE TABLE turns (backend TEXT, ends REAL)",
    "CREATE TABLE holds (backend TEXT PRIMARY KEY, until REAL)",
]

T = TypeVar("T")


class SqliteStore:
    def __init__(self, folder: Path) -> None:
        self._cache = connect(folder / "cache.db", "cache", _CACHE)
        self._budget = connect(folder / "budget.db", "budget", _BUDGET)
        self._thread = DatabaseThread()

    async def get(self, keys: Sequence[bytes], now: float) -> list[bytes | None]:
        select = f"SELECT key, answer FROM answers WHERE expires > ? AND key IN ({','.join('?' * len(keys))})"
        found = await self._run(lambda: dict(self._cache.execute(select, [now, *keys])))
        return [found.get(key) for key in keys]

    async def put(self, answers: Mapping[bytes, bytes], now: float, life: float, most_entries: int) -> None:
        def write() -> None:
            with transaction(self._cache):
                rows = [(key, answer, now + life) for key, answer in answers.items()]
                self._cache.executemany("INSERT OR REPLACE INTO answers VALUES (NULL, ?, ?, ?)", rows)
                self._cache.execute(
                    "DELETE FROM answers WHERE row <= (SELECT max(row) FROM answers) - ?", [most_entries]
                )

        await self._run(write)

    async def reserve(self, backend: str, day: str, wanted: int, price: int, allowed: Usage) -> tuple[int, Usage]:
        def used() -> Usage:
            sums = self._budget.execute(
                "SELECT total(queries * (day = :day)), total(cost * (day = :day)), total(queries), total(cost) "
                "FROM spending WHERE backend = :backend AND day GLOB :month",
                {"backend": backend, "day": day, "month": f"{day[:7]}*"},
            )
            return Usage(*map(int, sums.fetchone()))

        def charge() -> tuple[int, Usage]:
            with transaction(self._budget):
                if granted := min(wanted, allowed.affordable(used(), price)):
                    self._budget.execute(
                        "INSERT INTO spending VALUES (?, ?, ?, ?) "
                        "ON CONFLICT DO UPDATE SET queries = queries + excluded.queries, cost = cost + excluded.cost",
                        [backend, day, granted, granted * price],
                    )
                return granted, used()

        return await self._run(charge)

    async def take_turn(self, backend: str, now: float, rate: Rate | None) -> float:
        def take() -> float:
            held = self._budget.execute("SELECT until FROM holds WHERE backend = ? AND until > ?", [backend, now])
            if hold := held.fetchone():
                return float(hold[0] - now)
            if rate is None:
                return 0.0
            with transaction(self._budget):
                self._budget.execute("DELETE FROM turns WHERE ends <= ?", [now])
                turns = self._budget.execute("SELECT count(*), min(ends) FROM turns WHERE backend = ?", [backend])
                taken, first_free = turns.fetchone()
                if taken >= rate.requests:
                    return float(first_free - now)
                self._budget.execute("INSERT INTO turns VALUES (?, ?)", [backend, now + rate.seconds])
                return 0.0

        return await self._run(take)

    async def hold(self, backend: str, until: float) -> None:
        extend = "INSERT INTO holds VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)"
        await self._run(lambda: self._budget.execute(extend, [backend, until]).close())

    async def spending(self) -> list[Spending]:
        select = "SELECT day, backend, queries, cost FROM spending ORDER BY day, backend"
        return await self._run(lambda: [Spending(*row) for row in self._budget.execute(select)])

    async def close(self) -> None:
        await self._thread.run(self._cache.close)
        await self._thread.close(self._budget.close)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await self._thread.run(work)
        except sqlite3.Error as error:
            raise StoreError(f"the cache or the budget cannot be used: {error}") from error
