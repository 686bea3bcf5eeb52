"""Stop words for training. A model stores what it needs of them, so reading never imports spaCy."""

from functools import cache


@cache
def stop_words() -> dict[str, frozenset[str]]:
    from spacy.lang.en.stop_words import STOP_WORDS as ENGLISH
    from spacy.lang.fr.stop_words import STOP_WORDS as FRENCH

    return {"en": frozenset(ENGLISH), "fr": frozenset(FRENCH)}
