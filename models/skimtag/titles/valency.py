"""French words that call for a complement which the parser often gives to another word."""

import re
from collections.abc import Sequence

from skimtag.titles.parse import Parse

_ENDINGS = "(?:e|es|ent|ée?s?|er|ant|ait|aient|era|nt|s|t|ne|nent)?"
_PREPOSITIONS = [
    (re.compile(f"(?:{stems.replace(' ', '|')}){_ENDINGS}"), prepositions.split())
    for stems, prepositions in {
        "plac plaç transform converti": "en sous dans sur à au parmi",
        "reli confi inflig autoris oblig contrai incit invit oppos compar attribu consacr soum[ei]": "à au aux",
        "qualifi empêch décid": "de d' du des",
        "alert plaid voile revenu revient hommage": "sur pour contre en à au aux quant",
    }.items()
]
_COMPARED = frozenset("tel telle tels telles tellement même mêmes genre autant davantage".split())


def lacks_a_complement(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "a placé le Var [en alerte]", or "un tel désordre [que…]"."""
    if parse.lang != "fr":
        return False
    is_compared = parse.has_word(kept, _COMPARED) and not parse.has_word(kept, ("que", "qu'"))
    if is_compared and parse.has_word(range(kept[-1] + 1, kept[-1] + 4), ("que", "qu'", "où")):
        return True
    return any(
        pattern.fullmatch(parse.lower(index))
        and not parse.has_word(kept[at + 1 :], prepositions)
        and parse.has_word(range(index + 1, parse.sentence(index).stop), prepositions)
        for at, index in enumerate(kept)
        if parse.has_tag([index], "VERB") or parse.lower(index) in ("voile", "hommage")
        for pattern, prepositions in _PREPOSITIONS
    )
