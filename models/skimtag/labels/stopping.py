"""Learn when to stop, and how sure to be, from rollouts on documents that the classifier has not seen."""

from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from skimtag.labels.examples import Examples, f1_by_document
from skimtag.labels.prefix import TYPICAL_WORDS, PrefixPolicy, Stopping, Weights, confidence_features
from skimtag.labels.prefix_corpus import PrefixCorpus
from skimtag.labels.scores import HeldOut, micro_f1
from skimtag.storage import Array

_BARS = np.concatenate([[0.0], np.geomspace(0.01, 10, 160), [1e6]])
_SLOPES = (0.5, 0.75)  # the first wins a tie; a lower one reads much more once the news drifts
_PRICE = 0.1  # reading everything costs as much as ten points of score
_LEAN_SHARE, _USUAL_SHARE, _FULL_SHARE = 0.16, 0.27, 0.6
_TOLERATED_LOSS = 0.007


class Rollout(NamedTuple):
    stops: Array  # the row at which each document's reading ends
    rewards: Array
    share: float


class Rollouts:
    """Plays any stopping rule over scores that were computed out of fold, one row a sentence."""

    def __init__(self, corpus: PrefixCorpus, examples: Examples, scores: Array) -> None:
        self._corpus, self._examples = corpus, examples
        self._known = ~np.isnan(scores[:, 0])
        self._scores = scores = np.nan_to_num(scores, nan=-1.0)
        if examples.multi_label:
            self._given = scores > 0
            self._margins = np.abs(scores).min(axis=1)
        else:
            self._given = np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]
            self._margins = np.diff(np.sort(scores, axis=1)[:, -2:])[:, 0]
        self._rewards = f1_by_document(examples.truth[corpus.document_of_row], self._given)
        self._last_rows = (corpus.first[1:] - 1)[corpus.document_of_row]

    def play(self, bar: float, slope: float) -> Rollout:
        corpus = self._corpus
        wide_enough = self._known & (self._margins * (corpus.words_read / TYPICAL_WORDS) ** slope >= bar)
        rows = np.where(wide_enough, np.arange(len(wide_enough)), self._last_rows)
        stops = np.minimum.reduceat(rows, corpus.first[:-1])
        return Rollout(stops, self._rewards[stops], float(corpus.chars_read[stops].sum() / corpus.chars_total))

    def policy(self, weights: Weights, read_share: float | None) -> tuple[PrefixPolicy, HeldOut]:
        stopping = self._learn_stopping(read_share)
        stops, _, share = self.play(stopping.bar, stopping.slope)
        policy = PrefixPolicy(weights, self._examples.multi_label, stopping, self._learn_calibration(stops))
        return policy, HeldOut(len(stops), micro_f1(self._examples, self._given[stops]), share)

    def _learn_stopping(self, read_share: float | None) -> Stopping:
        def priced(rule: tuple[float, float]) -> float:
            rollout = self.play(rule[1], rule[0])
            return float(rollout.rewards.mean()) - _PRICE * rollout.share

        slope, _ = max(product(_SLOPES, _BARS[::4]), key=priced)
        bars = {round(self.play(bar, slope).share, 4): round(float(bar), 4) for bar in _BARS[::-1]}
        frontier = Stopping(0.0, slope, [[share, bar] for share, bar in sorted(bars.items())])
        return frontier.for_share(self._default_share(frontier) if read_share is None else read_share)

    def _default_share(self, frontier: Stopping) -> float:
        """The lean share if shown to cost little; else the least, from the usual one up, not shown to cost much."""

        def rewards(share: float) -> Array:
            return self.play(frontier.for_share(share).bar, frontier.slope).rewards

        floor = frontier.bars_by_share[0][0]  # the share of the first sentences alone
        full = rewards(max(_FULL_SHARE, (1 + floor) / 2))

        def loss(share: float) -> tuple[float, float]:
            lost = full - rewards(share)
            # One disagreement is added, so that a tiny corpus is never sure.
            return float(lost.mean()), float(np.sqrt((lost**2).sum() + 1) / len(lost))

        if sum(loss(_LEAN_SHARE)) <= _TOLERATED_LOSS:
            return _LEAN_SHARE
        for share in np.arange(max(_USUAL_SHARE, floor + 0.1), 1.0, 0.03):
            mean, error = loss(share)
            if mean - error <= _TOLERATED_LOSS:
                return float(share)
        return 1.0

    def _learn_calibration(self, stops: Array) -> list[float]:
        """Weights of a logistic model of "this label is right", fitted where the readings end."""
        scores, words_read = self._scores[stops], self._corpus.words_read[stops]
        multi_label = self._examples.multi_label
        documents, labels = np.nonzero(
            (scores > -0.5 if multi_label else self._given[stops]) & self._known[stops, None]
        )
        chosen = scores[documents, labels]
        margins = chosen if multi_label else self._margins[stops][documents]
        features = list(map(confidence_features, chosen, margins, words_read[documents]))
        right = list(self._examples.truth[documents, labels])
        # A weak prior, which also gives the fit both outcomes: no margin is a toss-up, a wide one is right.
        for margin, outcome in [(0.0, False), (0.0, True), (2.0, True)]:
            features.append(confidence_features(margin / 2, margin, TYPICAL_WORDS))
            right.append(outcome)
        fitted = LogisticRegression(C=10, fit_intercept=False).fit(features, right)
        return [round(float(weight), 5) for weight in fitted.coef_[0]]
