"""Keep the structure and the start of each part of a mail, so that its size and depth cost nothing."""

import re
from collections.abc import Iterable

PART_BYTES = 256 * 2**10
_TOTAL_BYTES = 4 * 2**20
_MAX_CONTAINERS = 40
_CONTAINER = re.compile(rb"(?:multipart|message)/", re.I)


class Abridger:
    def __init__(self) -> None:
        self._kept = bytearray()
        self._part_start = 0
        self._tail = b""

    def feed(self, chunk: bytes) -> None:
        data, position = self._tail + chunk, 0
        held = 2 if data.endswith(b"\n-") else int(data.endswith(b"\n"))  # may be the start of a boundary
        data, self._tail = data[: len(data) - held], data[len(data) - held :]
        while position < len(data) and len(self._kept) < _TOTAL_BYTES:
            if data.startswith(b"\n--", position):
                self._part_start = len(self._kept)
            end = data.find(b"\n--", position + 1)
            end = len(data) if end < 0 else end
            room = max(self._part_start + PART_BYTES - len(self._kept), 0)
            self._kept += data[position : min(end, position + room)]
            position = end

    def result(self) -> bytes:
        kept = bytes(self._kept) + self._tail
        for count, container in enumerate(_CONTAINER.finditer(kept)):
            if count == _MAX_CONTAINERS:
                return kept[: container.start()]
        return kept


def abridge(chunks: Iterable[bytes]) -> bytes:
    abridger = Abridger()
    for chunk in chunks:
        abridger.feed(chunk)
    return abridger.result()
