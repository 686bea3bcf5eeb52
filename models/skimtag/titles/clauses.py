"""Shorten a sentence to a headline: its subject, its verb, and as much of what follows as fits.

This goes by parts of speech and punctuation. The parse tree of a long French sentence is too often wrong.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from skimtag.titles.asides import without_asides
from skimtag.titles.endings import Part, predicate_endings, subject_endings
from skimtag.titles.grammar import (
    ABOUT_THE_MAIL,
    ANNOUNCING,
    CLAIMING,
    CONDITIONS,
    DEFINITE,
    FIRST_AND_SECOND_PERSON,
    HEDGES,
    NEGATIONS,
    POINTING_BACK,
    QUANTITIES,
    RELATIVES,
    ROLES,
    SOURCES,
    WRITERS,
)
from skimtag.titles.parse import PEOPLE, VERBAL, Parse

_PAUSES = frozenset({",", ";", ":", "-", "--", "–", "—", "...", "…", ".", "!"})
_BEFORE_A_VERB = frozenset({"ne", "n'", "se", "s'", "y", "lui"})
_PASSIVES = (["a", "été"], ["ont", "été"], ["has", "been"], ["have", "been"])
_LONGEST_SOURCE = 5

Segment = list[int]  # the tokens between two pauses


class Clause(NamedTuple):
    tokens: tuple[int, ...]
    verb: int
    doubt: int  # how many of its cuts may have lost something needed
    pause: int | None  # the token that a comma goes before


def clauses(parse: Parse, kind: str) -> Iterator[Clause]:
    for sentence in parse.sentences.values():
        if parse.lower(sentence[-1]) == "?":
            continue
        segments = _segments(parse, sentence)
        for place in range(len(segments)):
            for subjects, predicate in _readings(parse, segments, place):
                for clause in _shortened(parse, segments, subjects, predicate):
                    if _stands_alone(parse, clause, kind):
                        yield clause


def _stands_alone(parse: Parse, clause: Clause, kind: str) -> bool:
    """A subject line may say "we" or "your". A headline may not."""
    words = {parse.lower(index) for index in clause.tokens if index not in parse.quote}
    return words.isdisjoint(ABOUT_THE_MAIL if kind == "email" else FIRST_AND_SECOND_PERSON)


def _segments(parse: Parse, sentence: range) -> list[Segment]:
    segments: list[Segment] = [[]]
    for index in without_asides(parse, sentence):
        if parse.lower(index) in _PAUSES and index not in parse.quote:
            segments.append([])
        else:
            segments[-1].append(index)
    return segments


def _readings(parse: Parse, segments: list[Segment], place: int) -> Iterator[tuple[list[Part], Segment]]:
    """If a clause starts in this segment: the ways to give its subject, and its predicate."""
    segment = segments[place]
    announced = [
        at + 1
        for at, index in enumerate(segment)
        if at and parse.lower(index) in ("que", "qu'", "that") and parse.lower(segment[at - 1]) in ANNOUNCING
    ]
    for start in int(bool(segment) and parse.lower(segment[0]) in ("mais", "but")), *announced:
        words = segment[start:]
        if not words or not _opens_a_subject(parse, words):
            continue
        verb = _main_verb(parse, words)
        follows_a_subject = _takes_an_apposition(parse, segments[:place])
        is_rest_of_a_list = follows_a_subject and parse.has_tag(words[:verb], "CCONJ")
        if verb and not is_rest_of_a_list:
            yield subject_endings(parse, words[:verb]), _resumed(parse, words[verb:], segments[place + 1 :])
        elif verb is None and not follows_a_subject:
            later = range(place + 2, min(place + 5, len(segments)))
            found = next((one for one in later if segments[one] and _main_verb(parse, segments[one]) == 0), None)
            between = segments[place + 1 : found]
            if found and not any(_ends_the_wait(parse, one) for one in between):
                names = [Part(one, 0) for one in between[:1] if _names(parse, words, one)]
                yield subject_endings(parse, words) + names, _resumed(parse, segments[found], segments[found + 1 :])


def _opens_a_subject(parse: Parse, words: Segment) -> bool:
    first = next((index for index in words if parse.tokens[index].is_word), words[0])
    token = parse.tokens[first]
    if "following" in map(parse.lower, words[:2]) or token.lower in RELATIVES or parse.is_time(first):
        return False
    if len(parse.quote.get(first, ())) > len(words) / 2:
        return False
    if token.lower in WRITERS or token.lower in ("your", "our", "my", "seul", "seule", "seuls", "seules", "only"):
        return True
    if token.lower in ("plus", "près", "more", "at", "nearly", "about", "over", "quelque", "environ", "au"):
        return parse.has_tag(words[1:3], "NUM") and parse.lower(first + 1) != "bout"
    bare = ("NOUN", "ADJ") if parse.lang == "en" or parse.is_name(first + 1) else ()
    return token.tag in ("DET", "PROPN", "NUM", *bare) or token.lower == "des" or token.entity in (*PEOPLE, "ORG")


def _main_verb(parse: Parse, words: Segment) -> int | None:
    """Where the predicate starts. Each relative pronoun uses up one verb."""
    relatives = 0
    for at, index in enumerate(words):
        token = parse.tokens[index]
        if index in parse.quote:
            continue
        if token.lower in RELATIVES or token.tag == "SCONJ":
            relatives += 1
        elif token.tag in VERBAL and parse.is_finite(index) and not parse.is_name(index):
            if not relatives:
                while at and (parse.lower(words[at - 1]) in _BEFORE_A_VERB or parse.tokens[words[at - 1]].tag == "ADV"):
                    at -= 1
                return at
            relatives -= 1
    return None


def _takes_an_apposition(parse: Parse, earlier: list[Segment]) -> bool:
    """Whether a subject is already waiting for its verb."""
    return any(one and _opens_a_subject(parse, one) and _main_verb(parse, one) is None for one in earlier[-2:])


def _ends_the_wait(parse: Parse, segment: Segment) -> bool:
    """Whether the subject goes on here, as in "Ann, 30, and Bob, 32, have", or has found its verb."""
    goes_on = parse.has_tag(segment[:1], "CCONJ") or parse.has_word(segment[:1], ("ainsi",))
    return goes_on or bool(_main_verb(parse, segment))


def _names(parse: Parse, role: Segment, apposition: Segment) -> bool:
    is_person = len(apposition) > 1 and all(parse.tokens[index].entity in PEOPLE for index in apposition)
    return is_person and parse.has_word(role[:4], ROLES)


def _resumed(parse: Parse, predicate: Segment, later: list[Segment]) -> Segment:
    """Past an insertion: "has opened, in Lyon, a school"."""
    if parse.tokens[predicate[-1]].tag in VERBAL and len(later) > 1 and later[1]:
        is_insertion = not later[0] or parse.tokens[later[0][0]].tag == "ADP"
        if is_insertion and (not later[0] or parse.tokens[later[1][0]].tag in ("DET", "SCONJ", "NUM", "PUNCT")):
            return predicate + later[1]
    elif any(one and _is_an_object(parse, one, predicate) for one in later[:2]):
        return []
    return predicate


def _is_an_object(parse: Parse, segment: Segment, predicate: Segment) -> bool:
    after_verb = next((one for one in predicate if parse.tokens[one].tag not in ("VERB", "AUX", "ADV", "PRON")), 0)
    is_active = not parse.has_word(predicate, ("est", "sont", "été", "être"))
    if is_active and parse.tokens[after_verb].tag == "ADP" and parse.lower(segment[0]) in ("un", "une"):
        return True
    return any(parse.tokens[one].dep in ("obj", "dobj") and parse.tokens[one].head in predicate for one in segment[:3])


def _shortened(parse: Parse, segments: list[Segment], subjects: list[Part], predicate: Segment) -> Iterator[Clause]:
    if not predicate:
        return
    verb = next(index for index in predicate if parse.tokens[index].tag in VERBAL)
    predicates = predicate_endings(parse, predicate)
    if [parse.lower(index) for index in predicate[:2]] in _PASSIVES:
        passives = [one for one in predicates if _is_participle(parse, one.tokens[2:])]
        predicates += [Part(one.tokens[2:], one.doubt + 2 * (len(one.tokens) == 3)) for one in passives]
    if parse.lang == "en":  # an English headline does without its first article
        subjects += [Part(one.tokens[1:], one.doubt) for one in subjects if _starts_with_an_article(parse, one.tokens)]
    sources = [[], *(part.tokens for segment in segments for part in _source(parse, segment))]
    for subject, rest, source in product(subjects, predicates, sources):
        kept = subject.tokens + rest.tokens
        if source and source[0] <= kept[-1] and source[-1] >= kept[0]:
            continue
        tokens = tuple(sorted(kept + source))
        if _keeps_the_claim(parse, segments, tokens, verb):
            doubt = subject.doubt + rest.doubt + _doubt_of_a_subject(parse, subject.tokens)
            doubt += "Tense=Imp" in parse.tokens[verb].morph  # the background, not the news
            yield Clause(tokens, verb, doubt, max(kept[0], source[0]) if source else None)


def _doubt_of_a_subject(parse: Parse, subject: Segment) -> int:
    """Out of its text, "the victim" or "this group" names nobody."""
    if parse.lower(subject[0]) in POINTING_BACK:
        return 4
    if parse.lower(subject[0]) in WRITERS:  # "I would like a quote" says no more than "Quote"
        return 5
    return 2 * (len(subject) == 2 and parse.lower(subject[0]) in DEFINITE and not parse.is_name(subject[1]))


def _starts_with_an_article(parse: Parse, words: Segment) -> bool:
    is_single = len(words) > 1 and not parse.has_tag(words, "CCONJ")
    return is_single and parse.lower(words[0]) in ("the", "a", "an") and parse.lower(words[1]) not in QUANTITIES


def _is_participle(parse: Parse, words: Segment) -> bool:
    return bool(words) and "VerbForm=Part" in parse.tokens[words[0]].morph


def _source(parse: Parse, segment: Segment) -> list[Part]:
    """Whose claim it is: "selon la police", "officials said"."""
    if segment and _is_source(parse, segment[0]):
        return [part for part in subject_endings(parse, segment) if len(part.tokens) <= _LONGEST_SOURCE]
    is_short = 1 < len(segment) <= _LONGEST_SOURCE
    says = parse.has_word(segment, CLAIMING)
    return [Part(segment, 0)] if is_short and says and not parse.has_tag(segment, "PRON") else []


def _is_source(parse: Parse, index: int) -> bool:
    if index == parse.sentence(index)[0] and parse.lower(index) == "pour":  # "Pour Anne Roy, la loi est inutile"
        return any(token.entity in (*PEOPLE, "ORG") for token in parse.tokens[index + 1 : index + 3])
    return parse.lower(index) in SOURCES or (parse.lower(index), parse.lower(index + 1)) == ("d'", "après")


def _keeps_the_claim(parse: Parse, segments: list[Segment], kept: tuple[int, ...], verb: int) -> bool:
    is_hearsay = "Mood=Cnd" in parse.tokens[verb].morph  # the French conditional already says so
    for segment in filter(None, segments):
        is_touched, in_own_clause = not set(segment).isdisjoint(kept), False
        for index in (index for index in segment if index not in kept):
            word, token = parse.lower(index), parse.tokens[index]
            in_own_clause = in_own_clause or word in RELATIVES
            if word in CONDITIONS or (_is_source(parse, index) and not is_hearsay):
                return False
            if word in CLAIMING and token.tag == "VERB" and not (in_own_clause or is_hearsay):
                return False
            if is_touched and not in_own_clause and (word in NEGATIONS or (word in HEDGES and index < verb)):
                return False
    return True
