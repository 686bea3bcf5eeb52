"""Learn a ranker from documents that have titles."""

import random
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

from skimtag.errors import TrainingError
from skimtag.storage import Array
from skimtag.text.language import LANGUAGES, detect_language
from skimtag.text.subject import split_subject
from skimtag.text.words import has_word, words
from skimtag.titles.features import CUES_PER_WORD, candidate_features, cues, word_features
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.model import TitleModel
from skimtag.titles.parse import Parse
from skimtag.titles.ranker import Network, Ranker, cue_features
from skimtag.titles.rouge import rouge_1
from skimtag.titles.shortener.network import STYLES, Shortener
from skimtag.titles.shortener.search import Lead
from skimtag.titles.source import source_of
from skimtag.titles.titler import MAX_WORDS, read_lead

MIN_DOCUMENTS = 20
# These bound the memory and the time that the networks take. Cues are counted in every document.
_MAX_TOKENS, _MAX_SEARCHED = 1_000_000, 4000
_MIN_FOR_ALL_FEATURES = 5000
_MAILS_TO_HALF_TRUST = 50
_MIN_CUE_DOCUMENTS = 3  # which also keeps a name or a number from one mail out of the model


@dataclass(frozen=True)
class Titled:
    text: str
    title: str
    lang: str | None = None
    kind: str = "article"


@dataclass(frozen=True)
class Lesson:
    """A parsed document, and which of its tokens are in its title."""

    kind: str
    title: str
    parse: Parse
    features: Array
    in_title: Array

    @classmethod
    def of(cls, document: Titled, lexicons: Mapping[str, Lexicon], *, deep: bool = False) -> "Lesson | None":
        title = split_subject(document.title)[1] if document.kind == "email" else document.title
        source = source_of(document.text, document.kind)
        lang = document.lang or detect_language(source.text)
        if source.is_title or lang not in LANGUAGES or not has_word(title):
            return None
        reading = read_lead(source.text, lang, document.kind, deep=deep)
        if reading is None:
            return None
        wanted = set(words(title))
        in_title = [token.is_word and wanted.issuperset(words(token.text)) for token in reading.parse.tokens]
        features = word_features(reading, lexicons[lang]).astype(np.float16)
        return cls(document.kind, title, reading.parse, features, np.array(in_title))


def learn_ranker(
    lessons: Sequence[Lesson], kind: str, shortener: Shortener, search_weights: Array, seed: int = 0
) -> Ranker:
    useful = sum(bool(lesson.in_title.any()) for lesson in lessons)
    if useful < MIN_DOCUMENTS:
        raise TrainingError(
            f"expected at least {MIN_DOCUMENTS} French or English {kind}s whose titles share words with their text, "
            f"found {useful}"
        )
    lessons = random.Random(seed).sample(lessons, len(lessons))
    in_title = np.concatenate([lesson.in_title for lesson in lessons])
    base_rate = float(in_title.mean())
    title_words = float(np.mean([len(words(lesson.title)) for lesson in lessons]))
    cue_ids, cue_counts, counts_by_others = _count_cues(lessons)
    ends = [end for end in accumulate(len(lesson.in_title) for lesson in lessons) if end <= _MAX_TOKENS]
    rows = _word_rows(lessons[: len(ends)], shortener, cue_features(counts_by_others, base_rate)[: ends[-1]])
    word_network = _fit(MLPClassifier, rows, in_title[: len(rows)], 48, seed)
    # Real subjects teach much of what `form` stands in for. Headlines, being rephrased, do not.
    form_weight = 1 - 0.9 * useful / (useful + _MAILS_TO_HALF_TRUST) if kind == "email" else 1.0
    networks = word_network, word_network  # the second is not needed to propose, and is learnt from the proposals
    ranker = Ranker(cue_ids, cue_counts, base_rate, title_words, *networks, search_weights, form_weight)
    chances = np.split(0.5 + 0.5 * np.tanh(word_network(rows) / 2), ends[:-1])
    tables = list(_candidate_rows(ranker, shortener, lessons[:_MAX_SEARCHED], chances, kind))
    if not tables:
        raise TrainingError(f"none of the {kind}s has a noun phrase to make a title of")
    table = np.vstack(tables)
    return replace(ranker, candidate_network=_fit(MLPRegressor, table[:, :-1], table[:, -1], 16, seed))


def _word_rows(lessons: Sequence[Lesson], shortener: Shortener, cue_rows: Array) -> Array:
    """As in `Ranker.chances`. It takes many documents to learn from all that the shortener sees."""
    width = None if len(lessons) >= _MIN_FOR_ALL_FEATURES else len(STYLES)
    seen = [Lead(shortener, lesson.parse).features[:, :width].astype(np.float16) for lesson in lessons]
    return np.hstack([np.vstack([lesson.features for lesson in lessons]), cue_rows, np.vstack(seen)], dtype=np.float32)


def _count_cues(lessons: Sequence[Lesson]) -> tuple[dict[str, int], Array, Array]:
    """Count in how many documents each cue is seen, and marks a title word.

    The last result is for training: the counts for each token's cues without its own document's part, or the
    network would learn to trust them too much.
    """
    seen: Counter[str] = Counter()
    hit: Counter[str] = Counter()

    def own(lesson: Lesson) -> tuple[list[str], set[str]]:
        keys = cues(lesson.parse)
        return keys, {
            key for key, wanted in zip(keys, np.repeat(lesson.in_title, CUES_PER_WORD), strict=True) if wanted
        }

    for keys, hits in map(own, lessons):
        seen.update(dict.fromkeys(keys, 1))
        hit.update(hits)
    kept = [key for key, count in seen.items() if count >= _MIN_CUE_DOCUMENTS]
    by_others = [
        np.array(
            [(hit[key] - (key in hits), seen[key] - 1) if seen[key] > _MIN_CUE_DOCUMENTS else (0, 0) for key in keys],
            np.float32,
        )
        for keys, hits in map(own, lessons)
    ]
    counts = np.array([*((hit[key], seen[key]) for key in kept), (0, 0)], np.float32)
    return {key: index for index, key in enumerate(kept)}, counts, np.vstack(by_others)


def _candidate_rows(
    ranker: Ranker, shortener: Shortener, lessons: Sequence[Lesson], chances: list[Array], kind: str
) -> Iterator[Array]:
    """The features of each document's candidates, then by how much each beats its expected ROUGE."""
    for lesson, own in zip(lessons, map(np.ndarray.tolist, chances), strict=False):
        if found := ranker.propose(Lead(shortener, lesson.parse), own, kind, MAX_WORDS[kind]):
            rows = candidate_features(lesson.parse, found, own, ranker.title_words)
            surplus = np.array([rouge_1(one.title, lesson.title) for one in found]) - rows[:, 0]
            # Only the order within a document matters.
            yield np.column_stack([rows, surplus - surplus.mean()]).astype(np.float32)


def _fit(model: Any, rows: Array, targets: Array, units: int, seed: int) -> Network:
    scaler = StandardScaler().fit(rows)
    scale = np.maximum(scaler.scale_, 0.1)
    # About the same number of steps whatever the size, and the less data the more shrinkage.
    epochs = int(np.clip(1_500_000 // len(rows), 4, 60))
    batch = min(512, max(len(rows) // 20, 1))
    network = model(
        hidden_layer_sizes=(units,),
        alpha=batch * min(100 / len(rows), 0.003),  # scikit-learn divides it by the batch size
        batch_size=batch,
        max_iter=epochs,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        network.fit(((rows - scaler.mean_.astype(np.float32)) / scale.astype(np.float32)), targets)
    hidden = network.coefs_[0] / scale[:, None]
    parts = hidden, network.intercepts_[0] - scaler.mean_ @ hidden, network.coefs_[1][:, 0], network.intercepts_[1]
    return Network(*(part.astype(np.float32) for part in parts))


def train_titles(
    documents: Sequence[Titled], base: TitleModel, seed: int = 0, advance: Callable[[], None] = lambda: None
) -> TitleModel:
    """A model like `base`, with a new ranker for each kind of document given."""
    lessons: dict[str, list[Lesson]] = {document.kind: [] for document in documents}
    if not lessons:
        raise TrainingError("there is no document with both a title and a text to learn from")
    for document in documents:
        if lesson := Lesson.of(document, base.lexicons, deep=base.shortener.is_deep):
            lessons[document.kind].append(lesson)
        advance()
    learnt = {
        kind: learn_ranker(some, kind, base.shortener, base.rankers[kind].search_weights, seed)
        for kind, some in lessons.items()
    }
    return replace(base, rankers={**base.rankers, **learnt}, own_shortener=base.shortener)
