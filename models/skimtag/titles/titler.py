"""The titler: it names the queries that it needs, is given the answers, and ranks."""

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field

from skimtag.errors import PipelineMissingError
from skimtag.storage import StrPath
from skimtag.text.language import detect_language, unsupported
from skimtag.text.prose import plain
from skimtag.text.tagging import TAGGER
from skimtag.text.words import has_word
from skimtag.titles import catit
from skimtag.titles.best import Best, Finalist, shortlist
from skimtag.titles.evidence import NOT_CONFIRMED, Answer, Corpus, Notebook, Query, TitleResult, Verdict
from skimtag.titles.features import Reading
from skimtag.titles.lexicon import NO_CORPUS
from skimtag.titles.measures import MEASURES
from skimtag.titles.model import TitleModel
from skimtag.titles.parse import Parse, noisy_tokens
from skimtag.titles.shortener.search import Lead
from skimtag.titles.source import first_words, lead, source_of
from skimtag.titles.surface import MAX_CHARS, capitalised

MAX_WORDS = {"article": 12, "email": 8}
# Whole sentences are parsed until this many words are reached. More gave no better titles.
PARSED_WORDS = {"article": 70, "email": 32}
DEFAULT_MAX_QUERIES = 60  # CATIT needs about 27 on average, but a cap of 30 changes one winner in eight
_ALTERNATIVES = 3

Search = Callable[[list[Query]], Sequence[Answer]]
Inquiry = Generator[list[Query], Sequence[Answer], TitleResult]


@dataclass
class Draft:
    """All that tagging gives. It can be pickled, so tagging can run in another process."""

    lang: str
    kind: str
    finalists: list[Finalist] = field(default_factory=list)
    content: Counter[str] = field(default_factory=Counter)
    terms: catit.Terms | None = None
    degraded: str | None = None


def read_lead(text: str, lang: str, kind: str) -> Reading | None:
    sentences = lead(text, kind, PARSED_WORDS[kind])
    return Reading.of(Parse(sentences, TAGGER.tag(sentences, lang), lang), text) if sentences else None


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
        self._strategy, self._max_words, self._exhaustive = strategy, max_words, exhaustive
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
        if kind not in MAX_WORDS:
            raise ValueError(f"kind must be 'article' or 'email', found {kind!r}")
        source = source_of(text, kind)
        lang = lang or detect_language(source.text)
        draft = Draft(lang, kind, degraded=unsupported(lang) if has_word(source.text) else "no_words")
        limit = min(self._max_words or MAX_WORDS[kind], MAX_WORDS[kind])
        if not tagging:
            draft.degraded = draft.degraded or "tagger_failed"
        if not draft.degraded and not source.is_title:
            try:
                if self._strategy == "catit":
                    sentences = lead(source.text, kind, catit.MAX_WORDS)
                    tokens = TAGGER.tag(sentences, lang, parse=False)
                    draft.terms = catit.Terms.of(tokens, noisy_tokens(sentences, tokens))
                    draft.content = draft.terms.counts()
                    return draft
                self._shortlist(draft, source.text, limit)
            except PipelineMissingError:
                draft.degraded = "pipeline_missing"
        if not draft.finalists and has_word(source.text):
            sentences = (
                [source.text] if source.is_title else [*lead(source.text, kind, PARSED_WORDS[kind]), source.text]
            )
            last_resort = next(word for word in plain(source.text).split() if has_word(word))
            title = first_words(sentences, limit) or capitalised(last_resort[:MAX_CHARS])
            draft.finalists = [Finalist(title, 0.0, "")]
        return draft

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

    def _shortlist(self, draft: Draft, text: str, limit: int) -> None:
        reading = read_lead(text, draft.lang, draft.kind)
        if reading is None:
            return
        lexicon, ranker = self._model.lexicons[draft.lang], self._model.rankers[draft.kind]
        encoded = Lead(self._model.shortener, reading.parse)
        chances = ranker.chances(reading, encoded, lexicon)
        found = ranker.propose(encoded, chances, draft.kind, limit)
        draft.finalists = shortlist(reading.parse, ranker.rank(reading, lexicon, chances, found, draft.kind), chances)
        parts = zip(reading.parse.tokens, reading.parse.parts, strict=True)
        tagged = {word for token, part in parts if token.tag in ("NOUN", "PROPN", "ADJ") for word in part}
        draft.content.update(
            {word: count for word, count in reading.counts.items() if word in tagged or word in lexicon.content_words}
        )
