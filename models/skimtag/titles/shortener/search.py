"""A beam search for the likeliest shortenings, over all the sentences of a text and both styles at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from skimtag.storage import Array
from skimtag.titles.parse import Parse
from skimtag.titles.shortener.inputs import MAX_TOKENS, read, visible
from skimtag.titles.shortener.network import STYLES, Shortener

_MAX_SENTENCES = 12
_WINDOW = 7.5  # a path this far behind the best finished one, in log-probability, is given up
FLUENCY_BIAS = 3.0


class Path(NamedTuple):
    tokens: tuple[int, ...]
    is_headline: bool
    likelihood: float  # the log-probability that its sentence is shortened so
    fluency: float  # the chance that it is well formed
    worth: float  # the chance that it says what its text is about


@dataclass(frozen=True)
class Paths:
    """Hundreds of them, as columns: few are looked at one by one."""

    tokens: Array  # a row a path, filled up with -1
    is_headline: Array
    likelihood: Array
    fluency: Array
    worth: Array

    def __iter__(self) -> Iterator[Path]:
        return self.in_order(range(len(self.tokens)))

    def in_order(self, rows: Iterable[int]) -> Iterator[Path]:
        for row in rows:
            tokens = self.tokens[row].tolist()
            figures = (column.item(row) for column in (self.is_headline, self.likelihood, self.fluency, self.worth))
            yield Path(tuple(tokens[: tokens.index(-1)]), *figures)


class Lead:
    """The sentences of a text, encoded. Each has a row for each token, then one for its start and end."""

    def __init__(self, shortener: Shortener, parse: Parse) -> None:
        self._shortener, self.parse = shortener, parse
        spans = [visible(sentence) for sentence in parse.sentences.values()][:_MAX_SENTENCES]
        sentences = [read(parse, span, shortener.key_ids, shortener.meaning_ids) for span in spans]
        rows, self._leaving, self._reaching = shortener.encode(sentences, parse.lang)
        self._token_of = np.array([index for span in spans for index in (*span, -1)])
        self._edges = np.flatnonzero(self._token_of < 0)
        # A row for each token of the parse: how likely each style is to keep it, then all that the network sees.
        self.features = np.zeros((len(parse.tokens) + 1, len(STYLES) + rows.shape[1]), np.float32)
        self.features[self._token_of] = np.hstack([shortener.salience(rows), rows])
        self.features = self.features[:-1]
        size = len(self._token_of)
        self._moves, self._costs = np.zeros((size, size), np.int16), np.full((size, size), -1, np.int8)
        for edge, sentence in zip(self._edges, sentences, strict=True):
            own = slice(edge - len(sentence.heads), edge + 1)
            self._moves[own, own], self._costs[own, own] = sentence.moves, sentence.costs
        self._costs = self._costs.view(np.uint8)  # so that a move that goes back is beyond any budget

    def shorten(self, max_words: int, bonuses: Sequence[float], width: int) -> Paths:
        """`bonuses`, by token, steer the search and change no path's figures."""
        bonus, is_edge = np.append(bonuses, 0.0)[self._token_of], self._token_of < 0
        at, style = np.repeat(self._edges, len(STYLES)), np.tile(np.arange(len(STYLES)), len(self._edges))
        left, figures = np.full(len(at), max_words), np.zeros((3, len(at)))  # likelihood, fluency and bonus
        kept = np.full((len(at), MAX_TOKENS + 1), -1, np.int32)
        (output, cell), best = self._shortener.blank_memory(len(at)), -np.inf
        found = []
        for length in count():
            output, cell, queries = self._shortener.advance(output, cell, self._leaving.take(at, axis=0), style, left)
            is_open = self._costs.take(at, axis=0) <= left[:, None]
            path, stop = is_open.nonzero()
            moves = self._moves.take(at, axis=0)[is_open]
            logits = self._shortener.judge(queries.take(path, axis=0), self._reaching.take(stop, axis=0), moves)
            figures = figures.take(path, axis=1)
            figures[0] += _log_softmax(logits[:, 0], path)
            figures[1] -= np.log1p(np.exp(-FLUENCY_BIAS - logits[:, 1], dtype=np.float64))
            figures[2] += bonus[stop]
            score, is_end = figures.sum(axis=0), is_edge[stop]
            ends = is_end.nonzero()[0][: len(at) if length else 0]
            best = score[ends].max(initial=best)
            ends = ends[score[ends] > best - _WINDOW]
            found.append((kept[path[ends]], style[path[ends]], *figures[:2, ends], logits[ends, 2]))
            alive = (~is_end & (score > best - _WINDOW)).nonzero()[0]
            if not len(alive):
                break
            alive = alive[np.argsort(-score[alive])[:width]]
            path, stop, figures = path[alive], stop[alive], figures.take(alive, axis=1)
            at, style, left, kept = stop, style[path], left[path] - self._costs[at[path], stop], kept.take(path, axis=0)
            kept[:, length] = self._token_of[stop]
            output, cell = output.take(path, axis=0), cell.take(path, axis=0)
        tokens, styles, likelihood, fluency, worth = map(np.concatenate, zip(*found, strict=True))
        return Paths(tokens[:, : length + 1], styles == 0, likelihood, np.exp(fluency), 0.5 + 0.5 * np.tanh(worth / 2))


def _log_softmax(logits: Array, groups: Array) -> Array:
    """Within each group. The logits are small enough to need no shift."""
    return np.asarray(logits - np.log(np.bincount(groups, np.exp(logits, dtype=np.float64)))[groups])
