"""Tagging in other processes, so that it neither blocks the event loop nor takes the worker down with it."""

import asyncio
import logging
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection

from skimtag.text.language import LANGUAGES
from skimtag.titles.titler import Draft, Titler
from skimtag_streams.errors import RecordError, as_record_error

_ATTEMPTS = 2
_TIMEOUT_SECONDS = 45.0
_LOADING_SECONDS = 240.0  # at its low priority on a busy host, a process can take a minute to load a pipeline

log = logging.getLogger(__name__)


def _serve(worker: Connection) -> None:
    """Ends when the worker does, however it does, since the pipe then closes."""
    # A signal to the whole group is for the worker, which still needs this process while it drains.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)  # on a busy host, labels go first
    titler: Titler
    with suppress(EOFError, OSError):
        while True:
            new_titler, *document = worker.recv()
            if new_titler is not None:
                titler = new_titler
            try:
                reply: Draft | RecordError = titler.draft(*document)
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

    def draft(self, titler: Titler, text: str, lang: str | None, kind: str) -> Draft | RecordError:
        self._pipe.send((None if self._titler is titler else titler, text, lang, kind))
        self._titler = titler
        may_load = lang in self._unloaded if lang else bool(self._unloaded)
        if not self._pipe.poll(_LOADING_SECONDS if may_load else _TIMEOUT_SECONDS):
            raise TimeoutError
        reply: Draft | RecordError = self._pipe.recv()
        if isinstance(reply, Draft) and reply.content:  # which only tagging gives
            self._unloaded.discard(reply.lang)
        return reply

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


class Taggers:
    """Each process takes one document at a time, so that a crash is laid on the right one."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(count, "tagger")
        self._all: set[_Process] = set()
        self._idle: list[_Process] = []
        self._closed = False

    async def draft(self, titler: Titler, text: str, lang: str | None, kind: str) -> Draft:
        return await asyncio.wrap_future(self._threads.submit(self._draft, titler, text, lang, kind))

    def close(self) -> None:
        self._closed = True
        for process in list(self._all):
            process.kill()
        self._threads.shutdown(cancel_futures=True)

    def _draft(self, titler: Titler, text: str, lang: str | None, kind: str) -> Draft:
        for _ in range(_ATTEMPTS):
            process = self._take()
            try:
                if self._closed:
                    raise EOFError
                reply = process.draft(titler, text, lang, kind)
            except (EOFError, OSError):
                process.kill()
                self._all.discard(process)
                if self._closed:
                    break
                log.warning("a tagging process died or hung; starting another")
                continue
            self._idle.append(process)
            if isinstance(reply, RecordError):
                raise reply
            return reply
        return titler.draft(text, lang, kind, tagging=False)

    def _take(self) -> _Process:
        try:
            return self._idle.pop()
        except IndexError:
            process = _Process()
            self._all.add(process)
            return process
