"""When a mail's subject counts as blank."""

import re
import unicodedata

_PREFIXES = re.compile(
    r"(?:\s*+(?:re|r[ée]p|r[ée]f|fwd?|tr|aw|wg|sv|vs|vb|rv|res|enc|antw|doorst|odp|pd|r|i|回复|转发|答复)"
    r"\s*+(?:[\[(]\d+[\])])?\s*+[:：])*+",
    re.I,
)
_PLACEHOLDERS = frozenset(
    "no subject|none|untitled|empty subject|sans objet|pas d'objet|aucun objet|sans sujet|"
    "pas de sujet|aucun sujet|kein betreff|ohne betreff|sin asunto|nessun oggetto|"
    "senza oggetto|sem assunto|geen onderwerp|zonder onderwerp|brak tematu|bez tematu|"
    "inget ämne|intet emne|ingen emne|uten emne|ei aihetta|bez předmětu|konu yok|без темы|无主题|"
    "無主旨|件名なし|無題|제목 없음|제목없음".split("|")
)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"))


def split_subject(subject: str) -> tuple[str, str]:
    """The reply and forward prefixes, and what the subject says after them.

    >>> split_subject("TR : Re: (sans objet)"), split_subject("Fwd: Invoice")
    (('TR : Re:', ''), ('Fwd:', 'Invoice'))
    """
    subject = unicodedata.normalize("NFC", subject).translate(_INVISIBLE)
    prefixes = _PREFIXES.match(subject)
    assert prefixes is not None
    rest = subject[prefixes.end() :].strip()
    said = " ".join(rest.strip("()[]<>（）* ").casefold().replace("’", "'").split())
    # "None" alone could be meant; a client always puts it in brackets.
    placeholder = said in _PLACEHOLDERS and rest.casefold() not in ("none", "untitled")
    return " ".join(prefixes[0].split()), "" if placeholder else rest


def is_blank(subject: str | None) -> bool:
    return not split_subject(subject or "")[1]
