"""What a corpus says about a language's words."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from skimtag.titles import measures
from skimtag.titles.evidence import Corpus

NO_CORPUS = Corpus()


@dataclass(frozen=True)
class Lexicon:
    documents: int
    frequencies: Mapping[str, int]
    # Mostly nouns or adjectives. Tagging the snippets instead would cost twenty times the document.
    content_words: frozenset[str]

    def idf(self, word: str, corpus: Corpus = NO_CORPUS) -> float:
        frequency = self.frequencies.get(word, 0) + corpus.frequencies.get(word, 0)
        return measures.idf(self.documents + corpus.documents, frequency)

    def rarities(self, listed: Iterable[str]) -> dict[str, float]:
        """Each word's IDF, as a share of an unknown word's."""
        top, frequency = measures.idf(self.documents, 0), self.frequencies.get
        return {word: 1 - math.log2(frequency(word, 0) + 1) / top for word in listed}

    def similarity(self, text: Mapping[str, int], snippets: Mapping[str, int]) -> float:
        """The cosine between the nouns and adjectives of a text and those of the snippets."""
        web = {word: count for word, count in snippets.items() if word in text or word in self.content_words}
        return measures.cosine(text, web)
