"""The shortener's weights, and its arithmetic. `scripts/shortener_network.py` is the same network, for training."""

from collections.abc import Mapping, Sequence
from functools import cache, reduce
from itertools import islice

import numpy as np

from skimtag import storage
from skimtag.storage import Array
from skimtag.text.transformer import Tuning
from skimtag.titles.shortener.inputs import MOVE_TRAITS, Sentence

STYLES = ("headline", "subject")
MAX_BUDGET = 12
TUNING = "tuning."  # opens the names of the arrays that are for the transformer


class Shortener:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """`arrays` are as stored: two lists of names, a table of word vectors, and the weights."""
        self.arrays, self.is_deep = arrays, "context" in arrays
        self.key_ids, self.meaning_ids = (
            {name: row for row, name in enumerate(storage.unpack_words(arrays[listed]))}
            for listed in ("key_names", "meaning_names")
        )
        changes = {name.removeprefix(TUNING): one for name, one in arrays.items() if name.startswith(TUNING)}
        self.tuning = Tuning(changes) if changes else None
        self._weights = {
            name: np.ascontiguousarray(one, np.float32)
            for name, one in arrays.items()
            if one.dtype.kind == "f" and not name.startswith(TUNING)
        }
        for name in self._weights:
            if name.partition(".")[0] in ("forward", "backward", "decoder"):
                self._weights[name] = _halved(self._weights[name])
        self._recurrent = np.array([self._weights["forward.memory"], self._weights["backward.memory"]])
        traits = np.split(self._weights["traits"], np.cumsum(MOVE_TRAITS)[:-1])
        self._moves = reduce(lambda rows, table: (rows[:, None] + table).reshape(-1, table.shape[1]), traits)
        self._budgets = self._weights["budget"] @ self._weights["decoder"]

    def encode(self, sentences: Sequence[Sentence], lang: str) -> tuple[Array, Array, Array]:
        """A row for each token, and one after each sentence: in context, as a move's start, and as its stop."""
        sizes = np.array([len(sentence.heads) for sentence in sentences])
        firsts, number = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
        tokens = self._tokens(sentences, firsts[number], lang)
        in_context = self._read_both_ways(tokens, number, np.arange(len(tokens)) - firsts[number], sizes)
        rows, edges = np.arange(len(tokens)) + number, firsts + sizes + np.arange(len(sizes))
        read = np.empty((edges[-1] + 1, in_context.shape[1]), np.float32)
        read[rows], read[edges] = in_context, self._linear("edge", np.maximum.reduceat(in_context, firsts))
        spaced = np.zeros((len(read), tokens.shape[1]), np.float32)
        spaced[rows] = tokens
        after, before = np.roll(spaced, -1, axis=0), np.roll(spaced, 1, axis=0)
        after[edges] = tokens[firsts]
        leaving = self._linear("decoder", self._linear("leaving", np.hstack([read, after])))
        return read, leaving, self._linear("reaching", np.hstack([read, before]))

    def salience(self, read: Array) -> Array:
        """For each style, the logit that a token is kept."""
        return self._linear("salience", read)

    def blank_memory(self, paths: int) -> tuple[Array, Array]:
        output, cell = np.zeros((2, paths, len(self._weights["decoder.memory"])), np.float32)
        return output, cell

    def advance(self, output: Array, cell: Array, leaving: Array, styles: Array, left: Array) -> tuple[Array, ...]:
        """The decoder's memory after one more token of each path, and what it asks of the next."""
        gates = output @ self._weights["decoder.memory"]
        gates += leaving
        gates += self._budgets.take(styles * (MAX_BUDGET + 1) + left, axis=0)
        output, cell = _lstm(gates, cell)
        return output, cell, self._linear("query", output)

    def judge(self, queries: Array, reaching: Array, moves: Array) -> Array:
        """Three logits a move: that it is chosen, that it reads well, and, at the end, that the title says enough.

        `queries` is overwritten.
        """
        queries += reaching
        queries += self._moves.take(moves, axis=0)
        return self._linear("verdict", np.maximum(queries, 0, out=queries))

    def _linear(self, name: str, rows: Array) -> Array:
        values: Array = rows @ self._weights[name]
        values += self._weights[f"{name}.bias"]
        return values

    def _tokens(self, sentences: Sequence[Sentence], firsts: Array, lang: str) -> Array:
        """`firsts` has, for each token, the row of its sentence's first."""
        keys, meanings, states, heads = map(np.concatenate, islice(zip(*sentences, strict=True), 4))
        states, context = np.hsplit(states, [len(self._weights[f"state.{lang}"])])
        tokens = self._weights["keys"].take(keys.T, axis=0).sum(axis=0) + self._linear(f"state.{lang}", states)
        if self.is_deep:
            tokens += self._linear("context", context)
        tokens = np.maximum(tokens + self._linear("meaning", self.arrays["meanings"][meanings].astype(np.float32)), 0)
        children = [
            (one.heads == np.arange(len(own))[:, None]).astype(np.float32) @ own
            for one, own in zip(sentences, np.split(tokens, np.unique(firsts)[1:]), strict=True)
        ]
        family = np.hstack([tokens, tokens[heads + firsts], np.vstack(children) / 2])
        return np.asarray(tokens + np.maximum(self._linear("tree", family), 0))

    def _read_both_ways(self, tokens: Array, number: Array, place: Array, sizes: Array) -> Array:
        """All sentences and both directions advance together, as NumPy's cost is in the number of calls."""
        _, width, gates = self._recurrent.shape
        # Tokens are laid out step by step. Within a step the longest sentences come first, as they go on longest.
        unfinished = np.bincount(place)
        starts, rank = unfinished.cumsum() - unfinished, np.argsort(np.argsort(-sizes))[number]
        forward, backward = starts[place] + rank, starts[sizes[number] - 1 - place] + rank
        given, read = (np.empty((2, len(tokens), size), np.float32) for size in (gates, width))
        given[0, forward], given[1, backward] = self._linear("forward", tokens), self._linear("backward", tokens)
        output = cell = np.zeros((2, len(sizes), width), np.float32)
        for start, count in zip(starts.tolist(), unfinished.tolist(), strict=True):
            step = output[:, :count] @ self._recurrent
            step += given[:, start : start + count]
            output, cell = _lstm(step, cell[:, :count])
            read[:, start : start + count] = output
        return np.hstack([read[0, forward], read[1, backward]])


def _halved(weights: Array) -> Array:
    """For the three gates of an LSTM, so that one tanh serves for their logistic function too."""
    return np.asarray(weights * np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), weights.shape[-1] // 4))


def _lstm(gates: Array, cell: Array) -> tuple[Array, Array]:
    """`gates` comes from halved weights, and is overwritten."""
    by_gate = np.ascontiguousarray(np.tanh(gates, out=gates).reshape(-1, 4, cell.shape[-1]).swapaxes(0, 1))
    opened = by_gate * 0.5
    opened += 0.5
    kept = opened[1] * cell.reshape(opened.shape[1:])
    kept += opened[0] * by_gate[2]
    return (opened[3] * np.tanh(kept)).reshape(cell.shape), kept.reshape(cell.shape)


@cache
def starter_shortener(deep: bool = False) -> Shortener:
    """The deep one also reads the transformer."""
    with storage.opened(storage.STARTER / ("deep-shortener" if deep else "shortener"), "shortener") as model:
        return Shortener(model.arrays)
