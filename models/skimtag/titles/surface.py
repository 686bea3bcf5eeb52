"""Turn chosen tokens into a title, or refuse them if they would not read as one."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from skimtag.text.tagging import Token
from skimtag.titles.grammar import FUNCTION_WORDS, SELF_SUFFICIENT, VOWEL_SENSITIVE
from skimtag.titles.parse import PEOPLE, VERBAL, Parse

MAX_CHARS = 140
_NEVER_LAST = ("ADP", "DET", "CCONJ", "SCONJ", "AUX", "PRON")
_NAME_LINKS = ("of", "de", "d'", "du", "des", "van", "von", "el", "al", "ben", "&")
_MARKS = "«»“”\"‘'"


def capitalised(title: str) -> str:
    """
    >>> capitalised("éclairage public"), capitalised("iPhone sales")
    ('Éclairage public', 'iPhone sales')
    """
    opening = title.lstrip(_MARKS + " ")
    first = opening.split(" ", 1)[0].split("'", 1)[0].split("-", 1)[0]
    return title.removesuffix(opening) + opening[0].upper() + opening[1:] if first.islower() else title


def write(parse: Parse, kept: Sequence[int]) -> str | None:
    """`kept` is in reading order."""
    if not parse.noise.isdisjoint(kept) or _dangles(parse, kept) or _cuts_a_name(parse, kept):
        return None
    shown = _with_quote_marks(parse, kept)
    if shown is None:
        return None
    title = parse.tokens[shown[0]].text
    for left, right in pairwise(shown):
        joint = _joint(parse, left, right)
        if joint is None:
            return None
        title += joint + parse.tokens[right].text
    return capitalised(title) if len(title) <= MAX_CHARS else None


def write_clause(parse: Parse, kept: Sequence[int], pause: int | None) -> str | None:
    """A comma goes before the token `pause`."""
    whole_quotes = all(one in kept for index in kept for one in parse.quote.get(index, ()))
    is_closed = all(parse.tokens[parse.quote[index][-1]].text in _MARKS for index in kept if index in parse.quote)
    if not (whole_quotes and is_closed and parse.noise.isdisjoint(kept)) or _cuts_a_name(parse, kept):
        return None
    title = parse.tokens[kept[0]].text
    for left, right in pairwise(kept):
        before = parse.tokens[left]
        if right > left + 1 and before.text.endswith("'") and left not in parse.quote:
            return None
        title += ", " if right == pause else " " if before.space or right > left + 1 else ""
        title += parse.tokens[right].text
    return capitalised(title) if len(title) <= MAX_CHARS else None


def _dangles(parse: Parse, kept: Sequence[int]) -> bool:
    first, last = parse.tokens[kept[0]], parse.tokens[kept[-1]]
    is_particle = last.dep == "prt"
    if (last.tag in _NEVER_LAST and not is_particle) or last.lower in FUNCTION_WORDS or last.lower == "'s":
        return True
    if last.tag == "VERB" and not SELF_SUFFICIENT.fullmatch(last.lower) and _awaits_a_complement(parse, kept[-1]):
        return True
    if last.text[-1] in "-/'" or not (first.text[0].isalnum() or first.text in "$€£"):
        return True
    if not _may_pause(parse, kept[-1]) or _lacks_its_verb(parse, kept):
        return True
    return first.tag in ("CCONJ", "SCONJ", "PART", "AUX", "PRON") or (
        first.tag == "NUM" and parse.lower(kept[0] - 1).isdigit()
    )


def _awaits_a_complement(parse: Parse, verb: int) -> bool:
    """Whether the text goes on, past a date or an adverb, with something that the verb may need."""
    for index in range(verb + 1, parse.sentence(verb).stop):
        token = parse.tokens[index]
        if not (parse.is_time(index) or parse.is_time(token.head) or token.tag == "ADV"):
            return token.lower not in (".", "!", ";", "et", "mais", "and", "but", "après", "after")
    return False


def _lacks_its_verb(parse: Parse, kept: Sequence[int]) -> bool:
    """Whether a subordinate clause opens after the last verb."""
    for index in reversed(kept):
        token = parse.tokens[index]
        if token.tag in VERBAL:
            return False
        if token.tag in ("SCONJ", "PRON") and token.lower in (
            "que",
            "qu'",
            "qui",
            "dont",
            "that",
            "which",
            "who",
            "while",
        ):
            return True
    return False


def _cuts_a_name(parse: Parse, kept: Sequence[int]) -> bool:
    for index in filter(parse.is_name, kept):
        for step in (-1, 1):
            neighbour = index + step
            if neighbour in kept or neighbour not in parse.sentence(index):
                continue
            entity = parse.tokens[index].entity
            if (
                step < 0
                and entity in PEOPLE
                and parse.tokens[neighbour].entity not in (*PEOPLE, "")
                and index + 1 in kept
            ):
                continue  # "ministre de l'Intérieur | Anne Roy"
            linked = parse.lower(neighbour) in _NAME_LINKS and parse.is_name(neighbour + step)
            if linked and entity and entity == parse.tokens[neighbour].entity:
                return True
            if parse.is_name(neighbour) and not parse.is_time(neighbour):
                return True
    return False


def _with_quote_marks(parse: Parse, kept: Sequence[int]) -> list[int] | None:
    """A quotation is given whole, with its marks, unless the title lies entirely inside it."""
    shown = set(kept)
    for quote in {parse.quote[index] for index in kept if index in parse.quote}:
        if kept[0] in quote and kept[-1] in quote:
            continue
        if parse.tokens[quote[-1]].text not in _MARKS or any(
            parse.tokens[index].is_word and index not in shown for index in quote
        ):
            return None
        shown.update((quote[0], quote[-1]))
    return sorted(shown)


def _joint(parse: Parse, left: int, right: int) -> str | None:
    """What goes between two tokens of the title."""
    before, after = parse.tokens[left], parse.tokens[right]
    if right == left + 1:
        return " " if before.space else ""
    skipped = parse.tokens[left + 1 : right]
    if before.lower in VOWEL_SENSITIVE and _starts_with_vowel(skipped[0].lower) != _starts_with_vowel(after.lower):
        return None
    if right in parse.quote and right == parse.quote[right][-1]:
        return " " if after.text == "»" else ""
    if not any(token.is_word for token in skipped):
        return ", " if [token.text for token in skipped] == [","] else None
    if after.tag == "VERB" and "VerbForm=Inf" in after.morph and skipped[-1].tag in ("ADP", "PART"):
        return None
    if not skipped[-1].space and skipped[-1].is_word:
        return None  # what follows was the tail of a word that is gone
    if not _may_resume(before, after) or not _may_pause(parse, left):
        return None
    if before.tag == "ADP" and skipped[0].tag not in ("ADJ", "ADV", "VERB"):
        return None
    if after.lower in ("selon", "according") or (skipped[-1].text == "," and after.dep == "conj"):
        return ", "
    return "" if before.text.endswith("'") and not before.space else " "


def _may_resume(before: Token, after: Token) -> bool:
    """A wrong parse can join words across a gap that nothing joins in the sentence."""
    if after.tag in ("ADP", "AUX", "VERB", "SCONJ", "ADV", "PRON", "PART", "PUNCT"):
        return True
    return before.tag in ("VERB", "AUX", "ADV") or (before.tag in ("DET", "ADP", "PART") and after.tag != "DET")


def _may_pause(parse: Parse, index: int) -> bool:
    """Whether a phrase can end on this word, judged by the word that follows it in the text."""
    token, after = parse.tokens[index], index + 1
    if after not in parse.sentence(index) or token.tag not in ("NOUN", "PROPN", "NUM", "ADJ") or parse.is_time(after):
        return True
    following = parse.tokens[after]
    if following.tag in ("NOUN", "PROPN", "NUM", "SYM", "X"):
        return False
    # "ministre des Affaires [étrangères]": in a complement, a French adjective is often half of the term.
    return not (
        following.tag == "ADJ" and parse.lang == "fr" and parse.preposition(index) and not parse.children[after]
    )


def _starts_with_vowel(word: str) -> bool | None:
    """None for an h, which may go either way."""
    letter = unicodedata.normalize("NFD", word)[0]
    return None if letter == "h" else letter in "aeiouyœ"
