"""A record on its way in, where results go out, and the dead letter of a record that gives none."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import msgspec

from skimtag_streams.errors import RecordError
from skimtag_streams.messages import DeadLetter, Origin

REPLAY_HEADER = "skimtag-replay"  # holds the first origin, and how often the record has been replayed
KEPT_BYTES = 700_000  # in base64, this still fits a broker's usual limit of 1 MB
_KEPT_START = 256


@dataclass(slots=True, eq=False)
class Record:
    topic: str  # without the prefix
    origin: Origin
    key: bytes | None
    value: bytes | None
    timestamp: float
    headers: Sequence[tuple[str, bytes]] = ()
    finished: bool = False  # its outcome has been delivered, so its offset may be committed
    abandoned: bool = False  # its partition was taken away, and it will be read again
    on_finished: Callable[[], None] | None = None

    def finish(self) -> None:
        self.finished, self.value = True, None
        if self.on_finished:
            self.on_finished()


class RejectedError(Exception):
    """The broker will never take this message."""


class Publisher(Protocol):
    async def publish(self, topic: str, key: bytes, value: bytes | None) -> None:
        """Return once the message is safe. Raises `RejectedError`, or another error if delivery is hopeless."""


OnFatal = Callable[[BaseException], None]


def dead_letter(record: Record, stage: str, error: RecordError, *, short: bool = False) -> tuple[bytes, DeadLetter]:
    """The letter and its key, which stays the same across stages, duplicates and replays."""
    origin, replays = record.origin, 0
    try:
        mark = dict(record.headers or ()).get(REPLAY_HEADER)
        if mark:
            origin, replays = msgspec.json.decode(mark, type=tuple[Origin, int])
    except msgspec.DecodeError:
        pass
    value, key = record.value or b"", record.key or b""
    truncated = len(value) + len(key) > (_KEPT_START if short else KEPT_BYTES)
    letter = DeadLetter(
        v=1,
        reason=error.reason,
        detail=error.detail,
        stage=stage,
        origin=origin,
        key=key[:_KEPT_START] if truncated else record.key,
        original=value[:_KEPT_START] if truncated else record.value,
        size=len(value),
        sha256=hashlib.sha256(value).hexdigest(),
        truncated=truncated,
        replays=replays,
    )
    return str(origin).encode(), letter
