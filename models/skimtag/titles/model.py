"""What a titler has learnt: word counts by language, CATIT's thresholds, and a ranker for each kind of document."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skimtag import storage
from skimtag.text.pipelines import find_transformer
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.ranker import Ranker
from skimtag.titles.shortener.network import Shortener, starter_shortener


@dataclass(frozen=True)
class TitleModel:
    lexicons: Mapping[str, Lexicon]
    thresholds: Mapping[str, Mapping[str, float]]  # K, by language and measure
    rankers: Mapping[str, Ranker]
    # A trained ranker reads the shortener's inner values, so it is stored with the one that it learnt from.
    own_shortener: Shortener | None = None

    @property
    def shortener(self) -> Shortener:
        return self.own_shortener or starter_shortener()

    @classmethod
    def load(cls, folder: storage.StrPath | None = None, *, light: bool = False) -> "TitleModel":
        """Open a model folder, by default the starter model, which reads the transformer if it can, unless `light`."""
        with storage.opened(storage.STARTER / "titles" if folder is None else folder, "titles") as model:

            def part(prefix: str) -> dict[str, storage.Array]:
                named = model.arrays.items()
                return {name.partition(".")[2]: array for name, array in named if name.startswith(f"{prefix}.")}

            lexicons = {lang: _lexicon(count, part(lang)) for lang, count in model.fields["documents"].items()}
            rankers = {kind: Ranker.restore(part(kind)) for kind in model.fields["kinds"]}
            shortener = Shortener(stored) if (stored := part("shortener")) else None
            if folder is None and not light and find_transformer():
                shortener = starter_shortener(deep=True)
            return cls(lexicons, model.fields["thresholds"], rankers, shortener)

    def save(self, folder: storage.StrPath) -> None:
        storage.save(folder, "titles", self._stored())

    @cached_property
    def name(self) -> str:
        return f"titles-{self._stored().fingerprint()}"

    def _stored(self) -> storage.Stored:
        arrays = {}
        for lang, lexicon in self.lexicons.items():
            listed = sorted(lexicon.frequencies)
            arrays[f"{lang}.words"] = storage.pack_words(listed)
            arrays[f"{lang}.frequencies"] = np.array([lexicon.frequencies[word] for word in listed], np.uint32)
            arrays[f"{lang}.content_words"] = storage.pack_words(sorted(lexicon.content_words))
        for kind, ranker in self.rankers.items():
            arrays.update({f"{kind}.{name}": array for name, array in ranker.arrays().items()})
        if self.own_shortener:
            arrays.update({f"shortener.{name}": array for name, array in self.own_shortener.arrays.items()})
        documents = {lang: lexicon.documents for lang, lexicon in self.lexicons.items()}
        fields = {"documents": documents, "thresholds": self.thresholds, "kinds": sorted(self.rankers)}
        return storage.Stored(fields, arrays)


def _lexicon(documents: int, arrays: Mapping[str, storage.Array]) -> Lexicon:
    frequencies = dict(zip(storage.unpack_words(arrays["words"]), arrays["frequencies"].tolist(), strict=True))
    return Lexicon(documents, frequencies, frozenset(storage.unpack_words(arrays["content_words"])))
