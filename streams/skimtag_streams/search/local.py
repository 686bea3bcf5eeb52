"""The local index as a back end. SQLite runs on a thread of its own."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from skimtag.titles.evidence import Answer, Corpus
from skimtag_streams.database import DatabaseThread
from skimtag_streams.search.backend import Backend, Entry, Own, Request, SearchFailedError
from skimtag_streams.search.fts import FtsIndex

T = TypeVar("T")


class LocalBackend(Backend):
    name = "local"
    has_index = True
    batch_size = 128

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self._index = FtsIndex(path, read_only=read_only)
        self._thread = DatabaseThread()

    async def search(self, requests: Sequence[Request]) -> list[Answer]:
        return await self._run(lambda: [self._index.answer(*request) for request in requests])

    async def edition(self) -> str:
        return await self._run(self._index.edition)

    async def update(self, entries: Sequence[Entry], *, new_edition: bool = False) -> int:
        return await self._run(lambda: self._index.update(entries, new_edition=new_edition))

    async def corpus(self, lang: str, wanted: Iterable[str], own: Own) -> Corpus:
        return await self._run(lambda: self._index.corpus(lang, wanted, own))

    async def close(self) -> None:
        await self._thread.close(self._index.close)

    async def _run(self, work: Callable[[], T]) -> T:
        try:
            return await self._thread.run(work)
        except sqlite3.Error as error:
            raise SearchFailedError(f"the index failed: {error}") from error
