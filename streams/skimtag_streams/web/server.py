"""Serve routes for as long as a block runs."""

import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from aiohttp import web

from skimtag_streams.decoding import MAX_RECORD_BYTES
from skimtag_streams.errors import UsageError
from skimtag_streams.settings import Settings
from skimtag_streams.web.guard import Guard, is_loopback

log = logging.getLogger(__name__)


@asynccontextmanager
async def serving(routes: Iterable[web.RouteDef], settings: Settings) -> AsyncIterator[None]:
    app = web.Application(middlewares=[Guard(settings).middleware], client_max_size=MAX_RECORD_BYTES + 1)
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port).start()
        except OSError as error:
            raise UsageError(
                f"cannot listen on {settings.host}:{settings.port} ({error.strerror}): choose another --port"
            ) from error
        log.info("serving on http://%s:%d", settings.host, runner.addresses[0][1])
        if not settings.token and not is_loopback(settings.host):
            log.warning("with no SKIMTAG_TOKEN, only /metrics, /healthz and /readyz answer off loopback")
        yield
    finally:
        await runner.cleanup()
