"""What is known of each feed, and which items have been delivered."""

import hashlib
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

from skimtag_streams.database import connect, transaction
from skimtag_streams.messages import Document

_FORGET_SECONDS = 180 * 86_400  # after an item has left its feed
_SCHEMA = [
    "CREATE TABLE feeds (url TEXT PRIMARY KEY, etag TEXT, modified TEXT, polled REAL, not_before REAL, "
    "failures INTEGER, error TEXT, items INTEGER)",
    "CREATE TABLE items (id TEXT, feed TEXT, digest BLOB, listed REAL, PRIMARY KEY (id, feed)) WITHOUT ROWID",
    "CREATE INDEX by_feed ON items (feed, listed)",
]


@dataclass
class Feed:
    url: str
    etag: str | None = None
    modified: str | None = None
    polled: float = 0.0
    not_before: float = 0.0  # as the server asked
    failures: int = 0
    error: str | None = None
    items: int = 0


def digest(document: Document) -> bytes:
    """Of the words alone: some feeds change an item's date on every request."""
    return hashlib.blake2b(" ".join(document.full_text.split()).encode(), digest_size=12).digest()


class FeedState:
    def __init__(self, folder: Path) -> None:
        self._db = connect(folder / "feeds.db", "feed state", _SCHEMA)

    def close(self) -> None:
        self._db.close()

    def feeds(self) -> dict[str, Feed]:
        return {row[0]: Feed(*row) for row in self._db.execute("SELECT * FROM feeds ORDER BY url")}

    def save(self, feed: Feed) -> None:
        self._db.execute("INSERT OR REPLACE INTO feeds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", astuple(feed))

    def is_known(self, url: str, document: Document) -> bool:
        """Whether this version is the last that this feed gave or, if it gave none, one that another feed gave."""
        versions = dict(self._db.execute("SELECT feed, digest FROM items WHERE id = ?", [document.id]))
        return digest(document) in ([versions[url]] if url in versions else versions.values())

    def mark(self, url: str, documents: Sequence[Document], now: float) -> None:
        rows = [(document.id, url, digest(document), now) for document in documents]
        with transaction(self._db):
            self._db.executemany("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?)", rows)

    def forget_old(self, url: str, now: float) -> None:
        self._db.execute("DELETE FROM items WHERE feed = ? AND listed < ?", [url, now - _FORGET_SECONDS])
