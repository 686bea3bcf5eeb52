"""What the network sees of a sentence. Training and titling both go through here."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from skimtag.storage import Array
from skimtag.text.words import words
from skimtag.titles.parse import Parse

MAX_TOKENS = 96  # of a sentence; the rest is not seen
KEYS_PER_TOKEN = 9
# A move goes from a kept token to the next kept one. These are the numbers of values of its traits.
MOVE_TRAITS = (3, 3, 2, 5, 4, 2, 2, 3)
COMPLEMENTS = frozenset("obj dobj xcomp ccomp obl:arg attr acomp pobj pcomp fixed prt oprd".split())
_QUALIFIERS = frozenset("nmod prep acl acl:relcl relcl conj".split())
_OPENERS = frozenset("case det mark cop nsubj nsubj:pass nsubjpass compound expl:comp expl:pass".split())
_GAP_SIZES = np.searchsorted([0, 1, 3, 7], np.arange(MAX_TOKENS + 1))


class Sentence(NamedTuple):
    keys: Array  # rows of the table of keys; 0 for an unknown one
    meanings: Array  # rows of the table of word vectors; likewise
    states: Array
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
    setting = f"{index in parse.quote:d}{index in parse.bracketed:d}{token.space:d}"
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


def meaning_key(word: str) -> str:
    return max(words(word), key=len, default="")


def read(parse: Parse, sentence: range, key_ids: Mapping[str, int], meaning_ids: Mapping[str, int]) -> Sentence:
    span = visible(sentence)
    tokens = parse.tokens[span.start : span.stop]
    heads = np.array([token.head if token.head in span else at for at, token in zip(span, tokens, strict=True)])
    heads -= span.start
    return Sentence(
        np.array([[key_ids.get(key, 0) for key in token_keys(parse, index)] for index in span]),
        np.array([meaning_ids.get(meaning_key(token.lower), 0) for token in tokens]),
        np.array([token.state for token in tokens], np.float32),
        heads,
        move_ids(heads, [token.dep for token in tokens]),
        _costs(parse, span),
    )


def _ends(size: int) -> tuple[Array, Array]:
    """Where each move starts and stops. The start of the sentence is at -1, and its end at `size`."""
    return np.append(np.arange(size), -1)[:, None], np.arange(size + 1)[None, :]


def move_ids(heads: Array, deps: list[str]) -> Array:
    size = len(heads)
    start, stop = _ends(size)
    start_head, stop_head = np.append(heads, -2)[:, None], np.append(heads, -3)[None, :]
    gap = np.maximum(stop - start - 1, 0)
    kinship = np.where(stop_head == start, 1, np.where(start_head == stop, 2, 3 * (start_head == stop_head)))
    # Skipping one whole phrase is safer than skipping parts of several.
    own = np.arange(size)
    arcs = np.zeros((size + 1, size + 1), np.intp)
    np.add.at(arcs, (np.minimum(own, heads), np.maximum(own, heads) + 1), heads != own)
    phrases = gap - arcs[::-1].cumsum(axis=0)[::-1].cumsum(axis=1)[start[:, 0] + 1]
    skips_a_head = ((start < head) & (head < stop) for head in (start_head, stop_head))
    is_skipped = own > start  # [from, token], by a move that goes past it

    def loses(kinds: frozenset[str]) -> Array:
        """2 if the gap holds such a dependant of the move's start, 1 if of an earlier token."""
        is_such = is_skipped & np.array([dep in kinds for dep in deps])
        lost = np.zeros((size + 1, size + 1), np.intp)
        lost[:, 1:] = np.maximum.accumulate(is_such * ((heads <= start) * 1 + (heads == start)), axis=1)
        return lost

    opener = np.full(size + 1, -1)
    for at, dep in enumerate(deps):
        if dep in _OPENERS and heads[at] > at:
            opener[heads[at]] = at
    losses = loses(COMPLEMENTS), loses(_QUALIFIERS), opener > start
    traits = *losses, _GAP_SIZES[gap], kinship, *skips_a_head, np.clip(phrases - 1, 0, 2)
    return np.asarray(np.ravel_multi_index(traits, MOVE_TRAITS), np.int16)


def _costs(parse: Parse, span: range) -> Array:
    tokens = parse.tokens[span.start : span.stop]
    start, stop = _ends(len(span))
    is_glued = np.array([not token.space for token in tokens] + [False])
    sticks = np.array([sticks_to_the_next(parse, index) for index in span] + [False])
    follows = np.array([sticks_to_the_last(parse, index) for index in span] + [True])
    is_free = (is_glued[:, None] & (stop == start + 1)) | sticks[:, None] | follows[None, :]
    return np.where(stop > start, ~is_free, -1).astype(np.int8)


def sticks_to_the_next(parse: Parse, index: int) -> bool:
    """Even across a gap: an elided word, or an opening mark."""
    token = parse.tokens[index]
    opens = index in parse.quote and index == parse.quote[index][0]
    return not token.space and (opens or (token.is_word and token.text.endswith("'")))


def sticks_to_the_last(parse: Parse, index: int) -> bool:
    token = parse.tokens[index]
    closes = index in parse.quote and index == parse.quote[index][-1] and not token.is_word
    return (closes or token.text in (",", ":", "?", "'s")) and index > 0 and not parse.tokens[index - 1].space
