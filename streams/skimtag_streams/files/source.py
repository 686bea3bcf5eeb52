"""What the reader of one format is given, and what it gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

from skimtag_streams.decoding import MAX_RECORD_BYTES, too_large
from skimtag_streams.messages import Document
from skimtag_streams.settings import Settings

# A line number (0 for the whole file), and a call that gives the document or raises `RecordError`.
Records = Iterator[tuple[int, Callable[[], Document]]]


@dataclass(frozen=True)
class Source:
    name: str
    sample: bytes
    stream: BinaryIO
    settings: Settings
    wants_labels: bool

    def read_whole(self, limit: int = MAX_RECORD_BYTES) -> bytes:
        content = self.stream.read(limit + 1)
        if len(content) > limit:
            raise too_large(f"over {limit}")
        return content


def failing(error: Exception) -> Callable[[], Document]:
    return partial(_raise, error)


def _raise(error: Exception) -> Document:
    raise error
