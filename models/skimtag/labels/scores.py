"""How well a reader does, and how much it reads."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from skimtag.labels.examples import Examples
from skimtag.labels.reader import NO_LABEL
from skimtag.storage import Array


@dataclass(frozen=True)
class HeldOut:
    """Measured during training, on documents that the classifier had not seen."""

    documents: int
    micro_f1: float
    share_read: float


def f1(hits: int, given: int, wanted: int) -> float:
    """
    >>> f1(hits=3, given=4, wanted=6)
    0.6
    """
    return 2 * hits / (given + wanted) if given + wanted else 0.0


def micro_f1(examples: Examples, given: Array) -> float:
    real = np.array(examples.classes) != NO_LABEL
    truth, given = examples.truth[:, real], given[:, real]
    return f1(int((truth & given).sum()), int(given.sum()), int(truth.sum()))


@dataclass
class Tally:
    """Counts results as they come, so that a large file need not be held."""

    hits: Counter[str] = field(default_factory=Counter)
    given: Counter[str] = field(default_factory=Counter)
    wanted: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    exact: int = 0
    chars_read: int = 0
    chars_total: int = 0

    def add(self, wanted: Collection[str], given: Collection[str], chars_read: int, chars_total: int) -> None:
        self.hits.update(set(wanted) & set(given))
        self.given.update(set(given))
        self.wanted.update(set(wanted))
        self.documents += 1
        self.exact += set(wanted) == set(given)
        self.chars_read += chars_read
        self.chars_total += chars_total

    @property
    def micro_f1(self) -> float:
        return f1(self.hits.total(), self.given.total(), self.wanted.total())

    @property
    def macro_f1(self) -> float:
        scores = [row["f1"] for row in self.by_label().values()]
        return sum(scores) / max(len(scores), 1)

    @property
    def share_read(self) -> float:
        return self.chars_read / max(self.chars_total, 1)

    def by_label(self) -> dict[str, dict[str, float]]:
        return {
            label: {
                "precision": self.hits[label] / max(self.given[label], 1),
                "recall": self.hits[label] / max(self.wanted[label], 1),
                "f1": f1(self.hits[label], self.given[label], self.wanted[label]),
                "support": self.wanted[label],
            }
            for label in sorted(self.wanted.keys() | self.given.keys())
        }
