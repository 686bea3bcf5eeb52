"""Title candidates: the shortener's proposals that read well and keep their sentence's claim."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from skimtag.titles.claims import is_source, keeps_the_claim, lost_sources, verbs_of
from skimtag.titles.grammar import GREETINGS
from skimtag.titles.parse import NOMINAL, Parse
from skimtag.titles.shortener.search import Path
from skimtag.titles.surface import write
from skimtag.titles.syntax import is_broken

_LONGEST_SOURCE = 5
_PAUSES = frozenset({",", ";", ":", "-", "--", "–", "—", ".", "!", '"', "«", "»", "“", "”", "("})


@dataclass(frozen=True, slots=True)
class Candidate:
    title: str
    tokens: tuple[int, ...]
    head: int
    is_clause: bool
    path: Path


def candidates(parse: Parse, paths: Iterable[Path], kind: str, max_words: int) -> Iterator[Candidate]:
    """In the order of `paths`, and lazily, as checking one costs more than proposing it."""
    seen: set[str] = set()
    for path in paths:
        title = write(parse, path.tokens)
        if title is None or title.lower() in seen or not keeps_the_claim(parse, path.tokens, kind):
            continue
        if is_broken(parse, path.tokens) or (kind == "email" and parse.has_word(path.tokens, GREETINGS)):
            continue
        seen.add(title.lower())
        head = next((one for one in path.tokens if parse.tokens[one].head not in path.tokens), path.tokens[0])
        is_clause = bool(verbs_of(parse, path.tokens))
        found = _with_its_source(parse, Candidate(title, path.tokens, head, is_clause, path))
        if found and len(found.title.split()) <= max_words:
            yield found


def _with_its_source(parse: Parse, candidate: Candidate) -> Candidate | None:
    """As in "The plant will close, unions say". None if the source is too long to give."""
    lost = lost_sources(parse, candidate.tokens)
    if not lost:
        return candidate
    source = _source(parse, lost[0])
    if len(lost) > 1 or not 1 < len(source) <= _LONGEST_SOURCE or parse.has_tag(source, "PRON"):
        return None
    written = write(parse, source) if set(source).isdisjoint(candidate.tokens) else None
    if written is None:
        return None
    written = written if parse.is_name(source[0]) else written[0].lower() + written[1:]
    return replace(candidate, title=f"{candidate.title}, {written}", tokens=(*candidate.tokens, *source))


def _source(parse: Parse, cue: int) -> list[int]:
    """The phrase around "selon" or "said"."""
    sentence = parse.sentence(cue)
    after = list(takewhile(lambda one: parse.lower(one) not in _PAUSES, range(cue, sentence.stop)))
    if is_source(parse, cue):
        ends = (
            at
            for at, one in enumerate(after)
            if at > 1 and parse.tokens[one].tag == "VERB" and parse.tokens[one - 1].tag in NOMINAL
        )
        return after[: next(ends, None)]
    before = list(takewhile(lambda one: parse.lower(one) not in _PAUSES, range(cue - 1, sentence[0] - 1, -1)))[::-1]
    if not parse.has_tag(before, *NOMINAL):
        return before + after
    return [*before, cue] if parse.lang == "en" else []  # French would have to turn it round
