"""Turn chosen tokens into a title, or refuse them if they would not read as one."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from skimtag.titles.grammar import FUNCTION_WORDS, LEGAL_FORMS, NAME_LINKS, NEVER_FIRST, ROLES, VOWEL_SENSITIVE
from skimtag.titles.parse import CONTENT, PEOPLE, Parse
from skimtag.titles.shortener.inputs import sticks_to_the_last, sticks_to_the_next
from skimtag.titles.spelling import mended

MAX_CHARS = 140
_NEVER_LAST = ("ADP", "DET", "CCONJ", "SCONJ", "AUX")
_MARKS = "«»“”\"‘'"
_MULTIPLIERS = frozenset(
    "hundred thousand million billion trillion "
    "cent cents mille millions milliard milliards millième millionième".split()
)
_SIGNS = frozenset("%$€£&#+")


def capitalised(title: str) -> str:
    """
    >>> capitalised("éclairage public"), capitalised("iPhone sales")
    ('Éclairage public', 'iPhone sales')
    """
    opening = title.lstrip(_MARKS + " ")
    first = opening.split(" ", 1)[0].split("'", 1)[0].split("-", 1)[0]
    return title.removesuffix(opening) + opening[0].upper() + opening[1:] if first.islower() else title


def with_paired_marks(parse: Parse, kept: Sequence[int]) -> tuple[int, ...]:
    """A lone quotation mark gets its pair, or goes if the title lies inside the quotation."""
    paired = set(kept)
    for quote in {parse.quote[index] for index in kept if index in parse.quote}:
        marks = {one for one in (quote[0], quote[-1]) if parse.tokens[one].text in _MARKS}
        if len(marks) != 2 or len(marks & paired) != 1 or paired <= marks:
            continue
        if paired.issubset(quote):
            paired -= marks
        elif paired.issuperset(quote[1:-1]):
            paired |= marks
    return tuple(sorted(paired))


def write(parse: Parse, kept: Sequence[int]) -> str | None:
    """`kept` is in reading order, within one sentence."""
    if (
        not parse.noise.isdisjoint(kept)
        or _is_empty(parse, kept)
        or _dangles(parse, kept)
        or _splits_a_word(parse, kept)
        or _splits_a_number(parse, kept)
    ):
        return None
    if _cuts_a_name(parse, kept) or _has_a_stray_mark(parse, kept) or _misquotes(parse, kept):
        return None
    title = parse.tokens[kept[0]].text
    for left, right in pairwise(kept):
        joint = _joint(parse, left, right)
        if joint is None:
            return None
        title += joint + parse.tokens[right].text
    title = mended(title) if parse.lang == "en" else title
    is_balanced = (
        title.count("(") == title.count(")") and title.count("[") == title.count("]") and title.count('"') % 2 == 0
    )
    return capitalised(title) if is_balanced and len(title) <= MAX_CHARS else None


def _dangles(parse: Parse, kept: Sequence[int]) -> bool:
    first, last = parse.tokens[kept[0]], parse.tokens[kept[-1]]
    is_function_word = last.lower in FUNCTION_WORDS and (parse.lang, last.lower) not in (("fr", "or"), ("fr", "but"))
    if (last.tag in _NEVER_LAST and last.dep != "prt") or is_function_word or last.lower == "'s":
        return True
    if last.text[-1] in "-/,:&#$" or sticks_to_the_next(parse, kept[-1]) or parse.lower(kept[-1] + 1) == "&":
        return True
    return first.lower in NEVER_FIRST or not (first.is_word or first.text in "$€£" or kept[0] in parse.quote)


def _is_empty(parse: Parse, kept: Sequence[int]) -> bool:
    return not any(parse.tokens[index].is_word and parse.tokens[index].tag in CONTENT for index in kept)


def _splits_a_word(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "do|n't", "$|5" or "12|%"."""
    edges = {index - 1 for index in kept if index - 1 not in kept} | {index for index in kept if index + 1 not in kept}
    for left in edges:
        if left >= 0 and left + 1 in parse.sentence(left) and not parse.tokens[left].space:
            is_solid = all(token.is_word or token.text in _SIGNS for token in parse.tokens[left : left + 2])
            if is_solid and not (sticks_to_the_next(parse, left) or sticks_to_the_last(parse, left + 1)):
                return True
    return False


def _splits_a_number(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "93 |500 chômeurs", or "three |million"."""
    return any((group - 1 in kept) != (group in kept) for group in parse.matching(kept[0], _continues_a_number))


def _continues_a_number(parse: Parse, index: int) -> bool:
    word, before = parse.lower(index), parse.lower(index - 1)
    if len(word) == 3 and word.isdigit():
        return before.isdigit() and len(before) <= 3
    return word in _MULTIPLIERS and index > 0 and parse.is_a(index - 1, "NUM")


def _cuts_a_name(parse: Parse, kept: Sequence[int]) -> bool:
    for index in filter(parse.is_name, kept):
        entity = parse.tokens[index].entity
        for step in (-1, 1):
            neighbour = index + step
            if neighbour in kept and parse.lower(neighbour) in NAME_LINKS and neighbour + step not in kept:
                neighbour += step  # "Bank of | England"
            if neighbour in kept or neighbour not in parse.sentence(index) or parse.is_time(neighbour):
                continue
            if step > 0 and parse.lower(neighbour).rstrip(".") in LEGAL_FORMS:
                continue
            if parse.follows_an_office(max(index, neighbour)):
                continue
            other = parse.tokens[neighbour]
            if step < 0 and entity in PEOPLE and other.entity not in PEOPLE:
                if index + 1 in kept or other.lower in ROLES:
                    continue  # "ministre de l'Intérieur | Anne Roy"
            elif step < 0 and other.tag == "ADJ" and other.entity != entity:
                continue  # "French | Senate"
            linked = other.lower in NAME_LINKS and parse.is_name(neighbour + step)
            is_its_number = step > 0 and other.text.isdigit() and len(other.text) < 4
            if parse.is_name(neighbour) or (entity and entity == other.entity and (linked or is_its_number)):
                return True
    return False


def _has_a_stray_mark(parse: Parse, kept: Sequence[int]) -> bool:
    for index in kept:
        token = parse.tokens[index]
        if token.is_word or token.text in _SIGNS or token.text in (",", "(", ")") or index in parse.quote:
            continue
        is_in_place = index == kept[-1] if token.text == "?" else token.text in (":", "'", "/") and index - 1 in kept
        if not is_in_place:
            return True
    return False


def _misquotes(parse: Parse, kept: Sequence[int]) -> bool:
    """A quotation is given whole, with its marks, unless the title lies entirely inside it."""
    for quote in {parse.quote[index] for index in kept if index in parse.quote}:
        is_closed = parse.tokens[quote[-1]].text in _MARKS and len(quote) > 1
        is_inside = quote[0] < kept[0] and (kept[-1] < quote[-1] or not is_closed)
        if not is_inside and not (is_closed and all(index in kept for index in quote)):
            return True
    return False


def _joint(parse: Parse, left: int, right: int) -> str | None:
    """What goes between two tokens of the title."""
    before, after = parse.tokens[left], parse.tokens[right]
    if right == left + 1:
        return " " if before.space else ""
    is_sensitive = before.lower in VOWEL_SENSITIVE and before.tag not in ("AUX", "VERB")
    if is_sensitive and _starts_with_vowel(parse.lower(left + 1)) != _starts_with_vowel(after.lower):
        return None
    if not before.is_word and not after.is_word and before.text in ",:" and after.text in ",:":
        return None
    return "" if sticks_to_the_next(parse, left) or sticks_to_the_last(parse, right) else " "


def _starts_with_vowel(word: str) -> bool | None:
    """None for an h, which may go either way."""
    letter = unicodedata.normalize("NFD", word)[0]
    return None if letter == "h" else letter in "aeiouyœ"
