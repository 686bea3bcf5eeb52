"""Words as the reader and the search index see them: lower-case runs of letters and digits."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_ASCII_FOLD = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 32 for code in range(256))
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
        return text.encode().translate(_ASCII_FOLD).decode().split()
    return _WORD.findall(clean(text).lower())


def has_word(text: str) -> bool:
    return _WORD.search(text) is not None
