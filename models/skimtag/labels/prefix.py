"""The default policy: a linear classifier of the text read so far, which stops once its margin is wide enough.

A word counts once, when it is first met, with its IDF times a weight that falls with the sentence's rank.
The vector is scaled to unit length. The margin needed falls as more words are read, since text that is still
unclear after many words seldom becomes clear.
"""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import repeat
from operator import mul

import numpy as np

from skimtag.labels.lanes import LANE_MASK, Lanes
from skimtag.labels.reader import Choice
from skimtag.storage import Array, Stored, pack_words, unpack_words
from skimtag.text.words import words

MAX_SENTENCES = 64
TYPICAL_WORDS = 32
_RANK_UNIT = 256
WEIGHT_UNIT = 4096
RANK_STEPS = [round(_RANK_UNIT * (rank + 1) ** -0.3) for rank in range(MAX_SENTENCES)]
RANK_WEIGHTS = np.array(RANK_STEPS) / _RANK_UNIT


@dataclass(frozen=True)
class Stopping:
    """Stop when margin >= bar * (words read / TYPICAL_WORDS) ** -slope."""

    bar: float
    slope: float
    bars_by_share: list[list[float]]  # [share of characters read, bar], measured out of fold

    def for_share(self, share: float) -> "Stopping":
        shares, bars = zip(*self.bars_by_share, strict=True)
        return Stopping(float(np.interp(share, shares, bars)), self.slope, self.bars_by_share)


@dataclass(frozen=True)
class Weights:
    vocabulary: list[str]
    idf: Array
    words: Array  # one row a word, one column a label
    bias: Array


def confidence_features(score: float, margin: float, words_read: int) -> tuple[float, ...]:
    return score, margin, math.log1p(words_read), 1.0


class PrefixPolicy:
    def __init__(self, weights: Weights, multi_label: bool, stopping: Stopping, calibration: list[float]) -> None:
        # Rounded as they are stored, so that a model answers the same before and after saving.
        idf, rows = weights.idf.astype(np.float16), weights.words.astype(np.float16)
        self.weights = Weights(weights.vocabulary, idf, rows, weights.bias.astype(np.float64))
        self.multi_label = multi_label
        self.stopping = stopping
        self.calibration = calibration
        self.lanes = Lanes(1 + len(weights.bias))
        self.table: dict[str, int] = {}
        for part, lanes in self.integer_rows():
            self.table.update(zip(weights.vocabulary[part], self.lanes.pack(lanes), strict=True))
        (self.bias,) = self.lanes.pack(np.rint(np.array([[0.0, *weights.bias]]) * WEIGHT_UNIT))

    def integer_rows(self) -> Iterator[tuple[slice, Array]]:
        """For each word, its part of the squared length and then of each score; in parts, to spare memory."""
        for start in range(0, len(self.weights.idf), 4096):
            part = slice(start, start + 4096)
            scale = self.weights.idf[part, None].astype(np.float64)
            yield part, np.rint(np.hstack([scale, self.weights.words[part]]) * scale * WEIGHT_UNIT)

    def guess(self) -> Choice:
        """The single label of a text with no known word."""
        return Choice(int(self.weights.bias.argmax()), 1 / len(self.weights.bias), 0)

    def start(self, lang: str) -> "_Episode":
        return _Episode(self)

    def stored(self) -> Stored:
        weights = self.weights
        return Stored(
            {"multi_label": self.multi_label, "stopping": asdict(self.stopping), "calibration": self.calibration},
            {
                "vocabulary": pack_words(weights.vocabulary),
                "idf": weights.idf,
                "words": weights.words,
                "bias": weights.bias,
            },
        )

    @classmethod
    def restore(cls, model: Stored) -> "PrefixPolicy":
        fields, arrays = model.fields, model.arrays
        weights = Weights(unpack_words(arrays["vocabulary"]), arrays["idf"], arrays["words"], arrays["bias"])
        return cls(weights, fields["multi_label"], Stopping(**fields["stopping"]), fields["calibration"])


class _Episode:
    __slots__ = ("_gains", "_policy", "_scores", "_seen", "_squares", "_total", "_unit", "_words_read")

    def __init__(self, policy: PrefixPolicy) -> None:
        self._policy = policy
        self._seen: set[str] = set()
        self._gains: list[int] = []  # what each sentence added to the scores, packed
        self._total = self._squares = self._words_read = 0
        self._scores: tuple[int, ...] = ()  # in multiples of 1 / unit; empty until a known word is met
        self._unit = 1

    def step(self, sentence: str) -> bool:
        policy = self._policy
        found = words(sentence)
        new = set(found) - self._seen
        self._seen |= new
        self._words_read += len(found)
        rank_weight = RANK_STEPS[len(self._gains)]
        gain = sum(map(policy.table.get, new, repeat(0)))
        self._squares += (gain & LANE_MASK) * rank_weight * rank_weight
        gain *= rank_weight
        self._gains.append(gain)
        if self._squares:
            self._total += gain
            length = round(math.sqrt(self._squares / WEIGHT_UNIT))
            self._unit = length * WEIGHT_UNIT
            scores = self._scores = policy.lanes.unpack(self._total + policy.bias * length)[1:]
            if policy.multi_label:
                margin = min(map(abs, scores))
            else:
                ranked = sorted(scores)
                margin = ranked[-1] - ranked[-2]
            stopping = policy.stopping
            if margin * (self._words_read / TYPICAL_WORDS) ** stopping.slope >= stopping.bar * self._unit:
                return True
        return len(self._gains) == MAX_SENTENCES

    def choices(self) -> list[Choice]:
        policy, scores = self._policy, self._scores
        if policy.multi_label:
            return [self._choice(label, score, score) for label, score in enumerate(scores) if score > 0]
        if not scores:
            return [policy.guess()]
        ranked = sorted(scores)
        return [self._choice(scores.index(ranked[-1]), ranked[-1], ranked[-1] - ranked[-2])]

    def _choice(self, label: int, score: int, margin: int) -> Choice:
        policy = self._policy
        features = confidence_features(score / self._unit, margin / self._unit, self._words_read)
        confidence = 0.5 + 0.5 * math.tanh(sum(map(mul, features, policy.calibration)) / 2)
        deciding = 0
        if len(self._gains) > 1:
            gains = list(map(policy.lanes.lane, self._gains, repeat(label + 1)))
            deciding = gains.index(max(gains))
        return Choice(label, confidence, deciding)
