"""`send`, `tail` and `replay`."""

import json
import logging
import math
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any

from skimtag_streams.broker import replay as replaying
from skimtag_streams.broker.connection import consumer, create_topics, explained, until_end
from skimtag_streams.broker.sending import Outbox
from skimtag_streams.cli.inputs import Inputs
from skimtag_streams.cli.output import STREAM_COLUMNS, Column, Output
from skimtag_streams.errors import RecordError, UsageError
from skimtag_streams.feeds.atom import AtomFolder
from skimtag_streams.messages import TOPICS, encode, topic_of
from skimtag_streams.settings import Settings

log = logging.getLogger(__name__)


def send(arguments: Namespace, settings: Settings) -> int:
    inputs = Inputs(arguments.files, settings)
    create_topics(settings)
    with explained(settings), closing(Outbox(settings, inputs.refuse)) as outbox:
        for located in inputs:
            document = located.document
            if document.kind is None:
                error = RecordError(
                    "wrong_type", "its kind is not stated: give --kind article or email, or a `kind` field"
                )
                if not outbox.accepted:
                    raise UsageError(f"{located.place}: {error}")
                inputs.refuse(located.place, error)
            else:
                outbox.send(
                    located.place, settings.topic_prefix + topic_of(document.kind), document.key, encode(document)
                )
        outbox.flush()
    log.info("sent %d records", outbox.delivered)
    return inputs.exit_code


def tail(arguments: Namespace, settings: Settings) -> int:
    topics = [settings.topic_prefix + name if name in TOPICS else name for name in arguments.topic]
    output = Output(settings, STREAM_COLUMNS)
    create_topics(settings)
    with explained(settings), ExitStack() as stack:
        client, partitions = consumer(settings, *topics)
        stack.enter_context(closing(client))
        atom = stack.enter_context(closing(AtomFolder(Path(settings.atom)))) if settings.atom else None

        def follow() -> Iterator[Any]:
            last = time.monotonic()
            while time.monotonic() - last < (arguments.idle or math.inf):
                for records in client.poll(timeout_ms=200).values():
                    yield from records
                    last = time.monotonic()
                output.flush()
                if atom:
                    atom.write()

        (client.seek_to_end if arguments.new else client.seek_to_beginning)()
        records = until_end(client, client.end_offsets(partitions)) if arguments.once else follow()
        for record in islice(records, arguments.count):
            row = _row(record)
            output.write(row)
            if atom and row.get("v") == 1 and "id" in row:
                atom.take(row)
    output.flush()
    return 0


def _row(record: Any) -> dict[str, Any]:
    kind, _, id = (record.key or b"").decode(errors="replace").partition(":")
    if record.value is None:
        return {"v": 1, "id": id, "kind": kind, "deleted": True}
    try:
        row = json.loads(record.value)
        encode(row)
    except (ValueError, RecursionError):
        row = None
    return row if isinstance(row, dict) else {"text": record.value.decode(errors="replace")}


def replay(arguments: Namespace, settings: Settings) -> int:
    output = Output(settings, (Column("origin", 32), Column("reason", 20), Column("outcome", 14), Column("detail", 1)))
    failures = 0

    def refuse(place: str, error: RecordError) -> None:
        nonlocal failures
        failures += 1
        log.error("%s: %s", place, error)

    create_topics(settings)
    with explained(settings), ExitStack() as stack:
        outbox = None if arguments.dry_run else stack.enter_context(closing(Outbox(settings, refuse)))
        for letter, outcome in replaying.replay(settings, outbox, arguments.reason, again=arguments.again):
            output.write(
                {"origin": str(letter.origin), "reason": letter.reason, "outcome": outcome, "detail": letter.detail}
            )
            failures += outcome == replaying.GONE
    output.flush()
    return 1 if failures else 0
