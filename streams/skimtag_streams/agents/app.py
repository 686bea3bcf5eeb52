"""The Faust app of one stage: one agent, with raw bytes in, no tables and no automatic acknowledgement."""

import logging
from collections.abc import AsyncIterator
from typing import Any

import faust
from faust.types import TP, Message

from skimtag_streams.agents.delivery import Delivery
from skimtag_streams.agents.records import OnFatal, Record

CHANNEL_SIZE = 128
FAUST_LOG = logging.getLogger("faust.skimtag")  # or a subclass would log Faust's chatter under our name


class RecordMessage(Message):
    """Faust's message, with the record that delivery will finish."""

    __slots__ = ("record",)

    def __init__(self, record: Record, generation: int) -> None:
        topic, partition, offset = record.origin.topic, record.origin.partition, record.origin.offset
        super().__init__(
            topic, partition, offset, record.timestamp, 0, None, None, b"", None, 0, 0, TP(topic, partition),
            generation_id=generation,
        )  # fmt: skip
        self.record = record


class App(faust.App):
    logger = FAUST_LOG

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(
            name,
            key_serializer="raw",
            value_serializer="raw",
            store="memory://",
            web_enabled=False,
            topic_allow_declare=False,
            topic_disable_leader=True,
            stream_buffer_maxsize=CHANNEL_SIZE,
            stream_wait_empty=False,  # delivery drains itself
            **options,
        )

    def _create_directories(self) -> None:
        """Faust would make a folder for tables in the working directory."""

    def add_agent(self, source: Any, delivery: Delivery, on_fatal: OnFatal) -> Any:
        async def consume(stream: Any) -> None:
            events: AsyncIterator[Any] = stream.noack().events()
            try:
                async for event in events:
                    await delivery.accept(event.message.record)
            except Exception as error:  # Faust would restart the agent, without the record in hand
                on_fatal(error)

        return self.agent(source, name=delivery.stage.name, concurrency=1)(consume)
