"""Notice work that has stopped moving."""

import time
from collections.abc import Callable


class Progress:
    def __init__(self, patience: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._patience, self._clock = patience, clock
        self._mark: object = None
        self._moved = clock()

    def note(self, mark: object, *, has_work: bool) -> None:
        """`mark` is anything that changes when work gets done."""
        if mark != self._mark or not has_work:
            self._mark, self._moved = mark, self._clock()

    @property
    def is_stalled(self) -> bool:
        return self._clock() - self._moved > self._patience
