"""What the shortener knows of a word before it has met it in a labelled sentence."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from skimtag.storage import Array
from skimtag.titles.model import TitleModel
from teacher import DIMENSIONS, choose_vocabulary, meanings

TAUGHT_WIDTH, FRENCH_WIDTH = 40, 24
# What usually follows a word tells whether a title can end on it.
FOLLOWERS = (
    ". ! ?", ", ; : ( )", "de d du des of", "à au aux to", "que qu that", "qui who which", "et ou and or",
    "le la les l the", "un une a an", "en dans in at", "sur on", "pour for", "par by", "avec with", "est sont is was",
)  # fmt: skip
_TOKEN = re.compile(r"[^\W_]+|[.!?,;:()]")
_PRIOR_COUNT = 8


def word_table(corpora: dict[str, list[dict]]) -> tuple[list[str], Array]:
    """Rounded to a few levels, which compress well. The first row is for an unknown word."""
    vocabulary = choose_vocabulary(corpora)
    vectors = meanings(vocabulary, TitleModel.load().lexicons)
    french = vectors[:, DIMENSIONS:]
    french = french @ np.linalg.svd(french[::5], full_matrices=False)[2][:FRENCH_WIDTH].T
    parts = [part / part[part != 0].std() for part in (vectors[:, :TAUGHT_WIDTH], french)]
    table = np.clip(np.round(1.5 * np.hstack([*parts, habits(vocabulary, corpora)])), -4, 4).astype(np.int8)
    return ["", *vocabulary], np.pad(table, ((1, 0), (0, 0)))


def habits(vocabulary: list[str], corpora: dict[str, list[dict]]) -> Array:
    """The log-ratio of how often each kind of follower comes after a word, to how often it comes after any."""
    kind_of = {word: kind for kind, listed in enumerate(FOLLOWERS) for word in listed.split()}
    counts: Counter[tuple[str, int]] = Counter()
    for record in (record for records in corpora.values() for record in records):
        pairs = pairwise(_TOKEN.findall(record["text"].lower()))
        counts.update((word, kind_of.get(follower, len(FOLLOWERS))) for word, follower in pairs)
    table = np.array([[counts[word, kind] for kind in range(len(FOLLOWERS) + 1)] for word in vocabulary])
    usual = table.sum(axis=0) / table.sum()
    return np.log((table + _PRIOR_COUNT * usual) / (table.sum(axis=1, keepdims=True) + _PRIOR_COUNT) / usual)
