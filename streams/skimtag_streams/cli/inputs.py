"""The files of a command, with its refusals and its progress bar."""

import asyncio
import logging
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress

from skimtag_streams.errors import RecordError
from skimtag_streams.files.reader import Located, Reader
from skimtag_streams.settings import Settings

_BYTES_WORTH_A_BAR = 2**19

log = logging.getLogger(__name__)


@contextmanager
def progress_bar(description: str, *, wanted: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the steps done and the steps in all."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


class Inputs:
    """With `streams_results`, there is no bar when results are scrolling past on the same terminal."""

    def __init__(
        self, files: Sequence[str], settings: Settings, *, wants_labels: bool = False, streams_results: bool = False
    ) -> None:
        self.refused = 0
        self.reader = Reader(files, settings, self.refuse, wants_labels=wants_labels)
        self._wants_bar = not (streams_results and sys.stdout.isatty())

    def refuse(self, place: str, error: RecordError) -> None:
        self.refused += 1
        log.error("%s: %s", place, error)

    @property
    def exit_code(self) -> int:
        return 1 if self.refused else 0

    def __iter__(self) -> Iterator[Located]:
        size, done, found = self.reader.size() or 0, 0, False
        with progress_bar("reading", wanted=self._wants_bar and size > _BYTES_WORTH_A_BAR) as advance:

            def on_read(count: int) -> None:
                nonlocal done
                done += count
                advance(done, size)

            self.reader.on_read = on_read
            for located in self.reader:
                found = True
                yield located
        if not found and not self.refused:
            log.warning("the input has no records")

    async def in_background(self) -> AsyncIterator[Located]:
        """Read on a thread, since a pipe may block for as long as it likes."""
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[Located | Exception | None] = asyncio.Queue(16)

        def put(item: Located | Exception | None) -> None:
            asyncio.run_coroutine_threadsafe(queue.put(item), loop).result()

        def read() -> None:
            with suppress(CancelledError, RuntimeError):  # the loop has ended
                try:
                    for located in self:
                        put(located)
                    put(None)
                except Exception as error:
                    put(error)

        threading.Thread(target=read, daemon=True).start()
        while (item := await queue.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item
