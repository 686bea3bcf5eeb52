"""What the shortener and the rules give together, from a text."""

import re

import pytest

from skimtag import Titler
from skimtag.text.words import words
from skimtag.titles.candidates import candidates
from skimtag.titles.grammar import FUNCTION_WORDS
from skimtag.titles.shortener.network import starter_shortener
from skimtag.titles.shortener.search import Lead
from skimtag.titles.titler import read_lead

pytestmark = pytest.mark.usefixtures("pipelines")


def every_candidate(text, lang, kind="article"):
    """Far more than a titler weighs: each token in turn is pushed out of the title."""
    parse = read_lead(text, lang, kind).parse
    lead, tokens = Lead(starter_shortener(), parse), range(len(parse.tokens))
    paths = [path for out in (None, *tokens) for path in lead.shorten(12, [-30 * (at == out) for at in tokens], 64)]
    return list(candidates(parse, paths, kind, 12))


def test_the_event_beats_the_sentence_that_only_places_it():
    text = "Le drame s'est produit à Lyon. Un grutier est mort après la chute de sa grue sur un chantier."
    assert "grutier" in Titler().title(text).title


@pytest.mark.parametrize(("word", "is_kept"), [("revised", True), ("revsied", False)])
def test_a_misspelt_word_is_avoided(word, is_kept):
    text = f"Attached is the {word} lease for the warehouse."
    assert (word in Titler().title(text, "en", "email").title.lower()) == is_kept


def test_a_verb_keeps_an_object_that_comes_late():
    result = Titler().title("La commune a publié sur son site, mardi soir, une carte des travaux.")
    assert "carte" in result.title.lower() and not any(one.endswith("site") for one in result.alternatives)


@pytest.mark.parametrize(
    ("text", "lang", "wanted"),
    [
        ("Could you sign the lease today, if you have time? Please return the keys.", "en", "Return the keys"),
        ("Merci de résilier le contrat.", "fr", "Résilier le contrat"),
    ],
)
def test_a_request_is_a_candidate_unless_it_has_a_condition(text, lang, wanted):
    titles = [one.title for one in every_candidate(text, lang, "email")]
    assert wanted in titles and "Sign the lease" not in titles


@pytest.mark.parametrize(
    ("text", "lang", "must_stay"),
    [
        ("The council will not close the old library in the town centre this year.", "en", "not"),
        ("The mayor allegedly took money from a large building firm in the region.", "en", "allegedly"),
        ("The factory will close next spring, according to the unions.", "en", "according"),
        ('Pour le syndicat, la réforme est "un échec".', "fr", "pour"),
        ("Pour eux, la réforme est un échec.", "fr", "pour"),
        ("Pour Claire Martin, la réforme est un échec.", "fr", "pour"),
        ("The driver caused the crash on the ring road, police said.", "en", "said"),
        ("Le gouvernement ne fermera pas la centrale de la vallée cette année.", "fr", "pas"),
        ("Le ministre aurait reçu des fonds d'une grande entreprise de la région.", "fr", "aurait"),
        ("L'usine fermera ses portes au printemps, selon les syndicats.", "fr", "selon"),
    ],
)
def test_no_clause_drops_a_negation_or_a_hedge(text, lang, must_stay):
    clauses = [one.title for one in every_candidate(text, lang) if one.is_clause]
    assert clauses and all(must_stay in words(clause) for clause in clauses)


@pytest.mark.parametrize(
    ("text", "lang", "wanted"),
    [
        ("An old warehouse caught fire on Sunday morning, near the docks.", "en", "An old warehouse caught fire"),
        (
            "Mardi 3 mars, deux ponts ont par ailleurs été fermés à la circulation, rapporte la radio locale.",
            "fr",
            "Deux ponts fermés à la circulation",
        ),
        (
            "La ministre socialiste Claire Martin, invitée à Lyon, a présenté jeudi soir un plan pour le rail.",
            "fr",
            "Claire Martin a présenté un plan pour le rail",
        ),
    ],
)
def test_a_clause_loses_its_dates_and_asides(text, lang, wanted):
    assert wanted in [one.title for one in every_candidate(text, lang)]


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("L'avocat de la chanteuse Claire Martin a déposé une plainte contre le journal.", "^Claire Martin"),
        ("Le musée fermera ses portes si la ville supprime son aide.", "Le musée fermera ses portes$"),
    ],
)
def test_no_clause_changes_its_subject_or_loses_its_condition(text, unwanted):
    clauses = [one.title for one in every_candidate(text, "fr") if one.is_clause]
    assert clauses and not any(re.search(unwanted, one) for one in clauses)


def test_no_candidate_dangles_or_cuts_a_name(samples):
    text = "Mary Jane Watson left the Bank of England for a job in New York."
    for title in (one.title for one in every_candidate(text, "en")):
        assert ("Jane" in title) == ("Mary" in title) == ("Watson" in title) and ("Bank" in title) == (
            "England" in title
        )
    for sample, lang in zip(samples[:7], ["en"] * 4 + ["fr"] * 3, strict=True):
        for one in every_candidate(sample["text"], lang):
            assert one.title.split()[-1].lower() not in FUNCTION_WORDS and len(one.title.split()) <= 12
