"""The signs that a candidate says what its text is about, or does not. `form` weighs them."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from skimtag.text.words import words
from skimtag.titles.candidates import Candidate
from skimtag.titles.features import Reading
from skimtag.titles.grammar import (
    CONNECTIVES,
    DEFINITE,
    DEMONSTRATIVES,
    FUNCTION_WORDS,
    OF,
    POINTING_BACK,
    ROLES,
    SHELL_NOUNS,
    WEEKDAYS,
)
from skimtag.titles.lexicon import Lexicon
from skimtag.titles.mail_cues import is_introduced, is_small_talk, names_a_matter
from skimtag.titles.parse import CONTENT, PEOPLE, SUBJECTS, Parse

_KEYWORDS = 6
_STEM = 5  # letters: enough to join "incendie" and "incendié"
_RIVALS = 10


class Interest:
    def __init__(self, reading: Reading, lexicon: Lexicon, found: Sequence[Candidate]) -> None:
        """`found` is all the text's candidates, the most promising first."""
        self._parse, self._counts, self._lexicon = reading.parse, reading.counts, lexicon
        self._keywords = {
            word: (1 + math.log(count)) * lexicon.idf(word)
            for word, count in reading.counts.items()
            if count > 1 and len(word) > 2 and word not in FUNCTION_WORDS
        }
        # The added part keeps a short text's one repeated word from counting for all.
        self._top_keywords = sum(heapq.nlargest(_KEYWORDS, self._keywords.values())) + 5
        self._rivals = [_said(one.title) for one in found[:_RIVALS]]
        self._stems: Counter[str] = Counter()
        for word, count in reading.counts.items():
            self._stems[word[:_STEM]] += count
        self._centrality = {
            number: self._recurrence(_said(self._parse.spelt(sentence)))
            for number, sentence in self._parse.sentences.items()
        }

    def of(self, candidate: Candidate) -> Mapping[str, float]:
        parse, kept = self._parse, candidate.tokens
        tokens = [parse.tokens[index] for index in kept]
        first, content = tokens[0], [one for one in tokens if one.is_word and one.lower not in FUNCTION_WORDS]
        said = _said(candidate.title)
        return {
            "worth": candidate.path.worth * candidate.path.fluency,
            "headline": candidate.path.is_headline,
            "clause": candidate.is_clause,
            "first sentence": first.sentence == 0,
            "second sentence": first.sentence == 1,
            "dated sentence": parse.has_word(parse.sentence(kept[0]), WEEKDAYS),
            "central sentence": self._centrality[first.sentence] / (max(self._centrality.values()) + 0.1),
            "follow-up sentence": parse.has_word(parse.sentence(kept[0]), CONNECTIVES),
            "recurring": self._recurrence(said) / 5,
            "consensus": self._consensus(said),
            "keywords": sum(self._keywords.get(word, 0) for word in said) / self._top_keywords,
            "repeated": sum(self._counts[word] > 1 for word in said) / max(len(said), 1),
            "rarity": sum(map(self._lexicon.idf, said)) / self._lexicon.idf("") / 5,
            "one word": len(content) < 2,
            "two words": sum(token.tag in CONTENT for token in tokens) <= 2,
            "only a date or a code": not any(map(self._is_a_plain_word, kept)),
            "only a person": _is_a_person(parse, candidate),
            "a person": any(token.entity in PEOPLE for token in tokens),
            "pronoun": any(token.tag == "PRON" and token.dep in SUBJECTS for token in tokens),
            "points back": first.lower in POINTING_BACK or parse.has_word(kept, DEMONSTRATIVES),
            "shell": _is_a_shell(parse, kept),
            "nameless subject": candidate.is_clause and first.lower in DEFINITE and not any(map(parse.is_name, kept)),
            "background": any("Tense=Imp" in token.morph for token in tokens),
            "quoted": kept[0] in parse.quote,
            "introduced": is_introduced(parse, kept),
            "a matter": names_a_matter(parse, kept),
            "small talk": is_small_talk(parse, kept),
        }

    def _is_a_plain_word(self, index: int) -> bool:
        token = self._parse.tokens[index]
        is_a_code = any(map(str.isdigit, token.text)) or (
            token.text.isupper() and self._parse.lower(index + 1)[:1].isdigit()
        )
        return token.is_word and not (is_a_code or token.lower in FUNCTION_WORDS or self._parse.is_time(index))

    def _recurrence(self, said: Iterable[str]) -> float:
        """How much the text comes back to these words, the rare ones above all."""
        idf = self._lexicon.idf
        return sum(idf(word) * math.log(max(self._stems[word[:_STEM]], 1)) for word in said) / idf("")

    def _consensus(self, said: Sequence[str]) -> float:
        """How much of what the best candidates say is in this one."""
        return sum(sum(word in said for word in rival) / len(rival) for rival in self._rivals if rival) / len(
            self._rivals
        )


def _said(text: str) -> list[str]:
    """Sorted, so that sums come out the same in every process."""
    return sorted(set(words(text)) - FUNCTION_WORDS)


def _is_a_shell(parse: Parse, kept: Sequence[int]) -> bool:
    """As in "le drame s'est produit à Lyon"."""
    article, noun, following, *_ = (*map(parse.lower, kept), "", "")
    return article in DEFINITE and noun in SHELL_NOUNS and following not in OF and not parse.is_name(kept[1] + 1)


def _is_a_person(parse: Parse, candidate: Candidate) -> bool:
    """A name or a job title says nothing of what happened."""
    head = parse.tokens[candidate.head]
    return (
        not parse.has_tag(candidate.tokens, "VERB")
        and (head.entity in PEOPLE or head.lower in ROLES)
        and not candidate.is_clause
    )
