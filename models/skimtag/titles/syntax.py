"""Faults of grammar that the shortener is known to commit, and that rules can see."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise, takewhile

from skimtag.titles.claims import verbs_of
from skimtag.titles.edges import has_a_bad_edge
from skimtag.titles.grammar import DEFINITE, INDEFINITE, NEGATIONS, NEVER_HEADS, SPEAKING
from skimtag.titles.idioms import cuts_an_idiom
from skimtag.titles.parse import SUBJECTS, VERBAL, Parse
from skimtag.titles.seams import has_a_bad_seam
from skimtag.titles.valency import lacks_a_complement

_OPENING_A_CLAUSE = frozenset({"que", "qu'", "qui", "dont", "that", "who", "which"})
_ARTICLES = DEFINITE | INDEFINITE | {"des"}
_COMPARING = frozenset({"ne", "n'", "plus", "moins", "aussi", "tant", "ainsi"})  # after these, "que" opens no clause
_NEVER_EPITHETS = frozenset("tout toute tous toutes coupable coupables".split())
_PLURAL_VERB = re.compile(r"(?:\b(?:ont|sont|vont|are|were)|isent|issent|aient|eront) ")
_INVERSION = re.compile(r"-(?:ils?|elles?|on) ")
_CONCEDING = re.compile(r"\b(?:a|ont|avait) beau ")
_COMMENTS = frozenset("record première mesure décision méthode chiffre situation initiative geste annonce".split())
_SECOND_NEGATIONS = (NEGATIONS | {"plus", "que", "qu'", "personne"}) - {"ne", "n'"}


def is_broken(parse: Parse, kept: Sequence[int]) -> bool:
    gaps = _lacks_a_verb, _lacks_an_object, _lacks_its_first_article, _has_half_an_apposition, _has_an_orphan
    halves = _has_half_a_pair, _has_half_a_negation, _has_half_a_concession, _asks_half
    others = has_a_bad_edge, has_a_bad_seam, lacks_a_complement, _runs_into_an_insertion, _disagrees, _stutters
    subjects = _has_a_bare_subject, _has_part_of_a_subject
    return any(fault(parse, kept) for fault in (*gaps, *halves, *others, *subjects, cuts_an_idiom))


def _lacks_a_verb(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "estime que limiter les mandats [est une erreur]"."""
    for at, index in enumerate(kept):
        token = parse.tokens[index]
        if token.lower in _OPENING_A_CLAUSE and token.tag != "DET" and not parse.has_word(kept[:at], _COMPARING):
            if not any(parse.tokens[one].tag in VERBAL and parse.is_finite(one) for one in kept[at:]):
                return True
        elif "Mood=Sub" in token.morph and not parse.has_word(kept[:at], _OPENING_A_CLAUSE):
            return True
    return False


def _lacks_an_object(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "a publié sur son site [une carte]"."""
    for verb in (index for index in kept if parse.tokens[index].tag == "VERB"):
        objects = [one for one in parse.with_dep(verb, "obj", "dobj") if one > verb and not parse.is_time(one)]
        objects = [one for one in objects if not _is_a_comment(parse, one, kept)]
        will_do = parse.with_dep(verb, "obj", "dobj", "ccomp", "xcomp")
        if objects and set(kept).isdisjoint(chain(will_do, *(parse.children[one] for one in objects))):
            return True
    return False


def _is_a_comment(parse: Parse, noun: int, kept: Sequence[int]) -> bool:
    """As in "dix élus siègent au conseil[, un record]", which the parser takes for an object."""
    return parse.lower(noun) in _COMMENTS and parse.left_edge(noun) > kept[-1] and parse.lower(noun - 2) == ","


def _lacks_its_first_article(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "[an] earthquake and a landslide"."""
    if parse.lower(kept[0] - 1) not in _ARTICLES:
        return False
    opening = list(takewhile(lambda index: parse.tokens[index].tag not in (*VERBAL, "ADP"), kept))
    return any(
        parse.lower(one) in ("and", "et") and parse.lower(other) in _ARTICLES for one, other in pairwise(opening)
    )


def _has_a_bare_subject(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "[la] natalité poursuit sa baisse", which only English allows."""
    first = parse.tokens[kept[0]]
    is_bare = first.tag == "NOUN" and first.text.islower() and parse.lower(kept[0] - 1) in _ARTICLES
    is_a_subject = first.dep in SUBJECTS and first.head in kept
    return parse.lang == "fr" and is_bare and is_a_subject and any(map(parse.is_finite, kept))


def _has_half_an_apposition(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "Anne Roy, the mayor[,] resigns"."""
    commas = [index for index in kept if parse.lower(index) == ","]
    if len(commas) != 1:
        return False
    finite = next((one for one in kept if parse.is_a(one, *VERBAL) and parse.is_finite(one)), kept[0])
    opens_with_a_place = parse.is_a(kept[0], "ADP")  # "à Lyon, le maire[, furieux,] démissionne"
    follows_a_name = parse.is_name(commas[0] - 1) and not opens_with_a_place
    if follows_a_name and finite > commas[0] + 1 and parse.lower(finite - 1) == ",":
        return True
    if parse.lang == "fr" and finite > commas[0] + 1 and _is_never_closed(parse, kept, commas[0], finite):
        return True
    subjects = (index for index in kept if index < commas[0] and parse.tokens[index].dep in SUBJECTS)
    return any(
        (verb := parse.tokens[one].head) > commas[0]
        and verb in kept
        and parse.has_word(range(commas[0] + 1, verb), (",",))
        for one in subjects
    )


def _is_never_closed(parse: Parse, kept: Sequence[int], comma: int, verb: int) -> bool:
    """As in "Paul Roy, le maire a signé", where the text itself lacks the second comma."""
    opening = range(kept[0], comma)
    opens_with_a_noun = parse.is_a(kept[0], "DET", "PROPN") and not parse.has_tag(opening, *VERBAL)
    touches_a_name = parse.is_name(comma - 1) or parse.is_name(comma + 1)
    is_a_list = parse.has_word((one for one in kept if comma < one < verb), ("et", "ou", "qui"))
    return opens_with_a_noun and touches_a_name and not (is_a_list or any(map(parse.is_time, opening)))


def _runs_into_an_insertion(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "la démission [n'est pas envisagée,] a assuré le ministre"."""
    return parse.lang == "fr" and any(
        parse.lower(after - 1) == ","
        and parse.has_word((after, after + 1), SPEAKING)
        and any(map(parse.is_finite, range(before + 1, after)))
        for before, after in pairwise(kept)
    )


def _has_an_orphan(parse: Parse, kept: Sequence[int]) -> bool:
    """A word without the one that gives it its sense: "[le 8 mai] prochain", "[with the] exception of"."""
    is_no_head = parse.lower(kept[0]) in NEVER_HEADS[parse.lang] or parse.spelt((kept[0] - 1, kept[0])) == "in order "
    if is_no_head and not parse.is_name(kept[0]) and not verbs_of(parse, kept):
        return True
    for before, after in pairwise(kept):
        token = parse.tokens[after]
        is_an_adjective = token.tag == "ADJ" and token.lower not in _NEVER_EPITHETS
        is_an_epithet = is_an_adjective and ((token.dep, token.head) == ("amod", after - 1) or parse.is_time(after - 1))
        if after > before + 1 and (is_an_epithet or (parse.lower(before), token.lower) == ("ne", "pas")):
            return True
    return False


def _disagrees(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "[Anne Roy et] Paul Roy ont signé", or "[le chef des] Verts a signé"."""
    at = next((at for at, index in enumerate(kept) if parse.is_a(index, *VERBAL) and parse.is_finite(index)), 0)
    subject = [parse.tokens[index] for index in kept[:at]]
    if not subject or (kept[at] - kept[0] == at and parse.lower(kept[0] - 1) in ("", ",", ".", "que", "qu'")):
        return False
    if "Number=Plur" not in parse.tokens[kept[at]].morph:
        return parse.lang == "fr" and subject[0].lower in ("les", "des") and "Person=3" in parse.tokens[kept[at]].morph
    return not any("Number=Plur" in one.morph or one.tag in ("NUM", "CCONJ", "PRON") for one in subject)


def _has_part_of_a_subject(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "le gymnase [et le stade ont été] rouverts", or "[Ann, Paul and] Tom are away"."""
    at = next((at for at, index in enumerate(kept) if parse.is_a(index, *VERBAL)), 0)
    if at and parse.spelt((kept[at - 1] + 1, kept[at - 1] + 2)) in ("and i ", "et moi "):
        return True
    if not at or not _PLURAL_VERB.search(parse.spelt(range(max(kept[at - 1] + 1, kept[at] - 2), kept[at] + 1))):
        return False
    dropped = (one for one in range(max(kept[0] - 9, parse.sentence(kept[0])[0]), kept[at]) if one not in kept)
    if not parse.has_word(dropped, ("et", "and", "ainsi", "ou")) or parse.has_word(kept[:at], ("et", "and", ",")):
        return False
    heads = [one for one in kept[:at][: 2 if parse.lang == "fr" else None] if not parse.is_name(one)]
    return not any(parse.is_a(one, "NUM", "PRON") or parse.lower(one).endswith(("s", "x", "aine")) for one in heads)


def _has_half_a_pair(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "entre mai [et juin]", or "passe de deux [à trois]"."""
    for at, index in enumerate(kept[:-1]):
        if parse.lower(index).startswith("pass") and parse.lower(kept[at + 1]) in ("de", "d'"):
            return not parse.has_word(kept[at:], ("à",)) and parse.lower(kept[-1] + 1) == "à"
        if parse.lower(index) in ("entre", "between") and not parse.has_word(kept[at:], ("et", "and")):
            rest = range(index, parse.sentence(index).stop)
            return parse.has_word(rest if parse.is_name(kept[at + 1]) else rest[:16], ("et", "and"))
    return False


def _has_half_a_negation(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "ne seront [plus] admis", or "not only cheap [but fast]"."""
    says_not_only = any(one in kept for one in parse.matching(kept[0], _opens_not_only))
    if says_not_only and not parse.has_word(kept, ("mais", "but")):
        return True
    return parse.has_word(kept, ("ne", "n'")) and not parse.has_word(kept, _SECOND_NEGATIONS)


def _has_half_a_concession(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "il a beau crier[, rien ne bouge]"."""
    return _CONCEDING.search(parse.spelt(kept)) is not None and not parse.has_word(kept, (",",))


def _opens_not_only(parse: Parse, index: int) -> bool:
    return (parse.lower(index), parse.lower(index + 1)) in (("non", "seulement"), ("not", "only"))


def _stutters(parse: Parse, kept: Sequence[int]) -> bool:
    pairs = [pair for pair in pairwise(map(parse.lower, kept)) if len(pair[0]) + len(pair[1]) > 6]
    return len(set(pairs)) < len(pairs)


def _asks_half(parse: Parse, kept: Sequence[int]) -> bool:
    """A question mark needs the start of its question."""
    if parse.lower(kept[-1]) != "?" or kept[0] == parse.sentence(kept[0])[0]:
        return False
    is_inverted = _INVERSION.search(parse.spelt(kept)) is not None  # "[après l'orage,] le pont tiendra-t-il ?"
    return not (is_inverted and parse.lower(kept[0] - 1) in (",", ":", "mais") and parse.lang == "fr")
