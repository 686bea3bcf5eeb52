"""What the ranker sees of each word, and of each candidate."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from skimtag.storage import Array
from skimtag.text.words import words
from skimtag.titles.candidates import Candidate
from skimtag.titles.grammar import FUNCTION_WORDS, LIGHT_NOUNS
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.parse import PEOPLE, Parse


def _groups(listed: str) -> dict[str, int]:
    return {name: group for group, names in enumerate(listed.split()) for name in names.split(",")}


# The two pipelines name things differently; a group holds what is the same to a title.
_TAGS = _groups("NOUN PROPN ADJ VERB AUX NUM ADP DET ADV PRON")
_DEPS = _groups(
    "ROOT nsubj,nsubjpass,nsubj:pass dobj,obj,attr pobj,obl:arg,obl:agent obl:mod,npadvmod nmod "
    "compound,flat:name amod appos conj xcomp,ccomp acl,relcl,acl:relcl,advcl"
)
_ENTITIES = _groups("PERSON,PER ORG GPE,LOC DATE,TIME MISC,PRODUCT,EVENT,LAW,WORK_OF_ART,NORP,FAC")
CUES_PER_WORD = 4


@dataclass(frozen=True)
class Reading:
    """A text's parsed start, and the word counts of all of it."""

    parse: Parse
    counts: Counter[str]
    pair_counts: Counter[tuple[str, str]]

    @classmethod
    def of(cls, parse: Parse, text: str) -> "Reading":
        found = words(text)
        return cls(parse, Counter(found), Counter(pairwise(found)))


def cues(parse: Parse) -> list[str]:
    """For each token, the keys under which training counts how often such a word reaches the title."""
    keys: list[str] = []
    for index, token in enumerate(parse.tokens):
        governor = parse.tokens[token.head]
        above = parse.lower(governor.head) if governor.tag == "ADP" else ""
        before, after = parse.lower(index - 1), parse.lower(index + 1)
        keys += token.lower, f"{before} _", f"_ {after}", f"{above} {governor.lower} > {token.dep}"
    return keys


def word_features(reading: Reading, lexicon: Lexicon) -> Array:
    """One row a token. Salience is given for its neighbours and its head too."""
    parse, tokens = reading.parse, reading.parse.tokens
    parts = [part or [""] for part in parse.parts]
    rarity, count = lexicon.rarities(chain(*parts)).__getitem__, reading.counts.__getitem__
    length = math.log1p(reading.counts.total())
    seen: set[str] = set()
    own: list[float] = []
    salience = []
    for index, (token, part) in enumerate(zip(tokens, parts, strict=True)):
        idf, repeats = max(map(rarity, part)), math.log(min(map(count, part)) or 1)
        repeats_with_last = math.log(reading.pair_counts.get((parts[index - 1][-1], part[0]), 1)) if index else 0
        sentence = parse.sentences[token.sentence]
        salience.append((idf, repeats, idf * repeats, parse.is_name(index), token.is_word, repeats_with_last))
        own += (
            math.log1p(index),
            math.log1p(token.sentence),
            token.sentence == 0,
            math.log1p(index - sentence.start),
            math.log1p(len(sentence)),
            length,
            math.log1p(len([*parse.ancestors(index)])),
            token.lower in seen,
            token.text.isupper() and len(token.text) > 1,
            math.log(len(token.text)),
            parse.is_time(index),
            token.lower in FUNCTION_WORDS,
            token.lower in LIGHT_NOUNS,
            index in parse.noise,
            index in parse.bracketed,
            index in parse.quote,
        )
        seen.add(token.lower)
    weight = np.array(salience, np.float32)
    blank = np.zeros_like(weight[:1])
    padded = np.vstack([blank, weight, blank])
    return np.hstack(
        [
            np.array(own, np.float32).reshape(len(tokens), -1),
            weight,
            weight[:, 2:3] / (weight[:, 2].max() + 0.1),
            padded[:-2],
            padded[2:],
            weight[[token.head for token in tokens]],
            _one_hot(_TAGS, [token.tag for token in tokens]),
            _one_hot(_DEPS, [token.dep for token in tokens]),
            _one_hot(_ENTITIES, [token.entity for token in tokens]),
        ]
    )


def _one_hot(groups: dict[str, int], names: Sequence[str]) -> Array:
    rows: Array = np.array([groups.get(name, -1) for name in names])[:, None] == np.arange(max(groups.values()) + 1)
    return rows.astype(np.float32)


def candidate_features(parse: Parse, found: Sequence[Candidate], chances: Sequence[float], title_words: float) -> Array:
    """One row a candidate. The first column is its expected ROUGE-1, given each word's chance to be in the title."""
    rows = []
    for candidate in found:
        kept, head = candidate.tokens, parse.tokens[candidate.head]
        by_word = {word: chances[index] for index in kept for word in parse.parts[index]}
        size = sum(len(parse.parts[index]) for index in kept)
        own = [chances[index] for index in kept]
        rows.append(
            (
                2 * sum(by_word.values()) / (size + title_words),
                sum(own) / len(own),
                max(own),
                min(own),
                chances[candidate.head],
                math.log(size),
                size == 1,
                candidate.is_clause,
                math.log1p(kept[0]),
                head.sentence == 0,
                math.log1p(sum(after != before + 1 for before, after in pairwise(kept))),
                0,  # unused, but format 1 has a weight in this place
                sum(map(parse.is_name, kept)) / len(kept),
                sum(parse.lower(index) in FUNCTION_WORDS for index in kept) / len(kept),
                head.entity in PEOPLE,
                head.tag == "PROPN",
            )
        )
    table = np.array(rows, np.float32)
    paths = [(path.likelihood, path.fluency, path.worth, path.is_headline) for path in (one.path for one in found)]
    return np.hstack([table, table[:, :1] - table[:, 0].max(), paths], dtype=np.float32)
