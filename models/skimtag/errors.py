"""The library's errors. Their messages never quote a document."""


class SkimtagError(Exception):
    """Base of every error that skimtag raises on purpose."""


class ModelError(SkimtagError):
    """A model folder is missing, damaged, or newer than this release."""


class TrainingError(SkimtagError, ValueError):
    """The examples cannot give a model."""


class PipelineMissingError(SkimtagError):
    """A spaCy pipeline is not installed."""
