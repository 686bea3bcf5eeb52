"""Which words of a document a title is taken from, and the plain title that needs no tagger."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from skimtag.text.mail_body import nested_bodies, opens_with_a_disclaimer
from skimtag.text.prose import NOISE, plain, prose
from skimtag.text.subject import split_subject
from skimtag.text.words import has_word, words
from skimtag.titles.grammar import FUNCTION_WORDS, NEGATIONS
from skimtag.titles.surface import MAX_CHARS, capitalised

MAX_TEXT_CHARS = 20_000  # a title never depends on text past this
_ENCODED_SPACE = re.compile(r"=(?:20|09)(?!\d)")
_SOFT_BREAK = re.compile(r"=(?:\r?\n| )")
_SPLIT_WORD = re.compile(r"[a-z]=(?:\r?\n| )[a-z]")
_STATED_SUBJECT = re.compile(
    r"(?:(?:^|\s\s)(?:Subject|SUBJECT|Objet|OBJET|Sujet|Topic)|\A\s*R[eE]) ?:[ \t]*"
    r"(\S.{2,150}?)(?=\s\s|\n[A-ZÀÉ]|\s*\Z)",
    re.M,
)
_WHOLE_SUBJECT_WORDS = 8
_ENCODED_BYTES = re.compile(r"(?:=[0-9A-F]{2})+")


@dataclass(frozen=True)
class Source:
    text: str
    is_title: bool = False  # a forwarded subject or a file's name, to be used as it is


def source_of(text: str, kind: str) -> Source:
    """For a mail: its new text, else what it forwards or quotes, else the name of its attachment."""
    if kind == "email":
        text = _without_transfer_encoding(text)
        bodies = nested_bodies(text)
        for body in bodies:
            said = [] if opens_with_a_disclaimer(body.new_text) else list(islice(prose(body.new_text, kind), 3))
            subject = split_subject(body.quoted_subject)[1]
            only_points_down = has_word(subject) and len(" ".join(said).split()) <= 4
            if stated := _stated_subject(body.new_text):
                return Source(stated, is_title=len(stated.split()) <= _WHOLE_SUBJECT_WORDS)
            if any(has_word(NOISE.sub("", sentence)) for sentence in said) and not only_points_down:
                return Source(body.new_text[:MAX_TEXT_CHARS])
            if has_word(subject):
                return Source(subject, is_title=True)
            if body.attachments and has_word(name := file_title(body.attachments[0])):
                return Source(name, is_title=True)
        text = next((body.new_text for body in bodies if has_word(body.new_text)), text)
    first_word = re.search(r"[^\W_]", text)
    start = max(first_word.start() - 100, 0) if first_word else 0
    return Source(text[start : start + MAX_TEXT_CHARS])


def _stated_subject(text: str) -> str:
    """
    >>> _stated_subject("Paris, le 3 mai\\n\\nObjet : résiliation du bail\\n\\nMadame, je pars en juin.")
    'résiliation du bail'
    """
    found = _STATED_SUBJECT.search(text[:600])
    subject = plain(split_subject(found[1])[1]) if found and found.start() < 400 else ""
    return subject if len(words(NOISE.sub("", subject))) > 1 else ""


def _without_transfer_encoding(text: str) -> str:
    """Some exports leave a body in quoted-printable. It takes two signs, as "x=20" may be meant.

    >>> _without_transfer_encoding("The caf=C3=A9 is clo=\\nsed.=20"), _without_transfer_encoding("Set x=20.")
    ('The café is closed. ', 'Set x=20.')
    >>> _without_transfer_encoding("The li=\\nft is bro=\\nken.")
    'The lift is broken.'
    """
    opening = text[:MAX_TEXT_CHARS]
    if len(_SPLIT_WORD.findall(opening)) < (1 if _ENCODED_SPACE.search(opening) else 2):
        return text
    return _ENCODED_BYTES.sub(lambda found: _decoded(found[0]), _SOFT_BREAK.sub("", opening)) + text[MAX_TEXT_CHARS:]


def _decoded(escapes: str) -> str:
    raw = bytes.fromhex(escapes.replace("=", ""))
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")


def file_title(name: str) -> str:
    """
    >>> file_title("devis_toiture-2024.final.pdf")
    'devis toiture-2024 final'
    """
    stem = re.sub(r"(?:\.tar)?\.\w{1,5}$", "", name.replace("\\", "/").rpartition("/")[2])
    return " ".join(re.sub(r"[_.]+|-(?=\D[^-]*-)", " ", stem).split())


def lead(text: str, kind: str, max_words: int) -> list[str]:
    """The first sentences, up to the one that reaches `max_words`."""
    sentences = []
    for sentence in prose(text, kind):
        sentences.append(sentence)
        max_words -= sentence.count(" ") + 1
        if max_words <= 0:
            break
    return sentences


def first_words(sentences: Iterable[str], max_words: int) -> str | None:
    """The start of the first sentence that has more than links and codes, ended where it reads best.

    >>> first_words(["the roof of the east wing of the school leaks."], 8)
    'The roof of the east wing'
    """
    for sentence in sentences:
        found = plain(NOISE.sub(" ", sentence)).split()
        while found and not has_word(found[0]):
            del found[0]
        if not found:
            continue
        kept = found[:max_words]
        if len(found) > max_words:
            pauses = [index + 1 for index, word in enumerate(kept) if word[-1] in ",;:" and index >= 2]
            joints = [index for index, word in enumerate(kept) if word.lower() in FUNCTION_WORDS and index >= 3]
            kept = kept[: (pauses or joints or [max_words])[-1]]
            while len(kept) > 1 and (kept[-1].lower() in FUNCTION_WORDS or not has_word(kept[-1])):
                kept.pop()
        title = " ".join(kept)[:MAX_CHARS].rstrip(" ,;:.-–—(")
        if any(word.lower() in NEGATIONS for word in found[len(kept) :]):
            title += "…"  # what was cut may reverse what is left
        return capitalised(title)
    return None
