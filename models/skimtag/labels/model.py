"""A trained reader, ready to use and to store. Importing this does not import scikit-learn."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from skimtag import storage
from skimtag.errors import ModelError
from skimtag.labels.prefix import PrefixPolicy
from skimtag.labels.reader import LabelResult, Policy, Reading
from skimtag.labels.stc import StcPolicy
from skimtag.text.language import LANGUAGES, detect_language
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

    def start(self, lang: str, kind: str = "article", threshold: float | None = None) -> Reading:
        if self.thresholds and lang not in LANGUAGES:
            threshold = float("inf")
        elif threshold is None:
            threshold = self.thresholds.get(kind, 0.0)
        return Reading(self.policy.start(lang), self.classes, self.name, lang, threshold)

    def read(
        self, text: str, lang: str | None = None, kind: str = "article", threshold: float | None = None
    ) -> LabelResult:
        reading = self.start(lang or detect_language(text), kind, threshold)
        for start, end in sentence_spans(text):
            if result := reading.read(text[start:end], start):
                return result
        return reading.finish()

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
