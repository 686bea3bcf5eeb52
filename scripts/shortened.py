"""The shortener's training labels, in `shortened.tsv.gz`. They are model-labelled, and hold no text.

A row is one way to shorten one sentence of the open news:

sentence     the start of the sentence's SHA-256
place        its rank in its passage (0, 1, or 2 for any later), plus 3 if the passage does not open its article;
             6 if the sentence was judged alone, which gives no grade
style        `headline`: its main news in at most 12 words; `subject`: a noun phrase for a subject line
kept         the ranges of characters kept; none if the sentence gives no such title
source       `written` by a language model, which could only delete words; or `judged` by it, among a titler's proposals
well_formed  1 if it is grammatical, complete and true to the sentence
grade        2 if it says what its passage is about; 1 for a side detail or a vague title; 0 if it is of no use
"""

import csv
import gzip
import hashlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from skimtag.text.prose import prose
from skimtag.text.tagging import TAGGER
from skimtag.titles.parse import Parse

FILE = Path(__file__).with_name("shortened.tsv.gz")
CORPORA = ("wikinews_fr", "wikinews_en", "current_events_en", "parliament_fr", "emails_fr")
# Training adds places of its own: three in a made-up passage, and two for a passage whose sentences it has shuffled.
ALONE, MADE_UP, SHUFFLED, PLACES = 6, 7, 10, 12


@dataclass(frozen=True)
class Shortening:
    place: int
    style: str
    kept: list[int]  # tokens
    is_written: bool
    well_formed: int | None
    grade: int | None


@dataclass(frozen=True)
class Labelled:
    digest: str
    parse: Parse
    titles: list[Shortening]


def load_shortened(corpora: dict[str, list[dict]]) -> list[Labelled]:
    rows, found = rows_by_sentence(), []
    for record in (record for name in CORPORA for record in corpora[name]):
        for sentence in prose(record["text"], "article"):
            digest = hashlib.sha256(sentence.encode()).hexdigest()[:10]
            if digest in rows:
                parse = Parse([sentence], TAGGER.tag([sentence], record["lang"]), record["lang"])
                found.append(Labelled(digest, parse, [shortening(row, parse) for row in rows.pop(digest)]))
    if rows:
        print(f"{len(rows)} labelled sentences are not in the corpora, or are no longer split the same way")
    return found


def rows_by_sentence() -> dict[str, list[dict[str, str]]]:
    rows = defaultdict(list)
    with gzip.open(FILE, "rt") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            rows[row["sentence"]].append(row)
    return rows


def shortening(row: dict[str, str], parse: Parse) -> Shortening:
    spans = [range(*map(int, span.split("-"))) for span in row["kept"].split()]
    kept = [index for index, token in enumerate(parse.tokens) if any(token.start in span for span in spans)]
    well_formed, grade = (int(row[name]) if row[name] else None for name in ("well_formed", "grade"))
    return Shortening(int(row["place"]), row["style"], kept, row["source"] == "written", well_formed, grade)
