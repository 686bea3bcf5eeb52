"""A pipeline's named entities, from its own weights. spaCy's loop takes the GIL for each move that it weighs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from skimtag.storage import Array
from skimtag.text.encoder import Encoder

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


class Recogniser:
    """At each token it makes one move: Begin, In or Last of an entity, Unit for one of a single token, or Out.

    A move is scored from that token and, inside an entity, from the entity's first token and the one before.
    """

    def __init__(self, pipeline: "Language") -> None:
        pipe: Any = pipeline.get_pipe("ner")
        reading, lower, upper = pipe.model.layers
        encoder, _, narrowing = reading.layers
        self._encode = Encoder(encoder)
        weights = lower.get_param("W").transpose(0, 2, 1, 3)  # [role, piece, unit, input]
        self._shape = weights.shape[:3]
        weights = weights.reshape(-1, weights.shape[3])
        self._weights, self._bias = (weights @ narrowing.get_param("W")).T.copy(), weights @ narrowing.get_param("b")
        self._inside_bias = lower.get_param("b").T
        self._outside_bias = self._inside_bias + lower.get_param("pad")[0, 1:].sum(axis=0).T
        self._output, self._output_bias = upper.get_param("W").T.copy(), upper.get_param("b")
        self._moves = [pipe.moves.get_class_name(move).partition("-")[::2] for move in range(pipe.moves.n_moves)]
        self._ids = {move: index for index, move in enumerate(self._moves)}
        kinds = np.array([kind if label or kind == "O" else "" for kind, label in self._moves])
        # What is barred outside an entity: at any token, at a sentence's last, and at white space.
        self._barred = np.array([np.where(np.isin(kinds, list(some)), 0, -np.inf) for some in ("BUO", "UO", "O")])

    def __call__(self, docs: Sequence["Doc"]) -> list[str]:
        """The type of each token's entity, or "", for all the sentences in a row."""
        seen = (np.vstack(self._encode(docs)) @ self._weights + self._bias).reshape(-1, *self._shape)
        is_last = np.concatenate([np.arange(len(doc)) == len(doc) - 1 for doc in docs])
        is_space = np.concatenate([doc.to_array("IS_SPACE") for doc in docs])
        outside = self._scores(seen[:, 0] + self._outside_bias) + self._barred[np.where(is_space, 2, is_last)]
        labels: list[str] = []
        first, label = None, ""
        for at, move in enumerate(outside.argmax(axis=1).tolist()):
            if first is None:
                kind, label = self._moves[move]
                first = at if kind == "B" else None
            else:
                scores = self._scores(seen[at, 0] + seen[first, 1] + seen[at - 1, 2] + self._inside_bias)
                if is_last[at] or scores[self._ids["L", label]] > scores[self._ids["I", label]]:
                    first = None
            labels.append(label)
        return labels

    def _scores(self, pieces: Array) -> Array:
        return np.asarray(pieces.max(axis=-2) @ self._output + self._output_bias)
