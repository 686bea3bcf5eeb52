"""A beam search for the likeliest shortenings, over many texts, all their sentences and both styles at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from skimtag.storage import Array
from skimtag.titles.shortener.network import STYLES, Shortener

_WINDOW = 7.5  # a path this far behind its text's best finished one, in log-probability, is given up
_JUDGED_AT_ONCE = 512  # moves; more would not fit the CPU's cache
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


class Graph(NamedTuple):
    """Each sentence has a row for each token, then one for its start and end."""

    token: Array  # -1 for that last row
    first: Array  # the first row of its sentence, counted from this one
    leaving: Array
    reaching: Array
    # Both have a column for each row of the same sentence.
    moves: Array
    costs: Array


def search(
    shortener: Shortener, graphs: Sequence[Graph], bonuses: Sequence[Sequence[float]], max_words: int, width: int
) -> list[Paths]:
    """The paths of each text. `bonuses`, by token, steer the search and change no path's figures."""
    graph = Graph(*map(np.concatenate, zip(*graphs, strict=True)))
    text_of = np.repeat(np.arange(len(graphs)), [len(one.token) for one in graphs])
    bonus = np.concatenate([np.append(own, 0.0)[one.token] for one, own in zip(graphs, bonuses, strict=True)])
    is_edge, longest, first = graph.token < 0, 1 - graph.first.min(), graph.first + np.arange(len(bonus))
    costs, moves = (np.ascontiguousarray(one[:, :longest]) for one in (graph.costs.view(np.uint8), graph.moves))
    at = np.repeat(np.flatnonzero(is_edge), len(STYLES))
    style, left = np.arange(len(at)) % len(STYLES), np.full(len(at), max_words, np.uint8)
    figures, kept = np.zeros((3, len(at))), np.full((len(at), longest), -1)  # figures: likelihood, fluency and bonus
    (output, cell), best = shortener.blank_memory(len(at)), np.full(len(graphs), -np.inf)
    found = []
    for length in count():
        output, cell, queries = shortener.advance(output, cell, graph.leaving.take(at, axis=0), style, left)
        own_costs = costs.take(at, axis=0)  # unsigned, so a move that goes back is beyond any budget
        opened = np.flatnonzero(own_costs <= left[:, None])
        path, column = np.divmod(opened, longest)
        stop = first[at][path] + column
        logits = _judge(shortener, queries, path, graph.reaching, stop, moves.take(at, axis=0).take(opened))
        figures = figures.take(path, axis=1)
        figures[0] += _log_softmax(logits[:, 0], path)
        figures[1] -= np.log1p(np.exp(-FLUENCY_BIAS - logits[:, 1], dtype=np.float64))
        figures[2] += bonus[stop]
        score, is_end, text = figures.sum(axis=0), is_edge[stop], text_of[stop]
        ends = np.flatnonzero(is_end)[: len(at) if length else 0]
        np.maximum.at(best, text[ends], score[ends])
        is_close = score > (best - _WINDOW)[text]
        ends = ends[is_close[ends]]
        found.append((text[ends], kept[path[ends]], style[path[ends]] == 0, *figures[:2, ends], logits[ends, 2]))
        alive = np.flatnonzero(is_close & ~is_end)
        if not len(alive):
            break
        alive = alive[_best_of_each(score[alive], text[alive], width)]
        path, at, figures = path[alive], stop[alive], figures.take(alive, axis=1)
        style, left, kept = style[path], left[path] - own_costs.take(opened[alive]), kept.take(path, axis=0)
        kept[:, length] = graph.token[at]
        output, cell = output.take(path, axis=0), cell.take(path, axis=0)
    text, tokens, is_headline, likelihood, fluency, worth = map(np.concatenate, zip(*found, strict=True))
    columns = tokens[:, : length + 1], is_headline, likelihood, np.exp(fluency), 0.5 + 0.5 * np.tanh(worth / 2)
    return [Paths(*(column[text == own] for column in columns)) for own in range(len(graphs))]


def _judge(shortener: Shortener, queries: Array, path: Array, reaching: Array, stop: Array, moves: Array) -> Array:
    parts = (slice(start, start + _JUDGED_AT_ONCE) for start in range(0, len(path), _JUDGED_AT_ONCE))
    return np.vstack(
        [
            shortener.judge(queries.take(path[one], axis=0), reaching.take(stop[one], axis=0), moves[one])
            for one in parts
        ]
    )


def _best_of_each(scores: Array, groups: Array, most: int) -> Array:
    """Indices, by group and then best first. `groups` is sorted."""
    order = np.argsort(groups * (np.ptp(scores) + 1) - scores)
    return order[np.arange(len(groups)) - np.searchsorted(groups, groups) < most]


def _log_softmax(logits: Array, groups: Array) -> Array:
    """Within each group. The logits are small enough to need no shift."""
    return np.asarray(logits - np.log(np.bincount(groups, np.exp(logits, dtype=np.float64)))[groups])
