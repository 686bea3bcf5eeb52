"""Word vectors from a multilingual sentence encoder. Needed only to build the starter model, never to use it."""

from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from skimtag.storage import Array

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CACHE = user_cache_path("skimtag") / "teacher.npz"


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
