"""`demo` and `worker`."""

import asyncio
import logging
import os
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, NoReturn

from msgspec.structs import replace

from skimtag import SkimtagError
from skimtag_streams.agents.embedded import UNDECLARED, EmbeddedPipeline
from skimtag_streams.cli.inputs import Inputs
from skimtag_streams.cli.output import STREAM_COLUMNS, Output
from skimtag_streams.database import copy_database
from skimtag_streams.errors import exit_code
from skimtag_streams.messages import DEAD_LETTERS, encode, topic_of
from skimtag_streams.search.opening import index_path
from skimtag_streams.service import Service
from skimtag_streams.settings import Settings
from skimtag_streams.web.routes import Routes
from skimtag_streams.web.server import serving

SAMPLES = Path(__file__).parent.parent / "samples" / "samples.jsonl"

log = logging.getLogger(__name__)


class Printer:
    """With no broker, a result is delivered once it is written out."""

    def __init__(self, settings: Settings) -> None:
        self._output = Output(settings, STREAM_COLUMNS)
        self.dead_letters = 0
        self.on_result: Callable[[bytes], None] = lambda value: None

    async def publish(self, topic: str, key: bytes, value: bytes | None) -> None:
        if value is not None:
            self._output.write_json(value)
            self._output.flush()
            self.dead_letters += topic == DEAD_LETTERS
            self.on_result(value)


def embed(service: Service, printer: Printer, *, live: bool) -> EmbeddedPipeline:
    service.pipeline = pipeline = EmbeddedPipeline(
        service.stages, printer, service.settings, service.metrics, service.fail, live=live
    )
    return pipeline


def worker(arguments: Namespace, settings: Settings) -> int:
    async def work() -> None:
        service = Service(settings)
        if settings.broker:
            from skimtag_streams.agents.on_kafka import KafkaPipeline

            service.pipeline = KafkaPipeline(service.stages, settings, service.metrics, service.fail)
        else:
            log.info("no --broker: documents come from POST /v1/documents, and results go to standard output")
            embed(service, Printer(settings), live=True)
        async with serving(Routes(service).table(), settings):
            await service.run(asyncio.Event().wait, warm=True)

    if settings.broker:
        _run_then_exit(work)
    asyncio.run(work())
    return 0


def _run_then_exit(work: Callable[[], Coroutine[Any, Any, None]]) -> NoReturn:
    """An orderly exit would wait on Kafka clients that may be stuck on a dead broker. All is committed by now."""
    code = 0
    try:
        asyncio.new_event_loop().run_until_complete(work())
    except (SkimtagError, OSError) as error:
        log.error("%s", error)
        code = exit_code(error)
    sys.stderr.flush()
    os._exit(code)


def demo(arguments: Namespace, settings: Settings) -> int:
    inputs = Inputs(arguments.files or [str(SAMPLES)], settings, streams_results=True)
    with tempfile.TemporaryDirectory(prefix="skimtag-demo-") as scratch:
        return asyncio.run(_demo(inputs, _apart(settings, Path(scratch)), serve=arguments.serve))


def _apart(settings: Settings, scratch: Path) -> Settings:
    """The demo grows an index of its own. Only an outside service's budget stays shared, as that money is real."""
    if settings.search != "local":
        return replace(settings, broker=None)
    if settings.index:
        copy_database(index_path(settings), scratch / "index.db")
    return replace(settings, broker=None, home=str(scratch), index=None, redis=None)


async def _demo(inputs: Inputs, settings: Settings, *, serve: bool) -> int:
    service, printer = Service(settings, grows_index=settings.search == "local"), Printer(settings)
    pipeline = embed(service, printer, live=False)
    routes = Routes(service)

    async def work() -> None:
        async for _, _, document in inputs.in_background():
            await pipeline.put(topic_of(document.kind) if document.kind else UNDECLARED, document.key, encode(document))
        await pipeline.until_idle()
        totals = routes.overview.snapshot()
        log.info(
            "%d labelled, reading %.0f%% of a text on average; %d titled, with %d queries ($%.2f)",
            totals["labelled"], 100 * totals["share_read"], totals["titled"], totals["queries"], totals["spend_usd"],
        )  # fmt: skip
        if serve:
            pipeline.live = True
            await asyncio.Event().wait()

    async with AsyncExitStack() as stack:
        if serve:
            await stack.enter_async_context(serving(routes.table(), settings))
        await service.run(work, warm=serve)
    if service.was_interrupted and not serve:
        return 130
    return 1 if printer.dead_letters else inputs.exit_code
