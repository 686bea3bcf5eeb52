"""`mail filter`, `mail milter` and `mail maildir`."""

import logging
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from skimtag_streams.errors import UsageError
from skimtag_streams.mail.advice import Adviser
from skimtag_streams.mail.headers import Headers
from skimtag_streams.mail.pipe import START_BYTES, pass_on, titled
from skimtag_streams.mail.rewrite import apply, undo
from skimtag_streams.settings import Settings

log = logging.getLogger(__name__)


def pass_unchanged() -> None:
    pass_on(sys.stdin.buffer, sys.stdout.buffer, lambda start: start)


def pipe(arguments: Namespace, settings: Settings) -> int:
    change = (lambda start: undo(start, Headers.of(start))) if arguments.undo else partial(titled, Adviser(settings))
    pass_on(sys.stdin.buffer, sys.stdout.buffer, change)
    return 0


def _ready_adviser(settings: Settings) -> Adviser:
    from skimtag_streams.pipelines import fetch_or_warn

    if not settings.service:
        fetch_or_warn()
    return Adviser(settings)


def milter(arguments: Namespace, settings: Settings) -> int:
    import asyncio
    import signal

    from skimtag_streams.mail.milter import Milter

    async def serve() -> None:
        stopping = asyncio.Event()
        for number in signal.SIGINT, signal.SIGTERM:
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        server = await asyncio.start_server(conversations.converse, settings.host, settings.milter_port)
        log.info("milter on inet:%s:%d", *server.sockets[0].getsockname()[:2])
        await stopping.wait()
        server.close()
        conversations.close()

    adviser = _ready_adviser(settings)
    adviser.preload()
    conversations = Milter(adviser)
    asyncio.run(serve())
    return 0


def maildir(arguments: Namespace, settings: Settings) -> int:
    from skimtag_streams.cli.output import Column, Output
    from skimtag_streams.files.reader import is_maildir, maildir_files
    from skimtag_streams.logs import explain
    from skimtag_streams.mail.maildir import replace_start

    root = Path(arguments.folder)
    if not is_maildir(root):
        raise UsageError(f"{root} is not a Maildir: it has no `cur` folder")
    adviser = Adviser(settings) if arguments.undo else _ready_adviser(settings)
    output = Output(settings, (Column("file", 40), Column("action", 14), Column("subject", 1)))
    changed = failed = 0
    for _, path in maildir_files(root):
        try:
            with path.open("rb") as file:
                old = file.read(START_BYTES)
            headers, new, row = Headers.of(old), old, {"action": "undone", "subject": ""}
            if arguments.undo:
                new = undo(old, headers)
            elif adviser.has_work(headers):
                edit = adviser.edit(old, headers)
                new, row = apply(old, headers, edit), {"action": edit.action or "labelled", "subject": edit.subject}
            if new != old and (arguments.apply or arguments.undo):
                replace_start(path, old, new)
        except Exception as error:
            log.error("%s is left as it was: %s", path, error if isinstance(error, OSError) else explain(error))
            failed += 1
            continue
        if new != old:
            changed += 1
            output.write({"file": str(path.relative_to(root)).encode(errors="replace").decode(), **row})
    output.flush()
    log.info(
        "%d messages %s",
        changed,
        "changed" if arguments.apply or arguments.undo else "would change: add --apply to do it",
    )
    return 1 if failed else 0
