"""The routes."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import islice
from pathlib import Path
from typing import Any

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from skimtag.text.sentences import sentence_spans
from skimtag_streams.agents.records import RejectedError
from skimtag_streams.decoding import decode_message
from skimtag_streams.errors import RecordError
from skimtag_streams.feeds.atom import file_name
from skimtag_streams.mail.content import looks_like_mail, mail_document
from skimtag_streams.messages import Document, LabelMessage, encode, topic_of
from skimtag_streams.service import Service
from skimtag_streams.web.guard import Handler, refusal
from skimtag_streams.web.openapi import Accepted, openapi
from skimtag_streams.web.overview import Overview

_STATIC = Path(__file__).parent / "static"
_SUBMIT_SECONDS = 30
_SHOWN_CHARS = 20_000


def _json(value: Any, status: int = 200) -> web.Response:
    return web.Response(body=encode(value), status=status, content_type="application/json")


def _file(path: Path, content_type: str) -> web.Response:
    try:
        return web.Response(body=path.read_bytes(), content_type=content_type, charset="utf-8")
    except OSError:
        raise web.HTTPNotFound from None


class Routes:
    def __init__(self, service: Service) -> None:
        self._service = service
        self.overview = Overview(service.settings, service.metrics)
        for delivery in service.pipeline.deliveries:
            delivery.on_result = self.overview.note

    def table(self) -> list[web.RouteDef]:
        def fixed(respond: Callable[[], web.Response]) -> Handler:
            async def handler(request: web.Request) -> web.Response:
                return respond()

            return handler

        service = self._service
        return [
            web.get("/", fixed(lambda: _file(_STATIC / "index.html", "text/html"))),
            web.get("/page.js", fixed(lambda: _file(_STATIC / "page.js", "text/javascript"))),
            web.get("/page.css", fixed(lambda: _file(_STATIC / "page.css", "text/css"))),
            web.get("/openapi.json", fixed(lambda: _json(openapi()))),
            web.get("/healthz", fixed(lambda: _probe(service.problem()))),
            web.get(
                "/readyz", fixed(lambda: _probe(None if service.is_ready() else "waiting for models and partitions"))
            ),
            web.get("/metrics", make_aiohttp_handler(service.metrics.registry)),
            web.get("/feeds/{label}.atom", self._atom),
            web.get("/v1/overview", fixed(lambda: _json(self.overview.snapshot()))),
            web.post("/v1/label", self._taking_a_document(self._label)),
            web.post("/v1/title", self._taking_a_document(self._title)),
            web.post("/v1/explain", self._taking_a_document(self._explain)),
            web.post("/v1/documents", self._taking_a_document(self._submit)),
        ]

    def _taking_a_document(self, respond: Callable[[Document], Awaitable[web.Response]]) -> Handler:
        async def handler(request: web.Request) -> web.Response:
            body = await request.read()
            document = mail_document(body) if request.content_type == "message/rfc822" else decode_message(body, None)
            document.kind = document.kind or self._service.settings.kind
            if not self._service.is_started:
                return refusal(503, "not_ready", "the worker is starting or stopping", Retry_After="2")
            return await respond(document)

        return handler

    async def _label(self, document: Document) -> web.Response:
        if self._service.labeller is None:
            return refusal(404, "not_here", "this worker runs with --only titles")
        message = self._service.labeller.label(document)
        self._service.labeller.observe(message)
        self._count("labeller", message)
        return _json(message)

    async def _title(self, document: Document) -> web.Response:
        if self._service.titler is None:
            return refusal(404, "not_here", "this worker runs with --only labels")
        message = await self._service.titler.title(document)
        self._service.titler.observe(message)
        self._count("titler", message)
        return _json(message)

    def _count(self, stage: str, message: Any) -> None:
        self._service.metrics.documents.labels(stage, message.kind, "degraded" if message.degraded else "ok").inc()

    async def _submit(self, document: Document) -> web.Response:
        if document.kind is None:
            raise RecordError("wrong_type", "give `kind`, article or email: it decides the topic")
        try:
            work = self._service.pipeline.submit(topic_of(document.kind), document.key, encode(document))
            await asyncio.wait_for(asyncio.shield(work), _SUBMIT_SECONDS)
        except RejectedError as error:
            raise RecordError("too_large", f"the broker rejected the record: {error}") from None
        except TimeoutError:
            return refusal(
                503, "not_delivered", "the record is not known to be delivered: send it again", Retry_After="5"
            )
        return _json(Accepted(document.id, topic_of(document.kind)), 202)

    async def _explain(self, document: Document) -> web.Response:
        """For the live page, whose box also takes a mail with its headers."""
        if document.kind == "email" and looks_like_mail(document.text.encode()):
            document = mail_document(document.text.encode())
        labeller, titler = self._service.labeller, self._service.titler
        label = labeller.label(document) if labeller else None
        title = await titler.title(document, explain=True) if titler else None
        return _json({"label": label, "title": title, "passages": _passages(document.full_text, label)})

    async def _atom(self, request: web.Request) -> web.Response:
        folder = self._service.settings.atom
        if folder is None:
            raise web.HTTPNotFound
        return _file(Path(folder, file_name(request.match_info["label"])), "application/atom+xml")


def _probe(problem: str | None) -> web.Response:
    return web.Response(text=f"{problem or 'ok'}\n", status=503 if problem else 200)


def _passages(text: str, label: LabelMessage | None) -> list[dict[str, str]]:
    """The sentences read, then the unread rest."""
    passages, position = [], 0
    deciding = [start for start, _ in label.evidence.values()] if label else []
    for _, end in islice(sentence_spans(text), label.sentences_read if label else 0):
        decides = any(position <= start < end for start in deciding)
        passages.append({"text": text[position:end], "state": "deciding" if decides else "read"})
        position = end
    return [*passages, {"text": text[position : position + _SHOWN_CHARS], "state": "unread"}]
