"""Write the parts of the manual that come from the code: the table of settings and the JSON Schemas."""

import json
from pathlib import Path

from skimtag_streams.cli.arguments import choices_of
from skimtag_streams.settings import FIELDS, Settings, flag
from skimtag_streams.web.openapi import json_schemas

DOCS = Path(__file__).parent.parent / "docs"
_INTRODUCTION = """# Settings

Each setting comes from a flag (`--max-words 6`), a variable (`SKIMTAG_MAX_WORDS=6`) or `skimtag.toml`
(`max_words = 6`), in that order. The file is read from the working folder, or from `SKIMTAG_CONFIG`. Give keys and
passwords as variables, since other users can see flags. `SKIMTAG_PIPELINES` moves the folder of the language models.

| flag | default | meaning |
|---|---|---|
"""


def generated() -> dict[Path, str]:
    rows = []
    for name, hint in FIELDS.items():
        default, choices = getattr(Settings(), name), ", ".join(choices_of(hint))
        shown = "" if default is None or default is False else f"`{default}`"
        rows.append(f"| `{flag(name)}` | {shown} | {hint.__metadata__[-1]}{choices and f' ({choices})'} |\n")
    schemas = {DOCS / f"schemas/{name}.json": json.dumps(one, indent=2) + "\n" for name, one in json_schemas().items()}
    return {DOCS / "settings.md": _INTRODUCTION + "".join(rows), **schemas}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
