"""`title` and `train titles`."""

import asyncio
import logging
from argparse import Namespace
from collections.abc import Callable
from itertools import count

from skimtag.storage import check_replaceable
from skimtag_streams.agents.titler import TitleStage
from skimtag_streams.cli.inputs import Inputs, progress_bar
from skimtag_streams.cli.output import TITLE_COLUMNS, Output
from skimtag_streams.errors import as_record_error
from skimtag_streams.files.reader import Located
from skimtag_streams.messages import Document, TitleMessage
from skimtag_streams.metrics import Metrics
from skimtag_streams.pipelines import fetch_or_warn
from skimtag_streams.settings import Settings

log = logging.getLogger(__name__)


async def title_all(
    inputs: Inputs, settings: Settings, emit: Callable[[Document, TitleMessage], None], *, explain: bool
) -> None:
    """Many at once, so that their queries share batches, but emitted in input order."""
    stage = TitleStage(settings, Metrics(), grows_index=False)
    started: asyncio.Queue[tuple[Located, asyncio.Task[TitleMessage]] | None] = asyncio.Queue()

    async def start_all() -> None:
        try:
            async for located in inputs.in_background():
                await room.acquire()
                started.put_nowait((located, asyncio.create_task(stage.title(located.document, explain=explain))))
        finally:
            started.put_nowait(None)

    try:
        await stage.start()
        fetch_or_warn()
        room = asyncio.Semaphore(stage.window)
        starter = asyncio.create_task(start_all())
        while item := await started.get():
            located, task = item
            try:
                message = await task
            except Exception as error:
                inputs.refuse(located.place, as_record_error(error))
            else:
                emit(located.document, message)
            room.release()
        await starter
    finally:
        for unfinished in asyncio.all_tasks() - {asyncio.current_task()}:
            unfinished.cancel()
        await stage.close()


def title(arguments: Namespace, settings: Settings) -> int:
    inputs, output = Inputs(arguments.files, settings, streams_results=True), Output(settings, TITLE_COLUMNS)

    def emit(document: Document, message: TitleMessage) -> None:
        output.write(message)
        for candidate in message.candidates or []:
            shown = {name: f"{value:.3g}" if isinstance(value, float) else value for name, value in candidate.items()}
            output.note(
                f"{shown.pop('title')}: "
                + ", ".join(f"{name} {value}" for name, value in shown.items() if value not in (None, []))
            )
        output.flush()

    asyncio.run(title_all(inputs, settings, emit, explain=arguments.explain))
    return inputs.exit_code


def train(arguments: Namespace, settings: Settings) -> int:
    from skimtag.titles.model import TitleModel
    from skimtag.titles.source import MAX_TEXT_CHARS
    from skimtag.titles.training import Titled, train_titles

    check_replaceable(arguments.out)
    inputs = Inputs(arguments.files, settings)
    documents = [
        Titled(one.text[:MAX_TEXT_CHARS], one.title, one.lang, one.kind or "article")
        for _, _, one in inputs
        if one.title and one.text
    ]
    fetch_or_warn()
    with progress_bar("training") as advance:
        done = count(1)
        base, seed = TitleModel.load(light=settings.light), abs(arguments.seed) % 2**32
        model = train_titles(documents, base, seed, lambda: advance(next(done), len(documents)))
    model.save(arguments.out)
    kinds = " and ".join(sorted({f"{document.kind}s" for document in documents}))
    log.info("saved %s, learnt from %d titled %s, in %s", model.name, len(documents), kinds, arguments.out)
    return inputs.exit_code
