"""The titler: tag in another process, put the library's questions to search, and grow the index."""

import asyncio
import logging
from collections.abc import Callable

from skimtag.text.language import LANGUAGES, detect_language
from skimtag.text.pipelines import find_transformer
from skimtag.text.words import has_word
from skimtag.titles.evidence import Answer, Corpus, TitleResult
from skimtag.titles.model import TitleModel
from skimtag.titles.titler import Draft, Titler
from skimtag_streams.agents.stage import Stage
from skimtag_streams.agents.tagger_process import Taggers
from skimtag_streams.agents.watched_model import WatchedModel
from skimtag_streams.decoding import needs_title
from skimtag_streams.errors import RecordError, UsageError
from skimtag_streams.messages import TITLES, Document, Queries, TitleMessage
from skimtag_streams.metrics import Metrics
from skimtag_streams.search.backend import Entry, SearchFailedError
from skimtag_streams.search.opening import index_path, open_backend, open_store
from skimtag_streams.search.searcher import Searcher, Subject
from skimtag_streams.search.sender import Account
from skimtag_streams.search.store import MICRO
from skimtag_streams.settings import Kind, Settings

log = logging.getLogger(__name__)
_QUERIES_PER_TITLE = 10


def load_titler(settings: Settings, folder: str | None) -> Titler:
    model = TitleModel.load(folder, light=settings.light)
    if not find_transformer() and settings.strategy == "best":
        if model.shortener.is_deep:
            log.warning("%s needs the transformer: run `skimtag setup`. Until then, titles are first words", folder)
        elif folder is None and not settings.light:
            log.info("`skimtag setup` fetches a transformer that gives better titles; --light silences this")
    return Titler(
        model,
        strategy=settings.strategy,
        max_words=settings.max_words,
        exhaustive=settings.exhaustive,
        measure=settings.measure,
        k=settings.k,
        max_queries=settings.max_queries,
    )


class TitleStage(Stage[TitleMessage]):
    name = "titler"
    topic = TITLES
    window = 64

    def __init__(self, settings: Settings, metrics: Metrics, *, grows_index: bool) -> None:
        self._settings, self._metrics, self._grows_index = settings, metrics, grows_index
        self._titler = WatchedModel(settings.title_model, lambda folder: load_titler(settings, folder), metrics)
        self._taggers = Taggers(settings.taggers)
        self._searcher: Searcher | None = None
        self._told_of_undeclared = False
        self.is_overloaded: Callable[[], bool] = lambda: False

    async def start(self) -> None:
        settings = self._settings
        if self._grows_index or settings.index or settings.search != "local" or index_path(settings).exists():
            store = open_store(settings)
            try:
                backend = open_backend(settings, read_only=not self._grows_index)
            except UsageError:
                await store.close()
                raise
            self._searcher = Searcher(backend, store, settings, self._metrics)
            if backend.rate:  # more titles at once would only wait for their turn past the deadline
                turns = backend.rate.requests / backend.rate.seconds * settings.search_deadline * backend.batch_size
                self.window = max(2, min(self.window, int(turns / _QUERIES_PER_TITLE)))
            try:
                await backend.edition()
            except SearchFailedError as error:
                log.warning("%s does not answer (%s): titles are unvalidated until it does", backend.name, error)
            await self.maintain()

    async def warm_up(self) -> None:
        for lang in LANGUAGES:
            drafts = (
                self._taggers.draft(self._titler.current, "A b.", lang, "article") for _ in range(self._taggers.count)
            )
            await asyncio.gather(*drafts)

    async def process(self, document: Document) -> TitleMessage | None:
        indexed = None
        if document.kind == "article" and self._index is not None:
            lang = document.lang or detect_language(document.text)
            indexed = self._index.index(Entry.of(document.id, lang, document.text))
        message = await self.title(document) if needs_title(document) else None
        if indexed is not None:  # waited for, so that a slow index holds the stream back rather than fills memory
            await indexed
        return message

    async def title(self, document: Document, *, explain: bool = False) -> TitleMessage:
        titler, kind = self._titler.current, document.kind or "article"
        text = document.text if has_word(document.text) else document.title
        draft = await self._taggers.draft(titler, text, document.lang, kind)
        account = self._searcher.open_account() if self._searcher else Account(0.0)
        try:
            result = await self._rank(titler, draft, document, account)
        finally:
            account.closed = True
        queries = Queries(account.sent, account.cached, account.cost / MICRO)
        message = TitleMessage(
            1, document.id, kind, result.lang, result.title, result.alternatives, result.strategy,
            result.validated, queries, result.model, result.degraded, document.meta,
        )  # fmt: skip
        if explain:
            message.candidates = result.candidates
        return message

    async def forget(self, kind: Kind | None, id: str) -> None:
        if kind == "article" and self._index is not None and not await self._index.index(Entry(id)):
            raise RecordError("index_failed", "the article could not be removed from the index")

    def observe(self, message: TitleMessage) -> None:
        self._metrics.queries_per_title.observe(message.queries.sent)

    async def maintain(self) -> None:
        await self._titler.refresh()
        if self._searcher:
            await self._searcher.sender.refresh_budget()

    async def close(self) -> None:
        await asyncio.to_thread(self._taggers.close)
        if self._searcher:
            await self._searcher.close()

    @property
    def _index(self) -> Searcher | None:
        return self._searcher if self._grows_index and self._searcher and self._searcher.backend.has_index else None

    async def _rank(self, titler: Titler, draft: Draft, document: Document, account: Account) -> TitleResult:
        reason = self._reason_not_to_search(document)
        searcher = None if reason else self._searcher
        subject, corpus = Subject(document.id, document.text), Corpus()
        if searcher and draft.terms:
            corpus = await searcher.corpus(draft.lang, draft.content, subject)
        inquiry = titler.inquire(draft, corpus)
        try:
            queries = next(inquiry)
            while True:
                unasked = [Answer(None, failure=reason)] * len(queries)
                queries = inquiry.send(await searcher.ask(queries, subject, account) if searcher else unasked)
        except StopIteration as end:
            result: TitleResult = end.value
            return result

    def _reason_not_to_search(self, document: Document) -> str | None:
        if self._searcher is None:
            return "no_index"
        is_outside = self._searcher.backend.is_outside
        if document.kind is None and (is_outside or self._grows_index) and not self._told_of_undeclared:
            self._told_of_undeclared = True
            log.warning(
                "records of no stated kind might be mail, so they reach neither the index nor an outside service; "
                "use --kind article or a `kind` field"
            )
        if is_outside and document.kind != "article" and not self._settings.search_emails:
            return "kept_private"
        return "overloaded" if self.is_overloaded() else None
