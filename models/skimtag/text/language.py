"""Which language a text is in, judged on its start."""

from functools import cache
from typing import Any

from skimtag.text.words import words

LANGUAGES = ("en", "fr")
SAMPLE_CHARS = 300

# Frequent words that the neighbouring languages lack. They settle most texts without the 100 MB model.
_MARKERS = {
    "en": frozenset(
        "the and with that this you your from which been would they said please were their our "
        "his it what about there thanks thank".split()
    ),
    "fr": frozenset(
        "une dans pour avec vous nous sont été aux cette ont est sur être leur votre très après "
        "lors bonjour merci cordialement".split()
    ),
}
_MARKERS_NEEDED = 3
# Log-likelihood by which a third language must lead: names and codes alone often give it 5 to 10.
_THIRD_LANGUAGE_LEAD = 12.0
# What the model answers for headlines, tables and casual English or French.
_LOOKALIKES = frozenset({"pcm", "zxx", "vo", "gcf", "gcr"})


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def preload() -> None:
    """Load the model now, so that no document waits for it."""
    _identifier()


def detect_language(text: str) -> str:
    """Return an ISO 639 code. A text with no clue at all counts as English.

    >>> [detect_language(text) for text in ("Facture impayée", "Lunch tomorrow", "Wie geht es dir heute?")]
    ['fr', 'en', 'de']
    """
    sample = text[:SAMPLE_CHARS]
    seen = words(sample)
    found = {lang: len(markers.intersection(seen)) for lang, markers in _MARKERS.items()}
    likeliest = max(found, key=found.__getitem__)
    if found[likeliest] == sum(found.values()) and found[likeliest] >= min(_MARKERS_NEEDED, len(seen) / 2) > 0:
        return likeliest
    scores: dict[str, float] = dict(_identifier().rank(" ".join(sample.split())))
    ours = max(LANGUAGES, key=scores.__getitem__)
    best = next(lang for lang in scores if lang not in _LOOKALIKES)
    return best if scores[best] - scores[ours] > _THIRD_LANGUAGE_LEAD else ours


def unsupported(lang: str) -> str | None:
    """The `degraded` reason for a third language.

    >>> unsupported("de"), unsupported("fr")
    ('unsupported_language:de', None)
    """
    return None if lang in LANGUAGES else f"unsupported_language:{lang}"
