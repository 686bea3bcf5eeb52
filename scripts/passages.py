"""The labelled sentences as passages: those of the articles, and the made-up ones of `passages.tsv.gz`.

A made-up passage is a few sentences of one French Wikinews article, not always in order. Its titles were judged
against it alone, so a title can have another grade in another passage. The file is model-labelled, and holds no text.
A row is a title, with the columns of `shortened.py`, and:

passage      its sentences' digests
place        which of them the title shortens
"""

import csv
import gzip
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from shortened import ALONE, MADE_UP, shortening
from shortener_losses import Example, Passage

FILE = Path(__file__).with_name("passages.tsv.gz")
LONGEST = 4


def of_the_articles(examples: Iterable[Example]) -> list[Passage]:
    """`examples` are in the corpora's order."""
    passages: list[list[Example]] = []
    last = ALONE
    for example in examples:
        place = min(title.place for title in example.labelled.titles)
        goes_on = place % 3 > 0 and place // 3 == last // 3 and place >= last and len(passages[-1]) < LONGEST
        if not goes_on:
            passages.append([])
        passages[-1].append(example)
        last = place
    return [*passages]


def made_up(examples: Mapping[str, Example]) -> Iterator[Passage]:
    """Each sentence brings its other labels, but for their grades, which hold for another passage."""
    with gzip.open(FILE, "rt") as lines:
        for digests, group in groupby(csv.DictReader(lines, delimiter="\t"), itemgetter("passage")):
            rows = [*group]
            if all(digest in examples for digest in digests.split()):
                yield [_regraded(examples[digest], place, rows) for place, digest in enumerate(digests.split())]


def _regraded(example: Example, place: int, rows: Iterable[dict[str, str]]) -> Example:
    labelled = example.labelled
    own = (shortening(row | {"source": "judged"}, labelled.parse) for row in rows if int(row["place"]) == place)
    titles = [replace(title, place=MADE_UP + min(place, 2)) for title in own]
    titles += [replace(title, grade=None) for title in labelled.titles]
    return replace(example, labelled=replace(labelled, titles=titles))
