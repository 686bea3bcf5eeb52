"""The slips of hasty writing. Case and punctuation are mended; a misspelt word is only avoided, never replaced."""

import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase

from skimtag.titles.lexicon import Lexicon
from skimtag.titles.parse import Parse

_ALWAYS_CAPITALISED = re.compile(
    r"(?<![\w./-])(?:i(?=['\s]|$)|(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|april|june|july"
    r"|september|october|november|december|christmas)\b)"
)
_QUESTION = re.compile(
    r"(?:(?:can|could|would|will|should|shall|did|does|are|is|was|were|has) (?:you|we|i|he|she|it|they|there|anyone)"
    r"|(?:do|have) (?:you|we|i|they)|(?:how|what|when|where|why) (?:do|does|did|can|should|is|are))\b",
    re.I,
)
_GARBLED = re.compile(r"\w=|=\w|\w[?\ufffd]\w|[a-z],+[a-z]")
# Endings that sound alike, a doubled word, and a lost space after a full stop.
_IN_FRENCH = re.compile(
    r"\b(?:(?:ont|avaient) été \w+ée?|(?<!se )sont \w{4,}ée?|(?:va|vont|doit|doivent|peut|peuvent) \w{4,}é"
    r"|a \w{3,}(?<!prem)(?<!dern)er|aurai\w+ du \w+[ei]r|quelques \d+|tout les|eu lieux|(?![nv]ous)([^\W\d]+) \1)\b"
    r"|\b(?:(?:a|ont|s'est) (?:\w+ment )?(?:(?:réag|réuss|fin|chois|sub|sais|enfu|franch)it|conclut)|a t-\w+"
    r"|(?:s'est|se sont) fait \w{4,}é|(?:un|le) (?:nouvelle|première|dernière)|(?:aux|ces|plusieurs) \w+tion)\b"
    r"|[a-zé]{3}\.\d|»\.\w"
)
_LENGTHS = range(4, 20)


def mended(title: str) -> str:
    """
    >>> mended("Can i leave on friday"), mended("Need a van ?"), mended("What I sent in may")
    ('Can I leave on Friday?', 'Need a van?', 'What I sent in may')
    """
    title = _ALWAYS_CAPITALISED.sub(lambda found: found[0].capitalize(), title).replace(" ?", "?")
    return f"{title}?" if _QUESTION.match(title) and "?" not in title else title


def has_a_french_slip(title: str) -> bool:
    """
    >>> has_a_french_slip("Deux ponts ont été fermé"), has_a_french_slip("Deux ponts ont été fermés")
    (True, False)
    >>> has_a_french_slip("Le maire a réussit son pari"), has_a_french_slip("Le maire réussit son pari")
    (True, False)
    """
    return _IN_FRENCH.search(title) is not None


def slips_of(parse: Parse, counts: Mapping[str, int], lexicon: Lexicon) -> list[int]:
    """The misspelt tokens of an English text. Too few French words are known to tell."""
    tokens = parse.tokens if parse.lang == "en" else []
    return [index for index, token in enumerate(tokens) if _is_a_slip(token.text, counts, lexicon)]


def _is_a_slip(spelt: str, counts: Mapping[str, int], lexicon: Lexicon) -> bool:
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
