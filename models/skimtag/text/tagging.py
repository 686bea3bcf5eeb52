"""spaCy's tags and parse, as plain tokens."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from skimtag.errors import PipelineMissingError
from skimtag.storage import Array
from skimtag.text.pipelines import PIPELINES, find_pipeline
from skimtag.text.tag_rules import RULER, TagRules
from skimtag.text.words import has_word

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

# A pipeline remembers every string it has met, so it is loaded afresh once it has met this many.
_MAX_NEW_STRINGS = 300_000
_HYPHEN = re.compile("[-‐‑/]")


@dataclass(slots=True)
class Token:
    text: str
    lower: str
    tag: str  # universal part of speech
    morph: str
    dep: str
    head: int  # index among the document's tokens; its own for a root
    entity: str
    sentence: int
    start: int  # offset in its sentence
    space: bool  # whether a space follows
    is_word: bool
    state: Array = field(compare=False, repr=False)  # what the tagger saw, before it settled on a tag


class Tagger:
    """Loads each pipeline on first use."""

    def __init__(self) -> None:
        self._loaded: dict[str, tuple[Language, int]] = {}
        self._rules: dict[str, TagRules] = {}
        self._lock = threading.Lock()

    def load(self, lang: str) -> "Language":
        if lang in self._loaded:
            pipeline, strings_at_load = self._loaded[lang]
            if len(pipeline.vocab.strings) < strings_at_load + _MAX_NEW_STRINGS:
                return pipeline
            del self._loaded[lang], self._rules[lang], pipeline
        source = find_pipeline(lang)
        if source is None:
            raise PipelineMissingError(f"the spaCy pipeline {PIPELINES[lang]} is missing: run `skimtag setup`")
        import spacy
        from thinc.api import use_ops

        try:
            with use_ops("numpy", use_blis=False):  # on AMD processors, NumPy multiplies three times faster than BLIS
                pipeline = spacy.load(source, exclude=["lemmatizer", "senter"])
        except (OSError, ValueError) as error:
            raise PipelineMissingError(f"{source} does not load: remove it and run `skimtag setup`") from error
        self._rules[lang] = TagRules(pipeline)
        self._loaded[lang] = pipeline, len(pipeline.vocab.strings)
        return pipeline

    def tag(self, sentences: Sequence[str], lang: str, parse: bool = True) -> list[Token]:
        tokens: list[Token] = []
        with self._lock:
            pipeline = self.load(lang)
            docs = [pipeline.make_doc(sentence) for sentence in sentences]
            for part in (part for doc in docs for part in doc[1:]):
                part.is_sent_start = False  # left free, the French parser often cuts a sentence in two
            docs = list(pipeline.pipe(docs, disable=[RULER] if parse else [RULER, "parser", "ner"], batch_size=32))
            tags = [self._rules[lang].apply(doc) for doc in docs]
        for number, doc in enumerate(docs):
            groups, states = list(_hyphenated(doc)), np.asarray(doc.tensor, np.float16)
            index_of = {part.i: len(tokens) + index for index, group in enumerate(groups) for part in group}
            for group in groups:
                root, text = (group.root, group.text) if len(group) > 1 else (group[0], group[0].text)
                tokens.append(
                    Token(
                        text=text,
                        lower=text.lower(),
                        tag=tags[number][root.i][0],
                        morph=tags[number][root.i][1],
                        dep=root.dep_,
                        head=index_of[root.head.i],
                        entity=root.ent_type_,
                        sentence=number,
                        start=group.start_char,
                        space=bool(group[-1].whitespace_),
                        is_word=has_word(text),
                        state=states[root.i],
                    )
                )
        return tokens


TAGGER = Tagger()  # one for the process, as the pipelines take 500 MB


def _hyphenated(doc: "Doc") -> Iterator["Span"]:
    """Each token alone, but the parts of "vice-président" or "km/h" or "1er" together, so that no title cuts them."""
    start = 0
    for token in doc:
        if not token.whitespace_ and token.i + 1 < len(doc):
            left, right = token.text, doc[token.i + 1].text
            is_ordinal = left[-1].isalnum() and right in ("e", "er", "re", "ère", "ème", "nd", "es")
            if (
                is_ordinal
                or (_HYPHEN.match(right) and left[-1].isalnum())
                or (_HYPHEN.match(left[-1]) and token.i > start)
            ):
                continue
        yield doc[start : token.i + 1]
        start = token.i + 1
