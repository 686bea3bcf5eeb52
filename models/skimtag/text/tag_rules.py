"""A pipeline's rules for parts of speech, remembered. Trying each on every token takes a tenth of tagging."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


class TagRules:
    def __init__(self, pipeline: "Language") -> None:
        self._ruler = cast(Any, pipeline.get_pipe("attribute_ruler"))
        self._words, self._deps = (
            {pipeline.vocab.strings.add(value) for value in self._values_of(trait)} for trait in ("LOWER", "DEP")
        )
        self._expletive = pipeline.vocab.strings.add("expl")
        self._known: dict[tuple[int, ...], tuple[str, str]] = {}

    def apply(self, doc: "Doc") -> list[tuple[str, str]]:
        """Each token's universal part of speech and its morphology."""
        keys, last_dep = [], 0
        for *tags, dep, word in doc.to_array(["TAG", "POS", "MORPH", "IS_SPACE", "DEP", "LOWER"]).tolist():
            # All that a rule looks at. One looks back, to tell the verb of "there is".
            named = dep if dep in self._deps else bool(dep), word if word in self._words else 0
            keys.append((*tags, *named, last_dep == self._expletive))
            last_dep = dep
        if not all(key in self._known for key in keys):
            self._known.update(zip(keys, ((token.pos_, str(token.morph)) for token in self._ruler(doc)), strict=True))
        return [self._known[key] for key in keys]

    def _values_of(self, trait: str) -> Iterator[str]:
        for token in (token for rule in self._ruler.patterns for pattern in rule["patterns"] for token in pattern):
            wanted = token.get(trait, "")
            yield from filter(None, chain(*wanted.values()) if isinstance(wanted, dict) else [wanted])
