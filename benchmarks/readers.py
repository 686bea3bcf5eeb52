"""skimtag's readers and their baselines, scored alike."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from benchmarks.common import Record, full_text
from skimtag import SequentialClassifier
from skimtag.storage import Array
from skimtag.text.sentences import sentence_spans
from skimtag.text.stop_words import stop_words

warnings.filterwarnings("ignore", module="sklearn")  # about classes too rare for a fold


@dataclass
class Outcome:
    wanted: Array
    given: Array
    chars_share: float  # pooled over the documents
    sentence_share: float  # the paper's: a mean over the documents

    @classmethod
    def of(cls, test: Sequence[Record], given: Sequence[Sequence[str]], sentences: Sequence[int] | None) -> "Outcome":
        """`sentences` holds how many were read of each document; None means all."""
        wanted = [record["labels"] for record in test]
        binarizer = MultiLabelBinarizer().fit([*wanted, *given])
        shares = (1.0, 1.0) if sentences is None else _shares(list(map(full_text, test)), sentences)
        return cls(binarizer.transform(wanted), binarizer.transform(given), *shares)

    def f1(self, average: str = "micro") -> float:
        return 100 * float(f1_score(self.wanted, self.given, average=average, zero_division=0))

    def gap_interval(self, other: "Outcome") -> str:
        """The 95% interval of the gap in micro-F1, by a paired bootstrap over documents."""
        draws = np.random.default_rng(0).integers(len(self.wanted), size=(2000, len(self.wanted)))

        def resampled(one: Outcome) -> Array:
            hits, sizes = (one.wanted & one.given).sum(axis=1), (one.wanted + one.given).sum(axis=1)
            return 200 * hits[draws].sum(axis=1) / sizes[draws].sum(axis=1)

        low, high = np.percentile(resampled(self) - resampled(other), [2.5, 97.5])
        return f"{self.f1() - other.f1():+.1f} ({low:+.1f} to {high:+.1f})"


def _shares(texts: Sequence[str], sentences: Sequence[int]) -> tuple[float, float]:
    chars, shares = 0, []
    for text, read in zip(texts, sentences, strict=True):
        ends = [end for _, end in sentence_spans(text)] or [0]
        read = min(max(read, 1), len(ends))
        chars += ends[read - 1]
        shares.append(read / len(ends))
    return chars / sum(map(len, texts)), float(np.mean(shares))


def sequential(train: Sequence[Record], test: Sequence[Record], method: str = "best") -> Outcome:
    reader = SequentialClassifier(method).fit(
        map(full_text, train), [record["labels"] for record in train], langs=[record["lang"] for record in train]
    )
    return read_all(reader, test)


def read_all(reader: SequentialClassifier, test: Sequence[Record]) -> Outcome:
    results = [reader.read(full_text(record), record["lang"]) for record in test]
    return Outcome.of(test, [one.labels for one in results], [one.sentences_read for one in results])


def svm(train: Sequence[Record], test: Sequence[Record], *, tuned: bool = False, first: int | None = None) -> Outcome:
    """Sublinear TF-IDF and `LinearSVC()`, on the whole text or on its `first` sentences.

    Tuned, it drops stop words and balances the classes, and C is chosen by cross-validation on `train`.
    """

    def seen(record: Record) -> str:
        text = full_text(record)
        return (
            text if first is None else text[: max((end for _, end in islice(sentence_spans(text), first)), default=0)]
        )

    vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words=sorted(stop_words()) if tuned else None)
    vectors, unseen = vectorizer.fit_transform(map(seen, train)), vectorizer.transform(map(seen, test))
    labels = [record["labels"] for record in train]
    model: Any = LinearSVC(class_weight="balanced" if tuned else None, random_state=0)
    if tuned:
        model = GridSearchCV(model, {"C": [1, 0.1, 10]}, cv=KFold(3, shuffle=True, random_state=0))
    if all(len(some) == 1 for some in labels):
        given = [[label] for label in model.fit(vectors, [some[0] for some in labels]).predict(unseen)]
    else:
        binarizer = MultiLabelBinarizer()
        chosen = OneVsRestClassifier(model).fit(vectors, binarizer.fit_transform(labels)).predict(unseen)
        given = binarizer.inverse_transform(chosen)
    return Outcome.of(test, given, None if first is None else [first] * len(test))
