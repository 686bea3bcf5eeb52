"""Send dead letters back to the topics that they came from.

For each reason, a consumer group's offsets remember how far replay has gone. A record that fails again comes
back with its count of replays, and is then left alone unless asked for.
"""

from collections.abc import Collection, Iterator
from contextlib import closing
from typing import Any

import msgspec
from kafka import KafkaAdminClient, OffsetAndMetadata, TopicPartition

from skimtag_streams.agents.records import REPLAY_HEADER
from skimtag_streams.broker.connection import client_options, consumer, until_end
from skimtag_streams.broker.sending import Outbox
from skimtag_streams.messages import DEAD_LETTERS, INPUTS, DeadLetter, Origin, encode
from skimtag_streams.settings import Settings

GONE = "original gone"

Offsets = dict[TopicPartition, OffsetAndMetadata]


def replay(
    settings: Settings, outbox: Outbox | None, reasons: Collection[str], *, again: bool
) -> Iterator[tuple[DeadLetter, str]]:
    """Yield each letter that is due, and what became of it. With no outbox nothing is sent or remembered."""
    client, partitions = consumer(settings, settings.topic_prefix + DEAD_LETTERS)
    inputs = {settings.topic_prefix + name for name in INPUTS}
    with closing(client), closing(KafkaAdminClient(**client_options(settings))) as admin:
        client.seek_to_beginning()
        ends = client.end_offsets(partitions)
        done: dict[str, Offsets] = {}
        seen: set[tuple[Origin, str]] = set()  # both stages write a letter for the same bad record
        for record in until_end(client, ends):
            try:
                letter = msgspec.json.decode(record.value or b"", type=DeadLetter)
            except msgspec.DecodeError:
                continue
            if (reasons and letter.reason not in reasons) or (letter.origin, letter.sha256) in seen:
                continue
            if letter.reason not in done:
                group = _group(settings, letter.reason)
                done[letter.reason] = admin.list_group_offsets(group)[group]
            mark = done[letter.reason].get(TopicPartition(record.topic, record.partition))
            seen.add((letter.origin, letter.sha256))
            if not again and (letter.replays or (mark and record.offset < mark.offset)):
                continue
            original = _original(settings, letter) if letter.origin.topic in inputs else None
            if original and outbox:
                outbox.send(
                    str(letter.origin),
                    letter.origin.topic,
                    *original,
                    [(REPLAY_HEADER, encode([letter.origin, letter.replays + 1]))],
                )
            yield letter, GONE if original is None else "sent" if outbox else "would be sent"
        if outbox:
            outbox.flush()
            for reason in done:
                marks = {partition: OffsetAndMetadata(end, "", -1) for partition, end in ends.items()}
                admin.alter_group_offsets(_group(settings, reason), marks)


def _group(settings: Settings, reason: str) -> str:
    return f"{settings.topic_prefix}replay.{reason}"


def _original(settings: Settings, letter: DeadLetter) -> tuple[Any, Any] | None:
    """The record's key and value. When the letter holds only their start, the input topic may still have them."""
    if not letter.truncated:
        return letter.key, letter.original
    client, _ = consumer(settings, letter.origin.topic)
    with closing(client):
        partition = TopicPartition(letter.origin.topic, letter.origin.partition)
        client.assign([partition])
        client.seek(partition, letter.origin.offset)
        end = min(letter.origin.offset + 1, client.end_offsets([partition])[partition])
        found = (one for one in until_end(client, {partition: end}) if one.offset == letter.origin.offset)
        return next(((one.key, one.value) for one in found if len(one.value or b"") == letter.size), None)
