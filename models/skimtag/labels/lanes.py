"""Short integer vectors packed into one Python integer, 64 bits a lane.

Adding two packed integers adds their vectors. For the dozen rows that a sentence brings, `sum` over these is
several times faster than NumPy, whose cost is per call. It is also exact, so that the order of the words, the
process and the machine never change a label.

>>> lanes = Lanes(3)
>>> first, second = lanes.pack(np.array([[1, -2, 3], [10, 1, -7]]))
>>> lanes.unpack(first + 2 * second)
(21, 0, -11)
>>> lanes.lane(second, 2)
-7
"""

from struct import Struct

import numpy as np

from skimtag.storage import Array

_HALF = 1 << 63
LANE_MASK = (1 << 64) - 1


class Lanes:
    def __init__(self, count: int) -> None:
        self._count = count
        self._size = 8 * count
        # Adding half the range to each lane ends the borrows between lanes; the XOR then restores the signs.
        self._halves = sum(_HALF << (64 * lane) for lane in range(count))
        self._unpack = Struct(f"<{count}q").unpack

    def __reduce__(self) -> tuple[type["Lanes"], tuple[int]]:
        return Lanes, (self._count,)

    def pack(self, rows: Array) -> list[int]:
        shifted = rows.astype("<i8").view("<u8") ^ np.uint64(_HALF)
        return [int.from_bytes(row.tobytes(), "little") - self._halves for row in shifted]

    def unpack(self, packed: int) -> tuple[int, ...]:
        return self._unpack(((packed + self._halves) ^ self._halves).to_bytes(self._size, "little"))

    def lane(self, packed: int, index: int) -> int:
        return ((packed + self._halves) >> (64 * index) & LANE_MASK) - _HALF
