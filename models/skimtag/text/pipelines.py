"""Where the spaCy pipelines and the transformer are. The service fetches them, as the library does no network I/O."""

import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

# The small French pipeline is much worse at adjectives, which titles need.
PIPELINES = {"en": "en_core_web_sm", "fr": "fr_core_news_md"}
VERSION = "3.8.0"
TRANSFORMER_LAYERS = 8  # of 12: with four, most of the gain in titles is lost


def pipeline_folder(lang: str) -> Path:
    return _root() / f"{PIPELINES[lang]}-{VERSION}"


def transformer_folder() -> Path:
    return _root() / f"xlm-roberta-base-{TRANSFORMER_LAYERS}"


def _root() -> Path:
    return Path(os.environ.get("SKIMTAG_PIPELINES") or user_cache_path("skimtag") / "pipelines")


def find_transformer() -> bool:
    return os.path.isdir(transformer_folder())  # noqa: PTH112, as a folder that is out of reach must not raise


def find_pipeline(lang: str) -> str | None:
    """What to give `spacy.load`: the fetched folder, else an installed package."""
    folder = pipeline_folder(lang)
    if (folder / "config.cfg").is_file():
        return str(folder)
    return PIPELINES[lang] if find_spec(PIPELINES[lang]) else None
