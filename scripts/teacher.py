"""Word vectors from a multilingual sentence encoder. Needed only to build the starter models, never to use them."""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from sklearn.preprocessing import normalize

from skimtag.storage import Array
from skimtag.text.tagging import TAGGER
from skimtag.text.words import words
from skimtag.titles.lexicon import Lexicon
from topic_words import TOPIC_WORDS

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CACHE = user_cache_path("skimtag") / "teacher.npz"
ENGLISH_WORDS, FRENCH_WORDS = 30_000, 32_000
DIMENSIONS = 256
FRENCH_VECTOR_WEIGHT = 1.3  # beside the teacher's vector, whose length is about 1


def word_vectors(vocabulary: list[str], cache: Path = CACHE) -> Array:
    known: dict[str, Array] = {}
    if cache.exists():
        with np.load(cache) as stored:
            known = dict(zip(stored["words"].tolist(), stored["vectors"], strict=True))
    if missing := [word for word in vocabulary if word not in known]:
        from sentence_transformers import SentenceTransformer

        known.update(zip(missing, SentenceTransformer(TEACHER).encode(missing, batch_size=256), strict=True))
        np.savez(cache, words=np.array(list(known)), vectors=np.array(list(known.values())))
    return np.array([known[word] for word in vocabulary])


def choose_vocabulary(corpora: dict[str, list[dict]]) -> list[str]:
    counts = {"en": Counter[str](), "fr": Counter[str]()}
    for name, records in corpora.items():
        for record in records:
            weight = 1 if name in ("wikipedia_en", "parliament_fr") else 4
            counts[record["lang"]].update(dict.fromkeys(words(f"{record.get('title', '')} {record['text']}"), weight))
    # The open French is mostly debates. spaCy's vector table lists everyday French by frequency.
    table = TAGGER.load("fr").vocab
    everyday = (word for key in table.vectors.key2row for word in words(table.strings[key]))
    chosen = [
        *(word for word, _ in counts["en"].most_common(ENGLISH_WORDS)),
        *(word for word, _ in counts["fr"].most_common(FRENCH_WORDS // 2)),
        *islice(dict.fromkeys(everyday), FRENCH_WORDS),
        *words(" ".join(TOPIC_WORDS.values())),
    ]
    return sorted({word for word in chosen if word.isalpha() and 1 < len(word) < 25})


def meanings(vocabulary: list[str], lexicons: Mapping[str, Lexicon]) -> Array:
    """The teacher's vector of each word and, for a French word, spaCy's as well, centred language by language."""

    def rate(lang: str) -> Array:
        lexicon = lexicons[lang]
        return np.array([lexicon.frequencies.get(word, 0) for word in vocabulary]) / lexicon.documents

    table = TAGGER.load("fr").vocab
    french = normalize([table.get_vector(word if table.has_vector(word) else word.title()) for word in vocabulary])
    is_french = french.any(axis=1) & (3 * rate("fr") >= rate("en"))
    french = normalize(french - french[is_french].mean(axis=0)) * is_french[:, None]

    taught = word_vectors(vocabulary)
    for language in is_french, ~is_french:
        taught[language] -= taught[language].mean(axis=0)
    _, sizes, directions = np.linalg.svd(taught[::5], full_matrices=False)
    taught = taught @ directions[:DIMENSIONS].T / np.sqrt(sizes[:DIMENSIONS])
    return np.hstack([taught / np.linalg.norm(taught, axis=1).mean(), FRENCH_VECTOR_WEIGHT * french])
