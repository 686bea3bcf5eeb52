"""Where a subject or a predicate can be cut short."""

import re
from typing import NamedTuple

from skimtag.titles.grammar import (
    ANNOUNCING,
    CLAIMING,
    DEFINITE,
    FIRMS,
    FUNCTION_WORDS,
    HEDGES,
    LIGHT_NOUNS,
    NEVER_HEADS,
    RELATIVES,
    ROLES,
    SELF_SUFFICIENT,
    WRITERS,
)
from skimtag.titles.parse import NOMINAL, PEOPLE, PLACES, VERBAL, Parse

# What these introduce is a circumstance, which a sentence can do without.
_CIRCUMSTANCE = re.compile(
    r"(?:lors|lorsque|lorsqu'|après|avant|pendant|durant|depuis|dès|afin|alors|tandis|malgré|parmi|via|grâce|suite|car"
    r"|quand|en raison|en marge|en vue|à l' occasion|à l' issue|à la suite|à cause|à partir|au cours|au moment"
    r"|au terme|au micro|dans le cadre|d' ici|after|before|during|since|following|amid|despite|while|when|because|due"
    r"|in order|peu après|peu avant|juste après|au lendemain|à l' approche|au sein|en présence|au profit|shortly) "
)
_PLACING = frozenset({"à", "au", "aux", "en", "dans", "près", "sur", "in", "at", "near", "off", "across"})
_MAYBE_NEEDED = frozenset(
    "dans pour sur avec contre par face devant chez entre auprès près in at for on with against by over near".split()
)
_TO_BE = frozenset({"été", "être", "étaient", "était", "been", "be", "was", "were"})
_TO_HAVE = ("a", "ont", "avait", "avaient", "has", "have", "had")
_SPECIFYING = ("the", "le", "la", "les", "l'", "ce", "cet", "cette", "ces")
_ONLY = frozenset({"ne", "n'", "plus", "moins", "aussi"})  # after these, "que" opens no clause
_OF = ("de", "d'", "du", "of")
_NAMED_AFTER = ("affaire", "loi", "dossier", "procès", "prix", "fondation", "lycée", "stade", "rapport", "clan", "fils")
_NOT_IN_A_ROLE = frozenset({"et", "and", "'s"}) | HEDGES - {"ancien", "ancienne", "former"}
_INCOMPLETE = LIGHT_NOUNS | NEVER_HEADS | FUNCTION_WORDS
_SPEAKING = CLAIMING | ANNOUNCING
_TAKES_A_NAME = ROLES | FIRMS


class Part(NamedTuple):
    tokens: list[int]
    doubt: int


def subject_endings(parse: Parse, words: list[int]) -> list[Part]:
    if len(words) == 1 and parse.lower(words[0]) in WRITERS:
        return [Part(words, 0)]
    if not parse.has_tag(words, *NOMINAL, "NUM"):
        return []
    if parse.tokens[words[-1]].tag == "PRON" and parse.lower(words[-1]) not in RELATIVES:
        return []
    found = [Part(words, 0)] if parse.lower(words[-1]) not in FUNCTION_WORDS else []
    is_definite = parse.lower(words[0]) in DEFINITE
    for at in range(1, len(words)):
        kept, rest = words[:at], words[at:]
        if not _ends_a_phrase(parse, kept) or parse.has_tag(rest, "CCONJ"):
            continue
        if parse.tokens[kept[-1]].tag in VERBAL or parse.has_word(kept, RELATIVES):
            continue
        if _is_an_age(parse, rest):
            found.append(Part(kept + rest[3:], 0))
        elif _opens_a_modifier(parse, rest) and not (is_definite and at < 3):
            found.append(Part(kept, 1))
        elif _may_lose_its_complement(parse, kept, rest):
            found.append(Part(kept, 2))
    return found + _name_alone(parse, words)


def predicate_endings(parse: Parse, words: list[int]) -> list[Part]:
    found = []
    for at in range(1, len(words) + 1):
        kept, rest = words[:at], words[at:]
        doubt = _doubt_of_cutting(parse, kept, rest) if rest else 0
        if doubt is not None and _is_whole(parse, kept, rest):
            found.append(Part(kept, doubt))
    return found


def _doubt_of_cutting(parse: Parse, kept: list[int], rest: list[int]) -> int | None:
    """None if the text cannot be cut there."""
    if parse.quote.get(kept[-1], ()) == parse.quote.get(rest[0]):
        return None
    word = parse.lower(rest[0])
    if _CIRCUMSTANCE.match(parse.spelt(rest[:3])):
        return 0
    if word in ("et", "and", "puis"):
        return 0 if rest[1:] and parse.tokens[rest[1]].tag in (*VERBAL, "PRON") else None
    following = parse.tokens[rest[min(1, len(rest) - 1)]]
    if _is_a_place(parse, rest) or (word == "en" and (following.tag == "NUM" or following.lower.endswith("ant"))):
        return 0
    if not _opens_a_modifier(parse, rest):
        to_whom = word in ("à", "to") and following.tag in ("DET", "PROPN") and following.lower not in DEFINITE
        has_object = parse.tokens[kept[-1]].tag in NOMINAL or parse.tokens[kept[-2:][0]].tag == "NOUN"
        has_object = has_object and parse.lower(kept[-2:][0]) not in _SPECIFYING
        return 2 if (to_whom and has_object) or _may_lose_its_complement(parse, kept, rest) else None
    # "Shuts the plant [that he built]" needs its end, whereas "shuts a plant" does not.
    if parse.lower(kept[-2:][0]) not in _SPECIFYING or parse.is_name(kept[-1]):
        return 1
    is_object = parse.tokens[kept[-3:][0]].tag in VERBAL
    return None if is_object or parse.tokens[rest[0]].tag != "ADP" else 2


def _is_whole(parse: Parse, kept: list[int], rest: list[int]) -> bool:
    """Whether the last verb has what it needs, and each subordinate clause has its verb."""
    verbs = [at for at, index in enumerate(kept) if parse.tokens[index].tag in VERBAL]
    if not verbs:
        return False
    last = parse.tokens[kept[-1]]
    opened = sum(parse.lower(index) in RELATIVES or parse.tokens[index].tag == "SCONJ" for index in kept)
    if (rest or opened > parse.has_word(kept, _ONLY)) and opened and opened >= sum(map(parse.is_finite, kept)):
        return False
    if last.lower in ("lieu", "nouveau") or (last.dep == "amod" and last.head > kept[-1]):  # "a normal[, quick birth]"
        return False
    if last.tag not in VERBAL:
        if _lacks_an_object(parse, kept[verbs[-1] :], rest):
            return False
        return _ends_a_phrase(parse, kept) or (not rest and last.lower not in FUNCTION_WORDS)
    if SELF_SUFFICIENT.fullmatch(last.lower):
        return True
    is_passive = "VerbForm=Part" in last.morph and parse.has_word(kept[-3:-1], _TO_BE)
    if not rest:
        following = parse.next_word(kept[-1])
        return last.tag == "VERB" and (following < 0 or (is_passive and parse.tokens[following].tag != "ADP"))
    return is_passive and parse.lower(rest[0]) in ("par", "by", "après", "after", "lors", "depuis", "suite")


def _lacks_an_object(parse: Parse, from_verb: list[int], rest: list[int]) -> bool:
    """As in "a publié sur Twitter [trois lettres]": the object comes after a circumstance."""
    verb = parse.tokens[from_verb[0]]
    if rest and verb.tag == "AUX" and "VerbForm=Part" in parse.tokens[rest[0]].morph and verb.lower in _TO_HAVE:
        return True
    if parse.tokens[from_verb[1]].tag != "ADP":
        return False
    takes_an_object = len(from_verb) > 2 and parse.lower(from_verb[0] - 1) in _TO_HAVE and parse.lang == "fr"
    if takes_an_object and _CIRCUMSTANCE.match(parse.spelt(from_verb[1:4])):
        return not SELF_SUFFICIENT.fullmatch(verb.lower)
    return verb.lower in _SPEAKING or any(
        (parse.tokens[one].dep in ("obj", "dobj", "ccomp") and parse.tokens[one].head == from_verb[0])
        or (parse.lower(one) in ("un", "une") and parse.tokens[one - 1].tag in ("NOUN", "PROPN", "NUM"))
        for one in rest
    )


def _ends_a_phrase(parse: Parse, kept: list[int]) -> bool:
    token = parse.tokens[kept[-1]]
    if kept[-1] in parse.quote:
        return kept[-1] == parse.quote[kept[-1]][-1]
    if token.lower in _INCOMPLETE and token.text != "%":
        return False
    return token.tag in ("NOUN", "PROPN", "ADJ") or (token.tag == "NUM" and parse.is_name(kept[-1] - 1))


def _opens_a_modifier(parse: Parse, rest: list[int]) -> bool:
    token = parse.tokens[rest[0]]
    is_participle = token.tag == "VERB" and "VerbForm=Part" in token.morph and len(rest) > 1
    is_relative = token.lower in ("qui", "dont", "où", "who", "which", "where")
    return is_participle or is_relative or token.lower in _MAYBE_NEEDED or _is_a_place(parse, rest)


def _is_a_place(parse: Parse, rest: list[int]) -> bool:
    named = next((index for index in rest[1:3] if parse.tokens[index].tag not in ("DET", "ADP")), None)
    return parse.lower(rest[0]) in _PLACING and named is not None and parse.tokens[named].entity in PLACES


def _is_an_age(parse: Parse, rest: list[int]) -> bool:
    return len(rest) > 2 and parse.lower(rest[0]) == "de" and parse.lower(rest[2]) == "ans"


def _may_lose_its_complement(parse: Parse, kept: list[int], rest: list[int]) -> bool:
    """Thus "a robot [of 88 grams]" and "assembly lines [of the maker]" can; "the death [of ten people]" cannot."""
    if parse.lower(rest[0]) not in _OF or not rest[1:] or parse.is_name(kept[-1]):
        return False
    following = parse.tokens[rest[1]]
    # Before a bare noun, "de" often makes one term: "garde de nuit".
    is_free = parse.lower(rest[0]) in ("du", "of") or following.tag in ("DET", "NUM", "PROPN")
    before = [index for index in kept[-5:] if parse.tokens[index].tag not in ("NOUN", "ADJ")]
    return is_free and bool(before) and parse.lower(before[-1]) in ("un", "une", "a", "an", "de", "d'")


def _name_alone(parse: Parse, words: list[int]) -> list[Part]:
    """For a subject such as "the finance minister Ann Roy" or "the toy maker Lego": the name."""
    start, entity = len(words), parse.tokens[words[-1]].entity
    while start and parse.is_name(words[start - 1]) and parse.tokens[words[start - 1]].entity == entity:
        start -= 1
    role, name = words[:start], words[start:]
    if not (name and role) or parse.tokens[role[-1]].tag in ("ADP", "DET", "CCONJ", "PART", "PUNCT"):
        return []
    nouns = [parse.lower(index) for index in role if parse.tokens[index].tag == "NOUN" and not parse.is_name(index)]
    if not nouns or parse.has_word(role, _NOT_IN_A_ROLE) or any(noun in _TAKES_A_NAME for noun in nouns[1:]):
        return []
    if entity in PEOPLE and len(name) > 1:  # but "the lawyer of the singer Ann Roy" is not Ann Roy
        is_plain = len(nouns) == 1 and not parse.has_word(role[-2:], (*_OF, "des"))
        is_theirs = nouns[0] in ROLES or (is_plain and nouns[0] not in _NAMED_AFTER)
        return [Part(name, 0)] if is_theirs else []
    return [Part(name, 0)] if nouns[0] in FIRMS and not parse.is_name(role[-1]) else []
