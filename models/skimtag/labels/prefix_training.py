"""Train the default policy: a linear SVM on prefixes, then a stopping rule on its out-of-fold rollouts."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from skimtag.errors import TrainingError
from skimtag.labels.examples import Examples, Progress, no_progress
from skimtag.labels.prefix import PrefixPolicy, Weights
from skimtag.labels.prefix_corpus import PrefixCorpus
from skimtag.labels.scores import HeldOut
from skimtag.labels.stopping import Rollouts
from skimtag.storage import Array

_REGULARISATION = 0.3
_DOCUMENTS_TO_HALF_TRUST_A_BIAS = 100


def fit_linear(vectors: sparse.csr_array, truth: Array, multi_label: bool, seed: int) -> tuple[Array, Array]:
    """One SVM for each class against the rest. Returns their weights, a column each, and biases."""
    weights = np.zeros((vectors.shape[1], truth.shape[1]), np.float32)
    bias = np.full(truth.shape[1], -2.0)
    sizes = truth.sum(axis=0)
    for label, wanted in enumerate(truth.T):
        if wanted.all() or not wanted.any():
            bias[label] = 2.0 if wanted.any() else -2.0
            continue
        # A rare class is otherwise never chosen.
        boost = float(sizes[sizes > 0].mean() / sizes[label])
        svm = LinearSVC(
            C=_REGULARISATION,
            class_weight={True: max(boost, 1.0) * 2 if multi_label else boost, False: 1.0},
            dual=True,
            tol=0.02,
            random_state=seed,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            svm.fit(vectors, wanted)
        weights[:, label], bias[label] = svm.coef_[0], svm.intercept_[0]
    return weights, bias


def _folds_in_runs(truth: Array, folds: int) -> Array:
    """Each class is shared equally, in runs of its documents as they came.

    An archive is in order of date. Random folds would put the articles of one story on both sides, so the held-out
    ones would look easier than tomorrow's, which would then be read further than planned.

    >>> _folds_in_runs(np.array([[1, 0]] * 4 + [[0, 1]] * 2, bool), 2).tolist()
    [0, 0, 1, 1, 0, 1]
    """
    classes = np.where(truth.any(axis=1), truth.argmax(axis=1), -1)
    by_class = np.argsort(classes, kind="stable")
    dealt = np.arange(len(classes)) % folds
    return dealt[np.lexsort((dealt, classes[by_class]))][np.argsort(by_class)]


@dataclass
class PrefixTrainer:
    examples: Examples
    corpus: PrefixCorpus
    seed: int = 0

    def fit(self, documents: Array) -> Weights:
        idf = self.corpus.idf(documents)
        vectors, owners = self.corpus.prefixes(documents, idf)
        weights, bias = fit_linear(vectors, self.examples.truth[owners], self.examples.multi_label, self.seed)
        if not self.examples.multi_label:
            # After few documents most words are unknown, and the biases alone would decide.
            met = self.examples.truth[documents].any(axis=0)
            trust = len(documents) / (len(documents) + _DOCUMENTS_TO_HALF_TRUST_A_BIAS)
            bias[met] = trust * bias[met] + (1 - trust) * bias[met].mean()
        return Weights(self.corpus.vocabulary, idf, weights, bias)

    def out_of_fold_scores(self, progress: Progress = no_progress) -> Array:
        """After each sentence, the scores of a classifier that has not seen the document."""
        examples, corpus, count = self.examples, self.corpus, len(self.examples.texts)
        # A small corpus needs more folds, or the folds' classifiers are much weaker than the final one.
        folds = min(count, 3 if count > 4000 else 5 if count > 300 else 10)
        fold_of = _folds_in_runs(examples.truth, folds)
        scores = np.empty((corpus.first[-1], len(examples.classes)))
        for fold in range(folds):
            weights = self.fit(np.flatnonzero(fold_of != fold))
            rows = fold_of[corpus.document_of_row] == fold
            scores[rows] = corpus.scores(weights.idf, weights.words, weights.bias)[rows]
            progress(fold + 1, folds + 1)
        return scores

    def train(self, read_share: float | None, progress: Progress = no_progress) -> tuple[PrefixPolicy, HeldOut]:
        if not self.corpus.vocabulary:
            raise TrainingError("the documents have no words")
        rollouts = Rollouts(self.corpus, self.examples, self.out_of_fold_scores(progress))
        return rollouts.policy(self.fit(np.arange(len(self.examples.texts))), read_share)
