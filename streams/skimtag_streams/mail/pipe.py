"""The filter: one mail in, one mail out. Whatever fails, the original goes out."""

import logging
import multiprocessing
import shutil
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import BinaryIO

from skimtag_streams.logs import explain
from skimtag_streams.mail.advice import Adviser
from skimtag_streams.mail.headers import Headers
from skimtag_streams.mail.rewrite import apply

START_BYTES = 8 * 2**20  # the rest is copied without being looked at or held

log = logging.getLogger(__name__)


def pass_on(source: BinaryIO, sink: BinaryIO, change: Callable[[bytes], bytes]) -> None:
    start = source.read(START_BYTES)
    try:
        start = change(start)
    except Exception as error:
        log.warning("the mail goes on unchanged: %s", explain(error))
    sink.write(start)
    shutil.copyfileobj(source, sink)
    sink.flush()


def titled(adviser: Adviser, start: bytes) -> bytes:
    """The work is done in a child process, so that not even a crash or a hang there can lose the mail."""
    headers = Headers.of(start)
    if headers.end == len(start) or not adviser.has_work(headers):
        return start
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_send_edit, args=(adviser, start, headers, sender), daemon=True)
    child.start()
    sender.close()
    try:
        if not receiver.poll(adviser.settings.mail_timeout):
            log.warning("the mail goes on unchanged: no title after %g seconds", adviser.settings.mail_timeout)
            return start
        edit = receiver.recv()
        return apply(start, headers, edit) if edit else start
    finally:
        child.kill()
        child.join()


def _send_edit(adviser: Adviser, start: bytes, headers: Headers, sender: Connection) -> None:
    try:
        sender.send(adviser.edit(start, headers))
    except Exception as error:
        log.warning("the mail goes on unchanged: %s", explain(error))
        sender.send(None)
