"""A statement that is someone's claim keeps its source: "The plant will close, unions say"."""

import re
from collections.abc import Sequence
from itertools import takewhile

from skimtag.titles.claims import verbs_of
from skimtag.titles.grammar import AVOIR, CLAIMING, ROLES, SOURCES
from skimtag.titles.parse import NOMINAL, Parse
from skimtag.titles.scope import is_in_a_relative
from skimtag.titles.surface import write

_LONGEST_SOURCE = 5
_PAUSES = frozenset({",", ";", ":", "-", "--", "–", "—", ".", "!", '"', "«", "»", "“", "”", "("})
_SIDE_CLAUSES = ("conj", "acl", "acl:relcl", "relcl", "advcl", "xcomp", "pcomp")
# "Selon le journal" or "according to official figures" gives credit, and casts no doubt.
_CREDITS = frozenset(
    "information informations chiffres données communiqué journal quotidien magazine hebdomadaire franceinfo "
    "média médias édition révélations chaîne documents ordonnance résultats comptage décompte météo météo-france "
    "insee figures data statistics".split()
)
_OUTLETS = re.compile(
    r"(?:l' )?(?:afp|est républicain)|bfmtv|rtl|ouest-france|sud ouest|nice-matin|midi libre|europe 1|lci|cnn|reuters"
    r"|france (?:bleu|3|inter|info)|(?:la )?bbc|les [eé]chos|l' (?:express|obs|équipe)|le (?:point|jdd) "
    r"|le (?:parisien|figaro|monde|progrès|dauphiné|télégramme|républicain)|la (?:dépêche|provence|voix du nord)"
)
_POLLS = frozenset({"sondage", "baromètre"})
# These can stand alone.
_STUDY = re.compile(
    r"(?:selon|d' après) (?:une?|l[ea']|ce|cette|deux) (?:premi\w+ |nouve\w+ |récente? )?"
    r"(?:sondage|étude|enquête|rapport|bilan|estimation)s? "
)
_PRONOUNS = ("lui", "elle", "eux", "elles")
_NO_SPEAKERS = frozenset(
    "fois moment instant heure occasion saison édition anniversaire rentrée journée numéro acte".split()
)
_RELATIVES = ("qui", "que", "qu'", "dont")
_NO_CUES = re.compile(r"autrement dit |(?:monde|jour|année) d' ")
_CRITERIA = frozenset("somme échelle âge taille cas régions revenus modalités".split())  # "selon" is "depending on"


def attribution(parse: Parse, kept: Sequence[int]) -> tuple[list[int], str | None]:
    """The tokens and the text to put after a title. The text is None if a source is needed, and cannot be given."""
    lost = _lost_sources(parse, kept)
    if not lost:
        return [], ""
    source = _source(parse, lost[0])
    is_short = len(lost) == 1 and 1 < len(source) <= _LONGEST_SOURCE and not parse.has_tag(source, "PRON")
    written = write(parse, source) if is_short and set(source).isdisjoint(kept) else None
    if written is None:
        return [], None
    return source, f", {written if parse.is_name(source[0]) else written[0].lower() + written[1:]}"


def _lost_sources(parse: Parse, kept: Sequence[int]) -> list[int]:
    """The words that make a statement someone's claim, "selon" or "said", where they were dropped."""
    verbs = verbs_of(parse, kept)
    if not verbs or any("Mood=Cnd" in parse.tokens[verb].morph for verb in verbs):  # the French conditional says it
        return []
    excuses = _is_in_a_later_clause, _is_in_an_aside, _is_a_poll, is_in_a_relative, _answers_it
    cues = [one for one in parse.dropped(kept, _is_a_cue) if not any(excuse(parse, one, kept) for excuse in excuses)]
    return [index for index in cues if _is_source(parse, index) or _reports(parse, index, verbs)]


def _is_in_a_later_clause(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """As in "le maire répond aux élus[ qui, selon lui, bloquent tout]"."""
    between = range(kept[-1], index)
    ends_a_contrast = parse.lower(index - 1) not in _PAUSES and parse.has_word(between, ("alors", "tandis"))
    follows_qui = index - 1 > kept[-1] and parse.lower(index - 1) == "qui" and _is_source(parse, index)
    is_its_own = ends_a_contrast or follows_qui or parse.lower(index + 1) in _PRONOUNS
    return is_its_own and parse.has_word(between, _RELATIVES)


def _is_in_an_aside(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """As in "le maire[, qui assure avoir tout vu,] porte plainte"."""
    resumed = next((one for one in kept if one > index), kept[0])
    is_closed = kept[0] < index < resumed and parse.lower(resumed - 1) == ","
    return is_closed and parse.has_word(range(index - 2, index), ("qui", "who"))


def _answers_it(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """As in "[alors que] le pont a rouvert[, le maire estime que c'est trop tôt]"."""
    is_the_setting = parse.spelt(parse.before(kept[0])) in ("alors que ", "alors qu' ")
    return is_the_setting and index > kept[-1] and parse.lower(index + 1) in ("que", "qu'")


def _is_a_poll(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """A share of people, or a rating, can only come from one."""
    is_a_rating = parse.has_word(kept, ("%", "popularité", "cote", "majorité", "sondés", "interrogées"))
    return is_a_rating and _is_source(parse, index) and parse.has_word(range(index + 1, index + 5), _POLLS)


def _is_a_cue(parse: Parse, index: int) -> bool:
    word = parse.lower(index)
    if _NO_CUES.match(parse.spelt((index - 1, index))):
        return False
    if word in CLAIMING and parse.is_a(index, "VERB"):
        is_active = any(parse.lower(one).partition("-")[0] in AVOIR for one in range(index - 6, index))
        return is_active or not word.endswith("é") or parse.lower(index + 1) in ("que", "qu'")  # not "jugé pour vol"
    return _is_source(parse, index)


def _is_source(parse: Parse, index: int) -> bool:
    word = parse.lower(index)
    if word == "pour" and index == parse.sentence(index)[0]:  # "Pour Anne Roy, la loi est inutile"
        is_named = parse.is_name(index + 1) or parse.is_name(index + 2) or parse.lower(index + 2) in ROLES
        is_named = is_named or parse.lower(index + 1) in _PRONOUNS or parse.lower(index + 2) == "%"
        is_quoted = parse.is_a(index + 1, "DET") and any(one in parse.quote for one in parse.sentence(index))
        return is_named or (is_quoted and not parse.has_word(range(index + 2, index + 4), _NO_SPEAKERS))
    names_one = word in SOURCES or (word, parse.lower(index + 1)) == ("d'", "après")
    return names_one and not (parse.lower(index + 2) in _CRITERIA or _gives_credit(parse, index + 1 + (word == "d'")))


def _gives_credit(parse: Parse, start: int) -> bool:
    source = range(start, start + 3)
    return parse.has_word(source, _CREDITS) or _OUTLETS.match(parse.spelt(source)) is not None


def _reports(parse: Parse, index: int, verbs: Sequence[int]) -> bool:
    token = parse.tokens[index]
    is_inserted = parse.has_word(range(index - 2, index), (",", "»", '"')) and not token.lower.endswith("ant")
    return is_inserted or token.dep not in _SIDE_CLAUSES or any(index in parse.ancestors(verb) for verb in verbs)


def _source(parse: Parse, cue: int) -> list[int]:
    """The phrase around "selon" or "said"."""
    sentence = parse.sentence(cue)
    after = list(takewhile(lambda one: parse.lower(one) not in _PAUSES, range(cue, sentence.stop)))
    if _is_source(parse, cue):
        ends = (
            at
            for at, one in enumerate(after)
            if at > 1 and parse.tokens[one].tag == "VERB" and parse.tokens[one - 1].tag in NOMINAL
        )
        after = after[: next(ends, None)]
        study = _STUDY.match(parse.spelt(after))
        return after[: study[0].count(" ")] if study and len(after) > _LONGEST_SOURCE else after
    before = list(takewhile(lambda one: parse.lower(one) not in _PAUSES, range(cue - 1, sentence[0] - 1, -1)))[::-1]
    if not parse.has_tag(before, *NOMINAL):
        return before + after
    return [*before, cue] if parse.lang == "en" else []  # French would have to turn it round
