"""The labeller. Reading is quick enough to run on the event loop."""

from collections.abc import Iterator, Sequence
from functools import cache

from skimtag.labels.model import LabelModel
from skimtag.labels.reader import LabelResult, Reading
from skimtag.text.language import LANGUAGES, SAMPLE_CHARS, detect_language
from skimtag.text.sentences import SentenceBuffer
from skimtag_streams.agents.stage import Follower, Stage
from skimtag_streams.agents.watched_model import WatchedModel
from skimtag_streams.messages import LABELS, Document, LabelMessage
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Settings

_CHARS_TO_DETECT = SAMPLE_CHARS // 6


class Labeller(Stage[LabelMessage]):
    name = "labeller"
    topic = LABELS
    window = 512

    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        def load(folder: str | None) -> LabelModel:
            model = LabelModel.load(folder)
            model = model.reading_share(settings.read_share) if settings.read_share else model
            _ = model.name  # hashed now, rather than under the first document
            return model

        self._threshold = settings.threshold
        articles = WatchedModel(settings.label_model, load, metrics)
        emails = WatchedModel(settings.email_label_model, load, metrics) if settings.email_label_model else articles
        self._models = {"article": articles, "email": emails}
        # Looking up a metric by its labels costs more than counting.
        self._sentences_read = cache(metrics.sentences_read.labels)
        self._read_ratio = cache(metrics.read_ratio.labels)
        self._labels = cache(metrics.labels.labels)

    def model(self, kind: str) -> LabelModel:
        return self._models[kind].current

    def label(self, document: Document) -> LabelMessage:
        kind, text = document.kind or "article", document.full_text
        return _message(document, self.model(kind).read(text, document.lang, kind, self._threshold), len(text))

    def label_many(self, documents: Sequence[Document]) -> Iterator[LabelMessage]:
        def of_kind(kind: str) -> Iterator[LabelMessage]:
            some = [document for document in documents if (document.kind or "article") == kind]
            texts, langs = [one.full_text for one in some], [one.lang for one in some]
            results = self.model(kind).read_many(texts, langs, kind, self._threshold)
            yield from map(_message, some, results, map(len, texts))

        messages = {kind: of_kind(kind) for kind in self._models}
        return (next(messages[document.kind or "article"]) for document in documents)

    def start(self, document: Document, lang: str) -> Reading:
        kind = document.kind or "article"
        return self.model(kind).start(lang, kind, self._threshold)

    async def process(self, document: Document) -> LabelMessage:
        return self.label(document)

    def follow(self, first: Document) -> Follower[LabelMessage]:
        return _EarlyReader(self, first)

    def observe(self, message: LabelMessage) -> None:
        lang = message.lang if message.lang in LANGUAGES else "other"
        self._sentences_read(message.kind, lang).observe(message.sentences_read)
        if message.chars_total:
            self._read_ratio(message.kind, lang).observe(message.chars_read / message.chars_total)
        for label in message.labels:
            self._labels(label).inc()

    async def maintain(self) -> None:
        for model in set(self._models.values()):
            await model.refresh()


class _EarlyReader(Follower[LabelMessage]):
    def __init__(self, labeller: Labeller, first: Document) -> None:
        self._labeller, self._first = labeller, first
        self._unread = f"{first.title}\n\n" if first.title else ""
        self._sentences = SentenceBuffer()
        self._reading: Reading | None = None

    def extend(self, text: str) -> LabelMessage | None:
        self._unread += text
        if self._reading is None:
            if not self._first.lang and len(self._unread) < _CHARS_TO_DETECT:
                return None
            self._reading = self._labeller.start(self._first, self._first.lang or detect_language(self._unread))
        unread, self._unread = self._unread, ""
        for start, sentence in self._sentences.add(unread):
            if result := self._reading.read(sentence, start):
                return _message(self._first, result, None)
        return None


def _message(document: Document, result: LabelResult, chars_total: int | None) -> LabelMessage:
    return LabelMessage(
        1,
        document.id,
        document.kind or "article",
        result.lang,
        result.labels,
        result.confidence,
        result.evidence,
        result.sentences_read,
        result.chars_read,
        chars_total,
        result.model,
        result.degraded,
        document.meta,
    )
