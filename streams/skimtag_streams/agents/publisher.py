"""Publish through Faust's producer, and wait for the broker's receipt."""

import asyncio
import logging
import time
from typing import Any

from aiokafka import errors
from faust.exceptions import ProducerSendError

from skimtag_streams.agents.records import RejectedError
from skimtag_streams.errors import ServiceError
from skimtag_streams.logs import Throttled

PATIENCE_SECONDS = 300.0
# An older aiokafka knows INVALID_RECORD only as an unknown error.
_ABOUT_THE_MESSAGE = (
    errors.MessageSizeTooLargeError,
    errors.RecordListTooLargeError,
    errors.CorruptRecordException,
    errors.UnknownError,
)
_ABOUT_ACCESS = (errors.TopicAuthorizationFailedError, errors.ClusterAuthorizationFailedError)

warn = Throttled(logging.getLogger(__name__))


class KafkaPublisher:
    def __init__(self, app: Any, topic_prefix: str) -> None:
        self._app, self._prefix = app, topic_prefix
        self._alone = asyncio.Lock()
        self._others_may_send = asyncio.Event()
        self._others_may_send.set()

    async def publish(self, topic: str, key: bytes, value: bytes | None) -> None:
        give_up = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                try:
                    while not self._others_may_send.is_set():
                        await self._others_may_send.wait()
                    return await self._send(topic, key, value)
                except _ABOUT_THE_MESSAGE:
                    return await self._send_alone(topic, key, value)
            except errors.KafkaError as error:
                if isinstance(error, _ABOUT_ACCESS) or time.monotonic() > give_up:
                    raise ServiceError(f"cannot deliver to {self._prefix}{topic}: {type(error).__name__}") from error
                warn("could not deliver to %s%s (%s): trying again", self._prefix, topic, type(error).__name__)
                await asyncio.sleep(0.5)

    async def _send(self, topic: str, key: bytes, value: bytes | None) -> None:
        try:
            receipt = await self._app.producer.send(self._prefix + topic, key, value, None, None, None)
        except ProducerSendError as error:
            raise error.__cause__ or error from None
        await receipt

    async def _send_alone(self, topic: str, key: bytes, value: bytes | None) -> None:
        """The broker rejects a whole batch for one message, so each is tried again in a batch of its own."""
        async with self._alone:
            self._others_may_send.clear()
            try:
                await self._app.producer.flush()
                await self._send(topic, key, value)
            except _ABOUT_THE_MESSAGE as error:
                raise RejectedError(type(error).__name__) from error
            finally:
                self._others_may_send.set()
