"""Each stage as a Faust app with a consumer group of its own, so that a slow search never delays a label."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

import faust
from aiokafka.errors import KafkaError

from skimtag_streams.agents.app import App
from skimtag_streams.agents.consumer import Consumer, Transport
from skimtag_streams.agents.delivery import Delivery
from skimtag_streams.agents.progress import Progress
from skimtag_streams.agents.publisher import KafkaPublisher
from skimtag_streams.agents.records import OnFatal
from skimtag_streams.agents.stage import Stage
from skimtag_streams.broker.connection import MAX_MESSAGE_BYTES, create_topics, servers, tls_context
from skimtag_streams.messages import FRAGMENTS, INPUTS
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Settings

_LEAVING_SECONDS = 1.5


def _credentials(settings: Settings) -> Any:
    context = tls_context(settings)
    if settings.sasl_user:
        return faust.SASLCredentials(
            username=settings.sasl_user,
            password=settings.sasl_password,
            ssl_context=context,
            mechanism=settings.sasl_mechanism,
        )
    return faust.SSLCredentials(context) if context else None


class _Member:
    """One stage's app."""

    def __init__(self, stage: Stage[Any], settings: Settings, metrics: Metrics, on_fatal: OnFatal) -> None:
        self._prefix, self._metrics, self._on_fatal = settings.topic_prefix, metrics, on_fatal
        self.app = app = App(
            self._prefix + stage.name,
            broker=[f"kafka://{server}" for server in servers(settings)],
            broker_credentials=_credentials(settings),
            broker_commit_interval=1.0,
            producer_acks=-1,
            producer_linger=0.002,
            producer_max_batch_size=2**16,
            producer_max_request_size=MAX_MESSAGE_BYTES,
            producer_request_timeout=20.0,
        )
        app.transport = Transport(app.conf.broker_consumer, app)
        self.publisher = KafkaPublisher(app, self._prefix)
        self.delivery = Delivery(stage, self.publisher, settings, metrics, on_fatal)
        app.add_agent(app.topic(*(self._prefix + name for name in INPUTS), allow_empty=True), self.delivery, on_fatal)
        self.consumer = cast(Consumer, app.consumer)
        self.consumer.delivery, self.consumer.topic_prefix = self.delivery, self._prefix
        self._commits_counted = 0
        self._checks = {
            "has stalled": Progress(settings.stall_seconds),
            "has stopped committing": Progress(settings.stall_seconds),
            "has lost the broker or its group": Progress(settings.stall_seconds),
        }

    async def start(self) -> None:
        await self.app.start()
        self.app.sensors.remove(self.app.monitor)  # its figures go unread, and cost time on every message

    async def watch(self) -> None:
        if self.app.crashed:
            self._on_fatal(self.app.crash_reason or RuntimeError())
        stalled, committing, connected = self._checks.values()
        name, consumer = self.delivery.stage.name, self.consumer
        stalled.note(self.delivery.settled, has_work=self.delivery.in_progress > 0)
        self._metrics.commits.labels(name).inc(consumer.commits - self._commits_counted)
        self._commits_counted = consumer.commits
        if not consumer.is_assigned:
            return
        with suppress(KafkaError, TimeoutError):
            lags = await consumer.lags()
            by_topic = {
                topic: sum(lag for one, lag in lags.items() if one.topic == self._prefix + topic) for topic in INPUTS
            }
            for topic, lag in by_topic.items():
                self._metrics.lag.labels(name, topic).set(lag)
            del by_topic[FRAGMENTS]  # an open document holds its offsets back on purpose
            committing.note(consumer.commits, has_work=any(by_topic.values()) or bool(consumer.uncommitted()))
            connected.note(None, has_work=False)

    def problem(self) -> str | None:
        return next(
            (f"the {self.delivery.stage.name} {what}" for what, check in self._checks.items() if check.is_stalled), None
        )

    async def stop(self, seconds: float) -> None:
        await self.consumer.release(seconds)
        await asyncio.wait([asyncio.create_task(self.app.stop())], timeout=_LEAVING_SECONDS)


class KafkaPipeline:
    def __init__(self, stages: Sequence[Stage[Any]], settings: Settings, metrics: Metrics, on_fatal: OnFatal) -> None:
        create_topics(settings)
        self._members = [_Member(stage, settings, metrics, on_fatal) for stage in stages]
        self.deliveries = [member.delivery for member in self._members]

    async def start(self) -> None:
        await asyncio.gather(*(member.start() for member in self._members))

    async def submit(self, topic: str, key: bytes, value: bytes) -> None:
        await self._members[0].publisher.publish(topic, key, value)

    async def watch(self) -> None:
        await asyncio.gather(*(member.watch() for member in self._members))

    def problem(self) -> str | None:
        return next(filter(None, (member.problem() for member in self._members)), None)

    def is_ready(self) -> bool:
        return all(member.consumer.is_assigned for member in self._members)

    async def stop(self, seconds: float) -> None:
        await asyncio.gather(*(member.stop(seconds) for member in self._members))
