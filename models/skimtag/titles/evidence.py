"""What a titler asks of a search service, and what it makes of the answers."""

from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from skimtag.text.words import words

NOT_CONFIRMED = "not_confirmed"


class Query(NamedTuple):
    """How many documents hold this exact phrase? It has only lower-case letters, digits and single spaces."""

    lang: str
    phrase: str
    snippets: bool = False

    @classmethod
    def of(cls, lang: str, text: str, snippets: bool = False) -> "Query":
        return cls(lang, " ".join(words(text)), snippets)


class Answer(NamedTuple):
    """A count of None is unknown, not zero; `failure` then says why."""

    hits: int | None
    context: Mapping[str, int] = {}  # how often each word is in the top ten snippets
    failure: str | None = None

    @classmethod
    def of(cls, hits: int, snippets: Iterable[str] = ()) -> "Answer":
        return cls(hits, Counter(word for snippet in snippets for word in words(snippet)))


class Corpus(NamedTuple):
    """Document frequencies in the articles seen so far."""

    documents: int = 0
    frequencies: Mapping[str, int] = {}


@dataclass(slots=True)
class TitleResult:
    """`candidates` holds the counts and factors behind each title that was weighed, best first."""

    lang: str
    title: str | None
    strategy: str
    model: str
    validated: bool = False
    degraded: str | None = None
    alternatives: list[str] = field(default_factory=list)
    candidates: list[dict[str, Any]] = field(default_factory=list)


@dataclass(slots=True)
class Verdict:
    title: str
    validated: bool
    factors: dict[str, Any]


class Notebook:
    """The answers given for one document. No query is asked twice, and none past the cap."""

    def __init__(self, cap: int | None) -> None:
        self._answers: dict[Query, Answer] = {}
        self._cap = cap
        self.failure: str | None = None

    def ask(self, queries: Iterable[Query]) -> Generator[list[Query], Sequence[Answer], None]:
        new = [query for query in dict.fromkeys(queries) if query not in self._answers]
        if self._cap is not None and len(new) > self.room:
            new, self.failure = new[: self.room], self.failure or "query_cap"
        if new:
            answers = yield new
            self._answers.update(zip(new, answers, strict=True))
            unknown = (answer.failure or "search_failed" for answer in answers if answer.hits is None)
            self.failure = self.failure or next(unknown, None)

    @property
    def room(self) -> int:
        return 1 << 30 if self._cap is None else self._cap - len(self._answers)

    def __getitem__(self, query: Query) -> Answer:
        return self._answers.get(query, Answer(None))
