"""Shorten a noun phrase by pruning its parse tree.

Each dependant must stay with its head, may stay, or must go. For each length, `Pruner.cuts` finds the
pruning whose words are worth most: a knapsack over the tree.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from skimtag.titles.grammar import DEFINITE, HEDGES, LIGHT_NOUNS, NEGATIONS, SELF_SUFFICIENT, SOURCES
from skimtag.titles.parse import NOMINAL, VERBAL, Parse

SUBJECTS = ("nsubj", "nsubjpass", "nsubj:pass")
_BINDING = SOURCES | {"if", "si", "unless", "without", "sans"}
_COMPLEMENTS = ("dobj", "obj", "attr", "acomp", "xcomp", "ccomp", "obl:arg", "oprd", "pobj", "pcomp")
_CIRCUMSTANCES = ("prep", "agent", "obl:mod", "obl:agent", "npadvmod", "advcl")
_MODIFIERS = ("nmod", "prep", "amod", "acl", "acl:relcl", "relcl", "appos", "obl:mod", "obl:arg", "obl:agent")
_OF = ("of", "de", "d'", "du", "des")
_VAGUE = ("many", "several", "few", "other", "such", "same", "nombreux", "nombreuses", "autre", "autres", "même", "tel")
_SHORT_QUOTE = 9


class Role(Enum):
    MUST = auto()
    MAY = auto()
    NEVER = auto()


class Cut(NamedTuple):
    worth: float
    tokens: tuple[int, ...]


Cuts = dict[int, Cut]  # by number of words


class Pruner:
    def __init__(self, parse: Parse, worth: Sequence[float], max_words: int) -> None:
        self._parse, self._worth, self._max_words = parse, worth, max_words
        self._inner: dict[int, Cuts] = {}

    def cuts(self, head: int, role_of: Callable[[int, int], Role]) -> Cuts:
        """`role_of` judges the head's own dependants."""
        parse = self._parse
        token = parse.tokens[head]
        joined = head > 0 and not parse.tokens[head - 1].space and parse.tokens[head - 1].is_word
        counts_as_word = not token.lower.endswith("'") and not (joined and token.lower in ("'s", "n't"))
        growing = {int(counts_as_word): Cut(self._worth[head], (head,))}
        # Once a noun has lost a modifier, it cannot take a later one: that would seem to modify something else.
        closed: Cuts = {}
        for child in parse.children[head]:
            role = role_of(head, child)
            if role is Role.NEVER:
                continue
            if child not in self._inner:
                self._inner[child] = {}  # stays so if the child is its own ancestor
                self._inner[child] = self.cuts(child, self._role)
            with_child = self._join(growing, self._inner[child])
            if role is Role.MUST:
                growing, closed = with_child, self._join(closed, self._inner[child])
            elif child > head and token.tag in NOMINAL and parse.tokens[child].dep != "amod":
                growing, closed = with_child, _better(closed, growing)
            else:
                growing = _better(growing, with_child)
        return _better(growing, closed)

    def _join(self, left: Cuts, right: Cuts) -> Cuts:
        joined: Cuts = {}
        for left_size, one in left.items():
            for right_size, other in right.items():
                size, worth = left_size + right_size, one.worth + other.worth
                if size <= self._max_words and (size not in joined or worth > joined[size].worth):
                    joined[size] = Cut(worth, one.tokens + other.tokens)
        return joined

    def phrase_role(self, head: int, child: int) -> Role:
        """Frees a noun from the words that tie it to its sentence."""
        parse = self._parse
        token = parse.tokens[child]
        if token.lower in NEGATIONS and token.dep in ("det", "case", "neg") and child < head:
            return Role.MUST
        if token.dep in ("cc", "conj"):
            one_name = parse.lower(head + 1) in ("&", "and", "et") and parse.is_name(head) and parse.is_name(head + 2)
            return Role.MUST if one_name and len(parse.with_dep(head, "conj")) == 1 else Role.NEVER
        if token.dep in ("det", "poss") and token.tag in ("DET", "PRON"):
            return Role.MUST if parse.is_name(child) and parse.is_name(child + 1) else Role.NEVER
        if child < head and token.dep not in ("amod", "compound", "nmod", "nummod", "poss", "flat:name"):
            return Role.NEVER
        if child > head and token.dep not in (*_MODIFIERS, "flat:name", "nummod", "fixed", "compound"):
            return Role.NEVER
        if token.dep in ("acl:relcl", "relcl") or (child < head and parse.preposition(child)):
            return Role.NEVER
        if child < head and token.lower in _VAGUE and not parse.is_name(child):
            return Role.NEVER
        return self._role(head, child)

    def _role(self, head: int, child: int) -> Role:
        parse = self._parse
        token = parse.tokens[child]
        if child in parse.bracketed or not (token.is_word or token.text in "%$€£&"):
            return Role.NEVER
        if token.lower in NEGATIONS or parse.preposition(child) in _BINDING:
            return Role.MUST
        quote = parse.quote.get(head)
        if quote and len(quote) <= _SHORT_QUOTE and child in quote:
            return Role.MUST
        is_predicate = parse.tokens[head].tag in VERBAL or parse.with_dep(head, "cop")
        set_off = self._set_off(head, child)
        if token.lower in HEDGES and not (set_off and token.dep in ("acl", "amod", "advcl", "conj")):
            return Role.MUST
        if token.dep in ("parataxis", "dep", "intj", "vocative", "meta"):
            return Role.NEVER if set_off or token.tag in VERBAL else Role.MUST
        if is_predicate and not (parse.tokens[head].tag in NOMINAL and token.dep in ("nmod", "amod")):
            return self._role_under_verb(head, child, set_off)
        return self._role_under_noun(head, child, set_off)

    def _role_under_verb(self, head: int, child: int, set_off: bool) -> Role:
        parse = self._parse
        token = parse.tokens[child]
        if token.dep in ("conj", "cc", "appos", "acl:relcl", "relcl"):
            return Role.NEVER
        if token.dep in ("obj", "obl:arg", "xcomp") and parse.is_time(child) and not parse.preposition(child):
            is_duration = bool(parse.with_dep(child, "nummod")) and token.lower.endswith("s")
            return Role.MUST if is_duration or token.lower == "jour" else Role.NEVER  # a date taken for an object
        if token.dep == "advmod":
            if set_off or parse.is_time(child) or child < min(parse.with_dep(head, *SUBJECTS), default=0):
                return Role.NEVER
            return Role.MUST if token.lower in ("plus", "que", "qu'", "longer") or child > head else Role.MAY
        if token.dep not in _CIRCUMSTANCES:
            return Role.MUST
        if token.tag == "PRON":
            return Role.MUST
        is_date = parse.is_time(child) and (parse.preposition(child) in ("", "dans", "on") or self._has_weekday(child))
        if child < head or set_off or is_date:
            return Role.NEVER
        # A verb with no object may need its first complement: "the plan applies [to schools]".
        later = [one for one in parse.children[head] if one > head and not parse.is_time(one)]
        has_object = any(parse.tokens[one].dep in _COMPLEMENTS for one in later)
        first = next((one for one in later if parse.tokens[one].dep in _CIRCUMSTANCES), None)
        is_whole = has_object or SELF_SUFFICIENT.fullmatch(parse.lower(head))
        return Role.MUST if child == first and not is_whole else Role.MAY

    def _role_under_noun(self, head: int, child: int, set_off: bool) -> Role:
        parse = self._parse
        noun, token = parse.tokens[head], parse.tokens[child]
        if token.dep == "conj" and any(
            self._set_off(head, one) for one in parse.with_dep(head, "appos") if one < child
        ):
            return Role.NEVER  # it belongs to the apposition
        if token.dep in ("conj", "cc"):
            return (
                Role.NEVER
                if any(parse.tokens[one].tag in VERBAL for one in parse.with_dep(head, "conj"))
                else Role.MUST
            )
        if token.dep not in _MODIFIERS:
            return Role.MUST
        if set_off and child > head:
            return Role.NEVER
        if noun.tag not in NOMINAL or (parse.is_name(child) and abs(child - head) == 1 and parse.is_name(head)):
            return Role.MUST
        if child < head:
            ranks = "NumType=Ord" in token.morph or "Degree=Sup" in token.morph or parse.children[child]
            # French puts an adjective first mostly in set phrases: "en plein air", "petit déjeuner".
            is_free = token.dep == "amod" and parse.lang == "en" and not ranks and not parse.is_name(child)
            return Role.MAY if is_free else Role.MUST
        modifiers = [one for one in parse.with_dep(head, *_MODIFIERS) if one > head]
        is_definite = any(parse.lower(one) in DEFINITE for one in parse.with_dep(head, "det", "case"))
        incomplete = noun.lower in LIGHT_NOUNS or (noun.tag == "NOUN" and (is_definite or parse.is_name(head)))
        complements = [one for one in modifiers if parse.preposition(one) in _OF][:1]
        if child in complements and (incomplete or parse.lower(child) == "of" or parse.left_edge(child) + 1 == child):
            return Role.MUST if not parse.is_time(child) or noun.lower in LIGHT_NOUNS else Role.MAY
        if child == modifiers[0] and incomplete and not complements and not parse.is_time(child):
            return Role.MUST
        return Role.MUST if token.dep == "amod" and child == head + 1 and parse.is_name(head) else Role.MAY

    def _has_weekday(self, index: int) -> bool:
        span = range(self._parse.left_edge(index), self._parse.right_edge(index) + 1)
        return any(self._parse.lower(one).endswith(("di", "day", "dimanche")) for one in span)

    def _set_off(self, head: int, child: int) -> bool:
        """Whether a comma or a dash parts the dependant from its head."""
        parse = self._parse
        neighbour = parse.left_edge(child) - 1 if child > head else parse.right_edge(child) + 1
        return parse.lower(neighbour) in (",", ";", ":", "-", "--", "–", "—", "...", "…")


def _better(one: Cuts, other: Cuts) -> Cuts:
    return {**one, **{size: cut for size, cut in other.items() if size not in one or cut.worth > one[size].worth}}
