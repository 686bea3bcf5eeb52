"""The local search index: SQLite FTS5, one table a language."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from skimtag.text.language import LANGUAGES
from skimtag.text.words import clean, words
from skimtag.titles.evidence import Answer, Corpus, Query
from skimtag_streams import database
from skimtag_streams.search.backend import Entry, Own

# Stands for punctuation, which FTS5 would skip, so that "chapeau. Bas" does not count as "chapeau bas".
BREAK = "¦"
MAX_INDEXED_CHARS = 100_000
_PUNCTUATION = re.compile(r"[^\w\s'’\-‐‑/]|\s[-‐‑]+\s|\n[^\S\n]*\n")
_SNIPPETS, _SNIPPET_WORDS = 10, 24
GROWTH_PER_EDITION = 0.05
_SCHEMA = [
    "CREATE TABLE documents (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, digest TEXT, lang TEXT)",
    "CREATE INDEX by_digest ON documents (digest)",
    # The empty word counts all documents.
    "CREATE TABLE words (lang TEXT, word TEXT, documents INTEGER NOT NULL, PRIMARY KEY (lang, word)) WITHOUT ROWID",
    "CREATE TABLE edition (name TEXT NOT NULL, documents_added INTEGER NOT NULL)",
    "INSERT INTO edition VALUES ('empty', 0)",
    # The text is already folded, so the ASCII tokenizer only splits on spaces and leaves accents alone.
    *(f"CREATE VIRTUAL TABLE text_{lang} USING fts5(body, tokenize = 'ascii')" for lang in LANGUAGES),
]


def searchable(text: str) -> str:
    """
    >>> searchable("Un chapeau. Bas, l'été")
    'un chapeau ¦ bas ¦ l été'
    """
    stretches = (" ".join(words(stretch)) for stretch in _PUNCTUATION.split(clean(text[:MAX_INDEXED_CHARS])))
    return f" {BREAK} ".join(filter(None, stretches))


class _Row(NamedTuple):
    row: int
    digest: str
    lang: str


class FtsIndex:
    """Blocking, and for one thread at a time."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self._db = database.connect(path, "index", _SCHEMA, read_only=read_only)

    def close(self) -> None:
        self._db.close()

    def update(self, entries: Iterable[Entry], *, new_edition: bool = False) -> int:
        """Add, replace or remove each entry, in order. Returns how many changed the index."""
        changed = 0
        frequencies: Counter[tuple[str, str]] = Counter()
        with database.transaction(self._db):
            for entry in entries:
                found = self._db.execute("SELECT row, digest, lang FROM documents WHERE id = ?", [entry.id]).fetchone()
                old = _Row(*found) if found else None
                wanted = entry.text is not None and entry.lang in LANGUAGES
                if (old and old[1:] == (entry.digest, entry.lang)) or not (old or wanted):
                    continue
                changed += 1
                if old:
                    new_edition = True
                    frequencies.subtract(_distinct(old.lang, self._remove(old)))
                if wanted:
                    frequencies.update(_distinct(entry.lang, self._insert(entry)))
            self._db.executemany(
                "INSERT INTO words VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET documents = documents + excluded.documents",
                [(*key, change) for key, change in sorted(frequencies.items()) if change],
            )
            gone = [key for key, change in frequencies.items() if change < 0]
            self._db.executemany("DELETE FROM words WHERE lang = ? AND word = ? AND documents = 0", gone)
            if changed:
                self._age(changed, new_edition)
        return changed

    def edition(self) -> str:
        return str(self._db.execute("SELECT name FROM edition").fetchone()[0])

    def _age(self, added: int, new_edition: bool) -> None:
        """Cached answers outlive a little growth, but no removal or correction."""
        self._db.execute("UPDATE edition SET documents_added = documents_added + ?", [added])
        self._db.execute(
            "UPDATE edition SET name = hex(randomblob(8)), documents_added = 0 "
            "WHERE ? OR documents_added > ? * (SELECT max(row) FROM documents)",
            [new_edition, GROWTH_PER_EDITION],
        )

    def answer(self, query: Query, own: Own) -> Answer:
        if not query.phrase or query.lang not in LANGUAGES:
            return Answer(0)
        table = f"text_{query.lang}"
        phrase = '"{}"'.format(" ".join(words(query.phrase)))
        own_rows = self._own_rows(own)
        matching = f"FROM {table} WHERE {table} MATCH ? AND rowid NOT IN ({','.join(map(str, own_rows))})"
        if " " in query.phrase:
            (hits,) = self._db.execute(f"SELECT count(*) {matching}", [phrase]).fetchone()
        else:  # counting a common word in the text table takes as long as the index is large
            hits = self.corpus(query.lang, [query.phrase], own).frequencies[query.phrase]
        if not (hits and query.snippets):
            return Answer(hits)
        # The latest documents: ranking them all would cost more as the index grows.
        latest = (
            f"SELECT snippet({table}, 0, '', '', '', {_SNIPPET_WORDS}) {matching} ORDER BY rowid DESC LIMIT {_SNIPPETS}"
        )
        return Answer.of(hits, (snippet for (snippet,) in self._db.execute(latest, [phrase])))

    def corpus(self, lang: str, wanted: Iterable[str], own: Own) -> Corpus:
        """Document frequencies, as if the document being titled were not in the index."""
        select = "SELECT documents FROM words WHERE lang = ? AND word = ?"
        counts = {word: (self._db.execute(select, [lang, word]).fetchone() or [0])[0] for word in ("", *wanted)}
        rows = ",".join(map(str, self._own_rows(own)))
        for (body,) in self._db.execute(f"SELECT body FROM text_{lang} WHERE rowid IN ({rows})"):
            for word in counts.keys() & {"", *body.split()}:
                counts[word] = max(counts[word] - 1, 0)
        return Corpus(counts.pop(""), counts)

    def _own_rows(self, own: Own) -> list[int]:
        return [row for (row,) in self._db.execute("SELECT row FROM documents WHERE id = ? OR digest = ?", own)]

    def _insert(self, entry: Entry) -> str:
        body = searchable(entry.text or "")
        added = self._db.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?)", [entry.id, entry.digest, entry.lang])
        self._db.execute(f"INSERT INTO text_{entry.lang} (rowid, body) VALUES (?, ?)", [added.lastrowid, body])
        return body

    def _remove(self, old: _Row) -> str:
        (body,) = self._db.execute(f"SELECT body FROM text_{old.lang} WHERE rowid = ?", [old.row]).fetchone()
        self._db.execute(f"DELETE FROM text_{old.lang} WHERE rowid = ?", [old.row])
        self._db.execute("DELETE FROM documents WHERE row = ?", [old.row])
        return str(body)


def _distinct(lang: str, body: str) -> list[tuple[str, str]]:
    return [(lang, word) for word in {"", *body.split()}]
