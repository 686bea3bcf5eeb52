"""A circuit breaker: after a run of failures, stop asking for a while, then let one request try."""

from collections.abc import Callable

FAILURES_TO_OPEN = 5
OPEN_SECONDS = 15.0


class Breaker:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._failures = 0
        self._open_until = 0.0

    @property
    def is_open(self) -> bool:
        return self._failures >= FAILURES_TO_OPEN and self._clock() < self._open_until

    def admit(self) -> bool:
        if self.is_open:
            return False
        self._open_until = self._clock() + OPEN_SECONDS  # if this is the trial, the others wait for its outcome
        return True

    def record(self, success: bool) -> None:
        self._failures = 0 if success else self._failures + 1
        self._open_until = self._clock() + OPEN_SECONDS
