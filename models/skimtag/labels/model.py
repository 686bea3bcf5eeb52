"""A trained reader, ready to use and to store. Importing this does not import scikit-learn."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from skimtag import storage
from skimtag.errors import ModelError
from skimtag.labels.prefix import PrefixPolicy
from skimtag.labels.prefix_batch import BatchReader
from skimtag.labels.reader import NO_LABEL, LabelResult, Policy, Reading, without_spaces
from skimtag.labels.stc import StcPolicy
from skimtag.text.language import LANGUAGES, detect_language, unsupported
from skimtag.text.sentences import sentence_spans

_POLICIES: dict[str, type[PrefixPolicy | StcPolicy]] = {"best": PrefixPolicy, "stc": StcPolicy}


@dataclass(frozen=True)
class LabelModel:
    method: str
    classes: list[str]
    policy: Policy
    multi_label: bool
    # The confidence under which the model abstains unless told otherwise, by kind of document.
    # A model that has any also abstains on a third language.
    thresholds: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: storage.StrPath | None = None) -> "LabelModel":
        """Open a model folder, by default the starter model."""
        with storage.opened(storage.STARTER / "labels" if folder is None else folder, "labels") as model:
            fields = model.fields
            policy = _POLICIES[fields["method"]].restore(model)
            return cls(fields["method"], fields["classes"], policy, fields["multi_label"], fields["thresholds"])

    def save(self, folder: storage.StrPath) -> None:
        storage.save(folder, "labels", self._stored())

    def _stored(self) -> storage.Stored:
        policy = self.policy.stored()
        fields = {"method": self.method, "classes": self.classes, "thresholds": dict(self.thresholds)}
        return storage.Stored({**fields, **policy.fields}, policy.arrays)

    @cached_property
    def name(self) -> str:
        return f"{self.method}-{self._stored().fingerprint()}"

    def reading_share(self, share: float) -> "LabelModel":
        """The same model, set to read about this share of the text."""
        if not isinstance(self.policy, PrefixPolicy):
            raise ModelError("an stc model reads as much as it learnt to: only `--method best` has a share to set")
        policy = copy.copy(self.policy)
        policy.stopping = policy.stopping.for_share(share)
        return replace(self, policy=policy)

    def _threshold(self, lang: str, kind: str, wanted: float | None) -> float:
        if self.thresholds and lang not in LANGUAGES:
            return float("inf")
        return self.thresholds.get(kind, 0.0) if wanted is None else wanted

    def start(self, lang: str, kind: str = "article", threshold: float | None = None) -> Reading:
        return Reading(self.policy.start(lang), self.classes, self.name, lang, self._threshold(lang, kind, threshold))

    def read(
        self, text: str, lang: str | None = None, kind: str = "article", threshold: float | None = None
    ) -> LabelResult:
        reading = self.start(lang or detect_language(text), kind, threshold)
        for start, end in sentence_spans(text):
            if result := reading.read(text[start:end], start):
                return result
        return reading.finish()

    @cached_property
    def _batch_reader(self) -> BatchReader | None:
        return BatchReader(self.policy) if isinstance(self.policy, PrefixPolicy) else None

    def read_many(
        self, texts: Sequence[str], langs: Sequence[str | None], kind: str = "article", threshold: float | None = None
    ) -> list[LabelResult]:
        """The same as `read` on each text, but faster from a few hundred texts."""
        found = [lang or detect_language(text) for text, lang in zip(texts, langs, strict=True)]
        if self._batch_reader is None:
            return [self.read(text, lang, kind, threshold) for text, lang in zip(texts, found, strict=True)]
        decisions, name = self._batch_reader.read(texts), self.name
        thresholds = {lang: self._threshold(lang, kind, threshold) for lang in set(found)}
        results = [
            LabelResult(lang, [], {}, {}, sentences, chars, name, unsupported(lang))
            for lang, sentences, chars in zip(found, decisions.sentences_read, decisions.chars_read, strict=True)
        ]
        if self.multi_label:
            decisions.choices.sort(key=lambda choice: -choice[2])
        for document, index, sure, start, end in decisions.choices:
            result, label = results[document], self.classes[index]
            if label != NO_LABEL and sure >= thresholds[result.lang]:
                result.labels.append(label)
                result.confidence[label] = round(sure, 3)
                result.evidence[label] = without_spaces(texts[document][start:end], start)
        return results

    def read_sentences(
        self, sentences: Iterable[str], lang: str | None = None, kind: str = "article", threshold: float | None = None
    ) -> LabelResult:
        """Pull sentences only as far as the policy reads. A missing language is detected on the first."""
        remaining = iter(sentences)
        first = [next(remaining, "")]
        reading = self.start(lang or detect_language(first[0]), kind, threshold)
        for sentence in filter(None, chain(first, remaining)):
            if result := reading.read(sentence):
                return result
        return reading.finish()
