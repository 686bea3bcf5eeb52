"""Gather items from many tasks into batches, by size and by a short wait."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

T = TypeVar("T")
WAIT_SECONDS = 0.003


class Batcher(Generic[T]):
    """Batches keep the order of `add`. `handle` must not raise."""

    def __init__(self, handle: Callable[[list[T]], Awaitable[None]], size: int, concurrency: int = 1) -> None:
        self._handle, self._size, self._concurrency = handle, size, concurrency
        self._waiting: deque[T] = deque()
        self._senders: set[asyncio.Task[None]] = set()

    def add(self, item: T) -> None:
        self._waiting.append(item)
        fills_a_new_batch = not self._senders or (len(self._waiting) - 1) % self._size == 0
        if fills_a_new_batch and len(self._senders) < self._concurrency:
            self._senders.add(asyncio.create_task(self._send_all()))

    async def close(self) -> None:
        self._waiting.clear()
        senders = list(self._senders)
        for sender in senders:
            sender.cancel()
        await asyncio.gather(*senders, return_exceptions=True)

    async def _send_all(self) -> None:
        try:
            while self._waiting:
                if len(self._waiting) < self._size:
                    await asyncio.sleep(WAIT_SECONDS)
                if batch := [self._waiting.popleft() for _ in range(min(self._size, len(self._waiting)))]:
                    await self._handle(batch)
        finally:
            self._senders.discard(asyncio.current_task())
