"""What the network sees of a sentence. Training and titling both go through here."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from skimtag.storage import Array
from skimtag.titles.parse import Parse

MAX_TOKENS = 96  # of a sentence; the rest is not seen
KEYS_PER_TOKEN = 9
# A move goes from a kept token to the next kept one. These are the numbers of values of its traits.
MOVE_TRAITS = (3, 3, 2, 5, 4, 2, 2, 3)
COMPLEMENTS = frozenset("obj dobj xcomp ccomp obl:arg attr acomp pobj pcomp fixed prt oprd".split())
_QUALIFIERS = frozenset("nmod prep acl acl:relcl relcl conj".split())
_OPENERS = frozenset("case det mark cop nsubj nsubj:pass nsubjpass compound expl:comp expl:pass".split())
_GAP_SIZES = np.searchsorted([0, 1, 3, 7], np.arange(MAX_TOKENS + 1)).astype(np.int16)
CONTEXT_BOUND = 3  # a few of the transformer's channels go ten times as far
_ONE = np.int16(1)


class Sentence(NamedTuple):
    keys: Array  # rows of the table of keys; 0 for an unknown one
    meanings: Array  # rows of the table of word vectors; likewise
    states: Array  # spaCy's and, for a deep network, then the transformer's
    heads: Array
    # Both are indexed [from, to]. The index after the last token stands for the start, and for the end.
    moves: Array
    costs: Array  # in words; -1 for a move that goes back


def visible(sentence: range) -> range:
    return sentence[:MAX_TOKENS]


def token_keys(parse: Parse, index: int) -> tuple[str, ...]:
    token = parse.tokens[index]
    shape = (
        "9" if token.text[0].isdigit() else "AA" if token.text.isupper() else "A" if token.text[0].isupper() else "a"
    )
    setting = "01"[index in parse.quote] + "01"[index in parse.bracketed] + "01"[token.space]
    lang = parse.lang
    return (
        f"{lang} word {token.lower}",
        f"{lang} end {token.lower[-2:]}",
        f"{lang} morph {token.tag} {token.morph}",
        f"{lang} dep {token.dep}",
        f"{lang} entity {token.entity}",
        f"tag {token.tag}",
        f"shape {shape}",
        f"setting {setting}",
        f"head {parse.tokens[token.head].tag} {(token.head > index) - (token.head < index)}",
    )


def read(parse: Parse, sentence: range, key_ids: Mapping[str, int], meaning_ids: Mapping[str, int]) -> Sentence:
    span = visible(sentence)
    tokens = parse.tokens[span.start : span.stop]
    heads = np.array([token.head if token.head in span else at for at, token in zip(span, tokens, strict=True)])
    heads -= span.start
    return Sentence(
        np.array([[key_ids.get(key, 0) for key in token_keys(parse, index)] for index in span]),
        np.array([meaning_ids.get(max(parse.parts[index], key=len, default=""), 0) for index in span]),
        np.array([token.state for token in tokens], np.float32),
        heads,
        move_ids(heads, [token.dep for token in tokens]),
        _costs(parse, span),
    )


def with_context(sentence: Sentence, context: Array) -> Sentence:
    return sentence._replace(states=np.hstack([sentence.states, context.clip(-CONTEXT_BOUND, CONTEXT_BOUND)]))


@cache
def _grid(size: int) -> tuple[Array, Array, Array, Array]:
    """Where each move starts and stops, whether it goes forward, and how many tokens it skips.

    The start of the sentence is at -1, and its end at `size`.
    """
    start, stop = np.array([*range(size), -1], np.int16)[:, None], np.arange(size + 1, dtype=np.int16)[None, :]
    return start, stop, stop > start, np.maximum(stop - start - 1, 0)


def move_ids(heads: Array, deps: list[str]) -> Array:
    size, listed = len(heads), heads.tolist()
    start, stop, _, gap = _grid(size)
    start_head, stop_head = np.array([*listed, -2], np.int16)[:, None], np.array([*listed, -3], np.int16)[None, :]
    kinship = _ONE * 3 * (start_head == stop_head)
    kinship[start_head == stop], kinship[stop_head == start] = 2, 1
    # For each move, whether the token before its stop is skipped. What is true of one stays true of longer moves.
    last_head, skips_it = np.array([-1, *listed], np.int16), gap > 0
    # Skipping one whole phrase is safer than skipping parts of several.
    arcs, opener = np.zeros((size + 1, size + 1), np.int16), [-1] * (size + 1)
    for at, (head, dep) in enumerate(zip(listed, deps, strict=True)):
        arcs[min(at, head), max(at, head) + 1] += head != at
        if dep in _OPENERS and head > at:
            opener[head] = at
    within = arcs[::-1].cumsum(axis=0, dtype=np.int16)[::-1].cumsum(axis=1, dtype=np.int16)[start[:, 0] + 1]
    # 2 if the gap holds such a dependant of the move's start, 1 if of an earlier token.
    is_such = np.array([[False, *(dep in kinds for dep in deps)] for kinds in (COMPLEMENTS, _QUALIFIERS)])
    closeness = (_ONE * (last_head <= start) + (last_head == start)) * skips_it
    losses = np.maximum.accumulate(is_such[:, None] * closeness, axis=2)
    skips_a_head = ((start < head) & (head < stop) for head in (start_head, stop_head))
    phrases = np.minimum(np.maximum(gap - within - 1, 0), 2)
    traits = *losses, np.array(opener, np.int16) > start, _GAP_SIZES.take(gap), kinship, *skips_a_head, phrases
    ids = np.zeros_like(gap)
    for trait, values in zip(traits, MOVE_TRAITS, strict=True):
        ids *= values
        ids += trait
    return ids


def _costs(parse: Parse, span: range) -> Array:
    *_, is_forward, gap = _grid(len(span))
    is_glued = np.array([not token.space for token in parse.tokens[span.start : span.stop]] + [False])
    sticks = np.array([sticks_to_the_next(parse, index) for index in span] + [False])
    follows = np.array([sticks_to_the_last(parse, index) for index in span] + [True])
    is_free = (is_glued[:, None] & (gap == 0)) | sticks[:, None] | follows[None, :]
    return np.where(is_forward, ~is_free, np.int8(-1))


def sticks_to_the_next(parse: Parse, index: int) -> bool:
    """Even across a gap: an elided word, or an opening mark."""
    token = parse.tokens[index]
    return not token.space and (
        (index in parse.quote and index == parse.quote[index][0]) or (token.is_word and token.text.endswith("'"))
    )


def sticks_to_the_last(parse: Parse, index: int) -> bool:
    token = parse.tokens[index]
    closes = index in parse.quote and index == parse.quote[index][-1] and not token.is_word
    return (closes or token.text in (",", ":", "?", "'s")) and index > 0 and not parse.tokens[index - 1].space
