"""The shortener's weights, and its arithmetic. `scripts/shortener_network.py` is the same network, for training."""

from collections.abc import Mapping, Sequence
from functools import cache, reduce

import numpy as np

from skimtag import storage
from skimtag.storage import Array
from skimtag.titles.shortener.inputs import MOVE_TRAITS, Sentence

STYLES = ("headline", "subject")
MAX_BUDGET = 12


class Shortener:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """`arrays` are as stored: two lists of names, a table of word vectors, and the weights."""
        self.arrays = arrays
        self.key_ids, self.meaning_ids = (
            {name: row for row, name in enumerate(storage.unpack_words(arrays[listed]))}
            for listed in ("key_names", "meaning_names")
        )
        self._weights = {
            name: np.ascontiguousarray(one, np.float32) for name, one in arrays.items() if one.dtype.kind == "f"
        }
        traits = np.split(self._weights["traits"], np.cumsum(MOVE_TRAITS)[:-1])
        self._moves = reduce(lambda rows, table: (rows[:, None] + table).reshape(-1, table.shape[1]), traits)
        self._budgets = self._weights["budget"] @ self._weights["decoder"]

    def encode(self, sentences: Sequence[Sentence], lang: str) -> tuple[Array, Array, Array]:
        """A row for each token, and one after each sentence: in context, as a move's start, and as its stop."""
        tokens = [self._tokens(sentence, lang) for sentence in sentences]
        rows = [np.vstack([read, self._linear("edge", read.max(axis=0))]) for read in self._read_both_ways(tokens)]
        blank = np.zeros_like(tokens[0][:1])
        after = np.vstack([part for one in tokens for part in (one[1:], blank, one[:1])])
        before = np.vstack([part for one in tokens for part in (blank, one)])
        read = np.vstack(rows)
        leaving = self._linear("decoder", self._linear("leaving", np.hstack([read, after])))
        return read, leaving, self._linear("reaching", np.hstack([read, before]))

    def salience(self, read: Array) -> Array:
        """For each style, the logit that a token is kept."""
        return self._linear("salience", read)

    def blank_memory(self, paths: int) -> Array:
        return np.zeros((2, paths, len(self._weights["decoder.memory"])), np.float32)

    def advance(self, memory: Array, leaving: Array, styles: Array, left: Array) -> tuple[Array, Array]:
        """The decoder's memory after one more token of each path, and what it asks of the next."""
        gates = leaving + self._budgets[styles * (MAX_BUDGET + 1) + left] + memory[0] @ self._weights["decoder.memory"]
        memory = np.array(_lstm(gates, memory[1]))
        return memory, self._linear("query", memory[0])

    def judge(self, queries: Array, reaching: Array, moves: Array) -> Array:
        """Three logits a move: that it is chosen, that it reads well, and, at the end, that the title says enough."""
        hidden = queries + reaching
        hidden += self._moves[moves]
        return self._linear("verdict", np.maximum(hidden, 0, out=hidden))

    def _linear(self, name: str, rows: Array) -> Array:
        values: Array = rows @ self._weights[name] + self._weights[f"{name}.bias"]
        return values

    def _tokens(self, sentence: Sentence, lang: str) -> Array:
        tokens = self._weights["keys"][sentence.keys].sum(axis=1) + self._linear(f"state.{lang}", sentence.states)
        tokens = np.maximum(
            tokens + self._linear("meaning", self.arrays["meanings"][sentence.meanings].astype(np.float32)), 0
        )
        arcs = np.eye(len(tokens), dtype=np.float32)[sentence.heads]
        family = np.hstack([tokens, tokens[sentence.heads], arcs.T @ tokens / 2])
        return np.asarray(tokens + np.maximum(self._linear("tree", family), 0))

    def _read_both_ways(self, sentences: Sequence[Array]) -> list[Array]:
        """All sentences and both directions advance together, as NumPy's cost is in the number of calls."""
        recurrent = np.array([self._weights["forward.memory"], self._weights["backward.memory"]])
        _, width, gates = recurrent.shape
        given = np.zeros((max(map(len, sentences)), 2, len(sentences), gates), np.float32)
        for number, tokens in enumerate(sentences):
            given[: len(tokens), 0, number] = self._linear("forward", tokens)
            given[: len(tokens), 1, number] = self._linear("backward", tokens)[::-1]
        output = cell = np.zeros((2, len(sentences), width), np.float32)
        read = np.empty((len(given), *output.shape), np.float32)
        for step, row in enumerate(given):
            output, cell = _lstm(row + output @ recurrent, cell)
            read[step] = output
        return [
            np.hstack([read[: len(tokens), 0, number], read[len(tokens) - 1 :: -1, 1, number]])
            for number, tokens in enumerate(sentences)
        ]


def _lstm(gates: Array, cell: Array) -> tuple[Array, Array]:
    width = cell.shape[-1]
    opened = np.tanh(0.5 * gates)  # the logistic function, in place
    opened *= 0.5
    opened += 0.5
    cell = opened[..., width : 2 * width] * cell + opened[..., :width] * np.tanh(gates[..., 2 * width : 3 * width])
    return opened[..., 3 * width :] * np.tanh(cell), cell


@cache
def starter_shortener() -> Shortener:
    with storage.opened(storage.STARTER / "shortener", "shortener") as model:
        return Shortener(model.arrays)
