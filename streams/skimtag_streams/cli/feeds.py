"""`feeds watch` and `feeds status`."""

import asyncio
import json
import logging
import signal
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path

from msgspec.structs import replace

from skimtag_streams.cli.output import Column, Output
from skimtag_streams.feeds.atom import AtomFolder
from skimtag_streams.feeds.lists import feed_addresses
from skimtag_streams.feeds.state import FeedState
from skimtag_streams.feeds.watcher import Watcher
from skimtag_streams.messages import ARTICLES, Document, encode
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Settings

log = logging.getLogger(__name__)


def watch(arguments: Namespace, settings: Settings) -> int:
    run = _into_kafka if settings.broker else _through_pipeline
    failing = asyncio.run(run(feed_addresses(arguments.feeds), settings, arguments.once))
    return 1 if failing and arguments.once else 0


async def _through_pipeline(urls: list[str], settings: Settings, once: bool) -> int:
    from skimtag_streams.cli.serve import Printer, embed
    from skimtag_streams.service import Service
    from skimtag_streams.web.routes import Routes
    from skimtag_streams.web.server import serving

    folder = Path(settings.atom or settings.home_folder / "atom")
    settings = replace(settings, atom=str(folder))
    service, printer = Service(settings), Printer(settings)
    pipeline = embed(service, printer, live=not once)

    async def deliver(document: Document) -> None:
        await pipeline.submit(ARTICLES, document.key, encode(document))

    async with AsyncExitStack() as stack:
        atom = stack.enter_context(closing(AtomFolder(folder)))
        printer.on_result = lambda value: atom.take(json.loads(value))
        service.chores.append(atom.write)
        if not once:
            await stack.enter_async_context(serving(Routes(service).table(), settings))
        watcher = Watcher(urls, settings, service.metrics, deliver)
        stack.push_async_callback(watcher.close, 1.0)
        await service.run(lambda: watcher.run(once=once), warm=not once)
    return watcher.failing


async def _into_kafka(urls: list[str], settings: Settings, once: bool) -> int:
    from aiohttp import web
    from prometheus_client.aiohttp import make_aiohttp_handler

    from skimtag_streams.broker.connection import create_topics, explained, producer
    from skimtag_streams.web.server import serving

    if settings.atom:
        log.warning("with a broker, the Atom feeds come from `skimtag tail labels titles --atom DIR`")
    create_topics(settings)
    metrics, loop = Metrics(), asyncio.get_running_loop()

    def send(document: Document) -> None:
        with explained(settings):
            client.send(settings.topic_prefix + ARTICLES, encode(document), document.key).get()

    async with AsyncExitStack() as stack:
        with explained(settings):
            client = producer(settings)
        stack.callback(client.close, timeout=2)
        threads = stack.enter_context(ThreadPoolExecutor(16))
        if not once:
            await stack.enter_async_context(
                serving([web.get("/metrics", make_aiohttp_handler(metrics.registry))], settings)
            )
        watcher = Watcher(urls, settings, metrics, lambda document: loop.run_in_executor(threads, send, document))
        stack.push_async_callback(watcher.close, 5.0)
        watching = asyncio.create_task(watcher.run(once=once))
        for number in signal.SIGINT, signal.SIGTERM:
            loop.add_signal_handler(number, watching.cancel)
        with suppress(asyncio.CancelledError):
            await watching
    return watcher.failing


def status(arguments: Namespace, settings: Settings) -> int:
    output = Output(
        settings,
        (Column("url", 48), Column("polled", 20), Column("items", 6), Column("failures", 8), Column("error", 1)),
    )
    with closing(FeedState(settings.home_folder)) as state:
        feeds = state.feeds().values()
    for feed in feeds:
        polled = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(feed.polled))
        output.write(
            {"url": feed.url, "polled": polled, "items": feed.items, "failures": feed.failures, "error": feed.error}
        )
    output.flush()
    if not feeds:
        log.info("no feed has been polled yet")
    return 0
