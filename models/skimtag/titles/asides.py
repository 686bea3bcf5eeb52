"""The words of a sentence that a headline leaves out wherever they stand: dates, brackets and linking adverbs."""

import re

from skimtag.titles.parse import Parse

# A sentence is spelt with one letter for each token, so that a date is a regular expression.
_LETTERS = {
    word: letter
    for letter, listed in {
        "W": "lundi mardi mercredi jeudi vendredi samedi dimanche monday tuesday wednesday thursday friday saturday "
        "sunday",
        "M": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre january february "
        "march april may june july august september october november december",
        "T": "hier aujourd'hui avant-hier yesterday today",
        "P": "matin soir après-midi midi nuit matinée soirée journée morning afternoon evening night",
        "S": "semaine week-end année an week weekend",
        "H": "h heures",
        "c": "ce cet cette this",
        "l": "le la l'",
        "r": "dernier dernière prochain prochaine last",
        "e": "tôt tard early earlier late",
        "o": "on",
        "i": "dans",
        "a": "à au vers",
        "d": "de du d'",
        "n": "en",
        "f": "début fin milieu",
    }.items()
    for word in listed.split()
}
_DAY = "(?:W(?:NM?N?|MN)?|NMN?)"
_DATE = re.compile(
    rf"(?:ilPd{_DAY}a{_DAY}|ilPd?W|e?[clor]?{_DAY}r?|oMN(?:,N)?|e?T|e?[cr][PS]|l[PS]r|fMr?|fN|nMN?r?|nfdP|ilP(?!d))"
    r"(?:a?P|ilP|nfdP|aNHN?|ah)*|aNHN?(?!d)|ah"
)
_LINKING = re.compile(
    r"(?:par ailleurs|en effet|en fait|en revanche|en outre|d' ailleurs|d' ores et déjà|quant à (?:lui|elle|eux|elles)"
    r"|pour sa part|donc|ainsi(?! qu)|toutefois|cependant|néanmoins|pourtant|également|notamment|finalement|récemment"
    r"|dernièrement|actuellement|largement|vivement|particulièrement|publiquement|définitivement"
    r"|officiellement|also|however|recently|currently|officially) "
)
_OWNS_A_DATE = ("ADP", "DET", "CCONJ", "SCONJ")


def without_asides(parse: Parse, sentence: range) -> list[int]:
    left = [index for index in sentence if index not in parse.bracketed]
    dropped: set[int] = set()
    for date in _DATE.finditer("".join(_letter(parse, index) for index in left)):
        first, last = left[date.start()], left[date.end() - 1]
        before = parse.tokens[first - 1]
        is_bound = first > sentence[0] and before.tag in _OWNS_A_DATE and before.dep != "prt"
        is_name = parse.lang == "fr" and any(map(parse.is_name, range(first, last + 1)))  # "le Journal du Dimanche"
        if not (is_bound or is_name or parse.lower(last + 1) in ("'s", "et", "and")):
            dropped.update(range(first, last + 1))
    for index in left:
        following = parse.spelt(range(index, min(index + 4, sentence.stop)))
        if (linking := _LINKING.match(following)) and parse.tokens[index - 1].space:
            dropped.update(range(index, index + linking[0].count(" ")))
    return [index for index in left if index not in dropped or index in parse.quote]


def _letter(parse: Parse, index: int) -> str:
    word = parse.lower(index)
    if re.fullmatch(r"\d{1,4}(?:er|st|nd|rd|th)?", word):
        return "N"
    return "h" if re.fullmatch(r"\d\d?h\d*", word) else "," if word == "," else _LETTERS.get(word, ".")
