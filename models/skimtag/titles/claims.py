"""Whether a shortening still claims what its sentence does. These are rules, as a network only makes it likely."""

import re
from collections.abc import Sequence
from itertools import pairwise

from skimtag.titles.conditions import loses_a_condition
from skimtag.titles.grammar import BUT, FRAMING, MODALS, NEGATIONS, OF, SPEAKING
from skimtag.titles.parse import NOMINAL, VERBAL, Parse
from skimtag.titles.qualifiers import is_a_negation, is_conditional, loses_a_qualifier, names_a_wish, turns_into_a_fact
from skimtag.titles.scope import is_out_of_reach
from skimtag.titles.subjects import has_another_subject

# Before "que" or "that", these leave the clause true.
_ASSERTING = frozenset(
    "alors tandis depuis après parce dès sait savoir advised aware note know reminder reminded inform informed you "
    "announce informe informer alert notify advise remind report confirm apologize noticed realized "
    "reconnu confirmé confirmer révélait apprendre".split()
)
_REVERSING = re.compile(
    r"(?:den(?:y|ie)|refus|reject|fail|cancell?|abandon|scrapp?|dropp?|block|avert|avoid|prevent|veto|oppos|repeal"
    r"|lift|overturn|lev|lèv|suspendu?|renonc|rejett?|annul|abandonn|échou|évit|empêch|écart|abrog"
    r"|démenti|démente?|nie?)"
    r"(?:e?s|ed|e|ing|ent|ée?s?|er|ait|ation)?"
)
_DOUBTING = re.compile(
    r"accused|suspected|charged|tried|attempted|threatened|believed|thought|rumou?red|feared|pretended"
    r"|(?:accusé|soupçonné|suspecté|poursuivi|censé|tenté|menacé|failli|voulu|prétendu|cru)e?s?"
)
# These add nothing to the verb under them: "the lease [needs] to be signed".
_TRANSPARENT = SPEAKING | _ASSERTING | frozenset("need needs going scheduled vient viennent dû".split())
_USUALLY = frozenset("usually normally ordinarily habituellement normalement théoriquement".split())
_SEEMING = frozenset("semble semblent semblait semblaient paraît paraissent paraissait".split())
_SEEMING_IN_BOTH_LANGUAGES = _SEEMING | frozenset("seem seems seemed appear appears appeared".split())
_OCCASIONS = frozenset("meeting call lunch session time request invitation réunion rendez-vous appel demande".split())
_CIRCUMSTANCE = re.compile(
    r"(?:\w+ment |donc |désormais )?(?:à|aux?|dans|sur|sous|par|avec|chez|lors|depuis|devant|via|en|ce \w*di\w*) "
    r"(?!.*(?:condition|prix|espoir|idée|fait|motif|prétexte|crainte|peur|parce|sorte))"
)
_LAST_TIME = re.compile(r"\b(?:l[ea] derni(?:er|ère)|the last) (?:\S+ ){0,2}(?:où|laquelle|lequel|when|which) $")
_CALLED_OFF = re.compile(r"n' (?:aura|auront) (?:\w+ )?(?:pas|plus) lieu|^(?:est|sont|(?:a|ont) été) (?:rompu|annulé)")
_WANTING = frozenset("have need needs want wants get".split())


def verbs_of(parse: Parse, kept: Sequence[int]) -> list[int]:
    """The verbs that state something, unlike those of "revised quote" or "a road built in 1930"."""
    return [
        index
        for index in kept
        if (token := parse.tokens[index]).tag in VERBAL
        and (parse.is_finite(index) or not (token.dep in ("amod", "acl", "compound") and token.head in kept))
    ]


def keeps_the_claim(parse: Parse, kept: Sequence[int], kind: str) -> bool:
    verbs = verbs_of(parse, kept)
    if kind == "email" and _is_only_a_purpose(parse, kept, verbs):
        verbs = []
    # "Could you sign the lease?" may give "Sign the lease", which states nothing.
    is_a_request = kind == "email" and verbs[:1] == [kept[0]]
    if loses_a_qualifier(parse, kept, verbs, is_a_request) or _is_only_wanted(parse, kept):
        return False
    if _skips_a_seeming(parse, kept) or (kind == "article" and turns_into_a_fact(parse, kept)):
        return False
    if not verbs and kind == "email":  # a subject line only names a matter
        return True
    # As a headline, "Agreement on prices" says that there is one.
    if parse.dropped(kept, is_a_negation) and any(_is_denied(parse, index, kept) for index in verbs or kept):
        return False
    if _is_reversed(parse, kept):
        return False
    if not verbs:
        is_hearsay = any(one < kept[0] for one in parse.dropped(kept, is_conditional))
        return not (is_hearsay or _is_called_off(parse, kept) or _asks(parse, kept) or names_a_wish(parse, kept))
    if loses_a_condition(parse, kept):
        return False
    if _only_seems(parse, kept) or any(one < kept[-1] for one in parse.dropped(kept, _is_a_habit)):
        return False
    changes = _is_embedded, _is_in_doubt, _has_lost_its_frame, _is_about_to_end, has_another_subject
    return is_a_request or not (_asks(parse, kept) or any(change(parse, kept, verbs) for change in changes))


def _is_only_a_purpose(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """The verb of "meeting to discuss the lease" states nothing, unlike that of "bank to close its branch"."""
    if len(verbs) != 1 or (at := kept.index(verbs[0])) < 2 or parse.lower(kept[at - 1]) not in ("to", "pour"):
        return False
    skipped = (index for index in range(kept[0], verbs[0]) if index not in kept)
    return parse.has_word(kept[:at], _OCCASIONS) and not parse.has_tag(skipped, *VERBAL)


def _may_reverse(parse: Parse, index: int) -> bool:
    unveils = parse.lower(index + 2) == "voile"
    return _REVERSING.fullmatch(parse.lower(index)) is not None and not unveils


def _is_only_wanted(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "[I need the] lease signed by Monday"."""
    verb = kept[0] - 1 - (kept[0] > 0 and parse.is_a(kept[0] - 1, "DET", "PRON"))
    is_an_object = parse.lower(verb) in _WANTING and not parse.has_tag(kept[:1], *VERBAL)
    return is_an_object and any(
        parse.is_a(before, *NOMINAL) and parse.is_a(one, "VERB") and parse.lower(one).endswith("ed")
        for before, one in pairwise(kept)
    )


def _is_denied(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """Whether it lies under a negation that was dropped."""
    for below, above in pairwise([index, *parse.ancestors(index)]):
        if parse.tokens[below].dep in ("conj", "advcl", "parataxis") or parse.preposition(below) in ("après", "after"):
            return False
        dropped = (one for one in parse.children[above] if parse.lower(one) in NEGATIONS and one not in kept)
        if any(not (_is_in_a_name(parse, one, kept) or is_out_of_reach(parse, one, kept)) for one in dropped):
            return True
    return False


def _is_in_a_name(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """As in 'invité de "On ne bouge pas", le maire…'."""
    quote = parse.quote.get(index)
    if quote is None or kept[0] in parse.quote or not set(quote).isdisjoint(kept):
        return False
    return parse.tokens[quote[:2][-1]].text[0].isupper() and parse.lower(quote[0] - 1) in (*OF, "dans", "émission")


def _is_reversed(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "[the senate has rejected the] ban on pesticides", or "ban on pesticides [dropped]"."""
    return any(
        index in parse.ancestors(kept[0])
        or (0 < kept[0] - index < 5 and parse.lower(kept[0] - 1) != ",")
        or (index - 1 in kept and index + 1 in kept and not parse.tokens[index + 1].is_word)
        for index in parse.dropped(kept, _may_reverse)
        if not is_out_of_reach(parse, index, kept)
    )


def _is_called_off(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "fermeture de la piscine[, un temps prévue, n'aura pas lieu]". This needs no parse."""
    return _CALLED_OFF.search(parse.spelt(range(kept[-1] + 1, parse.sentence(kept[0]).stop))) is not None


def _is_embedded(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """Whether a verb has lost the one that it depends on, as in "[fears that] he lied" or "he [tried] to stop"."""
    governors = (
        token.head
        for verb in verbs
        if (token := parse.tokens[verb]).dep in ("ccomp", "xcomp") and token.head < verb and token.head not in kept
        if parse.lang == "en" or not _is_a_main_clause(parse, token.head, kept)
    )
    return any(
        parse.is_a(one, "VERB") and (parse.lower(one) not in _TRANSPARENT or _is_qualified(parse, one))
        for one in governors
    )


def _is_a_main_clause(parse: Parse, governor: int, kept: Sequence[int]) -> bool:
    """As in "[chargé de garder le parc,] il a fui". Whatever the parser says, French would need a "que" here."""
    is_joined = parse.has_word(range(governor, kept[0]), FRAMING | {":", "si", "s'"}) or kept[0] in parse.quote
    return governor < kept[0] and parse.lower(kept[0] - 1) == "," and not is_joined


def _is_qualified(parse: Parse, verb: int) -> bool:
    """As in "does not need", or "cannot confirm"."""
    return parse.has_word(range(verb - 3, verb), NEGATIONS | MODALS)


def _is_in_doubt(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """As in "un homme [accusé d'avoir] volé un tableau". This needs no parse."""
    cut_off = (verb for verb in verbs if verb - 1 not in kept and not parse.is_a(verb, "AUX"))
    before = (index for verb in cut_off for index in parse.before(verb)[-4:])
    return any(index not in kept and _DOUBTING.fullmatch(parse.lower(index)) for index in before)


def _asks(parse: Parse, kept: Sequence[int]) -> bool:
    """Whether its sentence is a question, and it is not."""
    sentence = parse.sentence(kept[0])
    own = [one for one in range(kept[-1], sentence.stop) if one not in parse.quote]
    return parse.has_word([*own, *sentence[-2:]], ("?",)) and not parse.has_word(kept, ("?",))


def _has_lost_its_frame(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """As in "[aurait aimé que] la cour le condamne". This needs no parse, which is often wrong in French."""
    opener = next((one for one in range(kept[0] - 1, kept[0] - 4, -1) if parse.lower(one) in FRAMING), None)
    if opener is None or opener not in parse.sentence(kept[0]) or parse.tokens[opener].tag == "DET":
        return False
    if _ends_a_cleft(parse, opener):
        return False
    verbs_before = [one for one in parse.before(opener) if parse.is_a(one, "VERB")]
    is_a_conjunction = parse.is_a(opener, "SCONJ") or parse.is_time(opener - 1)
    last_verb = verbs_before[-1:] if is_a_conjunction else []  # "a annoncé lundi à la radio que"
    speakers = [one for one in (*last_verb, *range(opener - 3, opener)) if parse.lower(one) in SPEAKING]
    if any(_is_qualified(parse, one) for one in speakers):
        return True
    return not (speakers or parse.lower(opener - 1) in _ASSERTING)


def _is_about_to_end(parse: Parse, kept: Sequence[int], verbs: Sequence[int]) -> bool:
    """As in "[c'est le dernier été où] la baignade sera gratuite"."""
    return _LAST_TIME.search(parse.spelt(parse.before(kept[0]))) is not None


def _ends_a_cleft(parse: Parse, que: int) -> bool:
    """As in "c'est sous la pluie que", after which the clause is a fact."""
    before = parse.before(que)
    opening = next((one for one in reversed(before) if parse.spelt((one, one + 1)) == "c' est "), None)
    if opening is None or parse.lower(que) not in ("que", "qu'"):
        return False
    focus = range(opening + 2, que)
    has_a_verb = any(parse.is_finite(one) or parse.is_infinitive(one) for one in focus)
    return not has_a_verb and _CIRCUMSTANCE.match(parse.spelt(focus)) is not None


def _is_a_habit(parse: Parse, index: int) -> bool:
    """A text that says what usually happens is mostly about the time that it did not."""
    return parse.lower(index) in _USUALLY or parse.spelt((index - 1, index)) in ("d' habitude ", "d' ordinaire ")


def _skips_a_seeming(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "le pont [semble] solide", which has no verb left to show that it claims something."""
    return any(
        parse.has_word(range(before + 1, after)[-3:], _SEEMING_IN_BOTH_LANGUAGES) and parse.is_a(after, "ADJ", "VERB")
        for before, after in pairwise(kept)
    )


def _only_seems(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "le pont semble solide[. Pourtant, il se fissure]"."""
    return parse.has_word(kept, _SEEMING) and parse.lower(parse.sentence(kept[0]).stop) in BUT
