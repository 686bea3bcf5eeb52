"""Label a text after reading as little of it as possible, and give it a short title.

The names below are the public API. Everything else in this package is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from skimtag.errors import ModelError, SkimtagError, TrainingError

if TYPE_CHECKING:
    from skimtag.labels.classifier import SequentialClassifier
    from skimtag.labels.reader import LabelResult
    from skimtag.titles.evidence import Answer, Query, TitleResult
    from skimtag.titles.titler import Titler

__all__ = [
    "Answer",
    "LabelResult",
    "ModelError",
    "Query",
    "SequentialClassifier",
    "SkimtagError",
    "TitleResult",
    "Titler",
    "TrainingError",
]

# Imported on first use: scikit-learn takes a second, which a mail filter does not have.
_MODULES = {
    "Answer": "titles.evidence",
    "LabelResult": "labels.reader",
    "Query": "titles.evidence",
    "SequentialClassifier": "labels.classifier",
    "TitleResult": "titles.evidence",
    "Titler": "titles.titler",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'skimtag' has no attribute {name!r}")
    return getattr(import_module(f"skimtag.{_MODULES[name]}"), name)
