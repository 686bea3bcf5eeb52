"""The default strategy: the ranker's few best candidates, weighed again with what search says of them."""

import math
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from skimtag.text.words import words
from skimtag.titles import measures
from skimtag.titles.candidates import Candidate
from skimtag.titles.evidence import Answer, Notebook, Query, Verdict
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.parse import CONTENT, Parse
from skimtag.titles.valency import seems_to_lack_an_object

SHORTLIST = 5
SEARCHED = 3  # three queries each at most
_LEAST_FLUENCY = 0.8  # of an alternative: better none than a broken one


@dataclass(frozen=True)
class Finalist:
    title: str
    score: float
    key_phrase: str  # a whole headline is nowhere else, so search is asked about its strongest two words


def shortlist(parse: Parse, ranked: Sequence[tuple[float, Candidate]], chances: Sequence[float]) -> list[Finalist]:
    """The best candidates that differ by more than a word or two."""
    chosen: list[Finalist] = []
    taken: list[set[str]] = []
    for score, candidate in ranked:
        own = set(words(candidate.title))
        if chosen and (candidate.path.fluency < _LEAST_FLUENCY or seems_to_lack_an_object(parse, candidate.tokens)):
            continue
        if all(len(own & other) / len(own | other) < 0.66 for other in taken):
            taken.append(own)
            chosen.append(Finalist(candidate.title, score, _key_phrase(parse, candidate, chances)))
            if len(chosen) == SHORTLIST:
                break
    return chosen


def _key_phrase(parse: Parse, candidate: Candidate, chances: Sequence[float]) -> str:
    content = [index for index in candidate.tokens if parse.tokens[index].tag in CONTENT] or [candidate.head]
    spans = [
        range(first, last + 1)
        for first, last in pairwise(content)
        if 0 < last - first <= 3 and all(index in candidate.tokens for index in range(first, last))
    ] or [range(index, index + 1) for index in content]
    best = max(spans, key=lambda span: chances[span[0]] + chances[span[-1]])
    return " ".join(word for index in best for word in words(parse.tokens[index].text))


def search_features(factors: Mapping[str, Any]) -> tuple[float, float, float]:
    return float(bool(factors["hits"])), math.sqrt(factors["dice"] or 0.0), factors["cosine"]


@dataclass
class Best:
    lang: str
    content: Mapping[str, int]  # the text's nouns and adjectives
    lexicon: Lexicon
    notebook: Notebook
    search_weights: Sequence[float]
    k: float

    def rank(self, finalists: Sequence[Finalist]) -> Generator[list[Query], Sequence[Answer], list[Verdict]]:
        searched = [finalist for finalist in finalists[:SEARCHED] if finalist.key_phrase]
        yield from self.notebook.ask(self._phrase_query(finalist) for finalist in searched)
        attested = [finalist for finalist in searched if self.notebook[self._phrase_query(finalist)].hits]
        yield from self.notebook.ask(query for finalist in attested for query in self._word_queries(finalist))
        verdicts = [self._judge(finalist) for finalist in finalists]
        return sorted(verdicts[:SEARCHED], key=lambda one: -one.factors["score"]) + verdicts[SEARCHED:]

    def _phrase_query(self, finalist: Finalist) -> Query:
        return Query(self.lang, finalist.key_phrase, snippets=True)

    def _word_queries(self, finalist: Finalist) -> list[Query]:
        first, *others = finalist.key_phrase.split()
        return [Query(self.lang, first), Query(self.lang, others[-1])] if others else []

    def _judge(self, finalist: Finalist) -> Verdict:
        found = self.notebook[self._phrase_query(finalist)]
        dice = None
        word_hits = [self.notebook[query].hits for query in self._word_queries(finalist)] if found.hits else []
        if found.hits and len(word_hits) == 2 and word_hits[0] is not None and word_hits[1] is not None:
            dice = measures.dice(found.hits, word_hits[0], word_hits[1])
        factors: dict[str, Any] = {
            "ranker": finalist.score,
            "key_phrase": finalist.key_phrase,
            "hits": found.hits,
            "word_hits": word_hits,
            "dice": dice,
            "cosine": self.lexicon.similarity(self.content, found.context),
        }
        evidence = zip(self.search_weights, search_features(factors), strict=True)
        factors["score"] = finalist.score + sum(weight * value for weight, value in evidence)
        validated = (dice or 0.0) > self.k if word_hits else bool(found.hits)
        return Verdict(finalist.title, validated, factors)
