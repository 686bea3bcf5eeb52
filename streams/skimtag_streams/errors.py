"""The service's errors. Their messages never quote a document or a key."""

from skimtag import ModelError, SkimtagError, TrainingError
from skimtag_streams.logs import describe

REASONS = (
    "bad_json", "bad_encoding", "bad_format", "wrong_type", "empty", "too_large", "too_deep", "encrypted",
    "late_fragment", "missing_fragment", "conflicting_fragment", "result_rejected", "index_failed", "internal_error",
)  # fmt: skip


class UsageError(SkimtagError):
    """A wrong flag, setting or path. The command exits with 2."""


class ServiceError(SkimtagError):
    """The broker, a search back end or the disk failed. The command exits with 1."""


class RecordError(SkimtagError):
    """One record cannot be used; the others go on. `reason` is one of `REASONS`, as it labels a metric."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return self.detail


def as_record_error(error: Exception) -> RecordError:
    if isinstance(error, RecordError):
        return error
    return RecordError("internal_error", f"skimtag failed on this record: {describe(error)}")


def exit_code(error: Exception) -> int:
    return 2 if isinstance(error, UsageError | ModelError | TrainingError) else 1
