"""The sentences of a text, encoded and ready to be searched."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from skimtag.storage import Array
from skimtag.text.transformer import TRANSFORMER
from skimtag.titles.parse import Parse
from skimtag.titles.shortener.beam import FLUENCY_BIAS, Graph, Path, Paths, search
from skimtag.titles.shortener.inputs import MAX_TOKENS, Sentence, read, visible, with_context
from skimtag.titles.shortener.network import STYLES, Shortener

__all__ = ["FLUENCY_BIAS", "Lead", "Path", "Paths"]

_MAX_SENTENCES = 12


class _Encoded(NamedTuple):
    sentences: list[Sentence]
    rows: Array
    leaving: Array
    reaching: Array


def _spans(parse: Parse) -> list[range]:
    return [visible(sentence) for sentence in parse.sentences.values()][:_MAX_SENTENCES]


def _read(shortener: Shortener, parse: Parse) -> list[Sentence]:
    spans = _spans(parse)
    sentences = [read(parse, span, shortener.key_ids, shortener.meaning_ids) for span in spans]
    if not shortener.is_deep:
        return sentences
    contexts = TRANSFORMER.read([parse.tokens[span.start : span.stop] for span in spans], shortener.tuning)
    return [*map(with_context, sentences, contexts)]


def _encode(shortener: Shortener, parses: Sequence[Parse]) -> Iterator[_Encoded]:
    texts = [_read(shortener, one) for one in parses]
    ends = np.cumsum([sum(len(sentence.heads) + 1 for sentence in text) for text in texts])
    together = shortener.encode([*chain(*texts)], parses[0].lang)
    return map(_Encoded, texts, *(np.split(rows, ends[:-1]) for rows in together))


class Lead:
    def __init__(self, shortener: Shortener, parse: Parse, encoded: _Encoded | None = None) -> None:
        self._shortener, self.parse, self.is_tuned = shortener, parse, shortener.tuning is not None
        sentences, rows, leaving, reaching = encoded or next(_encode(shortener, [parse]))
        spans = _spans(parse)
        token = np.array([index for span in spans for index in (*span, -1)])
        # A row for each token of the parse: how likely each style is to keep it, then all that the network sees.
        self.features = np.zeros((len(parse.tokens) + 1, len(STYLES) + rows.shape[1]), np.float32)
        self.features[token] = np.hstack([shortener.salience(rows), rows])
        self.features = self.features[:-1]
        shape = len(token), MAX_TOKENS + 1
        moves, costs = np.zeros(shape, np.int16), np.full(shape, -1, np.int8)
        first = -np.concatenate([np.arange(len(span) + 1) for span in spans])
        for start, sentence in zip(np.flatnonzero(first == 0).tolist(), sentences, strict=True):
            own = slice(start, start + len(sentence.moves)), slice(len(sentence.moves))
            moves[own], costs[own] = sentence.moves, sentence.costs
        self._graph = Graph(token, first, leaving, reaching, moves, costs)

    @classmethod
    def of_all(cls, shortener: Shortener, parses: Sequence[Parse]) -> list["Lead"]:
        """Of one or more texts in one language."""
        return [cls(shortener, *one) for one in zip(parses, _encode(shortener, parses), strict=True)]

    def shorten(self, max_words: int, bonuses: Sequence[float], width: int) -> Paths:
        """`bonuses`, by token, steer the search and change no path's figures."""
        return self.shorten_all([self], max_words, [bonuses], width)[0]

    @staticmethod
    def shorten_all(
        leads: Sequence["Lead"], max_words: int, bonuses: Sequence[Sequence[float]], width: int
    ) -> list[Paths]:
        return search(leads[0]._shortener, [lead._graph for lead in leads], bonuses, max_words, width)
