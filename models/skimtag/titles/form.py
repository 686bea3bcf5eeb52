"""What a reader prefers and ROUGE cannot see. It is added to a candidate's expected ROUGE-1."""

from itertools import pairwise

from skimtag.titles.candidates import Candidate
from skimtag.titles.grammar import FUNCTION_WORDS, ROLES
from skimtag.titles.parse import PEOPLE, PLACES, Parse

# A headline says what happened. A subject line need not.
_CLAUSE = {"article": 0.19, "email": 0.02}
_FIRST_SENTENCE = 0.03
_DOUBTFUL_CUT = -0.02
_ONLY_A_PERSON = -0.3
_STRAY_NUMBER = -0.08
_ONLY_A_NAME = -0.1
_NO_CONTENT, _ENOUGH_CONTENT = -0.7, 3.5


def form(parse: Parse, candidate: Candidate, kind: str, title_words: float) -> float:
    """`title_words` is the usual length of a title, so that a terse house style may stay terse."""
    opens = _FIRST_SENTENCE * (parse.tokens[candidate.head].sentence == 0)
    if candidate.is_clause:
        return _CLAUSE[kind] + opens + _DOUBTFUL_CUT * (candidate.doubt + candidate.has_topic)
    content = sum(parse.lower(index) not in FUNCTION_WORDS for index in candidate.tokens)
    lacking = max(1 - content / min(_ENOUGH_CONTENT, title_words), 0)
    ends = parse.lower(candidate.tokens[0]), parse.lower(candidate.tokens[-1])
    gaps = sum(parse.next_word(left) != right for left, right in pairwise(candidate.tokens))
    return (
        _NO_CONTENT * lacking**2
        + 2 * _DOUBTFUL_CUT * gaps
        + _STRAY_NUMBER * any(word.isdigit() and len(word) != 4 for word in ends)
        + _ONLY_A_NAME * all(parse.tokens[index].entity in ("ORG", *PLACES) for index in candidate.tokens)
        + opens * (kind == "email")
        + _ONLY_A_PERSON * _is_a_person(parse, candidate)
    )


def _is_a_person(parse: Parse, candidate: Candidate) -> bool:
    """A name or a job title says nothing of what happened."""
    tokens = [parse.tokens[index] for index in candidate.tokens]
    is_plain_name = tokens[-1].entity in PEOPLE and all(token.tag != "ADP" for token in tokens)
    return is_plain_name or parse.lower(candidate.head) in ROLES
