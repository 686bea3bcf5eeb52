"""A corpus as the prefix policy sees it: for each sentence, the words that it is the first to bring."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy import sparse

from skimtag.labels.prefix import MAX_SENTENCES, RANK_WEIGHTS
from skimtag.storage import Array
from skimtag.text.sentences import sentence_spans
from skimtag.text.words import words

_PREFIX_LENGTHS = (1, 2, 4, 8, 16, 32, MAX_SENTENCES)


@dataclass(frozen=True)
class PrefixCorpus:
    vocabulary: list[str]
    new_words: sparse.csr_array  # one row a sentence
    first: Array  # each document's first row, then the number of rows
    words_read: Array  # after each sentence
    chars_read: Array
    chars_total: int

    @classmethod
    def of(cls, texts: Sequence[str], vocabulary: Sequence[str] = (), *, fixed: bool = False) -> "PrefixCorpus":
        """With `fixed`, words outside the vocabulary are ignored rather than added."""
        ids = {word: index for index, word in enumerate(vocabulary)}
        columns, row_ends, first = array("i"), array("i", [0]), array("i", [0])
        words_read, chars_read = array("i"), array("i")
        for text in texts:
            seen: set[str] = set()
            count = 0
            for start, end in list(islice(sentence_spans(text), MAX_SENTENCES)) or [(0, 0)]:
                found = words(text[start:end])
                new = (word for word in dict.fromkeys(found) if word not in seen and (not fixed or word in ids))
                columns.extend(ids.setdefault(word, len(ids)) for word in new)
                seen.update(found)
                count += len(found)
                row_ends.append(len(columns))
                words_read.append(count)
                chars_read.append(end)
            first.append(len(chars_read))
        ranks = np.arange(len(chars_read)) - np.repeat(first[:-1], np.diff(first))
        values = np.repeat(RANK_WEIGHTS[ranks], np.diff(row_ends))
        matrix = sparse.csr_array((values, np.array(columns), np.array(row_ends)), shape=(len(ranks), len(ids)))
        total = sum(map(len, texts))
        return cls(list(ids), matrix, np.array(first), np.array(words_read), np.array(chars_read), total)

    @property
    def document_of_row(self) -> Array:
        return np.repeat(np.arange(len(self.first) - 1), np.diff(self.first))

    def idf(self, documents: Array) -> Array:
        """Smoothed IDF over the given documents, and 0 for a word that they lack."""
        rows = np.isin(self.document_of_row, documents)
        frequency = np.bincount(self.new_words[rows].indices, minlength=len(self.vocabulary))
        return np.where(frequency > 0, np.log((1 + len(documents)) / (1 + frequency)) + 1, 0.0)

    def prefixes(self, documents: Array, idf: Array) -> tuple[sparse.csr_array, Array]:
        """Unit vectors of the first 1, 2, 4... sentences of each document, and whose each one is."""
        sizes = np.diff(self.first)
        owners, lengths = np.array(
            [(one, length) for one in documents for length in sorted({min(n, sizes[one]) for n in _PREFIX_LENGTHS})]
        ).T
        ends = np.concatenate([[0], np.cumsum(lengths)])
        rows = np.arange(ends[-1]) + np.repeat(self.first[owners] - ends[:-1], lengths)
        choose = sparse.csr_array(
            (np.ones(len(rows)), rows.astype(np.int32), ends.astype(np.int32)), shape=(len(owners), self.first[-1])
        )
        vectors = choose @ self.new_words
        vectors.data *= idf[vectors.indices]
        norms = np.sqrt(vectors.power(2).sum(axis=1))
        vectors.data /= np.repeat(np.maximum(norms, 1e-9), np.diff(vectors.indptr))
        return vectors, owners

    def scores(self, idf: Array, weights: Array, bias: Array) -> Array:
        """The policy's scores after each sentence; NaN until a known word is met."""
        squares = self._running(self.new_words.power(2) @ idf[:, None] ** 2)
        totals = self._running(self.new_words @ (idf[:, None] * weights))
        scores: Array = totals / np.sqrt(np.where(squares > 1e-4, squares, np.nan)) + bias
        return scores

    def _running(self, values: Array) -> Array:
        sums: Array = np.cumsum(values, axis=0)
        before = np.vstack([np.zeros_like(sums[:1]), sums[self.first[1:-1] - 1]])
        sums -= before[self.document_of_row]
        return sums
