"""The slips of hasty English. Case and punctuation are mended; a misspelt word is only avoided, never replaced."""

import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase

from skimtag.titles.lexicon import Lexicon

_ALWAYS_CAPITALISED = re.compile(
    r"(?<![\w./-])(?:i(?=['\s]|$)|(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|april|june|july"
    r"|september|october|november|december|christmas)\b)"
)
_QUESTION = re.compile(
    r"(?:(?:can|could|would|will|should|shall|did|does|are|is|was|were|has) (?:you|we|i|he|she|it|they|there|anyone)"
    r"|(?:do|have) (?:you|we|i|they)|(?:how|what|when|where|why) (?:do|does|did|can|should|is|are))\b",
    re.I,
)
_GARBLED = re.compile(r"\w=|=\w|\w[?\ufffd]\w")
_LENGTHS = range(4, 20)


def mended(title: str) -> str:
    """
    >>> mended("Can i leave on friday"), mended("Need a van ?"), mended("What I sent in may")
    ('Can I leave on Friday?', 'Need a van?', 'What I sent in may')
    """
    title = _ALWAYS_CAPITALISED.sub(lambda found: found[0].capitalize(), title).replace(" ?", "?")
    return f"{title}?" if _QUESTION.match(title) and "?" not in title else title


def is_a_slip(spelt: str, counts: Mapping[str, int], lexicon: Lexicon) -> bool:
    """Whether a word is garbled, or is unknown, used once, and one keystroke away from a known word."""
    known = lexicon.frequencies
    if _GARBLED.search(spelt):
        return True
    if spelt in known or not (spelt.isalpha() and spelt.islower() and len(spelt) in _LENGTHS):
        return False
    is_meant = counts.get(spelt, 0) > 1 or spelt[:-1] in known or f"{spelt}s" in known
    return not is_meant and any(one in known for one in _keystrokes_from(spelt))


def _keystrokes_from(word: str) -> Iterator[str]:
    """Few people miss the first letter."""
    for at in range(1, len(word) + 1):
        start, rest = word[:at], word[at:]
        yield from (start + rest[1:], start + rest[1:2] + rest[:1] + rest[2:])
        for letter in ascii_lowercase:
            yield from (start + letter + rest, start + letter + rest[1:])
