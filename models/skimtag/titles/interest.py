"""The signs that a candidate says what its text is about, or does not. `form` weighs them."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat

from skimtag.titles.candidates import Candidate
from skimtag.titles.features import Reading
from skimtag.titles.grammar import (
    BUT,
    CONNECTIVES,
    DEFINITE,
    DEMONSTRATIVES,
    FUNCTION_WORDS,
    INDEFINITE,
    NEGATIONS,
    OF,
    POINTING_BACK,
    POSSESSIVES,
    ROLES,
    SHELL_NOUNS,
    WEEKDAYS,
)
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.mail_cues import (
    is_introduced,
    is_small_talk,
    names_a_matter,
    only_names_a_contact,
    purposes,
    stops_before_its_matter,
)
from skimtag.titles.parse import CONTENT, PEOPLE, SUBJECTS, VERBAL, Parse
from skimtag.titles.spelling import has_a_french_slip, slips_of

_KEYWORDS, _TOP_WORDS = 6, 3
_ASIDES = ("obl:mod", "npadvmod")
_BEFORE_A_CIRCUMSTANCE = re.compile(
    r"\b(?:après|avant|depuis|pendant|durant|malgré|plein\w*|(?:suite|face|due?|liée?s?) (?:à|aux?)"
    r"|(?:lors|suite|raison|cause|marge|cadre|contexte|fond|veille|lendemain|occasion) d\S+) "
    r"(?:(?:l[ea']s?|une?|s[oa]n?|ses|ce|cette) )?$"
)
_OBJECT_PRONOUNS = frozenset("le la les l' lui celle celles celui ceux celle-ci celui-ci".split())
_STEM = 5  # letters: enough to join "incendie" and "incendié"
_RIVALS = 10


class Interest:
    def __init__(self, reading: Reading, lexicon: Lexicon, found: Sequence[Candidate]) -> None:
        """`found` is all the text's candidates, the most promising first."""
        parse, counts = reading.parse, reading.counts
        self._parse, self._counts = parse, counts
        repeated = [word for word, count in counts.items() if count > 1 and len(word) > 2]
        self._rarity = lexicon.rarities(chain(repeated, *parse.parts))
        self._keywords = {
            word: (1 + math.log(counts[word])) * self._rarity[word] for word in repeated if word not in FUNCTION_WORDS
        }
        # The added part keeps a short text's one repeated word from counting for all.
        self._top_keywords = sum(heapq.nlargest(_KEYWORDS, self._keywords.values())) + 5 / lexicon.idf("")
        rivals = [self._said(one.tokens) for one in found[:_RIVALS]]
        self._consensus: defaultdict[str, float] = defaultdict(float)  # its share of what the best candidates say
        for rival in rivals:
            for word in rival:
                self._consensus[word] += 1 / len(rival) / len(rivals)
        stems: defaultdict[str, int] = defaultdict(int)
        for word, count in counts.items():
            stems[word[:_STEM]] += count
        # How much the text comes back to each word, the rare ones above all.
        self._recurrence = {
            word: self._rarity[word] * math.log(stems[word[:_STEM]] or 1) for word in chain(*parse.parts)
        }
        in_lead = [word for word in self._keywords if word in self._recurrence]
        self._top_words = heapq.nlargest(_TOP_WORDS, in_lead, key=self._keywords.__getitem__)
        self._slips = set(slips_of(parse, counts, lexicon))
        self._of_sentence = dict(self._sentence_traits(found))

    def _sentence_traits(self, found: Sequence[Candidate]) -> Iterator[tuple[int, Mapping[str, float]]]:
        parse, place = self._parse, 0
        sums = {number: self._sum(self._recurrence, self._said(span)) for number, span in parse.sentences.items()}
        for number, span in parse.sentences.items():
            purpose = purposes(parse, span)
            worths = (one.path.worth * one.path.fluency for one in found if one.tokens[0] in span)
            traits = {
                "first sentence": place == 0 and not purpose["preamble"],
                "second sentence": place == 1 and not purpose["preamble"],
                "dated sentence": parse.has_word(span, WEEKDAYS),
                "central sentence": sums[number] / (max(sums.values()) + 0.1),
                "follow-up sentence": parse.has_word(span, CONNECTIVES),
                "turn": (parse.lower(span[0]) in BUT) - (parse.lower(span.stop) in BUT),
                "sentence's worth": max(worths, default=0.0),
            }
            yield number, traits | purpose
            # "FYI." or a name on its own line does not push the next sentence into second place.
            place += sum(map(bool, parse.parts[span.start : span.stop])) > 2 and not purpose["preamble"]

    def of(self, candidate: Candidate) -> Mapping[str, float]:
        parse, kept = self._parse, candidate.tokens
        tokens = [parse.tokens[index] for index in kept]
        first, content = tokens[0], [one for one in tokens if one.is_word and one.lower not in FUNCTION_WORDS]
        said = self._said(kept)
        return {
            "worth": candidate.path.worth * candidate.path.fluency,
            "headline": candidate.path.is_headline,
            "clause": candidate.is_clause,
            "recurring": self._sum(self._recurrence, said) / 5,
            "consensus": self._sum(self._consensus, said),
            "keywords": self._sum(self._keywords, said) / self._top_keywords,
            "repeated": sum(self._counts[word] > 1 for word in said) / max(len(said), 1),
            "rarity": self._sum(self._rarity, said) / 5,
            "slip": has_a_french_slip(candidate.title) if parse.lang == "fr" else not self._slips.isdisjoint(kept),
            "length": len(candidate.title.split()),
            "one word": len(content) < 2,
            "two words": sum(token.tag in CONTENT for token in tokens) <= 2,
            "short phrase": not candidate.is_clause and len(candidate.title.split()) <= 5,
            "only a date or a code": not any(map(self._is_a_plain_word, kept)),
            "only a person": _is_a_person(parse, candidate),
            "a person": any(token.entity in PEOPLE for token in tokens),
            "pronoun": any(token.tag == "PRON" and token.dep in SUBJECTS for token in tokens),
            "points back": first.lower in POINTING_BACK or parse.has_word(kept, DEMONSTRATIVES),
            "unnamed object": any(token.tag == "PRON" and token.lower in _OBJECT_PRONOUNS for token in tokens),
            "shell": _is_a_shell(parse, kept),
            "nameless subject": candidate.is_clause and first.lower in DEFINITE and not any(map(parse.is_name, kept)),
            "background": any("Tense=Imp" in token.morph for token in tokens),
            "quoted": kept[0] in parse.quote,
            "bare subject": not candidate.is_clause and parse.tokens[candidate.head].dep in SUBJECTS,
            "circumstance": not candidate.is_clause and _is_a_circumstance(parse, kept),
            "ownerless": not candidate.is_clause and _lacks_an_owner(parse, kept),
            "indefinite": not candidate.is_clause and first.lower in INDEFINITE,
            "heading": _is_a_heading(parse, kept) and not _is_a_person(parse, candidate),
            "introduced": is_introduced(parse, kept),
            "a matter": names_a_matter(parse, kept),
            "small talk": is_small_talk(parse, kept),
            "contact": only_names_a_contact(parse, kept),
            "before its matter": stops_before_its_matter(parse, kept),
            "top words": sum(word in said for word in self._top_words),
            "aside": any(
                parse.tokens[one].dep in _ASIDES for one in (candidate.head, *parse.ancestors(candidate.head))
            ),
            "negated": parse.has_word(kept, NEGATIONS),
            "overturned": parse.has_word(range(kept[-1] + 1, parse.sentence(kept[0]).stop + 1), BUT),
            "opening verb": first.tag in VERBAL,
            "to the reader": parse.has_word(kept, ("you", "vous", "tu")),
            **self._of_sentence[first.sentence],
        }

    def _is_a_plain_word(self, index: int) -> bool:
        token = self._parse.tokens[index]
        is_a_code = any(map(str.isdigit, token.text)) or (
            token.text.isupper() and self._parse.lower(index + 1)[:1].isdigit()
        )
        return token.is_word and not (is_a_code or token.lower in FUNCTION_WORDS or self._parse.is_time(index))

    def _said(self, indices: Iterable[int]) -> list[str]:
        """Each content word once."""
        parts = dict.fromkeys(chain(*map(self._parse.parts.__getitem__, indices)))
        return [word for word in parts if word not in FUNCTION_WORDS]

    @staticmethod
    def _sum(values: Mapping[str, float], said: Iterable[str]) -> float:
        return sum(map(values.get, said, repeat(0.0)))


def _is_a_heading(parse: Parse, kept: Sequence[int]) -> bool:
    """Whether it is all of an opening line that has no full stop."""
    first = parse.sentence(0)
    return len(kept) == len(first) > 1 and kept[0] == 0 and parse.tokens[first[-1]].is_word and len(parse.sentences) > 1


def _is_a_shell(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "le drame s'est produit à Lyon"."""
    article, noun, following, *_ = (*map(parse.lower, kept), "", "")
    return article in DEFINITE and noun in SHELL_NOUNS and following not in OF and not parse.is_name(kept[1] + 1)


def _is_a_circumstance(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "[au lendemain de la] fête du port", which only dates the news."""
    return _BEFORE_A_CIRCUMSTANCE.search(parse.spelt(parse.before(kept[0])[-4:])) is not None


def _lacks_an_owner(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "vente de son voilier"."""
    first = next((one for one in kept if parse.is_name(one) or parse.lower(one) in POSSESSIVES), None)
    return first is not None and parse.lower(first) in POSSESSIVES


def _is_a_person(parse: Parse, candidate: Candidate) -> bool:
    """A name or a job title says nothing of what happened."""
    head = parse.tokens[candidate.head]
    return (
        not parse.has_tag(candidate.tokens, "VERB")
        and (head.entity in PEOPLE or head.lower in ROLES)
        and not candidate.is_clause
    )
