"""The policy of STC as published (Dulac-Arnold, Denoyer and Gallinari).

State: the position, and the labels given so far. Features: the mean of the unit TF-IDF vectors of the sentences
read, the last one's vector, and the labels given. Each action has its own block of weights, and the best score wins.
Actions are numbered: one "classify" for each class, then "next", then "stop".
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import Stemmer

from skimtag.labels.reader import Choice
from skimtag.storage import Array, Stored, pack_words, unpack_words
from skimtag.text.words import words

NEXT, STOP = -2, -1


@cache
def _stemmer(lang: str) -> Any:
    return Stemmer.Stemmer("french" if lang == "fr" else "porter")


def stems(sentence: str, lang: str, stop_words: Mapping[str, frozenset[str]]) -> list[str]:
    """
    >>> stems("The prices of US cocoa are rising", "en", {"en": frozenset({"the", "are"})})
    ['price', 'cocoa', 'rise']
    """
    dropped = stop_words.get(lang, frozenset())
    return list(_stemmer(lang).stemWords([word for word in words(sentence) if len(word) > 2 and word not in dropped]))


def allowed_actions(given: Array, at_end: Array, multi_label: bool) -> Array:
    """One row a state. With one label a document, classifying ends the reading, so "stop" is not a choice.

    >>> allowed_actions(np.array([[True, False]]), at_end=np.array([True]), multi_label=True)
    array([[False,  True, False,  True]])
    """
    return np.column_stack([~given, ~at_end, np.full(len(given), multi_label)])


@dataclass(frozen=True)
class Blocks:
    """Weights by feature group: one row a feature, one column an action."""

    mean: Array
    last: Array
    given: Array
    bias: Array


class StcPolicy:
    def __init__(
        self,
        vocabulary: list[str],
        idf: Array,
        blocks: Blocks,
        stop_words: Mapping[str, Iterable[str]],
        multi_label: bool,
    ) -> None:
        self.ids = {stem: index for index, stem in enumerate(vocabulary)}
        self.idf = idf
        self.blocks = blocks
        self.stop_words = {lang: frozenset(listed) for lang, listed in stop_words.items()}
        self.multi_label = multi_label

    def start(self, lang: str) -> "_Episode":
        return _Episode(self, lang)

    def stored(self) -> Stored:
        stop_words = {lang: " ".join(sorted(listed)) for lang, listed in self.stop_words.items()}
        return Stored(
            {"multi_label": self.multi_label, "stop_words": stop_words},
            {"vocabulary": pack_words(list(self.ids)), "idf": self.idf, **vars(self.blocks)},
        )

    @classmethod
    def restore(cls, model: Stored) -> "StcPolicy":
        arrays = model.arrays
        blocks = Blocks(arrays["mean"], arrays["last"], arrays["given"], arrays["bias"])
        stop_words = {lang: listed.split() for lang, listed in model.fields["stop_words"].items()}
        return cls(unpack_words(arrays["vocabulary"]), arrays["idf"], blocks, stop_words, model.fields["multi_label"])


class _Episode:
    def __init__(self, policy: StcPolicy, lang: str) -> None:
        self._policy, self._lang = policy, lang
        self._read = 0
        self._summed = self._last = np.zeros(len(policy.blocks.bias))
        self._given = np.zeros(len(policy.blocks.given), bool)
        self._choices: list[Choice] = []
        self._stopped = False

    def step(self, sentence: str) -> bool:
        policy = self._policy
        counts = Counter(
            policy.ids[stem] for stem in stems(sentence, self._lang, policy.stop_words) if stem in policy.ids
        )
        ids = list(counts)
        vector = policy.idf[ids] * list(counts.values())
        vector /= np.linalg.norm(vector) or 1.0
        self._read += 1
        self._summed = self._summed + vector @ policy.blocks.mean[ids]
        self._last = vector @ policy.blocks.last[ids]
        self._act(at_end=False)
        return self._stopped

    def choices(self) -> list[Choice]:
        if not self._stopped:
            self._act(at_end=True)
        return self._choices

    def _act(self, at_end: bool) -> None:
        """Follow the policy until it asks for the next sentence or stops."""
        blocks, multi_label = self._policy.blocks, self._policy.multi_label
        while not self._stopped:
            scores = self._summed / max(self._read, 1) + self._last + self._given @ blocks.given + blocks.bias
            (allowed,) = allowed_actions(self._given[None], np.array([at_end]), multi_label)
            action = int(np.where(allowed, scores, -np.inf).argmax())
            if action == len(scores) + NEXT:
                return
            if action < len(self._given):
                self._given[action] = True
                # The paper has no confidence: this is the SVM's score, squashed but not calibrated.
                self._choices.append(Choice(action, float(0.5 + 0.5 * np.tanh(scores[action])), max(self._read - 1, 0)))
            self._stopped = not multi_label or action == len(scores) + STOP
