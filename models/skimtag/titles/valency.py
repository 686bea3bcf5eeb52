"""French words that call for a complement which the parser often gives to another word."""

import re
from collections.abc import Sequence
from functools import lru_cache

from skimtag.titles.grammar import AVOIR
from skimtag.titles.parse import VERBAL, Parse

_ENDINGS = "(?:e|es|ent|ée?s?|er|ait|aient|era|nt|s|t|ne|nent)?"
_PREPOSITIONS = [
    (re.compile(f"(?:{stems.replace(' ', '|')}){_ENDINGS}"), prepositions.split())
    for stems, prepositions in {
        "plac plaç transform converti plong": "en sous dans sur à au parmi",
        "reli confi inflig autoris oblig contrai incit invit oppos compar attribu consacr soum[ei]": "à au aux",
        "assist particip contribu succéd succèd renonc accéd accèd adhér consist abouti ressembl procéd": "à au aux",
        "appel exhort": "à au aux pour",
        "bénéfici dispos dépend équip muni revêtu? empar": "de d' du des",
        "confond confondu": "avec et",
        "concentr repos pench débouch sold": "sur en par",
        "qualifi empêch décid enjoint?": "de d' du des",
        "profit": "pour",
        "alert plaid voile revenu revient hommage": "sur pour contre en à au aux quant",
    }.items()
]
_TELLING = re.compile(
    "(?:annonc|reproch|recommand|demand|propos|lanc|affirm|assur|indiqu|révél|offr|confi)(?:e|é|ent|era)"
    "|p(?:ro|er)m(?:is|et|ettra)"
)
_TO_WHOM_OR_WHERE = frozenset("à au aux dans sur devant lors via".split())
_WITHOUT_OBJECT = frozenset("se s' été est sont être sera seront était".split())
_COMPARED = frozenset("tel telle tels telles tellement même mêmes genre autant davantage".split())


def lacks_a_complement(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "a placé le Var [en alerte]", or "un tel désordre [que…]"."""
    if parse.lang != "fr":
        return False
    if _lacks_what_is_said(parse, kept):
        return True
    is_compared = parse.has_word(kept, _COMPARED) and not parse.has_word(kept, ("que", "qu'"))
    if is_compared and parse.has_word(range(kept[-1] + 1, kept[-1] + 4), ("que", "qu'", "où")):
        return True
    return any(
        not parse.has_word(kept[at + 1 :], prepositions)
        and parse.has_word(range(index + 1, parse.sentence(index).stop), prepositions)
        for at, index in enumerate(kept)
        if _may_call_for_one(parse, index)
        for prepositions in _called_for(parse.lower(index))
    )


def _lacks_what_is_said(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "il a annoncé au maire [qu'il partait]". This needs no parse."""
    at = next((at for at in reversed(range(len(kept))) if _TELLING.fullmatch(parse.lower(kept[at]))), 0)
    verb, rest = kept[at], kept[at + 1 :]
    if not at or parse.is_a(verb - 1, "DET") or parse.has_word(range(verb - 3, verb), _WITHOUT_OBJECT):
        return False
    if parse.lower(verb).endswith(("é", "is")) and not parse.has_word(kept[:at], AVOIR):  # a passive
        return False
    if not rest:
        return not parse.has_word(kept, (",",))  # "le pont rouvrira, a-t-il annoncé"
    says_it = parse.has_tag(rest, *VERBAL) or any(one in parse.quote or _opens_an_object(parse, one) for one in rest)
    return parse.lower(rest[0]) in _TO_WHOM_OR_WHERE and not says_it


def _may_call_for_one(parse: Parse, index: int) -> bool:
    word = parse.lower(index)
    if word == "voile":
        return parse.lower(index - 2).startswith(("lev", "lèv"))
    confides = word.startswith("confi") and parse.has_word(range(index - 2, index), ("se", "s'"))
    return word == "hommage" or (parse.is_a(index, "VERB") and not confides)


@lru_cache(4096)
def _called_for(word: str) -> list[list[str]]:
    return [prepositions for pattern, prepositions in _PREPOSITIONS if pattern.fullmatch(word)]


def seems_to_lack_an_object(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "a signé mardi à Paris [un accord]", where the parser saw no object."""
    verbs = [one for one in kept if parse.is_a(one, "VERB") and parse.tokens[one].dep != "acl"]
    if parse.lang != "fr" or not verbs:
        return False
    verb = verbs[-1]
    after = kept[kept.index(verb) + 1 :]
    if any(one not in after or not _is_a_preposition(parse, after[0]) for one in parse.with_dep(verb, "obj")):
        return False
    before = [one for one in kept if verb - 3 <= one < verb]
    is_passive = "VerbForm=Part" in parse.tokens[verb].morph and not parse.has_word(before, AVOIR)
    if is_passive or parse.has_word(before, _WITHOUT_OBJECT):
        return False
    if after and not (_is_a_preposition(parse, after[0]) or _opens_a_date(parse, after[0])):
        return False
    for index in (one for one in range(verb + 1, parse.sentence(verb).stop) if one not in parse.bracketed):
        if _opens_an_object(parse, index):
            return index not in kept
        if parse.is_a(index, *VERBAL) or parse.lower(index) == ":":
            break
    return False


def _is_a_preposition(parse: Parse, index: int) -> bool:
    return parse.is_a(index, "ADP") or parse.lower(index) in ("lors", "auprès", "hors")


def _opens_an_object(parse: Parse, index: int) -> bool:
    if parse.lower(index) in ("que", "qu'"):
        return parse.is_a(index, "SCONJ") and parse.lower(index - 1) not in ("alors", "tandis", "ainsi", "bien")
    is_bare = parse.is_a(index, "DET", "NUM") and not parse.is_a(index - 1, "ADP", "CCONJ", "SCONJ", "DET")
    is_a_year = parse.is_a(index, "NUM") and parse.is_time(index - 1)
    return is_bare and not (is_a_year or _opens_a_date(parse, index))


def _opens_a_date(parse: Parse, index: int) -> bool:
    return any(map(parse.is_time, range(index, parse.sentence(index).stop)[:3]))
