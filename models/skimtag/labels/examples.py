"""Labelled documents, checked and put in the form that both training methods use."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from skimtag.errors import TrainingError
from skimtag.labels.reader import NO_LABEL
from skimtag.storage import Array

Progress = Callable[[int, int], None]  # steps done, steps in all


def no_progress(done: int, total: int) -> None:
    """The default `Progress`."""


@dataclass(frozen=True)
class Examples:
    texts: Sequence[str]
    classes: list[str]
    truth: Array  # booleans: one row a document, one column a class
    multi_label: bool

    @classmethod
    def of(cls, texts: Sequence[str], labels: Sequence[Collection[str]]) -> "Examples":
        if len(texts) != len(labels):
            raise TrainingError(f"expected labels for each text, found {len(texts)} texts and {len(labels)} labels")
        if not texts:
            raise TrainingError("there is no labelled document to learn from")
        multi_label = any(len(set(given)) > 1 for given in labels)
        sets = [set(given) or (set() if multi_label else {NO_LABEL}) for given in labels]
        if len(Counter(map(frozenset, sets))) == 1:
            raise TrainingError(
                f"every document has the same labels, {sorted(set(labels[0]))}, so there is nothing to tell apart: "
                'add documents with another label, or with "labels": [] for none'
            )
        classes = sorted(set().union(*sets))
        truth = np.array([[name in given for name in classes] for given in sets])
        return cls(texts, classes, truth, multi_label)


def f1_by_document(truth: Array, given: Array) -> Array:
    """The reward of an episode. With one label a document, it is 1 when right and 0 when wrong.

    >>> f1_by_document(np.array([[1, 1, 0], [0, 0, 0]], bool), np.array([[1, 0, 0], [0, 0, 0]], bool)).round(2)
    array([0.67, 1.  ])
    """
    sizes = truth.sum(axis=1) + given.sum(axis=1)
    return np.where(sizes == 0, 1.0, 2 * (truth & given).sum(axis=1) / np.maximum(sizes, 1))
