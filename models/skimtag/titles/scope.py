"""Where a dropped French negation or verb cannot bear on a title, whatever the parser says."""

import re
from collections.abc import Sequence

from skimtag.titles.parse import VERBAL, Parse

_OPENS_AN_ASIDE = re.compile(r"(?:, )?(?:qui|dont|où|qu' (?:ils?|elles?)) ")
# After one of these, a clause may hang on what came before, however far.
_SUBORDINATING = frozenset("que qu' si s' comment pourquoi dont où lequel laquelle lesquels lesquelles".split())
_NO_DENIAL = re.compile(r"pas moins d|rien qu")


def is_out_of_reach(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    if parse.lang != "fr":
        return False
    is_an_idiom = _NO_DENIAL.match(parse.spelt(range(index, index + 3))) and not parse.has_word(
        parse.before(index)[-4:], ("ne", "n'")
    )
    return bool(is_an_idiom) or is_in_a_relative(parse, index, kept) or _is_in_an_opening(parse, index, kept)


def is_in_a_relative(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """As in "un hangar [qui n'était pas assuré] a brûlé", or "il blâme le maire[, qu'il juge absent]"."""
    if index < kept[0]:
        return False
    start = max(one for one in kept if one < index) + 1
    resumed = next((one for one in kept if one > index), None)
    if not _OPENS_AN_ASIDE.match(parse.spelt(range(start, start + 3))):
        return False
    if resumed is None:
        own = [one for one in kept if parse.is_a(one, *VERBAL) and parse.is_finite(one)]
        return bool(own) and not parse.has_word(range(start + 1, index), (",", '"', "»", ":"))
    has_its_verb = any(map(parse.is_finite, range(start, resumed)))
    return has_its_verb and parse.is_finite(resumed) and resumed > index + 1 and parse.lower(resumed - 1) != "n'"


def _is_in_an_opening(parse: Parse, index: int, kept: Sequence[int]) -> bool:
    """As in "[il n'a jamais voté, mais] Paul Roy sera candidat"."""
    opens_a_clause = parse.lower(kept[0] - 1) == "," or parse.spelt((kept[0] - 2, kept[0] - 1)) == ", mais "
    if index > kept[0] or not opens_a_clause or kept[0] in parse.quote:
        return False
    is_whole = any(parse.is_a(one, *VERBAL) and parse.is_finite(one) for one in kept[1:])
    return is_whole and not parse.has_word(range(index, kept[0]), _SUBORDINATING | {":"})
