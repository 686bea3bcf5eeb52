"""The corpora that the starter models may learn from: only those whose licence lets weights and counts ship."""

import gzip
import json
from pathlib import Path
from typing import Any

OPEN = ("wikinews_fr", "wikinews_en", "current_events_en", "wikipedia_en", "parliament_fr", "emails_fr")


def load_open(folder: Path) -> dict[str, list[dict[str, Any]]]:
    corpora = {}
    for name in OPEN:
        with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            corpora[name] = [json.loads(line) for line in lines]
    return corpora


def passages(text: str, size: int) -> list[str]:
    """Cut a long text at line ends, into parts of about `size` characters."""
    parts = [""]
    for line in text.splitlines():
        if len(parts[-1]) > size:
            parts.append("")
        parts[-1] += f"{line}\n"
    return parts
