"""The half of titling that needs no search: from texts to their few best candidates."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from skimtag.errors import PipelineMissingError
from skimtag.text.language import detect_language, unsupported
from skimtag.text.prose import plain
from skimtag.text.tagging import TAGGER
from skimtag.text.words import has_word
from skimtag.titles import catit
from skimtag.titles.best import Finalist, shortlist
from skimtag.titles.features import Reading
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.model import TitleModel
from skimtag.titles.parse import Parse, noisy_tokens
from skimtag.titles.shortener.search import Lead
from skimtag.titles.source import Source, first_words, lead, source_of
from skimtag.titles.spelling import slips_of
from skimtag.titles.surface import MAX_CHARS, capitalised

MAX_WORDS = {"article": 12, "email": 8}
# Whole sentences are parsed until this many words are reached. More gave no better titles.
PARSED_WORDS = {"article": 70, "email": 40}
DEEPLY_READ_WORDS = {"article": 45, "email": 30}  # the same with the transformer, for which each word costs more


@dataclass
class Draft:
    """All that tagging gives. It can be pickled, so tagging can run in another process."""

    lang: str
    kind: str
    finalists: list[Finalist] = field(default_factory=list)
    content: Counter[str] = field(default_factory=Counter)
    terms: catit.Terms | None = None
    degraded: str | None = None


def read_lead(text: str, lang: str, kind: str, *, deep: bool = False) -> Reading | None:
    return _read_leads([text], lang, kind, deep)[0]


def _read_leads(texts: Sequence[str], lang: str, kind: str, deep: bool) -> list[Reading | None]:
    leads = [lead(text, kind, (DEEPLY_READ_WORDS if deep else PARSED_WORDS)[kind]) for text in texts]
    # In capitals every word would pass for a name, and a name cannot be cut.
    leads = [[*map(str.capitalize, own)] if text.isupper() else own for text, own in zip(texts, leads, strict=True)]
    tagged = TAGGER.tag_all(leads, lang) if any(leads) else [[] for _ in leads]
    return [
        Reading.of(Parse(sentences, tokens, lang), text) if sentences else None
        for text, sentences, tokens in zip(texts, leads, tagged, strict=True)
    ]


@dataclass(frozen=True)
class Drafter:
    """Each step runs over all the texts before the next, which shares NumPy's calls and keeps the CPU's caches warm."""

    model: TitleModel
    strategy: str
    max_words: int | None

    def drafts(self, documents: Sequence[tuple[str, str | None, str]], *, tagging: bool = True) -> list[Draft]:
        begun = [_begin(*document, tagging) for document in documents]
        alike = defaultdict(list)
        for draft, source in begun:
            if not (draft.degraded or source.is_title):
                alike[draft.lang, draft.kind].append((draft, source.text))
        for (lang, kind), texts in alike.items():
            try:
                (_find_terms if self.strategy == "catit" else self._shortlist)(texts, lang, kind)
            except PipelineMissingError:
                for draft, _ in texts:
                    draft.degraded = "pipeline_missing"
        for draft, source in begun:
            if source.text.isupper():
                draft.finalists = [replace(one, title=one.title.upper()) for one in draft.finalists]
            if not draft.finalists and draft.terms is None and has_word(source.text):
                draft.finalists = [Finalist(_plain_title(source, draft.kind, self._limit(draft.kind)), 0.0, "")]
        return [draft for draft, _ in begun]

    def _limit(self, kind: str) -> int:
        return min(self.max_words or MAX_WORDS[kind], MAX_WORDS[kind])

    def _shortlist(self, texts: Sequence[tuple[Draft, str]], lang: str, kind: str) -> None:
        readings = _read_leads([text for _, text in texts], lang, kind, self.model.shortener.is_deep)
        read = [(draft, reading) for (draft, _), reading in zip(texts, readings, strict=True) if reading]
        if not read:
            return
        lexicon, ranker = self.model.lexicons[lang], self.model.rankers[kind]
        leads = Lead.of_all(self.model.shortener, [reading.parse for _, reading in read])
        chances = [ranker.chances(reading, one, lexicon) for (_, reading), one in zip(read, leads, strict=True)]
        slips = [slips_of(reading.parse, reading.counts, lexicon) for _, reading in read]
        proposed = ranker.propose_all(leads, chances, kind, self._limit(kind), slips)
        for (draft, reading), own, found in zip(read, chances, proposed, strict=True):
            ranked = ranker.rank(reading, lexicon, own, found, kind, tuned=leads[0].is_tuned)
            draft.finalists = shortlist(reading.parse, ranked, own)
            draft.content = _content(reading, lexicon)


def _begin(text: str, lang: str | None, kind: str, tagging: bool) -> tuple[Draft, Source]:
    if kind not in MAX_WORDS:
        raise ValueError(f"kind must be 'article' or 'email', found {kind!r}")
    source = source_of(text, kind)
    lang = lang or detect_language(source.text)
    degraded = unsupported(lang) if has_word(source.text) else "no_words"
    return Draft(lang, kind, degraded=degraded or (None if tagging else "tagger_failed")), source


def _find_terms(texts: Sequence[tuple[Draft, str]], lang: str, kind: str) -> None:
    for draft, text in texts:
        sentences = lead(text, kind, catit.MAX_WORDS)
        tokens = TAGGER.tag(sentences, lang, parse=False)
        draft.terms = catit.Terms.of(tokens, noisy_tokens(sentences, tokens))
        draft.content = draft.terms.counts()


def _content(reading: Reading, lexicon: Lexicon) -> Counter[str]:
    """The text's nouns and adjectives."""
    parts = zip(reading.parse.tokens, reading.parse.parts, strict=True)
    tagged = {word for token, part in parts if token.tag in ("NOUN", "PROPN", "ADJ") for word in part}
    return Counter(
        {word: count for word, count in reading.counts.items() if word in tagged or word in lexicon.content_words}
    )


def _plain_title(source: Source, kind: str, limit: int) -> str:
    sentences = [source.text] if source.is_title else [*lead(source.text, kind, PARSED_WORDS[kind]), source.text]
    last_resort = next(word for word in plain(source.text).split() if has_word(word))
    return first_words(sentences, limit) or capitalised(last_resort[:MAX_CHARS])
