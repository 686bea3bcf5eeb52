"""Send records with a bounded number in flight, and account for each receipt."""

from collections import deque
from collections.abc import Callable
from typing import Any

from kafka import errors

from skimtag_streams.broker.connection import producer
from skimtag_streams.errors import RecordError
from skimtag_streams.settings import Settings

_BYTES_IN_FLIGHT = 4 * 2**20
_REJECTIONS = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError, errors.InvalidRecordError)


class Outbox:
    def __init__(self, settings: Settings, refuse: Callable[[str, RecordError], None]) -> None:
        self._producer, self._refuse = producer(settings), refuse
        self._in_flight: deque[tuple[str, int, Any]] = deque()
        self._bytes = 0
        self.accepted = self.delivered = 0

    def send(
        self,
        place: str,
        topic: str,
        key: bytes | None,
        value: bytes | None,
        headers: list[tuple[str, bytes]] | None = None,
    ) -> None:
        size = len(value or b"") + 500
        self._in_flight.append((place, size, self._producer.send(topic, value, key, headers)))
        self._bytes += size
        self.accepted += 1
        while self._bytes > _BYTES_IN_FLIGHT:
            self._take_receipt()

    def flush(self) -> None:
        while self._in_flight:
            self._take_receipt()

    def close(self) -> None:
        self._producer.close(timeout=5)

    def _take_receipt(self) -> None:
        place, size, receipt = self._in_flight.popleft()
        self._bytes -= size
        try:
            receipt.get()
            self.delivered += 1
        except _REJECTIONS as error:
            self._refuse(place, RecordError("result_rejected", f"the broker rejected it: {type(error).__name__}"))
