"""Every record ends as a delivered result or a delivered dead letter, and only then counts as finished.

1. Wait for room: the documents in progress, and their bytes, are bounded.
2. Decode, and start a task for the document.
3. Let the previous task with the same key deliver first, so that a correction always wins.
4. Publish, and wait for the broker's receipt. A failure or a rejected result becomes a dead letter.
5. Mark the record finished. If not even a dead letter can be delivered, the worker must stop.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import cache, partial
from typing import Any

from skimtag_streams.agents.fragments import Assembler, OpenDocument
from skimtag_streams.agents.records import OnFatal, Publisher, Record, RejectedError, dead_letter
from skimtag_streams.agents.stage import Stage
from skimtag_streams.decoding import decode_message
from skimtag_streams.errors import RecordError, as_record_error
from skimtag_streams.logs import Throttled
from skimtag_streams.messages import (
    ARTICLES,
    DEAD_LETTERS,
    EMAILS,
    FRAGMENTS,
    Document,
    LabelMessage,
    TitleMessage,
    encode,
    result_key,
)
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Kind, Settings

MAX_BYTES_IN_PROGRESS = 32 * 2**20
_KINDS: dict[str, Kind] = {ARTICLES: "article", EMAILS: "email"}

warn = Throttled(logging.getLogger(__name__))

Message = LabelMessage | TitleMessage
Work = Callable[[], Awaitable[Message | None]]
Task = asyncio.Task[None]


class Delivery:
    def __init__(
        self,
        stage: Stage[Any],
        publisher: Publisher,
        settings: Settings,
        metrics: Metrics,
        on_fatal: OnFatal,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.stage, self._publisher, self._settings, self._metrics = stage, publisher, settings, metrics
        self._on_fatal, self._clock = on_fatal, clock
        self._tasks: dict[Task, tuple[bytes | None, int]] = {}
        self._latest: dict[bytes, Task] = {}
        self._bytes = 0
        self.settled = 0
        self._room = asyncio.Event()
        self._accepting = True
        self._assembler = Assembler(settings.fragment_timeout, settings.max_open_documents)
        self._documents = cache(partial(metrics.documents.labels, stage.name))
        self._latency = metrics.latency.labels(stage.name)
        self.on_result: Callable[[Message], None] = lambda message: None

    @property
    def in_progress(self) -> int:
        return len(self._tasks)

    @property
    def is_full(self) -> bool:
        return len(self._tasks) >= self.stage.window or self._bytes > MAX_BYTES_IN_PROGRESS

    async def accept(self, record: Record) -> None:
        while self.is_full:
            self._room.clear()
            await self._room.wait()
        if record.abandoned or not self._accepting:
            return
        kind = _KINDS.get(record.topic)
        try:
            if record.value is None and record.topic != FRAGMENTS:
                self._start_tombstone(record, kind)
            elif record.topic == FRAGMENTS:
                self._add_fragment(record)
            else:
                document = decode_message(record.value or b"", kind)
                self._start_work(document, partial(self.stage.process, document), [record], [record])
        except Exception as error:
            self._start(None, [record], self._refuse([record], kind, error))

    def expire_fragments(self) -> None:
        if self._accepting and not self.is_full:  # else the silence may be ours
            for held in self._assembler.expire(self._clock()):
                self._end_document(held)

    async def drain(self, seconds: float | None = None) -> None:
        """Take nothing new, let what is in progress finish for a while, and drop the rest unfinished."""
        self._accepting = False
        self._assembler = Assembler(self._settings.fragment_timeout, self._settings.max_open_documents)
        if self._tasks:
            _, late = await asyncio.wait(list(self._tasks), timeout=seconds)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    def resume(self) -> None:
        self._accepting = True

    def _start(self, key: bytes | None, finishes: Sequence[Record], work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        size = sum(len(record.value or b"") for record in finishes)
        self._tasks[task], self._bytes = (key, size), self._bytes + size
        if key is not None:
            self._latest[key] = task
        task.add_done_callback(partial(self._settle, finishes))

    def _settle(self, finishes: Sequence[Record], task: Task) -> None:
        key, size = self._tasks.pop(task)
        self._bytes -= size
        self.settled += 1
        if key is not None and self._latest[key] is task:
            del self._latest[key]
        self._room.set()
        if task.cancelled():
            return
        if error := task.exception():
            self._on_fatal(error)
            return
        for record in finishes:
            record.finish()

    def _start_work(self, document: Document, work: Work, sources: list[Record], finishes: list[Record]) -> None:
        key = document.key
        self._start(key, finishes, self._deliver(key, document.kind, work, sources, self._latest.get(key)))

    async def _deliver(
        self, key: bytes, kind: Kind | None, work: Work, sources: list[Record], previous: Task | None
    ) -> None:
        message, failure = None, None
        try:
            message = await work()
        except Exception as error:
            failure = error
        if previous is not None:
            await previous
        if message is not None:
            failure = await self._publish(key, encode(message))
        if failure is not None:
            await self._refuse(sources, kind, failure)
        elif message is not None:
            self._documents(message.kind, "degraded" if message.degraded else "ok").inc()
            self._latency.observe(max(self._clock() - sources[-1].timestamp, 0.0))
            self.stage.observe(message)
            self.on_result(message)
        elif sources:
            self._documents(kind or "article", "skipped").inc()

    async def _publish(self, key: bytes, value: bytes | None) -> RecordError | None:
        try:
            await self._publisher.publish(self.stage.topic, key, value)
        except RejectedError as error:
            return RecordError("result_rejected", f"the broker rejected the result: {error}")
        return None

    def _start_tombstone(self, record: Record, kind: Kind | None) -> None:
        id = (record.key or b"").decode(errors="replace").removeprefix(f"{kind}:")
        if not id:
            raise RecordError("empty", "the record has neither a value nor a key")
        key = result_key(kind, id)
        self._start(key, [record], self._deliver_tombstone(record, kind, id, self._latest.get(key)))

    async def _deliver_tombstone(self, record: Record, kind: Kind | None, id: str, previous: Task | None) -> None:
        failure = None
        try:
            await self.stage.forget(kind, id)
        except RecordError as error:
            failure = error
        if previous is not None:
            await previous
        if failure := await self._publish(result_key(kind, id), None) or failure:
            await self._refuse([record], kind, failure)
        else:
            self._documents(kind or "article", "deleted").inc()

    async def _refuse(self, records: Sequence[Record], kind: Kind | None, error: Exception) -> None:
        error = as_record_error(error)
        for record in records:
            key, letter = dead_letter(record, self.stage.name, error)
            try:
                await self._publisher.publish(DEAD_LETTERS, key, encode(letter))
            except RejectedError:
                key, letter = dead_letter(record, self.stage.name, error, short=True)
                await self._publisher.publish(DEAD_LETTERS, key, encode(letter))
            self._metrics.dead_letters.labels(error.reason).inc()
            warn(f"dead letter ({error.reason}) for %s: %s", key.decode(), error.detail)
        self._documents(kind or "article", "dead_letter").inc()

    def _add_fragment(self, record: Record) -> None:
        added = self._assembler.add(record, self._clock())
        if added is None:
            record.finish()
            return
        held, text = added
        if held.is_complete:
            self._end_document(held)
        elif held.first and not held.answered:
            held.follower = held.follower or self.stage.follow(held.first)
            if message := held.follower.extend(text):
                held.answered = True
                self._start_work(held.first, partial(_given, message), list(held.records), [])
        for evicted in self._assembler.evict():
            self._end_document(evicted)

    def _end_document(self, held: OpenDocument) -> None:
        document = held.document()
        if stranded := [record for _, record in held.early.values()]:
            error = RecordError("missing_fragment", f"piece {len(held.texts)} of this document never came")
            self._start(None, stranded, self._refuse(stranded, document.kind if document else None, error))
        if document and held.answered:
            self._start_work(document, partial(_given, None), [], held.records)
        elif document:
            work = partial(self._process_assembled, document, held.is_complete)
            self._start_work(document, work, held.records, held.records)

    async def _process_assembled(self, document: Document, is_complete: bool) -> Message | None:
        if not document.full_text.strip():
            raise RecordError("empty", "the document is empty: no piece has any text")
        message: Message | None = await self.stage.process(document)
        if message and not is_complete:
            message.degraded = "incomplete"
            if isinstance(message, LabelMessage):
                message.chars_total = None
            else:
                message.validated = False
        return message


async def _given(message: Message | None) -> Message | None:
    return message
