"""Where a title skips words, whether the two sides still fit together."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from skimtag.titles.grammar import AVOIR, DEFINITE, FRENCH_MONTHS, POSSESSIVES, SPEAKING, WEEKDAYS
from skimtag.titles.parse import PEOPLE, VERBAL, Parse

_RELATIVES = frozenset("dont lequel laquelle lesquels lesquelles où qu' que".split())
_YOUNG = frozenset({"petit", "petite", "jeune"})
_OPENING_AN_OBJECT = DEFINITE | {"un", "une", "son", "sa", "ses"}
_MOVED = re.compile("(?:(?:re|par)venu|allé|sorti|r?entré|parti|passé)e?s?")
_LINKING_NOUNS = frozenset("intention égard encontre issue occasion initiative suite demande".split())
_INVERTED = re.compile("a ?-t")
_REFLEXIVE = re.compile(r"\b(?:se sont|s' est) ")
_FAR = 7  # tokens skipped, after which a complement is mostly another word's


def has_a_bad_seam(parse: Parse, kept: Sequence[int]) -> bool:
    of_verbs = _turns_passive, _needs_its_auxiliary, _loses_its_reflexive, _enters_a_clause
    in_french = _splits_a_date, _strands_an_article, _strands_a_comma, _loses_a_link, *of_verbs
    if parse.lang == "fr" and _parts_a_verb_from_its_object(parse, kept):
        return True
    return any(
        parse.has_word(range(before + 1, after), (":", ";"))
        or (parse.lang == "fr" and any(fault(parse, before, after) for fault in in_french))
        for before, after in _seams(kept)
    )


def borrows_a_complement(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "ils se sont levés [et ont salué les soldats blessés] à Lyon". Often harmless, so only a bad sign."""
    for before, after in _seams(kept):
        skipped = range(before + 1, after)
        has_a_verb = any(parse.is_a(one, *VERBAL) and parse.is_finite(one) for one in skipped)
        is_far = len(skipped) >= _FAR and parse.tokens[after - 1].is_word
        if parse.is_a(after, "ADP") and parse.has_tag(skipped, "NOUN") and (has_a_verb or is_far):
            return True
    return False


def _seams(kept: Sequence[int]) -> Iterator[tuple[int, int]]:
    return ((before, after) for before, after in pairwise(kept) if after > before + 1)


def _splits_a_date(parse: Parse, before: int, after: int) -> bool:
    """As in "a reçu [mardi] 5 mai", or "arrêté [dans la nuit de jeudi] à vendredi"."""
    word, following = parse.lower(after), parse.lower(after + 1)
    if word not in WEEKDAYS and parse.is_time(after) and parse.lower(after - 1) in (*WEEKDAYS, "fin", "début"):
        is_a_duration = parse.is_a(after, "NUM") and following not in (*FRENCH_MONTHS, "h", "heures")
        return not (is_a_duration or parse.is_a(after, "ADP", "DET")) and parse.lower(before) not in DEFINITE
    is_a_day = word[0].isdigit() and following in FRENCH_MONTHS
    return (is_a_day and parse.lower(before) not in DEFINITE) or (word in ("à", "au") and following in WEEKDAYS)


def _strands_an_article(parse: Parse, before: int, after: int) -> bool:
    """As in "le [petit] Paul", "à de [longs] débats" or "compte [vingt] morts"."""
    word, token = parse.lower(before), parse.tokens[after]
    if word in DEFINITE:
        return parse.is_name(after) and (token.entity in PEOPLE or parse.lower(after - 1) in _YOUNG)
    if word in ("de", "d'") and token.tag == "NOUN" and parse.lower(before + 1) in POSSESSIVES:
        return True  # "le père de [sa] fille"
    if word in ("de", "d'"):
        return parse.is_a(before + 1, "ADJ") and "Number=Plur" in token.morph
    return token.tag == "NOUN" and parse.is_a(after - 1, "NUM") and not parse.is_a(before, "DET", "ADP")


def _strands_a_comma(parse: Parse, before: int, after: int) -> bool:
    """As in "le maire inaugure [en avril], la piscine". The tagger takes many such verbs for adjectives."""
    is_before_an_object = parse.lower(after) == "," and parse.lower(after + 1) in _OPENING_AN_OBJECT
    return is_before_an_object and parse.is_a(before, "VERB", "ADJ") and parse.lower(before + 1) != ","


def _loses_a_link(parse: Parse, before: int, after: int) -> bool:
    """As in "un maçon [né] à Lyon", "bâti à [l'intention de] Paul" or "le pont rouvert[,] a-t-on appris"."""
    if parse.is_a(after, "ADP") and parse.lower(before + 1) in ("né", "née", "nés", "nées"):
        return parse.is_a(before, "NOUN", "ADJ")
    if parse.lower(before) == "à" and parse.lower(before + 2) in _LINKING_NOUNS:
        return before + 2 < after
    if parse.lower(after - 1) != "," or parse.lower(before) == ",":
        return False
    opening = range(after, after + 4)
    is_inserted = _INVERTED.match(parse.spelt(opening)) and parse.has_word(opening, SPEAKING - {"a-t-on"})
    return bool(is_inserted) or parse.spelt(opening[:2]) == "quitte à "


def _parts_a_verb_from_its_object(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "a publié sur son site, [mardi,] une carte", which keeps one comma of a pair."""
    commas = [at for at, index in enumerate(kept[:-1]) if parse.lower(index) == ","]
    if len(commas) != 1 or parse.lower(kept[commas[0] + 1]) not in _OPENING_AN_OBJECT:
        return False
    verbs = [at for at, index in enumerate(kept) if parse.is_a(index, "VERB")]
    if not verbs or verbs[-1] > commas[0] or not parse.is_a(kept[verbs[-1] + 1], "ADP"):
        return False
    skipped = (index for index in range(kept[verbs[-1]], kept[commas[0] + 1]) if index not in kept)
    return parse.has_word(skipped, (",",))


def _turns_passive(parse: Parse, before: int, after: int) -> bool:
    """As in "des élèves [ont] bloqué le lycée", unlike "le lycée [a été] bloqué"."""
    token, skipped = parse.tokens[after], range(before + 1, after)
    if "VerbForm=Part" not in token.morph or token.dep == "acl" or parse.is_a(before, "AUX"):
        return False
    return parse.has_word(skipped[-5:], AVOIR) and not parse.has_word(skipped[-3:], ("été",))


def _needs_its_auxiliary(parse: Parse, before: int, after: int) -> bool:
    """As in "le maire [est] revenu sur son bilan"."""
    has_lost_it = parse.has_word(range(before + 1, after)[-2:], ("est", "sont", "était"))
    return has_lost_it and _MOVED.fullmatch(parse.lower(after)) is not None


def _loses_its_reflexive(parse: Parse, before: int, after: int) -> bool:
    """As in "deux élus [se sont] insultés", which would read as done to them."""
    return parse.is_a(after, "VERB") and _REFLEXIVE.search(parse.spelt(range(before + 1, after)[-3:])) is not None


def _enters_a_clause(parse: Parse, before: int, after: int) -> bool:
    """As in "la barge [sur laquelle étaient] posées les fusées", or "le maire [veut] fermer l'école"."""
    if parse.is_infinitive(after) and parse.is_a(before, "NOUN", "PROPN", "ADJ"):
        return parse.is_a(after - 1, *VERBAL, "ADP")
    return parse.is_a(after, *VERBAL, "ADJ", "NOUN") and any(
        parse.lower(index) in _RELATIVES
        and not parse.has_word(range(index, after), (",",))
        and not parse.has_word(range(index - 3, index), SPEAKING)
        for index in range(max(before + 1, after - 5), after)
    )
