"""Well-formed title candidates: noun phrases of every size, names, and for news the lead clause, shortened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skimtag.text.words import words
from skimtag.titles.grammar import (
    ANNOUNCING,
    CLAIMING,
    DEFINITE,
    FIRST_AND_SECOND_PERSON,
    FUNCTION_WORDS,
    LIGHT_NOUNS,
    NEGATIONS,
    NEVER_HEADS,
    POINTING_BACK,
    ROLES,
    SENTENCE_HEDGES,
    TIMES,
)
from skimtag.titles.parse import Parse
from skimtag.titles.pruning import NOMINAL, PEOPLE, SUBJECTS, Pruner
from skimtag.titles.surface import write

_PART_OF_ANOTHER = ("compound", "flat:name", "fixed", "amod", "nummod", "poss", "case", "det", "advmod", "mark")
_PRICE_OF_A_WORD = 0.15  # about half a good title's ROUGE: a less likely word lowers it
_WHERE = frozenset({"à", "en", "au", "aux", "dans", "in"})
_ASIDES = ("acl:relcl", "relcl", "acl", "appos", "advcl", "conj", "parataxis")


@dataclass(frozen=True, slots=True)
class Candidate:
    title: str
    tokens: tuple[int, ...]
    head: int
    is_clause: bool
    has_topic: bool = False


def candidates(parse: Parse, worth: Sequence[float], kind: str, max_words: int) -> list[Candidate]:
    pruner = Pruner(parse, worth, max_words)
    found: dict[str, Candidate] = {}
    for head, is_clause in _heads(parse, kind):
        for cut in pruner.cuts(head, pruner.clause_role if is_clause else pruner.phrase_role).values():
            kept = tuple(sorted(cut.tokens))
            sound = _keeps_the_claim(parse, kept) if is_clause else _says_something(parse, kept)
            title = write(parse, kept) if sound else None
            if title and len(title.split()) <= max_words:
                found.setdefault(title.lower(), Candidate(title, kept, head, is_clause))
    plain = list(found.values())
    return plain + list(_under_a_topic(parse, plain, worth, max_words)) if kind == "article" else plain


def _under_a_topic(parse: Parse, found: list[Candidate], worth: Sequence[float], max_words: int) -> Iterator[Candidate]:
    """As in "Lyon: a tram has derailed"."""

    def gain(candidate: Candidate) -> float:
        return sum(worth[index] - _PRICE_OF_A_WORD for index in candidate.tokens)

    best_first = sorted(found, key=gain, reverse=True)
    clauses = [one for one in best_first if one.is_clause][:10]
    for topic in [one for one in best_first if gain(one) > 0 and _is_topic(parse, one, worth)][:2]:
        for clause in clauses:
            opening = parse.tokens[clause.tokens[0]]
            keeps_its_capital = parse.lang == "en" or (
                opening.tag != "DET" and bool(opening.entity or opening.tag == "PROPN")
            )
            rest = clause.title if keeps_its_capital else clause.title[0].lower() + clause.title[1:]
            title = f"{topic.title}{' :' if parse.lang == 'fr' else ':'} {rest}"
            if len(title.split()) <= max_words and (set(words(topic.title)) - FUNCTION_WORDS).isdisjoint(words(rest)):
                yield Candidate(title, clause.tokens + topic.tokens, clause.head, True, has_topic=True)


def _is_topic(parse: Parse, candidate: Candidate, worth: Sequence[float]) -> bool:
    """Where it happened, or a very likely subject. Never a person: that would read as a quotation or an accusation."""
    tokens = [parse.tokens[index] for index in candidate.tokens]
    if (
        candidate.is_clause
        or len(tokens) > 3
        or any(one.entity in PEOPLE or one.lower in ROLES or one.tag == "NUM" for one in tokens)
    ):
        return False
    if all(token.entity in ("LOC", "GPE") for token in tokens):
        first = candidate.tokens[0]
        return parse.lower(first - 1 - (parse.lower(first - 1) in DEFINITE - _WHERE)) in _WHERE
    return worth[candidate.head] > 0.4 and (len(tokens) > 1 or parse.is_name(candidate.head))


def _heads(parse: Parse, kind: str) -> Iterator[tuple[int, bool]]:
    for index, token in enumerate(parse.tokens):
        if index in parse.bracketed:
            continue
        is_noun = token.tag in NOMINAL and token.dep not in _PART_OF_ANOTHER and len(token.text) > 1
        is_noun = is_noun and not _is_bound(parse, index)
        # As a headline, "agreement on prices" would say the opposite of "they reached no agreement on prices".
        if is_noun and not (kind == "article" and _is_denied(parse, index)):
            yield index, False
        if kind == "article" and _is_main_clause(parse, index):
            yield index, True


def _is_bound(parse: Parse, index: int) -> bool:
    """Whether the noun means something else outside its expression."""
    word = parse.lower(index)
    return word in NEVER_HEADS or word in TIMES or (word == "homme" and parse.lower(index - 3) == "droits")


def _is_denied(parse: Parse, index: int) -> bool:
    return any(parse.lower(child) in NEGATIONS for above in parse.ancestors(index) for child in parse.children[above])


def _is_main_clause(parse: Parse, index: int) -> bool:
    token = parse.tokens[index]
    governor = parse.tokens[token.head]
    announced = token.dep == "ccomp" and governor.lower in ANNOUNCING and not _is_denied(parse, index)
    # With no conjunction, a clause that has its own subject stands alone, whatever the parser hangs it on.
    side_by_side = token.dep in ("advcl", "conj", "parataxis", "acl", "dep") and governor.head == token.head
    opens = parse.left_edge(index)
    side_by_side = (
        side_by_side and not parse.with_dep(index, "mark") and parse.tokens[opens].tag not in ("SCONJ", "ADV", "PRON")
    )
    if not (token.head == index or announced or side_by_side) or index in parse.quote:
        return False
    subjects = parse.with_dep(index, *SUBJECTS)
    if (
        not 1 <= len(subjects) <= 2
        or subjects[-1] - subjects[0] > 1
        or subjects[0] > index
        or parse.tokens[subjects[0]].tag not in (*NOMINAL, "NUM")
    ):
        return False
    verbs = [index, *parse.with_dep(index, "aux", "auxpass", "aux:tense", "aux:pass", "cop")]
    is_question = parse.lower(parse.sentence(index)[-1]) == "?"
    return any("VerbForm=Fin" in parse.tokens[verb].morph for verb in verbs) and not is_question


def _keeps_the_claim(parse: Parse, kept: tuple[int, ...]) -> bool:
    """The parse can be wrong, so the words that were dropped are checked as well."""
    if any(parse.lower(index) in FIRST_AND_SECOND_PERSON and not parse.is_name(index) for index in kept):
        return False
    if parse.lower(kept[0]) in POINTING_BACK or (
        parse.tokens[kept[0]].tag == "ADP" and parse.lower(kept[0]) not in SENTENCE_HEDGES
    ):
        return False
    for index in parse.sentence(kept[0]):
        if index in kept or index in parse.bracketed:
            continue
        word = parse.lower(index)
        if word in SENTENCE_HEDGES or (word == "après" and parse.lower(index - 1) == "d'"):
            return False
        if word in CLAIMING and parse.tokens[index].tag == "VERB" and not _in_aside(parse, index, kept, own=False):
            return False
        if word in NEGATIONS and not _in_aside(parse, index, kept, own=True):
            return False
    return True


def _in_aside(parse: Parse, index: int, kept: tuple[int, ...], own: bool) -> bool:
    """Whether the word is in a clause of its own that the title leaves out whole."""
    if not own and parse.tokens[index].dep in ("acl", "acl:relcl", "relcl"):
        return True
    return any(above not in kept and parse.tokens[above].dep in _ASIDES for above in parse.ancestors(index))


def _says_something(parse: Parse, kept: tuple[int, ...]) -> bool:
    nouns = [index for index in kept if parse.tokens[index].tag in NOMINAL]
    if parse.tokens[kept[0]].tag in ("ADP", "ADV") and parse.lower(kept[0]) not in NEGATIONS:
        return False
    if any(parse.tokens[index].tag == "SCONJ" or parse.lower(index) in ("lorsque", "quand") for index in kept):
        return False
    return any(parse.lower(index) not in LIGHT_NOUNS and not parse.is_time(index) for index in nouns)
