"""The stages at work, on Kafka or in memory."""

from typing import Protocol

from skimtag_streams.agents.delivery import Delivery


class Pipeline(Protocol):
    deliveries: list[Delivery]

    async def start(self) -> None: ...

    async def submit(self, topic: str, key: bytes, value: bytes) -> None:
        """Put a record on an input topic, and return once it cannot be lost."""

    async def watch(self) -> None:
        """Called every second, to measure lag and progress."""

    def problem(self) -> str | None:
        """Why the pipeline is not healthy."""

    def is_ready(self) -> bool: ...

    async def stop(self, seconds: float) -> None:
        """Finish what is in progress, for at most this long."""
