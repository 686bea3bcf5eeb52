"""`setup` and `doctor`."""

import asyncio
import logging
import shutil
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from functools import partial

from skimtag import SkimtagError
from skimtag.text.pipelines import PIPELINES, find_pipeline, transformer_folder
from skimtag_streams import pipelines, transformer
from skimtag_streams.cli.output import Column, Output
from skimtag_streams.errors import ServiceError
from skimtag_streams.settings import Settings

_LOW_DISK_BYTES = 100 * 2**20

log = logging.getLogger(__name__)


def setup(arguments: Namespace, settings: Settings) -> int:
    for lang, name in PIPELINES.items():
        pipelines.fetch(lang)
        log.info("%s is ready (%s)", name, find_pipeline(lang))
    if not settings.light:
        try:
            transformer.fetch()
            log.info("the transformer is ready (%s)", transformer_folder())
        except ServiceError as error:
            log.warning("%s. Until then, titles are made without it", error)
    return 0


def doctor(arguments: Namespace, settings: Settings) -> int:
    from skimtag.labels.model import LabelModel
    from skimtag.titles.model import TitleModel

    checks: dict[str, Callable[[], str]] = {
        "label model": lambda: LabelModel.load(settings.label_model).name,
        "email label model": lambda: LabelModel.load(settings.email_label_model or settings.label_model).name,
        "title model": lambda: TitleModel.load(settings.title_model, light=settings.light).name,
        **{f"pipeline {lang}": partial(_pipeline, lang) for lang in PIPELINES},
        "transformer": partial(_transformer, settings),
        "state": partial(_state, settings),
        "search": lambda: asyncio.run(_search(settings)),
        "broker": partial(_broker, settings),
    }
    output, failed = Output(settings, (Column("check", 18), Column("ok", 5), Column("detail", 1))), False
    for name, check in checks.items():
        try:
            output.write({"check": name, "ok": True, "detail": check()})
        except SkimtagError as error:
            output.write({"check": name, "ok": False, "detail": str(error)})
            failed = True
        output.flush()
    return 1 if failed else 0


def _pipeline(lang: str) -> str:
    from skimtag.text.tagging import TAGGER

    TAGGER.load(lang)
    return str(find_pipeline(lang))


def _transformer(settings: Settings) -> str:
    from skimtag.text.transformer import TRANSFORMER
    from skimtag.titles.model import TitleModel

    shortener = TitleModel.load(settings.title_model, light=settings.light).shortener
    if not shortener.is_deep:
        is_by_choice = settings.light or settings.title_model
        return "not used by this title model" if is_by_choice else "not installed: `skimtag setup` gives better titles"
    TRANSFORMER.load(shortener.tuning)
    return str(transformer_folder())


def _state(settings: Settings) -> str:
    home = settings.home_folder
    try:
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        raise ServiceError(f"cannot write in {home} ({error.strerror}): fix its rights, or set SKIMTAG_HOME") from error
    free = shutil.disk_usage(home).free
    if free < _LOW_DISK_BYTES:
        raise ServiceError(f"{home} has only {free >> 20} MB free: make room, or set SKIMTAG_HOME")
    return f"{home}, {free >> 20} MB free"


async def _search(settings: Settings) -> str:
    """Sends one query that no cache holds. It is charged like any other."""
    from skimtag.titles.evidence import Query
    from skimtag_streams.metrics import Metrics
    from skimtag_streams.search.opening import index_path, open_backend, open_store
    from skimtag_streams.search.searcher import Searcher, Subject

    async with AsyncExitStack() as stack:
        store = open_store(settings)
        stack.push_async_callback(store.close)
        await store.spending()
        if settings.search == "local" and not settings.index and not index_path(settings).exists():
            return "no local index yet: a worker grows one, and `skimtag index add` fills it at once"
        searcher = Searcher(open_backend(settings, read_only=True), store, settings, Metrics())
        stack.pop_all()
        stack.push_async_callback(searcher.close)
        await searcher.backend.edition()
        (answer,) = await searcher.ask(
            [Query("en", f"check {time.time_ns()}")], Subject("", ""), searcher.open_account()
        )
    if answer.failure == "budget_exhausted":
        raise ServiceError(
            f"the budget for {settings.search} is spent: see `skimtag spend`, and the --budget-* settings"
        )
    if answer.hits is None:
        raise ServiceError(
            f"{settings.search} gave no count ({answer.failure}): check --search-url, the key and the network"
        )
    return f"{settings.search} answers"


def _broker(settings: Settings) -> str:
    if not settings.broker:
        return "none is set, so the agents run in one process"
    from kafka import KafkaAdminClient

    from skimtag_streams.broker.connection import client_options, explained
    from skimtag_streams.messages import TOPICS

    with explained(settings), closing(KafkaAdminClient(**client_options(settings))) as admin:
        missing = {settings.topic_prefix + name for name in TOPICS} - set(admin.list_topics())
    return f"{settings.broker} answers" + (f"; a worker will create {', '.join(sorted(missing))}" if missing else "")
