import time
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skimtag.text.language import detect_language
from skimtag.text.mail_body import split_mail
from skimtag.text.prose import prose
from skimtag.text.sentences import SentenceBuffer, sentence_spans, sentences
from skimtag.text.subject import is_blank
from skimtag.text.words import words

PIECES = ["Un", "été", "x", "Dr", "3", ".", ". ", "! ", "?", " ", "\n", "\r\n", "\n\n", '"', "(", "»", "…", "mot " * 30]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(texts)
def test_splitting_loses_no_word(text):
    assert [word for sentence in sentences(text) for word in words(sentence)] == words(text)


@given(texts, texts)
def test_text_after_a_sentence_never_moves_its_end(text, other):
    spans = list(sentence_spans(text))
    for count, (_, end) in enumerate(spans[:-1], 1):
        assert list(sentence_spans(text[:end] + other))[:count] == spans[:count]


@given(st.lists(texts.filter(lambda text: not text.endswith((".", "!", "?"))), max_size=5))
def test_a_text_in_pieces_gives_the_sentences_of_the_whole(pieces):
    buffer = SentenceBuffer()
    got = [words(sentence) for piece in filter(None, pieces) for _, sentence in buffer.add(piece)]
    whole = [words(sentence) for sentence in sentences("".join(pieces))]
    assert got in (whole, whole[:-1])


def test_wrapping_line_ends_and_decomposed_accents_change_nothing():
    text = "M. Roy a visité les côtés de l'île. Il repart à 3.15 h !\n\nFin"
    saved = unicodedata.normalize("NFD", text).replace("'", "’").replace("les ", "les\n").replace("\n", "\r\n")
    assert list(map(words, sentences(saved))) == list(map(words, sentences(text)))
    assert len(list(sentences(text))) == 3


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            'Le pont a cédé.Selon la ville, il est vieux."Il tenait"',
            ["Le pont a cédé.", "Selon la ville, il est vieux.", '"Il tenait"'],
        ),
        ("See Amazon.com or St.Louis now.", ["See Amazon.com or St.Louis now."]),
        ("Spring sale\nWe cut our fares.", ["Spring sale", "We cut our fares."]),
        ("ACME LTD     Notice to tenants", ["ACME LTD", "Notice to tenants"]),
        ("We meet at The old mill.", ["We meet at The old mill."]),
        ("Open risks\n1. Late rent\n2. Damp walls", ["Open risks", "Late rent", "Damp walls"]),
        ("We leave on May\n2. Then we fly.", ["We leave on May 2.", "Then we fly."]),
    ],
)
def test_headings_lists_and_run_on_sentences_are_parted_for_titles(text, wanted):
    assert list(prose(text, "email")) == wanted


@pytest.mark.parametrize(
    "run", [".", "(", " ", "\n", "a.", "<a ", ">", "De: a@b.c\n", "Le 1 ", "Hi ", "1-", "a@", "A ", "\t", "1. 2. "]
)
def test_long_runs_take_linear_time(run):
    def seconds(count):
        text = f"Start {run * count} end."
        began = time.process_time()
        assert list(prose(split_mail(text).new_text, "email"))
        return time.process_time() - began

    assert seconds(8000) < 25 * max(seconds(1000), 0.004)  # a square law would give 64


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Merci", "fr"),
        ("Thanks Bob", "en"),
        ("ACME CORP 3RD QTR NET 12 CTS VS 9 CTS", "en"),
        ("Réunion reportée à jeudi", "fr"),
        ("El gobierno anunció nuevas medidas económicas en el sur del país.", "es"),
        ("Il governo ha approvato la nuova legge di bilancio.", "it"),
    ],
)
def test_language_is_detected_and_a_third_is_named(text, lang):
    assert detect_language(text) == lang


@pytest.mark.parametrize(
    "subject", [None, "", " \t", "Re:", "RE : TR :", "Fwd: (no subject)", "[Aucun objet]", "AW: (Kein Betreff)"]
)
def test_blank_subjects(subject):
    assert is_blank(subject)


@pytest.mark.parametrize("subject", ["Re: lunch", "Report", "None", "No subject matter expert", "?"])
def test_real_subjects(subject):
    assert not is_blank(subject)


@pytest.mark.parametrize(
    "ending",
    [
        "On Mon, 3 Mar 2025 at 09:12, Ann <ann@example.org> wrote:\n> Old text",
        "Le 3 mars 2025 à 09:12, Anne Durand <anne@example.org> a\nécrit\u00a0:\n\nAncien texte",
        "De\u00a0: Anne\nEnvoyé\u00a0: lundi 3 mars 2025\nÀ\u00a0: Luc\nObjet\u00a0: Toit\n\nAncien texte",
        "________________________________\nFrom: Ann\nSent: Monday\nTo: Luc\n\nOld text",
        "Von: Anna <anna@example.org>\nGesendet: 3. März 2025 09:12\nAn: Luc\n\nAlter Text",
        "Am 03.03.2025 um 09:12 schrieb Anna <anna@example.org>:\n> Alter Text",
        "-----Original Message-----\nFrom: Ann\n\nOld text",
        "-- \nLuc Roy\nRoofing Ltd",
        "Envoyé de mon iPhone",
        "Best regards,\nLuc Roy\n01 02 03 04 05",
        "This message and its attachments are\nconfidential.",
    ],
)
def test_history_signature_and_disclaimer_are_not_new_text(ending):
    assert split_mail(f"The roof leaks again.\n\n{ending}").new_text == "The roof leaks again."


def test_an_answer_under_the_quotation_is_new_text():
    assert split_mail("On 3 May 2024, Ann wrote:\n> When?\n\nOn Friday at noon.").new_text == "On Friday at noon."
