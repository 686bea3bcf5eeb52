"""The reader as a scikit-learn estimator."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from skimtag.errors import TrainingError
from skimtag.labels.examples import Examples, Progress, no_progress
from skimtag.labels.model import LabelModel
from skimtag.labels.prefix_corpus import PrefixCorpus
from skimtag.labels.prefix_training import PrefixTrainer
from skimtag.labels.reader import NO_LABEL, LabelResult, Policy
from skimtag.labels.scores import HeldOut, Tally
from skimtag.labels.stc_training import train_stc
from skimtag.storage import Array, StrPath
from skimtag.text.language import detect_language

Text = str | Iterable[str]


class SequentialClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Reads a document sentence by sentence, and stops as soon as it can label it.

    Parameters
    ----------
    method : "best" or "stc"
        A classifier of prefixes with a learnt stopping rule, or the method of the STC paper.
    read_share : float, optional
        For "best": the share of the text to read, on average. By default training chooses it.
    threshold : float, optional
        Give no label whose confidence is lower. `predict` ignores it when it must give one label a document.
    price : float
        For "stc": the reward lost by reading a whole document. Zero in the paper.
    random_state : int

    Examples
    --------
    >>> texts = ["The team won the match. Fans sang.", "Shares fell. The bank cut rates."] * 5
    >>> reader = SequentialClassifier().fit(texts, ["sport", "economy"] * 5)
    >>> reader.predict(["A match that the team will remember."]).tolist()
    ['sport']
    """

    def __init__(
        self,
        method: str = "best",
        *,
        read_share: float | None = None,
        threshold: float | None = None,
        price: float = 0.0,
        random_state: int = 0,
    ) -> None:
        self.method = method
        self.read_share = read_share
        self.threshold = threshold
        self.price = price
        self.random_state = random_state

    def fit(
        self, X: Iterable[str], y: Any, *, langs: Iterable[str | None] | None = None, progress: Progress = no_progress
    ) -> Self:
        """`y` holds a label for each text, or a collection of labels for each, or is a 0/1 matrix."""
        if self.read_share is not None and not 0 < self.read_share <= 1:
            raise TrainingError(f"read_share must be above 0 and at most 1, found {self.read_share}")
        texts = _texts(X)
        examples = Examples.of(texts, self._learn_labels(y))
        policy: Policy
        self.held_out_: HeldOut | None = None
        if self.method == "best":
            trainer = PrefixTrainer(examples, PrefixCorpus.of(texts), self.random_state)
            policy, self.held_out_ = trainer.train(self.read_share, progress)
        elif self.method == "stc":
            declared = [None] * len(texts) if langs is None else langs
            found = [lang or detect_language(text) for lang, text in zip(declared, texts, strict=True)]
            policy = train_stc(examples, found, self.price, self.random_state, progress)
        else:
            raise TrainingError(f"method must be 'best' or 'stc', found {self.method!r}")
        self.model_ = LabelModel(self.method, examples.classes, policy, examples.multi_label)
        return self

    def read(self, document: Text, lang: str | None = None, kind: str = "article") -> LabelResult:
        """Label a text, or an iterator of sentences, which is pulled only as far as it is read."""
        check_is_fitted(self, "model_")
        return self._read(document, lang, kind, self.threshold)

    def predict(self, X: Iterable[Text]) -> Array:
        """Labels in the form that `fit` was given."""
        check_is_fitted(self, "model_")
        by_name = {str(label): label for label in self.classes_.tolist()}
        if self._form == "single":
            chosen = [self._read(document, None, "article", 0.0).labels for document in _texts(X)]
            return np.array([by_name[labels[0] if labels else NO_LABEL] for labels in chosen], self.classes_.dtype)
        given = [self.read(document).labels for document in _texts(X)]
        if self._form == "matrix":
            return np.array([[name in labels for name in by_name] for labels in given], int)
        return np.fromiter(([by_name[name] for name in labels] for labels in given), object, len(given))

    def score(self, X: Iterable[Text], y: Any, sample_weight: Any = None) -> float:
        """Accuracy; micro-F1 when labels come as collections."""
        check_is_fitted(self, "model_")
        if self._form != "collections":
            return float(super().score(X, y, sample_weight))
        tally = Tally()
        for wanted, given in zip(y, self.predict(X), strict=True):
            tally.add([wanted] if isinstance(wanted, str) else wanted, given, 0, 0)
        return tally.micro_f1

    def save(self, folder: StrPath) -> None:
        check_is_fitted(self, "model_")
        self.model_.save(folder)

    @classmethod
    def load(cls, folder: StrPath | None = None) -> Self:
        """Open a saved model, by default the starter model for news. Its labels are strings."""
        model = LabelModel.load(folder)
        loaded = cls(model.method)
        loaded.model_, loaded.held_out_ = model, None
        loaded.classes_ = np.array([name for name in model.classes if name != NO_LABEL])
        may_give_none = model.multi_label or NO_LABEL in model.classes or model.thresholds
        loaded._form = "collections" if may_give_none else "single"
        return loaded

    def _read(self, document: Text, lang: str | None, kind: str, threshold: float | None) -> LabelResult:
        if isinstance(document, str):
            return self.model_.read(document, lang, kind, threshold)
        return self.model_.read_sentences(document, lang, kind, threshold)

    def _learn_labels(self, y: Any) -> list[list[str]]:
        if getattr(y, "ndim", 1) == 2:
            matrix = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
            if matrix.shape[1] > 1 and matrix.dtype.kind in "biuf":
                self._form, self.classes_ = "matrix", np.arange(matrix.shape[1])
                return [[str(label) for label in np.flatnonzero(row)] for row in matrix]
            y = matrix.tolist()
        rows = list(y)
        scalar = [isinstance(row, str) or not isinstance(row, Iterable) for row in rows]
        self._form = "single" if all(scalar) else "collections"
        labels = [[row] if alone else list(row) for row, alone in zip(rows, scalar, strict=True)]
        self.classes_ = np.unique([label for row in labels for label in row])
        return [[str(label) for label in row] for row in labels]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.classifier_tags.multi_label = True
        return tags


def _texts(documents: Iterable[Any]) -> list[Any]:
    if isinstance(documents, str):
        raise ValueError("expected a collection of texts, found one string: put it in a list, or use `read`")
    return list(documents)
