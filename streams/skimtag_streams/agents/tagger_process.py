"""Tagging in other processes, so that it neither blocks the event loop nor takes the worker down with it."""

import asyncio
import gc
import logging
import math
import multiprocessing
import os
import signal
import threading
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from skimtag.text.language import LANGUAGES
from skimtag.titles.titler import Draft, Titler
from skimtag_streams.errors import RecordError, as_record_error

_ATTEMPTS = 2
_BATCH = 16
_TIMEOUT_SECONDS = 45.0
_LOADING_SECONDS = 240.0  # at its low priority on a busy host, a process can take a minute to load a pipeline

log = logging.getLogger(__name__)
_Document = tuple[str, str | None, str]  # text, language and kind


class _Job(NamedTuple):
    titler: Titler
    document: _Document
    result: Future[Draft]


def _serve(worker: Connection) -> None:
    """Ends when the worker does, however it does, since the pipe then closes."""
    # A signal to the whole group is for the worker, which still needs this process while it drains.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)  # on a busy host, labels go first
    gc.set_threshold(20_000)  # a batch makes many objects, and next to no cycles
    titler: Titler
    with suppress(EOFError, OSError):
        while True:
            new_titler, documents = worker.recv()
            if new_titler is not None:
                titler = new_titler
            try:
                reply: list[Draft] | RecordError = titler.drafts(documents)
            except OSError:  # the host's fault, not the record's: spaCy cannot be imported on a full disk
                return
            except Exception as error:
                reply = as_record_error(error)
            worker.send(reply)


class _Process:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,))
        self._process.start()
        far_end.close()
        self._titler: Titler | None = None
        self._unloaded = set(LANGUAGES)

    def drafts(self, titler: Titler, documents: list[_Document]) -> list[Draft] | RecordError:
        self._pipe.send((None if self._titler is titler else titler, documents))
        self._titler = titler
        may_load = any(lang in self._unloaded if lang else self._unloaded for _, lang, _ in documents)
        if not self._pipe.poll(_LOADING_SECONDS if may_load else _TIMEOUT_SECONDS):
            raise TimeoutError
        reply: list[Draft] | RecordError = self._pipe.recv()
        if isinstance(reply, list):
            self._unloaded -= {draft.lang for draft in reply if draft.content}  # which only tagging gives
        return reply

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


class Taggers:
    """A process takes its share of the documents that are waiting, and never waits for more.

    If a batch fails, its documents are tried one by one, so that the fault is laid on the right one.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(count, "tagger")
        self._all: set[_Process] = set()
        self._idle: list[_Process] = []
        self._waiting: deque[_Job] = deque()
        self._lock = threading.Lock()
        self._busy = 0
        self._closed = False

    async def draft(self, titler: Titler, text: str, lang: str | None, kind: str) -> Draft:
        job = _Job(titler, (text, lang, kind), Future())
        with self._lock:
            if self._busy < self.count:  # a task for each document would pile up, as one task takes many
                self._threads.submit(self._drain)
                self._busy += 1
            self._waiting.append(job)
        return await asyncio.wrap_future(job.result)

    def close(self) -> None:
        self._closed = True
        for process in list(self._all):
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for job in list(self._waiting):
            job.result.cancel()

    def _drain(self) -> None:
        while jobs := self._next_batch():
            self._work([job for job in jobs if job.result.set_running_or_notify_cancel()])

    def _work(self, jobs: list[_Job]) -> None:
        if len(jobs) > 1:
            with suppress(Exception):  # it comes again, for the document that causes it
                drafts = self._attempt(jobs)
                for job, draft in zip(jobs, drafts, strict=False):
                    job.result.set_result(draft)
        for job in (job for job in jobs if not job.result.done()):
            try:
                job.result.set_result(self._draft_alone(job))
            except Exception as error:
                job.result.set_exception(error)

    def _next_batch(self) -> list[_Job]:
        """If there is none, the calling thread no longer counts as busy."""
        jobs: list[_Job] = []
        with self._lock:
            if self._closed or not self._waiting:
                self._busy -= 1
                return []
            for _ in range(min(math.ceil(len(self._waiting) / self.count), _BATCH)):
                if jobs and self._waiting[0].titler is not jobs[0].titler:
                    break
                jobs.append(self._waiting.popleft())
        return jobs

    def _draft_alone(self, job: _Job) -> Draft:
        for _ in range(_ATTEMPTS):
            if drafts := self._attempt([job]):
                return drafts[0]
        return job.titler.draft(*job.document, tagging=False)

    def _attempt(self, jobs: list[_Job]) -> list[Draft]:
        """None at all if the process dies or hangs."""
        if self._closed:
            return []
        process = self._take()
        try:
            if self._closed:  # while it was starting
                raise EOFError
            reply = process.drafts(jobs[0].titler, [job.document for job in jobs])
        except (EOFError, OSError):
            process.kill()
            self._all.discard(process)
            if not self._closed:
                log.warning("a tagging process died or hung; starting another")
            return []
        self._idle.append(process)
        if isinstance(reply, RecordError):
            raise reply
        return reply

    def _take(self) -> _Process:
        try:
            return self._idle.pop()
        except IndexError:
            process = _Process()
            self._all.add(process)
            return process
