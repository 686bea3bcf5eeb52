"""The reader: one sentence in, "next" or a result out.

A policy chooses among next, classify and stop. The reader keeps what is common to all policies: the
position, the offsets of the evidence and the threshold to abstain. It never asks for a sentence that the
policy has not asked for.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from skimtag.storage import Stored
from skimtag.text.language import unsupported

NO_LABEL = ""  # the class that stands for `"labels": []` in a single-label model


class Choice(NamedTuple):
    label: int
    confidence: float
    sentence: int


class Episode(Protocol):
    """A policy at work on one document."""

    def step(self, sentence: str) -> bool:
        """Take in a sentence, and say whether to stop."""

    def choices(self) -> list[Choice]:
        """The labels given. If the policy had not stopped, it must now decide without "next"."""


class Policy(Protocol):
    def start(self, lang: str) -> Episode: ...

    def stored(self) -> Stored: ...


@dataclass(slots=True)
class LabelResult:
    """Labels, most confident first. Offsets count code points of the text as it was given."""

    lang: str
    labels: list[str]
    confidence: dict[str, float]
    evidence: dict[str, tuple[int, int]]
    sentences_read: int
    chars_read: int
    model: str
    degraded: str | None = None


def without_spaces(sentence: str, start: int) -> tuple[int, int]:
    end = start + len(sentence.rstrip())
    return end - len(sentence.strip()), end


class Reading:
    """One document being read. Call `read` until it gives a result, or `finish` when the text runs out."""

    __slots__ = ("_classes", "_episode", "_lang", "_model", "_position", "_sentences", "_threshold")

    def __init__(self, episode: Episode, classes: Sequence[str], model: str, lang: str, threshold: float) -> None:
        self._episode = episode
        self._classes = classes
        self._model = model
        self._lang = lang
        self._threshold = threshold
        self._position = 0
        self._sentences: list[tuple[int, str]] = []

    def read(self, sentence: str, start: int | None = None) -> LabelResult | None:
        """Give the next sentence, which begins at `start` or else right after the last. None means "next"."""
        if start is None:
            start = self._position
        self._sentences.append((start, sentence))
        self._position = start + len(sentence)
        return self.finish() if self._episode.step(sentence) else None

    def finish(self) -> LabelResult:
        confidence: dict[str, float] = {}
        evidence: dict[str, tuple[int, int]] = {}
        choices = self._episode.choices()
        if len(choices) > 1:
            choices.sort(key=lambda choice: -choice.confidence)
        for label, sure, deciding in choices:
            name = self._classes[label]
            if name != NO_LABEL and sure >= self._threshold:
                confidence[name] = round(sure, 3)
                start, sentence = self._sentences[deciding] if self._sentences else (0, "")
                evidence[name] = without_spaces(sentence, start)
        return LabelResult(
            self._lang,
            list(confidence),
            confidence,
            evidence,
            len(self._sentences),
            self._position,
            self._model,
            unsupported(self._lang),
        )
