"""`index add` and `spend`."""

import asyncio
import logging
from argparse import Namespace
from typing import Any

from msgspec.structs import replace

from skimtag.text.language import LANGUAGES, detect_language
from skimtag_streams.cli.inputs import Inputs
from skimtag_streams.cli.output import Column, Output
from skimtag_streams.errors import UsageError
from skimtag_streams.search.backend import Entry
from skimtag_streams.search.opening import open_backend, open_store
from skimtag_streams.search.store import MICRO
from skimtag_streams.settings import Settings

_BATCH_CHARS = 4_000_000
_BATCH_ENTRIES = 2000

log = logging.getLogger(__name__)


def index_add(arguments: Namespace, settings: Settings) -> int:
    if settings.search not in ("local", "opensearch"):
        raise UsageError(f"{settings.search} has no index to fill: use --search local or opensearch")
    inputs = Inputs(arguments.files, settings)
    asyncio.run(_add_all(inputs, replace(settings, search_deadline=120.0)))
    return inputs.exit_code


async def _add_all(inputs: Inputs, settings: Settings) -> None:
    backend = open_backend(settings, read_only=False)
    batch: list[Entry] = []
    changed = read = foreign = chars = 0
    try:
        for _, _, document in inputs:
            text = document.text or document.title
            batch.append(Entry.of(document.id, document.lang or detect_language(text), text))
            read, foreign, chars = read + 1, foreign + (batch[-1].lang not in LANGUAGES), chars + len(text)
            if chars > _BATCH_CHARS or len(batch) == _BATCH_ENTRIES:
                changed += await backend.update(batch, new_edition=True)
                batch, chars = [], 0
        changed += await backend.update(batch, new_edition=True) if batch else 0
    finally:
        await backend.close()
    left_out = f"; {foreign} in other languages are left out" if foreign else ""
    log.info("%d of %d documents were new or changed%s", changed, read, left_out)


def spend(arguments: Namespace, settings: Settings) -> int:
    async def rows() -> list[dict[str, Any]]:
        store = open_store(settings)
        try:
            spending = await store.spending()
        finally:
            await store.close()
        return [
            {"day": day, "backend": backend, "queries": queries, "cost_usd": cost / MICRO}
            for day, backend, queries, cost in spending
        ]

    output = Output(settings, (Column("day", 10), Column("backend", 10), Column("queries", 10), Column("cost_usd", 1)))
    found = asyncio.run(rows())
    for row in found:
        output.write(row)
    output.flush()
    if not found:
        log.info("no query has been sent yet")
    return 0
