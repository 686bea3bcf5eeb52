"""An Atom file for each label, with its latest articles."""

import json
import os
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from skimtag_streams.database import connect, transaction
from skimtag_streams.logs import printable

_ENTRIES = 100
_SCHEMA = [
    "CREATE TABLE entries (label TEXT, id TEXT, meta TEXT, updated REAL, PRIMARY KEY (label, id))",
    "CREATE INDEX by_id ON entries (id)",
    "CREATE TABLE titles (row INTEGER PRIMARY KEY, id TEXT UNIQUE, title TEXT)",
]


def file_name(label: str) -> str:
    """
    >>> file_name("arts/culture")
    'arts%2Fculture.atom'
    """
    return quote(label, safe="")[:200] + ".atom"


class AtomFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._db = connect(folder / ".entries.db", "atom state", _SCHEMA)
        self._stale = {label for (label,) in self._db.execute("SELECT DISTINCT label FROM entries")}

    def take(self, result: dict[str, Any]) -> None:
        """A label or title message. Mail is never published."""
        if result.get("kind") != "article":
            return
        id, meta = result["id"], result["meta"] if isinstance(result.get("meta"), dict) else {}
        with transaction(self._db):
            self._stale.update(label for (label,) in self._db.execute("SELECT label FROM entries WHERE id = ?", [id]))
            if "title" not in result:  # labels, or a deletion
                self._db.execute("DELETE FROM entries WHERE id = ?", [id])
                rows = [(label, id, json.dumps(meta), time.time()) for label in result.get("labels", [])]
                self._db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)
                self._stale.update(result.get("labels", []))
            elif not meta.get("title"):
                added = self._db.execute("INSERT OR REPLACE INTO titles VALUES (NULL, ?, ?)", [id, result["title"]])
                self._db.execute("DELETE FROM titles WHERE row < ? - 10000", [added.lastrowid])

    def write(self) -> None:
        while self._stale:
            label = self._stale.pop()
            latest = "FROM entries WHERE label = :label ORDER BY updated DESC LIMIT :most"
            values = {"label": label, "most": _ENTRIES}
            self._db.execute(f"DELETE FROM entries WHERE label = :label AND id NOT IN (SELECT id {latest})", values)
            title = "(SELECT title FROM titles WHERE titles.id = entries.id)"
            rows = self._db.execute(f"SELECT id, meta, updated, {title} {latest}", values).fetchall()
            draft = self.folder / f".{os.getpid()}.tmp"
            draft.write_bytes(_feed(label, rows))
            draft.replace(self.folder / file_name(label))

    def close(self) -> None:
        self.write()
        self._db.close()


def _feed(label: str, rows: list[Any]) -> bytes:
    def add(parent: Element, tag: str, text: object) -> None:
        SubElement(parent, tag).text = printable(str(text))

    def stamp(seconds: float) -> str:
        return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")

    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    add(feed, "id", f"urn:skimtag:label:{quote(label)}")
    add(feed, "title", f"skimtag: {label}")
    add(feed, "updated", stamp(rows[0][2] if rows else time.time()))
    add(SubElement(feed, "author"), "name", "skimtag")
    for id, stored, updated, made_title in rows:
        meta, entry = json.loads(stored), SubElement(feed, "entry")
        title = meta.get("title") or made_title or id
        add(entry, "id", f"urn:skimtag:article:{quote(id)}")
        add(entry, "title", title)
        add(entry, "updated", stamp(updated))
        SubElement(entry, "category", term=printable(label))
        if str(meta.get("link")).startswith(("http://", "https://")):
            SubElement(entry, "link", href=printable(meta["link"]))
        else:
            add(entry, "content", title)
    return bytes(tostring(feed, encoding="utf-8", xml_declaration=True))
