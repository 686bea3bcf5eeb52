"""Poll each feed in a task of its own. An item is marked seen only once it has been delivered."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable, Sequence

from yarl import URL

from skimtag_streams.errors import RecordError
from skimtag_streams.feeds.fetching import FeedError, Fetcher
from skimtag_streams.feeds.parsing import feed_documents
from skimtag_streams.feeds.state import Feed, FeedState
from skimtag_streams.messages import Document
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Settings

_MAX_BACK_OFF = 6 * 3600.0
_ITEMS_AT_ONCE = 32  # few enough to finish during a stop, so that a clean restart repeats none

log = logging.getLogger(__name__)

Deliver = Callable[[Document], Awaitable[None]]


def shown(address: str) -> str:
    """Without a password."""
    url = URL(address)
    return str(url.with_user(None)) if url.user else address


class Watcher:
    def __init__(self, urls: Sequence[str], settings: Settings, metrics: Metrics, deliver: Deliver) -> None:
        self._settings, self._metrics, self._deliver = settings, metrics, deliver
        self._state, self._fetcher = FeedState(settings.home_folder), Fetcher(settings)
        known = self._state.feeds()
        self._feeds = {url: known.get(shown(url), Feed(shown(url))) for url in urls}
        self._room = asyncio.Semaphore(_ITEMS_AT_ONCE)
        self._parsing = asyncio.Lock()
        self._delivering: dict[str, asyncio.Task[None]] = {}

    @property
    def failing(self) -> int:
        return sum(feed.failures > 0 for feed in self._feeds.values())

    async def run(self, *, once: bool) -> None:
        tasks = [asyncio.create_task(self._watch(url, feed, once)) for url, feed in self._feeds.items()]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def close(self, seconds: float) -> None:
        if self._delivering:
            await asyncio.wait(self._delivering.values(), timeout=seconds)
        await self._fetcher.close()
        self._state.close()

    async def _watch(self, url: str, feed: Feed, once: bool) -> None:
        while True:
            if time.time() >= feed.not_before:
                self._metrics.feed_polls.labels(await self._poll(url, feed)).inc()
                self._state.save(feed)
            self._metrics.feeds_failing.set(self.failing)
            if once:
                return
            interval = self._settings.interval
            pause = min(interval * 2 ** min(feed.failures, 20), max(_MAX_BACK_OFF, interval))
            await asyncio.sleep(max(pause * random.uniform(0.9, 1.1), feed.not_before - time.time()))

    async def _poll(self, url: str, feed: Feed) -> str:
        feed.polled = time.time()
        try:
            fetched = await self._fetcher.fetch(url, feed.etag, feed.modified)
            if fetched.content is not None:
                async with self._parsing:
                    documents = await asyncio.to_thread(feed_documents, fetched.content, feed.url, fetched.charset)
                await self._deliver_new(feed, documents)
                # Only now, or a crash would leave the undelivered items behind a 304.
                feed.etag, feed.modified = fetched.etag, fetched.modified
        except (FeedError, RecordError) as error:
            log.warning("%s: %s", feed.url, error)
            feed.failures, feed.error = feed.failures + 1, str(error)
            feed.not_before = time.time() + getattr(error, "retry_after", 0.0)
            return "failed"
        feed.failures, feed.error = 0, None
        return "unchanged" if fetched.content is None else "changed"

    async def _deliver_new(self, feed: Feed, documents: list[Document]) -> None:
        started = []
        for document in documents:
            await self._room.acquire()
            while document.id in self._delivering:  # from another feed
                await asyncio.wait([self._delivering[document.id]])
            if self._state.is_known(feed.url, document):
                self._room.release()
            else:
                document.labels, document.lang = None, self._settings.lang
                self._delivering[document.id] = asyncio.create_task(self._deliver_one(feed, document))
                started.append(self._delivering[document.id])
        await asyncio.shield(asyncio.gather(*started))
        self._state.mark(feed.url, documents, time.time())
        self._state.forget_old(feed.url, time.time())

    async def _deliver_one(self, feed: Feed, document: Document) -> None:
        try:
            await self._deliver(document)
            self._state.mark(feed.url, [document], time.time())
            feed.items += 1
        finally:
            del self._delivering[document.id]
            self._room.release()
