"""What delivery needs of the labeller and the titler."""

from typing import Generic, TypeVar

from skimtag_streams.messages import Document, LabelMessage, TitleMessage
from skimtag_streams.settings import Kind

Message = TypeVar("Message", LabelMessage, TitleMessage)


class Follower(Generic[Message]):
    """Follows a document that arrives in pieces. By default a stage waits for the end."""

    def extend(self, text: str) -> Message | None:
        """A result, if this piece allows one before the document has ended."""
        return None


class Stage(Generic[Message]):
    name: str  # in metrics, dead letters and the consumer group's name
    topic: str
    window: int  # documents in progress at once

    async def process(self, document: Document) -> Message | None:
        """None if the document needs no result. Calls begin in input order."""
        raise NotImplementedError

    async def forget(self, kind: Kind | None, id: str) -> None:
        """A tombstone."""

    def follow(self, first: Document) -> Follower[Message]:
        return Follower()

    def observe(self, message: Message) -> None:
        """Count a result that has been delivered."""

    async def maintain(self) -> None:
        """Called every second."""

    async def close(self) -> None:
        """Release processes and connections."""
