"""Search as the titler uses it: cache, then queries already in flight, then batches to the back end."""

import asyncio
import hashlib
import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import msgspec

from skimtag import SkimtagError
from skimtag.text.words import words
from skimtag.titles.evidence import Answer, Corpus, Query
from skimtag_streams.logs import Throttled
from skimtag_streams.metrics import Metrics
from skimtag_streams.search.backend import Backend, Entry, Own, Request, SearchFailedError, text_digest
from skimtag_streams.search.batching import Batcher
from skimtag_streams.search.sender import Account, Pending, Sender
from skimtag_streams.search.store import Store, StoreError, Usage
from skimtag_streams.settings import Settings

_DAY = 86_400
_CACHED = msgspec.msgpack.Decoder(tuple[int, dict[str, int]])

log = logging.getLogger(__name__)
warn = Throttled(log)


class Subject:
    """The document that is being titled."""

    def __init__(self, id: str, text: str) -> None:
        self.own = Own(id, text_digest(text))
        self._words = f" {' '.join(words(text))} "

    def contains(self, query: Query) -> bool:
        return f" {query.phrase} " in self._words


class Searcher:
    def __init__(
        self,
        backend: Backend,
        store: Store,
        settings: Settings,
        metrics: Metrics,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.backend, self._store, self._settings, self._metrics, self._clock = backend, store, settings, metrics, clock
        self.sender = Sender(backend, store, Usage.allowed(settings), metrics, clock)
        self._cache_hits = metrics.cache_hits.labels(backend.name)
        self._life = _DAY * (min(settings.cache_days, 1) if backend.has_index else settings.cache_days)
        self._in_flight: dict[bytes, Pending] = {}
        self._lookups = Batcher(self._look_up, 256)
        self._queries = Batcher(self._send, backend.batch_size, backend.concurrency)
        self._updates = Batcher(self._update, 64)

    def open_account(self) -> Account:
        return Account(self._clock() + self._settings.search_deadline)

    async def ask(self, queries: Sequence[Query], subject: Subject, account: Account) -> list[Answer]:
        """Answers by the account's deadline, and never raises: what could not be learnt is unknown."""
        joined: list[Pending] = []
        failure = "search_timeout"
        try:
            async with asyncio.timeout(account.deadline - self._clock()):
                edition = await self._edition()
                joined = [self._join(edition, query, subject, account) for query in queries]
                await asyncio.wait([pending.future for pending in joined])
        except TimeoutError:
            account.closed = True
        except SkimtagError:
            failure = "search_unavailable"
        unknown = Answer(None, failure=failure)
        answers = [pending.future.result() if pending.future.done() else unknown for pending in joined]
        free = sum(
            one.hits is not None and account not in pending.payers for pending, one in zip(joined, answers, strict=True)
        )
        account.cached += free
        self._cache_hits.inc(free)
        return answers or [unknown] * len(queries)

    async def corpus(self, lang: str, wanted: Iterable[str], subject: Subject) -> Corpus:
        with suppress(SearchFailedError):
            return await self.backend.corpus(lang, wanted, subject.own)
        return Corpus()

    def index(self, entry: Entry) -> asyncio.Future[bool]:
        """Queue a change to the index, in the order of the calls. The future says whether it was made."""
        done: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._updates.add((entry, done))
        return done

    async def close(self) -> None:
        for batcher in self._lookups, self._queries, self._updates:
            await batcher.close()
        await self.backend.close()
        await self._store.close()

    async def _edition(self) -> str:
        if self.backend.has_index and self.sender.breaker.is_open:
            raise SearchFailedError("the breaker is open")
        try:
            return await self.backend.edition()
        except SkimtagError as error:
            warn("search on %s failed: %s", self.backend.name, error)
            self.sender.breaker.record(success=False)
            raise

    def _join(self, edition: str, query: Query, subject: Subject, account: Account) -> Pending:
        # An answer that left this document out is of use to no other, and the reverse.
        own = subject.own if self.backend.has_index and subject.contains(query) else None
        # Hashed, so that the cache holds no word of a mail.
        key = hashlib.blake2b(msgspec.msgpack.encode([self.backend.name, edition, query, own]), digest_size=16).digest()
        if key not in self._in_flight:
            self._in_flight[key] = Pending(key, Request(query, subject.own), asyncio.get_running_loop().create_future())
            self._lookups.add(self._in_flight[key])
        self._in_flight[key].accounts.append(account)
        return self._in_flight[key]

    async def _look_up(self, batch: list[Pending]) -> None:
        cached: list[bytes | None] = [None] * len(batch)
        with suppress(StoreError):
            cached = await self._store.get([pending.key for pending in batch], self._clock())
        for pending, found in zip(batch, cached, strict=True):
            try:
                self._settle(pending, Answer(*_CACHED.decode(found or b"")))
            except msgspec.DecodeError:
                self._queries.add(pending)

    async def _send(self, batch: list[Pending]) -> None:
        answers: dict[Pending, Answer] = {}
        try:
            answers = await self.sender.send(batch)
            known = {
                pending.key: msgspec.msgpack.encode(one[:2]) for pending, one in answers.items() if one.hits is not None
            }
            if known:
                await self._store.put(known, self._clock(), self._life, self._settings.cache_entries)
        except StoreError as error:
            warn("%s", error)
        except Exception as error:
            log.error("search failed unexpectedly: %s", type(error).__name__)
        for pending in batch:
            self._settle(pending, answers.get(pending, Answer(None, failure="search_failed")))

    def _settle(self, pending: Pending, answer: Answer) -> None:
        del self._in_flight[pending.key]
        pending.future.set_result(answer)

    async def _update(self, batch: list[tuple[Entry, asyncio.Future[bool]]]) -> None:
        made = False
        try:
            await self._edition()
            await self.backend.update([entry for entry, _ in batch])
            made = True
        except Exception as error:
            warn("the index was not updated: %s", error if isinstance(error, SkimtagError) else type(error).__name__)
            self._metrics.index_failures.inc(len(batch))
        for _, done in batch:
            if not done.cancelled():
                done.set_result(made)
