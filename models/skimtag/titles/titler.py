"""The titler: it names the queries that it needs, is given the answers, and ranks."""

from collections.abc import Callable, Generator, Sequence

from skimtag.storage import StrPath
from skimtag.titles import catit
from skimtag.titles.best import Best
from skimtag.titles.drafting import MAX_WORDS, PARSED_WORDS, Draft, Drafter, read_lead
from skimtag.titles.evidence import NOT_CONFIRMED, Answer, Corpus, Notebook, Query, TitleResult, Verdict
from skimtag.titles.lexicon import NO_CORPUS
from skimtag.titles.measures import MEASURES
from skimtag.titles.model import TitleModel

__all__ = ["DEFAULT_MAX_QUERIES", "MAX_WORDS", "PARSED_WORDS", "Draft", "Inquiry", "Search", "Titler", "read_lead"]

DEFAULT_MAX_QUERIES = 60  # CATIT needs about 27 on average, but a cap of 30 changes one winner in eight
_ALTERNATIVES = 3

Search = Callable[[list[Query]], Sequence[Answer]]
Inquiry = Generator[list[Query], Sequence[Answer], TitleResult]


class Titler:
    """Gives a French or English text a short title, in the text's own words.

    Parameters
    ----------
    model : folder, optional
        From `skimtag train titles`. By default, the starter model.
    strategy : "best" or "catit"
    max_words : int, optional
        By default 12 for an article and 8 for an email.
    exhaustive : bool
        For "catit": ask every query that the paper asks.
    measure : "dice", "mi", "mi3" or "count"
        For "catit": how a noun and an adjective are found to belong together.
    k : float, optional
        The least value of that measure that confirms a title. By default, the model's.
    max_queries : int
        The cap for one document, unless `exhaustive`.
    """

    def __init__(
        self,
        model: StrPath | TitleModel | None = None,
        *,
        strategy: str = "best",
        max_words: int | None = None,
        exhaustive: bool = False,
        measure: str = "dice",
        k: float | None = None,
        max_queries: int = DEFAULT_MAX_QUERIES,
    ) -> None:
        if strategy not in ("best", "catit"):
            raise ValueError(f"strategy must be 'best' or 'catit', found {strategy!r}")
        if measure not in MEASURES:
            raise ValueError(f"measure must be one of {', '.join(MEASURES)}, found {measure!r}")
        if max_words is not None and max_words < 2:
            raise ValueError(f"max_words must be at least 2, found {max_words}")
        self._model = model if isinstance(model, TitleModel) else TitleModel.load(model)
        self._strategy, self._exhaustive = strategy, exhaustive
        self._drafter = Drafter(self._model, strategy, max_words)
        self._measure = measure if strategy == "catit" else "dice"
        self._k = k
        self._max_queries = None if exhaustive else max_queries

    def title(
        self, text: str, lang: str | None = None, kind: str = "article", search: Search | None = None
    ) -> TitleResult:
        """`search` answers a list of queries, in order. Without it the title is not validated."""
        inquiry = self.inquire(self.draft(text, lang, kind))
        try:
            queries = next(inquiry)
            while True:
                queries = inquiry.send(
                    search(queries) if search else [Answer(None, failure="no_search")] * len(queries)
                )
        except StopIteration as end:
            result: TitleResult = end.value
            return result

    def draft(self, text: str, lang: str | None = None, kind: str = "article", *, tagging: bool = True) -> Draft:
        """The slow half of `title`, which needs no search. Without `tagging` it gives the text's first words."""
        return self._drafter.drafts([(text, lang, kind)], tagging=tagging)[0]

    def drafts(self, documents: Sequence[tuple[str, str | None, str]]) -> list[Draft]:
        """`draft` for each text, language and kind. About 16 at once take a third less time."""
        return self._drafter.drafts(documents)

    def inquire(self, draft: Draft, corpus: Corpus = NO_CORPUS) -> Inquiry:
        """The other half: a generator that yields lists of queries, is sent their answers, and returns the result."""
        notebook = Notebook(self._max_queries)
        verdicts = [Verdict(finalist.title, False, {}) for finalist in draft.finalists]
        if not draft.degraded:
            lexicon = self._model.lexicons[draft.lang]
            k = self._model.thresholds[draft.lang][self._measure] if self._k is None else self._k
            if draft.terms is not None:
                method = catit.Catit(draft.lang, draft.terms, lexicon, notebook, self._measure, k)
                verdicts = yield from method.rank(corpus, self._exhaustive)
            else:
                weights = self._model.rankers[draft.kind].search_weights.tolist()
                verdicts = yield from Best(draft.lang, draft.content, lexicon, notebook, weights, k).rank(
                    draft.finalists
                )
        result = TitleResult(
            draft.lang, None, self._strategy, self._model.name, degraded=draft.degraded or "no_candidate"
        )
        if verdicts:
            winner, *others = verdicts
            result.title, result.validated = winner.title, winner.validated
            result.degraded = None if winner.validated else draft.degraded or notebook.failure or NOT_CONFIRMED
            result.alternatives = [one.title for one in others if one.validated or draft.terms is None][:_ALTERNATIVES]
            result.candidates = [{"title": one.title, "validated": one.validated, **one.factors} for one in verdicts]
        return result
