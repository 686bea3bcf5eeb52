"""The prefix policy over many documents at once: all their first sentences, then the seconds of those that go on.

It gives the same results as `Reading` does one document at a time, with the same integers, but pays NumPy's cost
per call once a round.
"""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from skimtag.labels.prefix import MAX_SENTENCES, RANK_STEPS, TYPICAL_WORDS, WEIGHT_UNIT, PrefixPolicy
from skimtag.labels.word_ids import WordIds
from skimtag.storage import Array
from skimtag.text.sentences import sentence_spans


class Decisions(NamedTuple):
    sentences_read: list[int]
    chars_read: list[int]
    choices: list[tuple[int, int, float, int, int]]  # document, label, confidence, the deciding sentence's span


class BatchReader:
    def __init__(self, policy: PrefixPolicy) -> None:
        self.policy = policy
        self.ids = WordIds(policy.weights.vocabulary)
        self.rows = np.vstack([rows.astype(np.int32) for _, rows in policy.integer_rows()])
        self.bias = np.rint(policy.weights.bias * WEIGHT_UNIT).astype(np.int64)

    def read(self, texts: Sequence[str]) -> Decisions:
        batch = _Batch(self, len(texts))
        spans = list(map(sentence_spans, texts))
        documents = np.arange(len(texts))
        for rank in range(MAX_SENTENCES):
            following = map(next, map(spans.__getitem__, documents.tolist()), repeat((0, 0)))
            found = np.fromiter(chain.from_iterable(following), np.int64).reshape(-1, 2)
            documents, found = documents[found[:, 1] > 0], found[found[:, 1] > 0]
            if not len(documents):
                break
            places = zip(documents.tolist(), *found.T.tolist(), strict=True)
            documents = batch.step(rank, documents, found, [texts[one][start:end] for one, start, end in places])
        return batch.decisions()


class _Batch:
    """Each array has a row for each document."""

    def __init__(self, reader: BatchReader, size: int) -> None:
        self._reader, self._policy = reader, reader.policy
        shape = (size, len(reader.bias))
        self._sentences_read, self._chars_read, self._words_read, self._squares = np.zeros((4, size), np.int64)
        self._totals = np.zeros(shape, np.int64)
        self._best_gains = np.full(shape, np.iinfo(np.int64).min)
        self._deciding_ranks = np.zeros(shape, np.int8)
        self._spans = np.zeros((size, MAX_SENTENCES, 2), np.int32)
        self._seen = np.zeros(0, np.int64)  # pairs of a document that is still read and a word, sorted

    def step(self, rank: int, documents: Array, spans: Array, sentences: list[str]) -> Array:
        """Returns the documents that want another sentence."""
        self._spans[documents, rank] = spans
        self._sentences_read[documents], self._chars_read[documents] = rank + 1, spans[:, 1]
        sums = self._sum_new_words(documents, sentences)
        self._squares[documents] += sums[:, 0] * RANK_STEPS[rank] ** 2
        gains, best = sums[:, 1:] * RANK_STEPS[rank], self._best_gains[documents]
        self._totals[documents] += gains
        self._deciding_ranks[documents] = np.where(gains > best, rank, self._deciding_ranks[documents])
        self._best_gains[documents] = np.maximum(gains, best)

        scores, units = self._scores(documents)
        stopping = self._policy.stopping
        margins = self._margins(scores) * (self._words_read[documents] / TYPICAL_WORDS) ** stopping.slope
        going_on: Array = documents[(self._squares[documents] == 0) | (margins < stopping.bar * units)]
        goes_on = np.zeros(len(self._squares), bool)
        goes_on[going_on] = True
        self._seen = self._seen[goes_on.take(self._seen >> 32)]
        return going_on

    def _sum_new_words(self, documents: Array, sentences: list[str]) -> Array:
        ids, counts = self._reader.ids.of_each(sentences)
        self._words_read[documents] += counts
        pairs = (np.repeat(documents << 32, counts) | ids << 1 | 1)[ids >= 0]
        # The last bit is set on this sentence's words, so that a word met before sorts first.
        merged = np.sort(np.concatenate([self._seen, pairs]))
        is_first = np.ones(len(merged), bool)
        is_first[1:] = merged[1:] ^ merged[:-1] > 1
        distinct = merged[is_first]
        self._seen, new = distinct & ~1, distinct[distinct & 1 == 1]
        starts = np.searchsorted(new, documents << 32)
        has_new = np.diff(starts, append=len(new)) > 0
        sums = np.zeros((len(documents), self._reader.rows.shape[1]), np.int64)
        rows = self._reader.rows.take((new & 0xFFFFFFFF) >> 1, axis=0)
        sums[has_new] = np.add.reduceat(rows, starts[has_new], dtype=np.int64)
        return sums

    def _scores(self, documents: Array) -> tuple[Array, Array]:
        lengths = np.rint(np.sqrt(self._squares[documents] / WEIGHT_UNIT)).astype(np.int64)
        return self._totals[documents] + lengths[:, None] * self._reader.bias, lengths * WEIGHT_UNIT

    def _margins(self, scores: Array) -> Array:
        margins: Array = np.abs(scores).min(axis=1) if self._policy.multi_label else np.diff(np.sort(scores))[:, -1]
        return margins

    def decisions(self) -> Decisions:
        policy, known = self._policy, np.flatnonzero(self._squares)
        scores, units = self._scores(known)
        rows, labels = np.nonzero(scores > 0) if policy.multi_label else (np.arange(len(known)), scores.argmax(axis=1))
        documents, chosen = known[rows], scores[rows, labels]
        margins = chosen if policy.multi_label else self._margins(scores)
        features = chosen / units[rows], margins / units[rows], np.log1p(self._words_read[documents]), 1.0
        logits = sum(feature * weight for feature, weight in zip(features, policy.calibration, strict=True))
        spans = self._spans[documents, self._deciding_ranks[documents, labels]]
        columns = documents, labels, 0.5 + 0.5 * np.tanh(logits / 2), *spans.T
        choices = list(zip(*(column.tolist() for column in columns), strict=True))
        if not policy.multi_label:
            guess = policy.guess()
            unknown = np.flatnonzero(self._squares == 0).tolist()
            choices += [(one, guess.label, guess.confidence, *self._spans[one, 0].tolist()) for one in unknown]
        return Decisions(self._sentences_read.tolist(), self._chars_read.tolist(), choices)
