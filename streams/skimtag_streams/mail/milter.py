"""A milter for Postfix or Sendmail. It never rejects or defers: whatever fails, the mail is accepted as it is."""

import asyncio
import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from kilter import protocol as milter
from kilter.protocol.buffer import SimpleBuffer

from skimtag_streams.logs import explain
from skimtag_streams.mail.abridge import Abridger
from skimtag_streams.mail.advice import Adviser
from skimtag_streams.mail.headers import Headers
from skimtag_streams.mail.rewrite import Edit

_BUFFER_BYTES = 2**20
_MAX_HEADER_BYTES = 2**20
_Flags = milter.ProtocolFlags
_UNWANTED = _Flags.NO_CONNECT | _Flags.NO_HELO | _Flags.NO_RECIPIENT | _Flags.NO_UNKNOWN | _Flags.NO_DATA

log = logging.getLogger(__name__)


class Milter:
    def __init__(self, adviser: Adviser) -> None:
        self._adviser = adviser
        self._threads = ThreadPoolExecutor(8, "milter")

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        state = milter.FilterProtocol()
        received, outgoing = SimpleBuffer(_BUFFER_BYTES), SimpleBuffer(_BUFFER_BYTES)
        mail = _Mail()
        try:
            while data := await reader.read(received.available):
                received[:] = data
                for message in state.read_from(received):
                    if isinstance(message, milter.Close):
                        return
                    if isinstance(message, milter.EnvelopeFrom | milter.Abort):
                        mail = _Mail()
                    for reply in await self._replies(message, mail) if state.needs_response(message) else []:
                        state.write_to(outgoing, reply)
                        writer.write(bytes(outgoing[:]))
                        del outgoing[:]
                await writer.drain()
        except Exception as error:  # the MTA then applies its default action, which the manual sets to accept
            log.warning("dropped a milter connection: %s", explain(error))
        finally:
            writer.close()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _replies(self, message: Any, mail: "_Mail") -> list[Any]:
        match message:
            case milter.Negotiate():
                actions = milter.ActionFlags.ADD_HEADERS | milter.ActionFlags.CHANGE_HEADERS
                return [milter.Negotiate(6, actions, _UNWANTED & message.protocol_flags)]
            case milter.Header():
                mail.head += b"%s: %s\n" % (message.name.encode(), bytes(message.value))
                if len(mail.head) > _MAX_HEADER_BYTES:
                    return [milter.Accept()]
            case milter.EndOfHeaders():
                if not self._adviser.has_work(Headers.of(bytes(mail.head))):
                    return [milter.Accept()]
            case milter.Body():
                mail.body.feed(bytes(message.content))
            case milter.EndOfMessage():
                mail.body.feed(bytes(message.content))
                return [*await self._changes(bytes(mail.head) + b"\n" + mail.body.result()), milter.Accept()]
        return [milter.Continue()]

    async def _changes(self, mail: bytes) -> list[Any]:
        headers = Headers.of(mail)
        try:
            work = asyncio.wrap_future(self._threads.submit(self._adviser.edit, mail, headers))
            return list(_requests(headers, await asyncio.wait_for(work, self._adviser.settings.mail_timeout)))
        except Exception as error:
            log.warning("the mail goes on unchanged: %s", explain(error))
            return []


class _Mail:
    def __init__(self) -> None:
        self.head = bytearray()
        self.body = Abridger()


def _requests(headers: Headers, edit: Edit) -> Iterator[Any]:
    # From the last, since removing a header renumbers those of the same name after it.
    for field in sorted(edit.changed, key=lambda field: -field.start):
        number = headers.all(field.name).index(field) + 1
        yield milter.ChangeHeader(number, field.name.title(), edit.changed[field] or b"")
    for name, value in edit.added:
        yield milter.AddHeader(name, value)
