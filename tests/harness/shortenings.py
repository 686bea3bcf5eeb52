"""A shortening written out by hand, so that a rule is tested without the network."""

import re

from skimtag.titles.titler import read_lead


def shortening(marked, lang):
    """The parse of a sentence, and its tokens outside the square brackets."""
    is_kept = [at % 2 == 0 for at, part in enumerate(re.split(r"[][]", marked)) for _ in part]
    parse = read_lead(re.sub(r"[][]", "", marked), lang, "article").parse
    return parse, [index for index, token in enumerate(parse.tokens) if is_kept[token.start]]
