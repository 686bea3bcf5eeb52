"""Whether a shortening drops a word that limits what is said: a negation, a hedge, a bound or a future."""

import re
from collections.abc import Sequence
from itertools import pairwise

from skimtag.titles.grammar import DENYING, HEDGES, MODALS, NEGATIONS, OF
from skimtag.titles.parse import NOMINAL, VERBAL, Parse

_COMPARATIVES = frozenset("plus moins davantage autant mieux more less fewer better worse".split())
_BOUNDS = frozenset("plus moins près more less fewer".split())
_NARROWING = frozenset("pour parce avant because until before".split())
_WOULD_STAY = frozenset("restera resteront resterait resteraient".split())
_BEING = _WOULD_STAY | frozenset("être sera seront serait seraient soit soient be".split())
_NOT_YET = (
    MODALS
    | _WOULD_STAY
    | frozenset(
        "will sera seront serait seraient soit soient va vont peut peuvent pourrait pourraient "
        "doit doivent devrait devraient devait devaient allait allaient risque point".split()  # "sur le point d'être"
    )
)
_FAR_FROM = frozenset({("loin", "d'", "être"), ("loin", "d'", "avoir"), ("far", "from", "being")})
_NO_HEDGES = frozenset({("a", "few"), ("if", "possible"), ("as", "possible"), ("as", "soon"), ("depuis", "peu")})
_WISHING = re.compile(
    r"\b(?:réclam\w+|exig\w+|demand(?:e|ent|é|er|ait|ant)|plaid\w+ pour|appel\w* à|redout\w+|crai(?:nt|gn\w+|ndre)"
    r"|esp[éè]r\w+|envisag\w+|souhait\w+|préconis\w+|prôn\w+|évit\w+|empêch\w+|obtenir|compt\w+ sur|risques? d[e']"
    r"|requi(?:s|ert)|failli \w+|sembl\w+ \w+er"
    r"|call(?:s|ed|ing)? for|demand(?:s|ed|ing)|fear(?:s|ed)|hop(?:es?|ed|ing) for|seeks?|avoid\w*|prevent\w*) "
    r"(?:(?:l[ea']s?|une?|des|s[oa]n?|ses|leurs?|the|an?) )?$"
)
_CONTRASTS = frozenset("plutôt sauf contre contrairement rather instead except against unlike".split())


def loses_a_qualifier(parse: Parse, kept: Sequence[int], verbs: Sequence[int], is_a_request: bool) -> bool:
    if any(_denies(parse, index, kept, verbs) for index in parse.dropped(kept, is_a_negation)):
        return True
    if any(_softens(parse, index, kept, is_a_request) for index in parse.dropped(kept, _may_soften)):
        return True
    return any(
        loss(parse, kept) for loss in (_widens_a_negation, _drops_a_reservation, _skips_a_contrast, _drops_a_bound)
    )


def turns_into_a_fact(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "le maire [sera] entendu" or "le maire [pourrait être] candidat". This needs no parse."""
    for at, (before, after) in enumerate(pairwise(kept), 1):
        gap = range(before + 1, after)
        is_to_come = gap and parse.has_word(gap[-3:], _BEING) and parse.has_word(gap, _NOT_YET)
        if is_to_come and not (parse.is_finite(after) or parse.is_a(after, "ADP") or parse.has_tag(kept[:at], "AUX")):
            return True
    return False


def names_a_wish(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "[les élus réclament la] démission du maire". As a headline, it would say that he has resigned."""
    before = [one for one in parse.before(kept[0]) if not parse.is_time(one)]
    return _WISHING.search(parse.spelt(one for one in before[-5:] if parse.tokens[one].is_word)) is not None


def is_a_negation(parse: Parse, index: int) -> bool:
    return parse.lower(index) in NEGATIONS or _opens_far_from(parse, index)


def _opens_far_from(parse: Parse, index: int) -> bool:
    return (parse.lower(index), parse.lower(index + 1), parse.lower(index + 2)) in _FAR_FROM


def is_conditional(parse: Parse, index: int) -> bool:
    return "Mood=Cnd" in parse.tokens[index].morph


def _may_soften(parse: Parse, index: int) -> bool:
    word = parse.lower(index)
    if (parse.lower(index - 1), word) in _NO_HEDGES or (word == "peu" and parse.lower(index + 1) in ("avant", "après")):
        return False
    return word in HEDGES or (parse.is_a(index, "AUX") and (word in MODALS or is_conditional(parse, index)))


def _denies(parse: Parse, index: int, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """Whether this dropped negation is that of a word that is kept."""
    token = parse.tokens[index]
    if token.head in kept or index + 1 in verbs or index - 1 in verbs or (token.lower == "ne" and index + 2 in verbs):
        return True
    if token.lower == "non" and index - 1 in kept and _restricts(parse, index, verbs):
        return True
    makes_an_exception = token.lower in ("pas", "not") and parse.lower(index - 1) in ("mais", "but")
    if makes_an_exception and verbs and index - 1 > kept[-1] >= index - 3:
        return True  # "on peut pêcher[, mais pas la nuit]"
    if _opens_far_from(parse, index):
        return index + 3 in kept
    may_forbid = token.lower in ("not", "n't", "never", "pas", "jamais") and index < kept[0] and kept[0] in verbs
    if may_forbid and not parse.has_tag(range(index + 1, kept[0]), *VERBAL):
        return True  # "[do not, in any case,] sign the lease"
    noun = index + 2 if index + 2 in kept and parse.is_a(index + 1, "DET", "ADP", "ADJ") else index + 1
    return token.lower in DENYING and noun in kept


def _restricts(parse: Parse, non: int, verbs: Sequence[int]) -> bool:
    """As in "les chiens [non tenus en laisse] sont interdits"."""
    return any(verb > non for verb in verbs) and parse.lower(non + 1) not in ("loin", "plus")


def _softens(parse: Parse, index: int, kept: Sequence[int], is_a_request: bool) -> bool:
    token = parse.tokens[index]
    if token.lower in HEDGES:
        # The parse may be wrong, so the word beside it counts too.
        beside = [one for one in (index + 1, index - 1)[: 1 + (parse.lang == "fr")] if one in kept]
        return token.head in kept or (index + 1 in kept if token.tag == "ADV" else parse.has_tag(beside, "NOUN"))
    return not is_a_request and token.head in kept and parse.tokens[token.head].tag not in NOMINAL


def _widens_a_negation(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "he did not leave [because of the tax]", or "do not send the lease [to Anne]"."""
    if (
        parse.spelt(kept[:3]).removeprefix("please ").startswith(("do not ", "do n't "))
        and parse.lower(kept[-1] + 1) == "to"
    ):
        return True
    return parse.lower(kept[-1] + 1) in _NARROWING and parse.has_word(kept, ("pas", "not", "n't"))


def _skips_a_contrast(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "more rain in the [north than in the] south", or "a vote [against the plan] for a strike"."""
    for at, (before, after) in enumerate(pairwise(kept), 1):
        if not (gap := range(before + 1, after)):
            continue
        if parse.has_word(gap, ("que", "qu'", "than")) and parse.has_word(kept[:at], _COMPARATIVES):
            return True
        is_excluded = parse.has_word(gap[-3:], _CONTRASTS) or "et non " in parse.spelt(gap[-4:])
        if is_excluded and not parse.is_a(after, *VERBAL, "PUNCT"):
            return True
    return False


def _drops_a_bound(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "[fewer than] ten drivers"."""
    return any(
        parse.is_a(number, "NUM") or parse.lower(number) in ("un", "une")
        for number in kept
        if parse.lower(number - 2) in _BOUNDS and number - 2 not in kept and parse.lower(number - 1) in (*OF, "than")
    )


def _drops_a_reservation(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "un an de prison [avec sursis]", "[l'avant] dernière étape" or "[less] safe"."""
    return any(
        parse.has_word(kept, ("prison", "emprisonnement")) if parse.lower(index) == "sursis" else index + 1 in kept
        for index in parse.dropped(kept, _is_a_reservation)
    )


def _is_a_reservation(parse: Parse, index: int) -> bool:
    word = parse.lower(index)
    if word in ("moins", "less") and index + 1 in parse.sentence(index):
        return parse.is_a(index + 1, "ADJ", "VERB") and parse.lower(index - 1) not in ("au", "du")
    if word in ("aussi", "autant") and parse.has_word(range(index - 3, index), ("jamais",)):
        return True  # "n'a jamais paru [aussi] fort"
    return word == "sursis" or (word == "avant" and parse.lower(index + 1).startswith("derni"))
