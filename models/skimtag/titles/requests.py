"""What a mail asks its reader to do: "could you sign the lease today?" gives "Sign the lease"."""

import re
from collections.abc import Iterator
from itertools import takewhile

from skimtag.titles.asides import without_asides
from skimtag.titles.clauses import Clause
from skimtag.titles.endings import predicate_endings
from skimtag.titles.grammar import ABOUT_THE_MAIL, CONDITIONS, FIRST_AND_SECOND_PERSON, NEGATIONS
from skimtag.titles.parse import Parse

_ASKING = re.compile(
    r"(?:please|(?:can|could|would|will) you|(?:we|you) need to|let 's|merci d[e']|veuillez|pou(?:v|rri)ez ?-vous)$"
)
_NEEDS_THE_MAIL = ABOUT_THE_MAIL | FIRST_AND_SECOND_PERSON - {"your", "votre", "vos"}
_QUALIFYING = CONDITIONS | NEGATIONS
_EMPTY_VERBS = frozenset("see find note let be have take feel make advise give get do trouver noter prendre".split())


def requests(parse: Parse) -> Iterator[Clause]:
    for sentence in parse.sentences.values():
        if parse.has_word(sentence, _QUALIFYING):
            continue
        words = without_asides(parse, sentence)
        for at, verb in enumerate(words):
            is_an_action = parse.tokens[verb].tag == "VERB" and parse.lower(verb) not in _EMPTY_VERBS
            if is_an_action and _ASKING.search(parse.spelt(words[max(at - 3, 0) : at]).rstrip()):
                rest = list(takewhile(lambda index: parse.tokens[index].is_word, words[at:]))
                for part in predicate_endings(parse, rest):
                    if not parse.has_word(part.tokens, _NEEDS_THE_MAIL):
                        yield Clause(tuple(part.tokens), verb, part.doubt, None)
