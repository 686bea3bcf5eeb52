"""Words as the reader and the search index see them: lower-case runs of letters and digits."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
ASCII_FOLD = re.sub(rb"[^a-z0-9\x80-\xff]", b" ", bytes(range(256)).lower())  # for `bytes.translate`
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


def clean(text: str) -> str:
    """Compose accents, and drop soft hyphens and zero-width spaces."""
    return text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def words(text: str) -> list[str]:
    """
    >>> words("L’été d'Anne-Marie, en 2024")
    ['l', 'été', 'd', 'anne', 'marie', 'en', '2024']
    """
    if text.isascii():  # four times faster than the regular expression
        return text.encode().translate(ASCII_FOLD).decode().split()
    return _WORD.findall(clean(text).lower())


def has_word(text: str) -> bool:
    return _WORD.search(text) is not None
