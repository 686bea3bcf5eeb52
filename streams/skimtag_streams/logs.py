"""Logging to standard error. No log line holds a document's text or a key."""

import json
import logging
import sys
import time
import traceback
from contextlib import suppress
from datetime import UTC, datetime

from skimtag import SkimtagError

_CHATTY_LIBRARIES = ("faust", "mode", "aiokafka", "kafka", "aiohttp", "asyncio")


class _Handler(logging.Handler):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.exc_info and record.exc_info[1]:
            message += f" ({describe(record.exc_info[1])})"
        if self._as_json:
            when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
            line = json.dumps(
                {"time": when, "level": record.levelname.lower(), "logger": record.name, "message": message}
            )
        else:
            line = f"skimtag: {printable(message)}"
        with suppress(OSError):  # a full disk must not stop the work
            print(line, file=sys.stderr)  # looked up each time, since a progress bar replaces it


def configure(log_format: str) -> None:
    logging.basicConfig(level=logging.INFO, handlers=[_Handler(log_format == "json")], force=True)
    # They log each retry, and may quote a record. What matters is reported in our own words.
    for name in _CHATTY_LIBRARIES:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


def describe(error: BaseException) -> str:
    """An unexpected error's type and place. Its message is left out, as it may quote a document."""
    frames = traceback.extract_tb(error.__traceback__)[-1:]
    return type(error).__name__ + "".join(f" in {frame.name}, line {frame.lineno}" for frame in frames)


def printable(text: str) -> str:
    """Safe for a terminal, and on one line."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)


class Throttled:
    """Logs a warning at most once a minute for each message template."""

    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self._quiet_until: dict[str, float] = {}

    def __call__(self, template: str, *values: object) -> None:
        if time.monotonic() >= self._quiet_until.get(template, 0.0):
            self._quiet_until[template] = time.monotonic() + 60
            self._log.warning(template, *values)


def explain(error: BaseException) -> str:
    """Our own errors in full, as they never quote a document."""
    return str(error) if isinstance(error, SkimtagError) else describe(error)
