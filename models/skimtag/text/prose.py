"""A text made ready for titling: plain sentences, without the parts that never make a title."""

import re
from collections.abc import Iterator

from skimtag.text.sentences import MAX_CHARS, sentences
from skimtag.text.words import clean, has_word

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NAME = r"(?-i:[A-ZÉÈÀ])[\w.'-]*+"
_GREETING = re.compile(
    r"(?:(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening)|bonjours?|bonsoir|salut|coucou"
    r"|ch[eè]re?s?|cher\(e\)|madame|monsieur|mesdames|messieurs|to whom it may concern)\b"
    rf"(?:(?: [\w.'/&-]++){{1,4}}?\s*(?:[,:!;]|\s-+\s|$)|,? {_NAME}\s*[,:!.]|\s*[,:!.-]+|(?=\s|$))\s*)+",
    re.I,
)
_ADDRESSEE = re.compile(
    rf"(?:{_NAME}(?:(?:, | and | et | & |/| ){_NAME}){{0,2}}|all|team|guys|folks)\s*(?:[,:;]|-+\s)\s*", re.I
)
_COURTESY = re.compile(
    r"(?:please )?(?:let me know|call me|contact me|feel free|do not hesitate|don't hesitate)"
    r"\b.{0,60}\b(?:questions?|concerns?)"
    r"|(?:if|should) you have (?:any )?(?:\w+ )?questions"
    r"|(?:i )?hope (?:you|this|all|that you)\b.{0,30}\b(?:well|good|helps)"
    r"|(?:many )?thank(?:s| you)(?: \w+){0,2}? (?:in advance|for your (?:help|time|attention|cooperation|assistance))"
    r"|have a (?:good|great|nice) |(?:best |kind )?regards\b|sincerely\b|how are you\b"
    r"|(?:je vous prie d'|veuillez )(?:agr[ée]er|recevoir|accepter|croire).{0,80}"
    r"(?:salutations|sentiments|consid[ée]ration)"
    r"|(?:je (?:reste|suis|me tiens)|restant|nous restons) [àa] (?:votre|ta) (?:enti[èe]re )?disposition"
    r"|(?:dans l'attente d|en vous remerciant|n'h[ée]site[sz] pas|j'esp[èe]re que (?:vous allez|tu vas) bien)"
    r"|(?:je vous remercie|merci) (?:d'avance|par avance)\W*$|(?:bien )?cordialement\b",
    re.I,
)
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
    """
    opening, split = True, sentences(text)
    if all(item.search(text, 0, MAX_CHARS) for item in _FIRST_ITEMS):
        split = (_NEXT_ITEM.sub("", sentence) for sentence in split)
    for sentence in _mended(split):
        if opening:
            sentence = _without_greeting(sentence) if kind == "email" else _KICKER.sub("", sentence)
        if has_word(sentence) and not (kind == "email" and _COURTESY.match(sentence)):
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


def _without_greeting(sentence: str) -> str:
    greeting = _GREETING.match(sentence) or _ADDRESSEE.match(sentence)
    return sentence[greeting.end() :].lstrip(",:- ") if greeting else sentence
