"""A running skimtag: its stages, the pipeline that feeds them, and an orderly end."""

import asyncio
import signal
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from skimtag import SkimtagError
from skimtag.text import language
from skimtag_streams.agents.labeller import Labeller
from skimtag_streams.agents.pipeline import Pipeline
from skimtag_streams.agents.stage import Stage
from skimtag_streams.agents.titler import TitleStage
from skimtag_streams.errors import ServiceError
from skimtag_streams.logs import describe
from skimtag_streams.metrics import Metrics
from skimtag_streams.pipelines import fetch_or_warn
from skimtag_streams.settings import Settings

DRAIN_SECONDS = 4.0  # with one last commit and leaving the group, a stop takes under 10 seconds


class Service:
    """Make it, give it a pipeline over its `stages`, then `run` it."""

    pipeline: Pipeline

    def __init__(self, settings: Settings, *, grows_index: bool = True) -> None:
        self.settings, self.metrics = settings, Metrics()
        self.labeller = Labeller(settings, self.metrics) if settings.only != "titles" else None
        self.titler = TitleStage(settings, self.metrics, grows_index=grows_index) if settings.only != "labels" else None
        self.stages: list[Stage[Any]] = [stage for stage in (self.labeller, self.titler) if stage]
        self.was_interrupted = self.is_started = False
        self.chores: list[Callable[[], None]] = []  # done every second
        self._stopping = asyncio.Event()
        self._failure: BaseException | None = None

    def fail(self, error: BaseException) -> None:
        self._failure = self._failure or error
        self._stopping.set()

    def problem(self) -> str | None:
        if self._failure:
            return "an agent has failed"
        return self.pipeline.problem() if self.is_started else None

    def is_ready(self) -> bool:
        return self.is_started and self.pipeline.is_ready()

    async def run(self, work: Callable[[], Awaitable[Any]], *, warm: bool) -> None:
        """Start, then do `work` until it ends, a signal comes or an agent fails."""

        def interrupt() -> None:
            self.was_interrupted = True
            self._stopping.set()

        async def start_and_work() -> None:
            if warm:
                await asyncio.to_thread(language.preload)
            if self.titler:
                await asyncio.to_thread(fetch_or_warn)
                await self.titler.start()
            stack.push_async_callback(self.pipeline.stop, DRAIN_SECONDS)
            await self.pipeline.start()
            await stack.enter_async_context(self._background(self._keep_house()))
            if warm and self.titler:  # labels already flow
                await self.titler.warm_up()
            self.is_started = True
            await work()
            self._stopping.set()

        for number in signal.SIGINT, signal.SIGTERM:
            asyncio.get_running_loop().add_signal_handler(number, interrupt)
        async with AsyncExitStack() as stack:
            for stage in self.stages:
                stack.push_async_callback(stage.close)
            async with self._background(start_and_work()):
                await self._stopping.wait()
            self.is_started = False
        if self._failure is not None:
            if isinstance(self._failure, SkimtagError | OSError):
                raise self._failure
            raise ServiceError(f"stopping, as an agent failed: {describe(self._failure)}") from self._failure

    @asynccontextmanager
    async def _background(self, work: Awaitable[None]) -> AsyncIterator[None]:
        async def guarded() -> None:
            try:
                await work
            except Exception as error:
                self.fail(error)

        task = asyncio.create_task(guarded())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task], timeout=0.5)

    async def _keep_house(self) -> None:
        while True:
            await self.pipeline.watch()
            for delivery in self.pipeline.deliveries:
                delivery.expire_fragments()
                await delivery.stage.maintain()
            for chore in self.chores:
                chore()
            await asyncio.sleep(1)
