"""Build the starter title model from the open corpora: `python scripts/build_title_model.py DATA_FOLDER`."""

import sys
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge

from open_data import load_open, passages
from skimtag import Answer, Query, Titler
from skimtag.storage import STARTER, Array
from skimtag.text.language import LANGUAGES
from skimtag.text.tagging import TAGGER
from skimtag.text.words import words
from skimtag.titles import measures
from skimtag.titles.best import SEARCHED, search_features
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.model import TitleModel
from skimtag.titles.parse import PEOPLE
from skimtag.titles.rouge import rouge_1
from skimtag.titles.shortener.network import starter_shortener
from skimtag.titles.source import lead
from skimtag.titles.training import Lesson, Titled, learn_ranker
from skimtag_streams.search.backend import Entry, Own, text_digest
from skimtag_streams.search.fts import FtsIndex

TAGGED_TEXTS, CALIBRATION_TEXTS, WIKIPEDIA_TITLES = 2500, 200, 1500


def learn_lexicon(texts: list[str], lang: str) -> Lexicon:
    frequencies = Counter(word for text in texts for word in set(words(text)))
    votes: Counter[str] = Counter()
    for text in texts[:: max(len(texts) // TAGGED_TEXTS, 1)]:
        for token in TAGGER.tag(lead(text, "article", 150), lang, parse=False):
            if token.lower.isalpha() and len(token.lower) > 2 and token.tag != "PROPN":
                votes[token.lower] += 1 if token.tag in ("NOUN", "ADJ") else -1
    least = 2 + len(texts) // 10_000
    kept = {word: count for word, count in frequencies.items() if count >= least}
    return Lexicon(len(texts), kept, frozenset(word for word, vote in votes.items() if vote > 0))


def without_people(lesson: Lesson) -> Lesson:
    """A headline names whom it is about. The people in a mail are mostly its readers' colleagues."""
    is_person = np.array([token.entity in PEOPLE for token in lesson.parse.tokens])
    return replace(lesson, in_title=lesson.in_title & ~is_person)


def answers(index: FtsIndex, text: str, queries: list[Query]) -> list[Answer]:
    own = Own(digest=text_digest(text))
    return [index.answer(query, own) for query in queries]


def candidates(titler: Titler, index: FtsIndex, document: Titled) -> list[dict]:
    return titler.title(document.text, document.lang, search=partial(answers, index, document.text)).candidates


def learn_thresholds(model: TitleModel, index: FtsIndex, news: list[Titled]) -> dict[str, dict[str, float]]:
    """K for each measure: a tenth of its mean over all the candidates of a sample of articles."""
    titler = Titler(model, strategy="catit", exhaustive=True, k=0.0)
    thresholds = {}
    for lang in LANGUAGES:
        sample = [document for document in news if document.lang == lang][:CALIBRATION_TEXTS]
        found = [one for document in sample for one in candidates(titler, index, document)]
        counts = [(one["hits"], one["noun_hits"], one["adjective_hits"]) for one in found]
        thresholds[lang] = {
            name: measures.threshold([measure(*one) for one in counts]) for name, measure in measures.MEASURES.items()
        }
    return thresholds


def learn_search_weights(model: TitleModel, index: FtsIndex, news: list[Titled]) -> Array:
    """How much of the ranker's error among its finalists search explains."""
    titler, rows = Titler(model), []
    for document in news:
        finalists = [one for one in candidates(titler, index, document)[:SEARCHED] if "ranker" in one]
        table = np.array(
            [(*search_features(one), rouge_1(one["title"], document.title) - one["ranker"]) for one in finalists]
        )
        rows += [table - table.mean(axis=0)] if len(table) > 1 else []
    table = np.vstack(rows)
    return Ridge(alpha=20, positive=True, fit_intercept=False).fit(table[:, :-1], table[:, -1]).coef_


def main(folder: Path) -> None:
    corpora = load_open(folder)
    texts: dict[str, list[str]] = {lang: [] for lang in LANGUAGES}
    for name, records in corpora.items():
        for record in records if name != "current_events_en" else []:
            texts[record["lang"]] += passages(record["text"], 2500) if name == "parliament_fr" else [record["text"]]
    lexicons = {lang: learn_lexicon(texts[lang], lang) for lang in LANGUAGES}

    def titled(name: str, kind: str) -> list[Titled]:
        return [Titled(record["text"], record["title"], record["lang"], kind) for record in corpora[name]]

    def lessons(documents: list[Titled]) -> list[Lesson]:
        return [lesson for document in documents if (lesson := Lesson.of(document, lexicons))]

    news = titled("wikinews_fr", "article") + titled("wikinews_en", "article")
    from_news = lessons(news)
    # There is next to no open mail. News teaches which words matter, and encyclopedia titles teach brevity.
    short = titled("emails_fr", "email") + titled("wikipedia_en", "article")[::8][:WIKIPEDIA_TITLES]
    no_search = np.zeros(3)
    rankers = {
        "article": learn_ranker(from_news, "article", starter_shortener(), no_search),
        "email": replace(
            learn_ranker([*map(without_people, from_news), *lessons(short)], "email", starter_shortener(), no_search),
            title_words=4.0,
            form_weight=1.0,
        ),
    }
    model = TitleModel(lexicons, {}, rankers)

    with tempfile.TemporaryDirectory() as scratch:
        index = FtsIndex(Path(scratch, "index.db"))
        index.update(Entry.of(f"{lang}{n}", lang, text) for lang in LANGUAGES for n, text in enumerate(texts[lang]))
        model = replace(model, thresholds=learn_thresholds(model, index, news))
        weights = learn_search_weights(model, index, news)
        index.close()
    model = replace(model, rankers={kind: replace(one, search_weights=weights) for kind, one in rankers.items()})
    model.save(STARTER / "titles")
    print(model.name, model.thresholds, "search weights", weights)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
