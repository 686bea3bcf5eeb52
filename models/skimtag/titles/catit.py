"""CATIT: pair the text's 3 best nouns with its 10 commonest adjectives, and let search choose."""

import math
from collections import Counter
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from itertools import product

from skimtag.text.tagging import Token
from skimtag.text.words import words
from skimtag.titles import measures
from skimtag.titles.evidence import Answer, Corpus, Notebook, Query, Verdict
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.surface import capitalised

NOUNS, ADJECTIVES = 3, 10
MAX_WORDS = 3000  # of a text that are tagged


@dataclass
class Term:
    form: str  # as written in the middle of a sentence
    positions: list[int] = field(default_factory=list)
    morph: str = ""


@dataclass
class Terms:
    """A text's common nouns and adjectives, inflected, in order of appearance."""

    nouns: dict[str, Term]
    adjectives: dict[str, Term]
    length: int

    @classmethod
    def of(cls, tokens: Sequence[Token], noise: set[int]) -> "Terms":
        found: dict[str, dict[str, Term]] = {"NOUN": {}, "ADJ": {}}
        kept = [(index, token) for index, token in enumerate(tokens) if token.is_word]
        for position, (index, token) in enumerate(kept):
            usable = len(token.text) > 1 and token.text.replace("-", "").isalpha() and index not in noise
            if token.tag in found and usable:
                opens = position == 0 or kept[position - 1][1].sentence != token.sentence
                form = token.lower if opens and token.text.istitle() else token.text
                term = found[token.tag].setdefault(token.lower, Term(form, morph=token.morph))
                term.positions.append(position)
                if token.text == token.lower:
                    term.form = token.text
        return cls(found["NOUN"], found["ADJ"], len(kept))

    def counts(self) -> Counter[str]:
        terms = [*self.nouns.items(), *self.adjectives.items()]
        return Counter(word for text, term in terms for word in words(text) * len(term.positions))


@dataclass(frozen=True)
class Pair:
    noun: Term
    adjective: Term
    distance: int
    noun_weight: float
    adjective_weight: float

    @property
    def promise(self) -> float:
        """The score's upper bound, reached when the cosine is 1."""
        return measures.distance_coefficient(self.distance) * self.noun_weight * self.adjective_weight

    def orders(self, lang: str) -> list[str]:
        """Both word orders: first the one that the text has, else the language's usual one."""
        noun, adjective = self.noun, self.adjective
        noun_first = lang == "fr"
        if self.distance == 0:
            noun_first = any(position + 1 in adjective.positions for position in noun.positions)
        both = [f"{noun.form} {adjective.form}", f"{adjective.form} {noun.form}"]
        return both if noun_first else both[::-1]


def pairs(terms: Terms, lexicon: Lexicon, corpus: Corpus) -> list[Pair]:
    """Up to 30 candidates, the most promising first. Adjectives are chosen by TF but scored by TF-IDF."""

    def weight(term: Term) -> float:
        rarest = max(lexicon.idf(word, corpus) for word in words(term.form))
        return measures.tf_idf(len(term.positions), terms.length, rarest)

    nouns = sorted(terms.nouns.values(), key=lambda term: -weight(term))[:NOUNS]
    adjectives = sorted(terms.adjectives.values(), key=lambda term: -len(term.positions))[:ADJECTIVES]
    found = [
        Pair(noun, adjective, _distance(noun, adjective), weight(noun), weight(adjective))
        for noun, adjective in product(nouns, adjectives)
        if noun.form.lower() != adjective.form.lower()
    ]
    return sorted(found, key=lambda pair: -pair.promise)


def _distance(noun: Term, adjective: Term) -> int:
    return min(abs(one - other) for one, other in product(noun.positions, adjective.positions)) - 1


@dataclass
class Catit:
    """One document's candidates, and the answers so far."""

    lang: str
    terms: Terms
    lexicon: Lexicon
    notebook: Notebook
    measure: str
    k: float

    def __post_init__(self) -> None:
        self._text = self.terms.counts()

    def rank(self, corpus: Corpus, exhaustive: bool) -> Generator[list[Query], Sequence[Answer], list[Verdict]]:
        candidates = pairs(self.terms, self.lexicon, corpus)
        if exhaustive:
            yield from self.notebook.ask(
                query for pair in candidates for query in self._word_queries(pair) + self._pair_queries(pair)
            )
        else:
            yield from self._ask_while_one_can_win(candidates)
        verdicts = [self._judge(pair) for pair in candidates]
        # The sort is stable, so pairs with no score stay in order of promise.
        return sorted(verdicts, key=lambda one: (not one.validated, -_score(one)))

    def _ask_while_one_can_win(self, candidates: list[Pair]) -> Generator[list[Query], Sequence[Answer], None]:
        best = 0.0
        for pair in candidates:
            if pair.promise <= best or self.notebook.failure:
                break
            yield from self.notebook.ask(self._pair_queries(pair))
            _, found = self._better_order(pair)
            if found.hits and pair.promise * math.log2(1 + self._similarity(found)) > best:
                yield from self.notebook.ask(self._word_queries(pair))
                if (verdict := self._judge(pair)).validated:
                    best = _score(verdict)

    def _pair_queries(self, pair: Pair) -> list[Query]:
        return [Query.of(self.lang, order, snippets=True) for order in pair.orders(self.lang)]

    def _word_queries(self, pair: Pair) -> list[Query]:
        return [Query.of(self.lang, pair.noun.form), Query.of(self.lang, pair.adjective.form)]

    def _better_order(self, pair: Pair) -> tuple[str, Answer]:
        answers = [self.notebook[query] for query in self._pair_queries(pair)]
        return max(zip(pair.orders(self.lang), answers, strict=True), key=lambda order: order[1].hits or 0)

    def _similarity(self, found: Answer) -> float:
        return self.lexicon.similarity(self._text, found.context)

    def _judge(self, pair: Pair) -> Verdict:
        title, found = self._better_order(pair)
        noun, adjective = (self.notebook[query].hits for query in self._word_queries(pair))
        association = 0.0 if found.hits == 0 else None
        if found.hits and noun is not None and adjective is not None:
            association = measures.MEASURES[self.measure](found.hits, noun, adjective)
        similarity = self._similarity(found)
        factors = {
            "hits": found.hits,
            "noun_hits": noun,
            "adjective_hits": adjective,
            self.measure: association,
            "k": self.k,
            "distance": pair.distance,
            "noun_tfidf": pair.noun_weight,
            "adjective_tfidf": pair.adjective_weight,
            "cosine": similarity,
            "score": measures.catit(pair.promise, association or 0.0, similarity, self.k),
        }
        return Verdict(capitalised(title), (association or 0.0) > self.k, factors)


def _score(verdict: Verdict) -> float:
    score: float | None = verdict.factors["score"]
    return -math.inf if score is None else score
