"""Whether a shortening states outright what its sentence only says on a condition."""

import re
from collections.abc import Sequence

from skimtag.titles.grammar import CONDITIONS, DEFINITE
from skimtag.titles.parse import VERBAL, Parse
from skimtag.titles.qualifiers import is_conditional

_COURTESY = re.compile(
    r"you (?:do n't|would n't|do not) mind|(?:you|anyone) ha(?:ve|s) (?:any )?questions|you have n't heard"
    r"|il (?:vous|te) pla[iî]t|ce n' est (?!pas|plus)"
)
_NEVERTHELESS = ("néanmoins", "toutefois", "pourtant", "cependant", "revanche")
# After these, "si" is "whether".
_WONDERING = re.compile(r"\b(?:pour|afin de|sans|sans pouvoir) (?:savoir|dire|décider|déterminer|vérifier|préciser) $")


def loses_a_condition(parse: Parse, kept: Sequence[int]) -> bool:
    if any(not _only_concedes(parse, one, kept) for one in parse.dropped(kept, _is_a_condition)):
        return True
    if parse.lower(kept[0] - 1) in ("quand", "lorsque", "lorsqu'") and parse.has_word(kept, ("ne", "n'")):
        return True  # "[quand] il ne pleut pas"
    return _is_one_of_two(parse, kept) or _widens_its_subject(parse, kept)


def _is_one_of_two(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "[soit] le maire démissionne[, soit il est révoqué]"."""
    rest = range(kept[-1], parse.sentence(kept[0]).stop)
    return parse.lower(kept[0] - 1) == "soit" and ", soit " in parse.spelt(rest)


def _widens_its_subject(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "les élus [qui seraient absents] ne seront pas payés"."""
    relatives = (one + 1 for one in kept[:-1] if one + 1 not in kept and parse.lower(one + 1) == "qui")
    return parse.lower(kept[0]) == "les" and any(
        is_conditional(parse, one) for qui in relatives for one in range(qui, kept[-1])[1:3]
    )


def _has_happened(parse: Parse, main: range) -> bool:
    if any(parse.lower(one) in ("a", "ont") and parse.tokens[one].dep.startswith("aux") for one in main):
        return True
    return any(
        parse.spelt((one - 1, one)) in ("s' est ", "se sont ") and parse.is_a(one + 1, *VERBAL) for one in main[:-1]
    )


def _only_concedes(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """As in "[si la pluie a gêné les coureurs,] Anne Roy a gagné". What has happened waits on no condition."""
    opens = parse.lang == "fr" and index == parse.sentence(index)[0] and parse.lower(kept[0] - 1) == ","
    if not opens or not any(map(parse.is_finite, range(index, kept[0]))):
        return False
    main = range(kept[0], kept[-1] + 1)
    return _has_happened(parse, main) or parse.has_word(main, _NEVERTHELESS)


def _is_a_condition(parse: Parse, index: int) -> bool:
    word = parse.lower(index)
    is_if = word in CONDITIONS or (word, parse.lower(index + 1)) in (
        ("s'", "il"),
        ("s'", "ils"),
        ("in", "case"),
        ("cas", "où"),
    )
    is_stressed = parse.lower(index - 1) in ("seulement", "uniquement") or parse.lower(index + 1) in DEFINITE
    is_so = parse.is_a(index, "ADV") and index != parse.sentence(index)[0] and not is_stressed  # "si grand"
    if not is_if or is_so or parse.lower(index - 1) in ("même", "even"):
        return False
    if _WONDERING.search(parse.spelt(parse.before(index)[-3:])):
        return False
    return _COURTESY.match(parse.spelt(range(index + 1, index + 7))) is None
