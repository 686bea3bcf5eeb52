"""Whether a shortening gives a verb to someone who is not its subject in the sentence."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from skimtag.titles.grammar import FIRMS, FRAMING, OF, ROLES, SPEAKING
from skimtag.titles.parse import NOMINAL, SUBJECTS, VERBAL, Parse

_BEFORE_A_NAME = ROLES | FIRMS | {"the", "le", "la", "les", "l'"}
_RELATIVES = frozenset({"qui", "who", "which", "that"})
_OPENING_A_SCENE = re.compile(r"\b(?:lorsque|quand|(?:alors|après|tandis|parce) que) (?:l[ea']s?|s[oa]n?|ses|une?) ")


def has_another_subject(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    faults = _changes_its_subject, _takes_the_speaker, _takes_an_owner, _takes_another_s_verb
    return any(fault(parse, kept, verbs) for fault in faults)


def _changes_its_subject(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """As in "[the lawyer of the singer] Ann Roy has sued", or "[a man who hit his] neighbour is arrested"."""
    subject = [index for index in kept if index < verbs[0] and parse.tokens[index].tag in NOMINAL]
    if not subject:
        return False
    if _stands_for(parse, verbs[0] - 1, subject):
        return False
    before = kept[0] - 1
    follows_a_participle = (
        before in parse.sentence(kept[0]) and parse.is_a(before, "VERB") and not parse.is_finite(before)
    )
    if follows_a_participle and parse.lang == "fr" and any(map(parse.is_finite, kept)):
        return True  # "[un film racontant] la campagne sera tourné"
    while parse.lower(before) in _BEFORE_A_NAME:
        before -= 1
    if _links_to_a_noun(parse, before, kept):
        return True
    has_lost_one = any(one not in kept for verb in verbs for one in parse.with_dep(verb, *SUBJECTS))
    heads = [parse.tokens[index] for index in subject if parse.tokens[index].head not in kept]
    return has_lost_one and any(token.dep in ("obj", "dobj", "pobj") for token in heads)


def _stands_for(parse: Parse, pronoun: int, subject: Sequence[int]) -> bool:
    """As in "le feu [qui] a ravagé l'usine"."""
    between = range(subject[-1] + 1, pronoun)
    return parse.lower(pronoun) in _RELATIVES and all(parse.is_a(one, "ADJ") for one in between)


def _takes_the_speaker(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """For the subject of what is said: "the mayor [announced that two men were] arrested"."""
    speaks = False
    for index in range(kept[0], verbs[0]):
        speaks = speaks or parse.lower(index) in SPEAKING
        if speaks and parse.lower(index) in FRAMING and index + 1 not in kept:
            return parse.tokens[index + 1].tag != "PRON"
    return False


def _takes_an_owner(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """As in "[le chauffeur de la ministre du Logement] Anne Roy a été arrêté"."""
    if parse.lang != "fr" or not parse.is_name(kept[0]):
        return False
    backwards = reversed(parse.before(kept[0])[-12:])
    phrase = takewhile(lambda one: not (parse.lower(one) in (",", ":") or parse.is_a(one, *VERBAL)), backwards)
    role = next((one for one in phrase if parse.lower(one) in ROLES), 0)
    link = role - 1 - (parse.lower(role - 1) in _BEFORE_A_NAME)
    return _links_to_a_noun(parse, link, kept)


def _links_to_a_noun(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """Whether this word is the "of" of "the lawyer of", in the title's own sentence."""
    return index > parse.sentence(kept[0])[0] and parse.lower(index) in OF and parse.is_a(index - 1, *NOMINAL, "ADJ")


def _takes_another_s_verb(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """As in "Anne Roy [a freiné lorsque le pont a tremblé et] s'est effondré"."""
    gaps = (range(before + 1, after) for before, after in pairwise(kept) if after <= verbs[0])
    return any(parse.lower(gap[-1]) == "et" and _OPENING_A_SCENE.search(parse.spelt(gap)) for gap in gaps if gap)
