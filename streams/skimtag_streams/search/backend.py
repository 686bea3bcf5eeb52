"""The one interface to search."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from skimtag.text.words import words
from skimtag.titles.evidence import Answer, Corpus, Query
from skimtag_streams.errors import ServiceError


def text_digest(text: str) -> str:
    """The same for the same words, however they are wrapped or encoded."""
    return hashlib.blake2b(" ".join(words(text)).encode(), digest_size=12).hexdigest()


class Own(NamedTuple):
    """The document being titled. Neither it, nor a copy under another id, is evidence for its title."""

    id: str = ""
    digest: str = ""


class Entry(NamedTuple):
    """An article for an index. With no text, it is removed."""

    id: str
    lang: str = ""
    text: str | None = None
    digest: str = ""

    @classmethod
    def of(cls, id: str, lang: str, text: str) -> "Entry":
        return cls(id, lang, text, text_digest(text))


class Request(NamedTuple):
    query: Query
    own: Own = Own()


class Rate(NamedTuple):
    requests: int
    seconds: float


class SearchFailedError(ServiceError):
    """A whole batch failed. `retry_after` is None when trying again cannot help."""

    def __init__(self, detail: str, retry_after: float | None = 0.0) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class Backend:
    name: str
    is_outside = False  # whether queries leave this process
    has_index = False  # whether `update` fills it, so that it may hold the document being titled
    batch_size = 1
    concurrency = 1
    rate: Rate | None = None
    price_usd = 0.0  # of one query

    async def search(self, requests: Sequence[Request]) -> list[Answer]:
        """One answer for each request, in order."""
        raise NotImplementedError

    async def edition(self) -> str:
        """Names the content searched. A cached answer holds only for the edition that gave it."""
        raise NotImplementedError

    async def update(self, entries: Sequence[Entry], *, new_edition: bool = False) -> int:
        """Returns how many entries changed the index."""
        return 0

    async def corpus(self, lang: str, wanted: Iterable[str], own: Own) -> Corpus:
        return Corpus()

    async def close(self) -> None:
        """Release connections."""
