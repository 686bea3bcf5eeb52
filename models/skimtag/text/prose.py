"""A text made ready for titling: plain sentences, without the parts that never make a title."""

import re
from collections.abc import Iterator

from skimtag.text.courtesy import without_courtesy, without_greeting
from skimtag.text.sentences import MAX_CHARS, sentences
from skimtag.text.words import clean, has_word

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Before an article's first sentence: "VIDÉO.", "FAITS DIVERS - ", "PARIS (AFP) - ".
_KICKER = re.compile(r"^[A-ZÀ-Ý][A-ZÀ-Ý'’ ,-]{3,40}?(?: \(\w+\))?(?:\.$|\.? ?[-–—:]+ |\. )")
_SHORTHAND = re.compile(
    r"\b(?:conf|asst|approx|acct|attn|mtg|mgr|ext|réf|ref|tél|env|tues|thurs|comm|corp|nos|messrs)\.$", re.I
)
# Sentences run together: by a lost space, by a layout in columns, or after a heading with no full stop.
_RUN_ON = re.compile(
    r"""(?<=[a-zà-ÿ\d")]{4}\.)(?="?[A-ZÀÉ](?:[a-zà-ÿ']+[\s,]|\s))"""
    r"|(?<=[^\s,;:.&-])(?: {3,}+|\t++)(?=[A-Z])"
    r"|(?<=[\w)])(?<!\b(?:at|of|in|to|on|by))(?<!\b(?:and|for|the))(?<!\b(?:from|with))\s++"
    r"(?=(?:The|This|These|We|You|Your|Please|If|Here|Attached|There|It|Nous|Vous|Veuillez|Voici)\s+[a-z])"
)
# A name or a heading with no full stop, parted from the text by one line break, or by the spaces that an export left.
_CAPITALISED = r"(?!(?:The|An?|I|My|Our|To|For|Le|La|Les|Mr|Mrs|Ms|Dr|Mme)\s)[A-ZÀÉ][\w'/-]*+(?<!-)"
_OPENING_LINE = re.compile(
    rf"\A\s*+{_CAPITALISED}(?: (?:(?:&|and|et|of) )?{_CAPITALISED}| \d++){{0,5}}+(?= {{2}}| ?\r?\n)(?=\s++[A-ZÀÉ])"
)
_NEXT_ITEM = re.compile(r"(?:[\r\n:]| {2})\s{0,20}\d{1,2}\.\s*$")  # the splitter leaves it to the item before
_FIRST_ITEMS = re.compile(r"\s1\.\s"), re.compile(r"\s2\.\s")
_LONGEST_MENDED = 300
_STREET = r"rue|avenue|av\.|boulevard|bd|chemin|allée|impasse|quai|place|route"
# Links, addresses, phone numbers, codes and file names.
NOISE = re.compile(
    r"(?:https?://|www\.)\S+|\S{0,64}@\S+|\S{0,200}\.(?:com|org|net|fr|html?|pdf|docx?|xlsx?|pptx?|jpe?g|png|zip)\b\S*"
    r"|(?<![\w.,])(?:\+\d{1,3}[ .-]?)?(?:\(\d{1,4}\)[ .-]?|\d{3}[./-] ?)\d{3}[ .-]\d{4}\b"
    r"|(?<![\w.,])(?:\+\d{1,3}[ .]?(?:\(0\) ?)?\d{1,4}|0\d{1,4})(?:[ .-]\d{2,6}){2,5}\b"
    r"|\b(?:[^\W\d]{1,12}[-_]?\d{4,}\w*|\w*\d[^\W\d]+\d{2,}\w*|\d\d+[A-Z]\d|\d{6,}|\d+-\d{4,}-\d+|\w+_\w+)\b(?<!\D-(?:19|20)\d\d)"
    rf"|\b\d{{1,4}}(?: bis| ter)?,? (?i:{_STREET}) (?:[\w'-]+ ?){{1,4}}(?:,? ?\d{{5}} [\w-]+)?|\b\d{{5}} [A-Z][\w-]+"
    r"|\b\d{1,5} (?:[A-Z]\w+ ){1,3}(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Drive|Lane)\b|\b[A-Z]{2} \d{5}\b"
)


def prose(text: str, kind: str) -> Iterator[str]:
    """Yield each sentence on one line. A mail loses its greeting and its courtesies, an article its kicker.

    >>> list(prose("Hi Ann,\\n\\nthe roof\\nleaks. Let me know if you have any questions.", "email"))
    ['the roof leaks.']
    >>> list(prose("Slt, j'espère que le week-end a été bon. Désolé de te déranger mais le toit fuit.", "email"))
    ['le toit fuit.']
    >>> list(prose("Hope your move went well, the roof leaks. I hope you can find a good roofer.", "email"))
    ['the roof leaks.', 'I hope you can find a good roofer.']
    >>> list(prose("Ann- My name is Paul Roy and I need a refund.", "email"))
    ['I need a refund.']
    >>> list(prose("Dear Ann\\nRoof Repairs start today.", "email")), list(prose("Roof Repairs  Ann starts.", "email"))
    (['Roof Repairs start today.'], ['Roof Repairs', 'Ann starts.'])
    """
    if kind == "email" and not text[:200].isupper():
        text = _OPENING_LINE.sub("\\g<0>\n\n", text)
    opening, split = True, sentences(text)
    if all(item.search(text, 0, MAX_CHARS) for item in _FIRST_ITEMS):
        split = (_NEXT_ITEM.sub("", sentence) for sentence in split)
    for sentence in _mended(split):
        if opening:
            sentence = without_greeting(sentence) if kind == "email" else _KICKER.sub("", sentence)
        if kind == "email":
            sentence = without_courtesy(sentence)
        if has_word(sentence):
            opening = False
            yield sentence


def plain(text: str) -> str:
    return " ".join(_CONTROLS.sub("", clean(text)).replace("’", "'").split())


def _mended(split: Iterator[str]) -> Iterator[str]:
    """The splitter never looks ahead, so it leaves a French » to the next sentence, and cuts at "conf. call"."""
    held = ""
    for sentence in (plain(part) for whole in split for part in _RUN_ON.split(whole)):
        if held and sentence.startswith("»"):
            held, sentence = f"{held} »", sentence[1:].lstrip()
        if _SHORTHAND.search(held[-9:]) and len(held) < _LONGEST_MENDED:
            held = f"{held} {sentence}"
            continue
        if held:
            yield held
        held = sentence.lstrip("-–—•*> ")
    if held:
        yield held
