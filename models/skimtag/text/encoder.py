"""A pipeline's token encoder, with its own weights. It is faster than spaCy's, which also prepares for training."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from skimtag.storage import Array

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from thinc.api import Model


class _Layer:
    """Maxout, then layer normalisation. A token is a column, so that each step runs over contiguous memory."""

    def __init__(self, maxout: "Model[Any, Any]", norm: "Model[Any, Any]") -> None:
        weights = np.asarray(maxout.get_param("W"))
        self._width, self._pieces, inputs = weights.shape
        self._weights = np.ascontiguousarray(weights.transpose(1, 0, 2)).reshape(-1, inputs)
        self._bias = np.asarray(maxout.get_param("b")).T.reshape(-1, 1)
        self._gain, self._shift = (np.asarray(norm.get_param(name))[:, None] for name in "Gb")
        self._mean = np.full(self._width, 1 / self._width, np.float32)

    def __call__(self, columns: Array) -> Array:
        pieces = self._weights @ columns
        pieces += self._bias
        best: Array = pieces.reshape(self._pieces, self._width, -1).max(axis=0)
        best -= self._mean @ best
        best *= (self._mean @ (best * best) + 1e-8) ** -0.5
        best *= self._gain
        best += self._shift
        return best


class Encoder:
    """spaCy's `MultiHashEmbed` and `MaxoutWindowEncoder`."""

    def __init__(self, original: "Model[Any, Any]") -> None:
        def named(name: str) -> list["Model[Any, Any]"]:
            return [node for node in original.walk(order="dfs_pre") if node.name == name]

        self._ops = original.ops
        self._attributes = named("extract_features")[0].attrs["columns"]
        self._tables = [(node.get_param("E"), node.attrs["seed"]) for node in named("hashembed")]
        self._projections = [np.asarray(node.get_param("W")).T.copy() for node in named("static_vectors")]
        self._mix, *self._windows = map(_Layer, named("maxout"), named("layernorm"))

    def __call__(self, docs: Sequence["Doc"]) -> list[Array]:
        words, gap = self._alone(docs), len(self._windows)  # no sentence sees another across a gap
        lengths = [len(doc) for doc in docs]
        places = np.arange(sum(lengths)) + gap * np.repeat(np.arange(1, len(docs) + 1), lengths)
        around = np.zeros((3, len(words), len(places) + gap * (len(docs) + 1)), np.float32)
        before, own, after = around
        own[:, places] = words
        for window in self._windows:
            before[:, 1:], after[:, :-1] = own[:, :-1], own[:, 1:]
            own += window(around.reshape(3 * len(words), -1))
        return np.split(own.T[places], np.cumsum(lengths[:-1], dtype=int))

    def _alone(self, docs: Sequence["Doc"]) -> Array:
        """Each token out of its context, worked out once for all its like."""
        ops: Any = self._ops
        traits = np.vstack([doc.to_array([*self._attributes, "ORTH"]) for doc in docs])
        as_bytes = traits.view(f"V{traits[0].nbytes}")[:, 0]
        _, distinct, its_like = np.unique(as_bytes, return_index=True, return_inverse=True)
        *ids, spellings = traits[distinct].T.copy()
        parts = [
            ops.gather_add(table, ops.hash(column, seed) % len(table))
            for column, (table, seed) in zip(ids, self._tables, strict=True)
        ]
        for projection in self._projections:
            vectors: Any = docs[0].vocab.vectors
            rows = np.array([vectors.key2row.get(key, -1) for key in spellings.tolist()], int)
            parts.append(vectors.data[rows] @ projection * (rows >= 0)[:, None])
        return self._mix(np.hstack(parts).T).take(its_like, axis=1)
