"""A beam search for the likeliest shortenings, over all the sentences of a text and both styles at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skimtag.storage import Array
from skimtag.titles.parse import Parse
from skimtag.titles.shortener.inputs import read, visible
from skimtag.titles.shortener.network import STYLES, Shortener

_MAX_SENTENCES = 12
_WINDOW = 9.0  # a path this far behind the best finished one, in log-probability, is given up
FLUENCY_BIAS = 3.0


class Path(NamedTuple):
    tokens: tuple[int, ...]
    is_headline: bool
    likelihood: float  # the log-probability that its sentence is shortened so
    fluency: float  # the chance that it is well formed
    worth: float  # the chance that it says what its text is about


class Beam(NamedTuple):
    at: Array  # the row of the last token kept
    style: Array
    left: Array
    likelihood: Array
    fluency: Array
    bonus: Array
    kept: Array  # the rows so far, after the one that stands for the start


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

    def shorten(self, max_words: int, bonuses: Sequence[float], width: int) -> list[Path]:
        """`bonuses`, by token, steer the search and change no path's figures."""
        bonus = np.append(bonuses, 0.0)[self._token_of]
        at, style = np.repeat(self._edges, len(STYLES)), np.tile(np.arange(len(STYLES)), len(self._edges))
        nothing = np.zeros(len(at))
        beam = Beam(at, style, np.full(len(at), max_words), nothing, nothing, nothing, at[:, None])
        memory, best = self._shortener.blank_memory(len(at)), -np.inf
        found: list[Path] = []
        while len(beam.at):
            memory, queries = self._shortener.advance(memory, self._leaving[beam.at], beam.style, beam.left)
            path, stop = np.nonzero(self._costs[beam.at] <= beam.left[:, None])
            start = beam.at[path]
            logits = self._shortener.judge(queries[path], self._reaching[stop], self._moves[start, stop])
            likelihood = beam.likelihood[path] + _log_softmax(logits[:, 0], path)
            fluency = beam.fluency[path] - np.logaddexp(0, -logits[:, 1] - FLUENCY_BIAS)
            steered = beam.bonus[path] + bonus[stop]
            score = likelihood + fluency + steered
            is_end = self._token_of[stop] < 0
            if beam.kept.shape[1] > 1:
                best = max(best, score[is_end].max())
                ends = np.flatnonzero(is_end & (score > best - _WINDOW))
                tokens = map(tuple, self._token_of[beam.kept[path[ends], 1:]].tolist())
                figures = likelihood[ends], np.exp(fluency[ends]), 0.5 + 0.5 * np.tanh(logits[ends, 2] / 2)
                found += map(Path, tokens, (beam.style[path[ends]] == 0).tolist(), *(one.tolist() for one in figures))
            alive = np.flatnonzero(~is_end & (score > best - _WINDOW))
            alive = alive[np.argsort(-score[alive])[:width]]
            path, start, stop = path[alive], start[alive], stop[alive]
            left, kept = beam.left[path] - self._costs[start, stop], np.column_stack([beam.kept[path], stop])
            beam = Beam(stop, beam.style[path], left, likelihood[alive], fluency[alive], steered[alive], kept)
            memory = memory[:, path]
        return found


def _log_softmax(logits: Array, groups: Array) -> Array:
    """Within each group. The logits are small enough to need no shift."""
    return np.asarray(logits - np.log(np.bincount(groups, np.exp(logits.astype(np.float64))))[groups])
