"""Well-formed title candidates: noun phrases of every size, names, and shortened clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from skimtag.text.words import words
from skimtag.titles.clauses import clauses
from skimtag.titles.grammar import (
    ANNOUNCING,
    DEFINITE,
    FUNCTION_WORDS,
    LIGHT_NOUNS,
    NEGATIONS,
    NEVER_HEADS,
    ROLES,
    SOURCES,
    TIMES,
)
from skimtag.titles.parse import NOMINAL, PEOPLE, PLACES, VERBAL, Parse
from skimtag.titles.pruning import Pruner
from skimtag.titles.requests import requests
from skimtag.titles.surface import write, write_clause

_PART_OF_ANOTHER = ("compound", "flat:name", "fixed", "amod", "nummod", "poss", "case", "det", "advmod", "mark")
_PRICE_OF_A_WORD = 0.15  # about half a good title's ROUGE: a less likely word lowers it
_IN_A_CLAUSE = ("lorsque", "quand", "what", "i", "we", "je", "j'")
_WHERE = frozenset({"à", "en", "au", "aux", "dans", "in"})


@dataclass(frozen=True, slots=True)
class Candidate:
    title: str
    tokens: tuple[int, ...]
    head: int
    is_clause: bool
    has_topic: bool = False
    doubt: int = 0  # how many of its cuts may have lost something needed


def candidates(parse: Parse, worth: Sequence[float], kind: str, max_words: int) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    for one in chain(_clauses(parse, kind), _phrases(parse, worth, max_words)):
        if len(one.title.split()) <= max_words:
            found.setdefault(one.title.lower(), one)
    plain = list(found.values())
    return plain + list(_under_a_topic(parse, plain, worth, max_words)) if kind == "article" else plain


def _clauses(parse: Parse, kind: str) -> Iterator[Candidate]:
    for clause in chain(clauses(parse, kind), requests(parse) if kind == "email" else ()):
        if title := write_clause(parse, clause.tokens, clause.pause):
            yield Candidate(title, clause.tokens, clause.verb, is_clause=True, doubt=clause.doubt)


def _phrases(parse: Parse, worth: Sequence[float], max_words: int) -> Iterator[Candidate]:
    pruner = Pruner(parse, worth, max_words)
    for head in _heads(parse):
        for cut in pruner.cuts(head, pruner.phrase_role).values():
            kept = tuple(sorted(cut.tokens))
            if _says_something(parse, kept) and (title := write(parse, kept)):
                yield Candidate(title, kept, head, is_clause=False)


def _under_a_topic(parse: Parse, found: list[Candidate], worth: Sequence[float], max_words: int) -> Iterator[Candidate]:
    """As in "Lyon: a tram has derailed"."""

    def gain(candidate: Candidate) -> float:
        return sum(worth[index] - _PRICE_OF_A_WORD for index in candidate.tokens)

    best_first = sorted(found, key=gain, reverse=True)
    statements = [one for one in best_first if one.is_clause][:10]
    for topic in [one for one in best_first if gain(one) > 0 and _is_topic(parse, one, worth)][:2]:
        is_a_place = parse.tokens[topic.head].entity in PLACES
        for clause in statements:
            if is_a_place and not _is_its_place(parse, topic.head, clause):
                continue
            opening = parse.tokens[clause.tokens[0]]
            keeps_its_capital = parse.lang == "en" or (
                opening.tag != "DET" and bool(opening.entity or opening.tag == "PROPN")
            )
            rest = clause.title if keeps_its_capital else clause.title[0].lower() + clause.title[1:]
            title = f"{topic.title}{' :' if parse.lang == 'fr' else ':'} {rest}"
            if len(title.split()) <= max_words and (set(words(topic.title)) - FUNCTION_WORDS).isdisjoint(words(rest)):
                yield replace(clause, title=title, tokens=clause.tokens + topic.tokens, has_topic=True)


def _is_its_place(parse: Parse, place: int, clause: Candidate) -> bool:
    """Rather than where something else in the sentence happened."""
    if place not in parse.sentence(clause.head):
        return False
    between = range(clause.tokens[-1] + 1, place) if place > clause.head else range(parse.sentence(place)[0], place)
    has_its_own = any(parse.tokens[index].entity in PLACES for index in clause.tokens if index < clause.head)
    is_near = place > clause.head or len(between) <= 3
    return is_near and not has_its_own and not parse.has_tag(between, *VERBAL)


def _is_topic(parse: Parse, candidate: Candidate, worth: Sequence[float]) -> bool:
    """Where it happened, or a very likely subject. Never a person: that would read as a quotation or an accusation."""
    tokens = [parse.tokens[index] for index in candidate.tokens]
    if (
        candidate.is_clause
        or len(tokens) > 3
        or any(one.entity in PEOPLE or one.lower in ROLES or one.tag == "NUM" for one in tokens)
    ):
        return False
    if all(token.entity in PLACES for token in tokens):
        first = candidate.tokens[0]
        return parse.lower(first - 1 - (parse.lower(first - 1) in DEFINITE - _WHERE)) in _WHERE
    before = {parse.lower(index) for index in range(candidate.tokens[0] - 4, candidate.tokens[0])}
    if not before.isdisjoint(ROLES | ANNOUNCING | SOURCES):  # part of a job title, or a newspaper
        return False
    is_repeated = all(sum(other.lower == token.lower for other in parse.tokens) > 1 for token in tokens)
    is_term = (parse.lang == "fr" and len(tokens) > 1) or parse.is_name(candidate.head)
    return worth[candidate.head] > 0.4 and is_term and (is_repeated or candidate.head in parse.quote)


def _heads(parse: Parse) -> Iterator[int]:
    for index, token in enumerate(parse.tokens):
        if index in parse.bracketed:
            continue
        is_noun = token.tag in NOMINAL and token.dep not in _PART_OF_ANOTHER and len(token.text) > 1
        is_noun = is_noun and not _is_bound(parse, index)
        # As a title, "agreement on prices" would say the opposite of "they reached no agreement on prices".
        if is_noun and not _is_denied(parse, index):
            yield index


def _is_bound(parse: Parse, index: int) -> bool:
    """Whether the noun means something else outside its expression."""
    word = parse.lower(index)
    if parse.lang == "fr" and parse.lower(index - 1) in ("en", "à", "par", "sous") and not parse.is_name(index):
        return True  # "en marge du sommet"
    if parse.is_name(index) and not ROLES.isdisjoint(map(parse.lower, range(index - 3, index - 1))):
        return parse.tokens[index].entity not in PEOPLE  # "ministre du Travail"
    return word in NEVER_HEADS or word in TIMES or (word == "homme" and parse.lower(index - 3) == "droits")


def _is_denied(parse: Parse, index: int) -> bool:
    return any(parse.lower(child) in NEGATIONS for above in parse.ancestors(index) for child in parse.children[above])


def _runs_on(parse: Parse, left: int, right: int) -> bool:
    """Whether a wrong parse has joined a date or a second phrase to a noun, with no preposition."""
    after = parse.tokens[right]
    opens = after.tag == "DET" and after.lower not in ("des", "du", "de", "d'") and parse.lower(right + 1) != "plus"
    is_counted = after.tag == "NUM" and not after.text.isdigit()
    is_date = after.lower in TIMES and after.lower.endswith(("di", "dimanche"))
    return parse.tokens[left].tag in NOMINAL and not parse.is_name(right) and (opens or is_counted or is_date)


def _says_something(parse: Parse, kept: tuple[int, ...]) -> bool:
    if parse.lang == "fr" and any(_runs_on(parse, *pair) for pair in pairwise(kept)):
        return False
    nouns = [index for index in kept if parse.tokens[index].tag in NOMINAL]
    if parse.tokens[kept[0]].tag in ("ADP", "ADV") and parse.lower(kept[0]) not in NEGATIONS:
        return False
    if any(parse.tokens[index].tag == "SCONJ" or parse.lower(index) in _IN_A_CLAUSE for index in kept):
        return False
    return any(parse.lower(index) not in LIGHT_NOUNS and not parse.is_time(index) for index in nouns)
