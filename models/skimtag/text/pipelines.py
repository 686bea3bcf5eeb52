"""Where the spaCy pipelines are. Fetching them is the service's job, as the library does no network I/O."""

import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

# The small French pipeline is much worse at adjectives, which titles need.
PIPELINES = {"en": "en_core_web_sm", "fr": "fr_core_news_md"}
VERSION = "3.8.0"


def pipeline_folder(lang: str) -> Path:
    root = os.environ.get("SKIMTAG_PIPELINES") or user_cache_path("skimtag") / "pipelines"
    return Path(root, f"{PIPELINES[lang]}-{VERSION}")


def find_pipeline(lang: str) -> str | None:
    """What to give `spacy.load`: the fetched folder, else an installed package."""
    folder = pipeline_folder(lang)
    if (folder / "config.cfg").is_file():
        return str(folder)
    return PIPELINES[lang] if find_spec(PIPELINES[lang]) else None
