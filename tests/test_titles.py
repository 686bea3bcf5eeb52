import math
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skimtag import Answer, Titler, TrainingError
from skimtag.text.tagging import TAGGER
from skimtag.text.words import has_word, words
from skimtag.titles.catit import Catit, Term, Terms
from skimtag.titles.evidence import Corpus, Notebook
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.model import TitleModel
from skimtag.titles.training import Titled, train_titles

pytestmark = pytest.mark.usefixtures("pipelines")

TOWN = (
    "La ville modernise son éclairage public. Le conseil municipal juge les lampadaires actuels trop vieux et trop "
    "chers. Un éclairage moderne sera posé dans les grandes rues. Les lampadaires neufs seront discrets, solides et "
    "économes. Le conseil promet un chantier rapide."
)


@pytest.fixture(scope="module", params=["light", "deep"])
def titler(request):
    if request.param == "deep":
        request.getfixturevalue("transformer")
    return Titler(TitleModel.load(light=request.param == "light"))


def search_in(*texts, asked=None):
    def search(queries):
        if asked is not None:
            asked.extend(queries)
        found = ([text for text in texts if f" {query.phrase} " in f" {' '.join(words(text))} "] for query in queries)
        return [Answer.of(len(hits), hits) for hits in found]

    return search


def test_catit_asks_the_paper_s_73_queries_and_scores_by_its_formula():
    asked = []
    search = search_in("un éclairage public pour la ville", "un éclairage", "le public", "le public", asked=asked)
    result = Titler(strategy="catit", exhaustive=True).title(TOWN, search=search)
    assert (result.title, result.validated, len(set(asked)), len(asked)) == ("Éclairage public", True, 73, 73)
    best = result.candidates[0]
    assert (best["hits"], best["noun_hits"], best["adjective_hits"], best["dice"], best["distance"]) == (
        1,
        2,
        3,
        0.4,
        0,
    )
    assert best["score"] == pytest.approx(best["noun_tfidf"] * best["adjective_tfidf"] * math.log2(1 + best["cosine"]))


@pytest.mark.parametrize("measure", ["dice", "mi", "mi3", "count"])
def test_search_sets_the_word_order_under_every_measure(measure):
    search = search_in("moderne éclairage", "moderne éclairage", "éclairage moderne")
    assert Titler(strategy="catit", measure=measure).title(TOWN, search=search).title == "Moderne éclairage"


def test_catit_says_when_it_has_nothing():
    titler = Titler(strategy="catit", exhaustive=True)
    unconfirmed = titler.title(TOWN, search=search_in())
    assert (unconfirmed.validated, unconfirmed.degraded) == (False, "not_confirmed")
    assert titler.title(TOWN, search=lambda queries: [Answer(None)] * len(queries)).degraded == "search_failed"
    nothing = titler.title("Call Bob.")
    assert (nothing.title, nothing.degraded) == (None, "no_candidate")


@given(st.randoms(use_true_random=False))
def test_asking_less_finds_the_winner_of_asking_everything(generator):
    def terms(letters):
        return {name: Term(name, generator.sample(range(start, 200, 2), 2)) for name, start in letters}

    found = Terms(terms((f"n{n}", 0) for n in range(3)), terms((f"a{n}", 1) for n in range(4)), 200)
    answers = {}

    def winner(exhaustive):
        inquiry = Catit("en", found, Lexicon(10, {}, frozenset()), Notebook(None), "dice", 0.05).rank(
            Corpus(), exhaustive
        )
        try:
            queries = next(inquiry)
            while True:
                for query in queries:
                    hits = generator.choice([0, 0, 1, 5]) if " " in query.phrase else generator.randint(5, 60)
                    answers.setdefault(query, Answer(hits, {"n0": generator.randint(1, 3), "a1": 1}))
                queries = inquiry.send([answers[query] for query in queries])
        except StopIteration as end:
            return end.value[0].validated and end.value[0].factors["score"]

    assert winner(exhaustive=True) == winner(exhaustive=False)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "Hi Sam,\n\nCould you send me the revised quote for the roof repairs?\n\nThanks,\nAlex",
            "Revised quote for the roof repairs",
        ),
        ("Bonjour,\n\nJe voudrais un relevé d'identité bancaire.\n\nCordialement,\nLuc", "Relevé d'identité bancaire"),
        ("BONJOUR\n\nPRET VEHICULE\n\nObtenez Outlook pour iOS", "PRET VEHICULE"),
        ("Lyon, le 3 mai\n\nObjet : préavis de départ\n\nMadame,\nJe quitte le studio en juin.", "Préavis de départ"),
        ("Re: boiler service\n\nThe engineer will bring the new pump on Monday.", "Boiler service"),
        ("Call me", "Call me"),
        ("Merci", "Merci"),
        (
            "FYI\n\n---------- Forwarded message ----------\nFrom: a@b.org\nSubject: Re: Boiler service\n\nText",
            "Boiler service",
        ),
        ("(See attached file: devis_toiture.pdf)", "Devis toiture"),
        ("The information contained herein is not advice.\n(See attached file: gas_prices.pdf)", "Gas prices"),
        ("Here is the revised=20\nquote for the ro=\nof repairs.", "Revised quote for the roof repairs"),
    ],
)
def test_emails(titler, text, title):
    assert titler.title(text, kind="email").title == title


def test_a_mail_in_capitals_gets_the_same_title_in_capitals(titler):
    text = "Bonjour,\nJe voudrais un nouveau chequier pour mon compte courant avant lundi."
    usual, shouted = (titler.title(one, kind="email").title for one in (text, text.upper()))
    assert shouted == usual.upper()
    assert "CHEQUIER" in shouted


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Salut Marc,\nJ'espère que le week-end a été bon. Peux-tu décaler la réunion du budget ?", "réunion"),
        ("Thanks for lunch at the club on Friday. Could you send me the plans for the new warehouse?", "warehouse"),
        ("I had a call from Paul Roy regarding the lease on the warehouse.", "lease"),
    ],
)
def test_a_mail_s_matter_beats_what_leads_up_to_it(titler, text, word):
    assert word in titler.title(text, kind="email").title.lower()


def test_links_numbers_and_addresses_make_no_title(titler):
    text = "Dear Ann, ring 713-555-0142 or ann@example.org about the boiler, ref AB77120, 12 Mill Street, www.a.org"
    result = titler.title(text, kind="email")
    assert "oiler" in result.title
    assert not {"ann", "713", "example", "ab77120", "mill"} & set(words(" ".join([result.title, *result.alternatives])))


@given(
    st.text(max_size=30)
    | st.lists(
        st.sampled_from(["le", "prix", "The", "-", '"', "(", "n'", "5", "«", "\n\n", ">", "l'", "de", "Hi"])
    ).map(" ".join),
    st.sampled_from(["article", "email"]),
)
def test_any_text_with_a_word_gets_a_title_on_one_line(titler, text, kind):
    title = titler.title(text, kind=kind).title
    assert (title is not None) == has_word(text)
    assert title is None or (len(title.splitlines()) == 1 and len(title.split()) <= 12)


@pytest.mark.parametrize("most", [2, 5, 12])
def test_titles_keep_to_the_limit_the_text_s_words_and_ten_queries(samples, most):
    short = Titler(max_words=most)
    for sample in samples:
        asked = []
        result = short.title(sample["text"], kind=sample["kind"], search=search_in(sample["text"], asked=asked))
        titles = [result.title, *result.alternatives]
        assert result.validated and len(asked) <= 9 and len(set(titles)) == len(titles)
        assert all(len(title.split()) <= most and set(words(title)) <= set(words(sample["text"])) for title in titles)


def test_a_third_language_or_a_missing_pipeline_still_gives_a_title(titler, monkeypatch):
    german = titler.title("Die Regierung hat am Montag ein neues Gesetz beschlossen.")
    assert (german.lang, german.degraded, german.title[:13]) == ("de", "unsupported_language:de", "Die Regierung")
    monkeypatch.setattr(TAGGER, "_loaded", {})
    monkeypatch.setattr("skimtag.text.tagging.find_pipeline", lambda lang: None)
    plain = titler.title(TOWN)
    assert (plain.title, plain.degraded) == ("La ville modernise son éclairage public", "pipeline_missing")


def mail(first, second):
    return f"I have finished the {first} at last. Our next job concerns the {second}, which is late."


THINGS = ["invoice", "contract", "budget", "schedule", "survey", "lease", "manual", "permit"]
HOUSE_STYLE = [Titled(mail(one, other), other, "en", "email") for one in THINGS for other in THINGS if one != other]


def test_training_learns_a_house_style(tmp_path):
    train_titles(HOUSE_STYLE, TitleModel.load()).save(tmp_path / "model")
    learnt = pickle.loads(pickle.dumps(Titler(tmp_path / "model")))
    assert learnt.title(mail("poster", "recipe"), kind="email").title == "Recipe"
    with pytest.raises(TrainingError, match="at least 20"):
        train_titles(HOUSE_STYLE[:5], TitleModel.load())


def test_a_trained_model_keeps_the_shortener_that_it_learnt_from(tmp_path, monkeypatch):
    train_titles(HOUSE_STYLE, TitleModel.load()).save(tmp_path / "model")
    monkeypatch.setattr("skimtag.titles.model.starter_shortener", None)
    assert Titler(tmp_path / "model").title(mail("poster", "recipe"), kind="email").title == "Recipe"


def test_a_model_of_format_1_opens_with_its_name_and_its_house_style():
    result = Titler(Path(__file__).parent / "stored/titles-format-1").title(mail("poster", "recipe"), kind="email")
    assert (result.model, result.title) == ("titles-93c4ad68e934", "Recipe")


@pytest.mark.parametrize("strategy", ["best", "catit"])
def test_texts_drafted_together_get_the_titles_that_they_get_alone(samples, strategy):
    texts = [TOWN, "", "Hi Ann,", "Das ist nicht gut und auch nicht schön.", *(sample["text"] for sample in samples)]
    documents, titler = (
        [(text, None, kind) for text in texts for kind in ("email", "article")],
        Titler(strategy=strategy),
    )

    def outcome(draft):
        return draft.lang, draft.degraded, draft.content, [one.title for one in draft.finalists]

    together = [outcome(draft) for draft in titler.drafts(documents)]
    assert together == [outcome(titler.draft(*document)) for document in documents]
    assert sum(bool(content) for _, _, content, _ in together) > 10 and titler.drafts([]) == []
