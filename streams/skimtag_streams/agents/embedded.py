"""The same agents over Faust's in-memory channels, for running with no broker."""

import asyncio
import time
from collections.abc import Sequence
from itertools import count
from typing import Any

from faust import Event

from skimtag_streams.agents.app import CHANNEL_SIZE, App, RecordMessage
from skimtag_streams.agents.delivery import Delivery
from skimtag_streams.agents.progress import Progress
from skimtag_streams.agents.records import OnFatal, Publisher, Record
from skimtag_streams.agents.stage import Stage
from skimtag_streams.agents.titler import TitleStage
from skimtag_streams.messages import Origin
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Settings

UNDECLARED = "documents"  # the channel's topic for records of no stated kind


class EmbeddedPipeline:
    """With a `live` source, a titler that falls behind skips search rather than hold up the labels."""

    def __init__(
        self,
        stages: Sequence[Stage[Any]],
        publisher: Publisher,
        settings: Settings,
        metrics: Metrics,
        on_fatal: OnFatal,
        *,
        live: bool,
    ) -> None:
        self._app, self._metrics, self.live = App("skimtag"), metrics, live
        self.deliveries = [Delivery(stage, publisher, settings, metrics, on_fatal) for stage in stages]
        self._channels: list[Any] = [self._app.channel(maxsize=4 * CHANNEL_SIZE) for _ in stages]
        self._agents = [
            self._app.add_agent(channel, delivery, on_fatal)
            for channel, delivery in zip(self._channels, self.deliveries, strict=True)
        ]
        self._progress = [Progress(settings.stall_seconds) for _ in stages]
        self._offsets = count()
        self._waiting = [0] * len(stages)
        self._idle = asyncio.Event()
        self._idle.set()
        self._is_ready = False
        for position, stage in enumerate(stages):
            if isinstance(stage, TitleStage):
                stage.is_overloaded = lambda at=position: self.live and self._waiting[at] > CHANNEL_SIZE  # type: ignore[misc]

    async def start(self) -> None:
        self._app.finalize()
        self._app.flow_control.resume()
        for agent in self._agents:
            await agent.start()
        self._is_ready = True

    async def put(self, topic: str, key: bytes, value: bytes) -> list[asyncio.Future[None]]:
        """Wait for room only. The futures say when each stage has delivered."""
        origin, finished = Origin(topic, 0, next(self._offsets)), []
        for position, channel in enumerate(self._channels):
            done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            finished.append(done)

            def on_finished(position: int = position, done: asyncio.Future[None] = done) -> None:
                self._waiting[position] -= 1
                if not any(self._waiting):
                    self._idle.set()
                if not done.cancelled():
                    done.set_result(None)

            record = Record(topic, origin, key, value, time.time(), on_finished=on_finished)
            message = RecordMessage(record, self._app.consumer_generation_id)
            await channel.put(Event(self._app, None, b"", None, message))
            self._waiting[position] += 1
            self._idle.clear()
        return finished

    async def submit(self, topic: str, key: bytes, value: bytes) -> None:
        await asyncio.gather(*await self.put(topic, key, value))

    async def until_idle(self) -> None:
        await self._idle.wait()

    async def watch(self) -> None:
        for delivery, progress, waiting in zip(self.deliveries, self._progress, self._waiting, strict=True):
            progress.note(delivery.settled, has_work=delivery.in_progress > 0)
            self._metrics.lag.labels(delivery.stage.name, "memory").set(waiting)

    def problem(self) -> str | None:
        stalled = (one for one, progress in zip(self.deliveries, self._progress, strict=True) if progress.is_stalled)
        return next((f"the {delivery.stage.name} has stalled" for delivery in stalled), None)

    def is_ready(self) -> bool:
        return self._is_ready

    async def stop(self, seconds: float) -> None:
        self._is_ready = False
        idle = asyncio.create_task(self.until_idle())
        await asyncio.wait([idle], timeout=seconds)
        idle.cancel()
        for agent, delivery in zip(self._agents, self.deliveries, strict=True):
            await delivery.drain(0)
            await agent.stop()
