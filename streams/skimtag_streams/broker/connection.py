"""Reach the broker, or say in one line why not."""

import re
import socket
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition, errors

from skimtag_streams.decoding import MAX_RECORD_BYTES
from skimtag_streams.errors import ServiceError, UsageError
from skimtag_streams.messages import INPUTS, TOPICS
from skimtag_streams.settings import Settings

# Above the limit for a record, so that one just over it gets a dead letter rather than a bare refusal.
MAX_MESSAGE_BYTES = MAX_RECORD_BYTES + 2 * 2**20
_CONNECT_SECONDS = 8


def servers(settings: Settings) -> list[str]:
    if not settings.broker:
        raise UsageError("give the broker's address with --broker HOST:PORT")
    found = [server.strip().removeprefix("kafka://") for server in settings.broker.split(",")]
    found = [server if re.search(r":\d+$", server) else f"{server}:9092" for server in found]
    if not all(re.fullmatch(r"([\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}", server) for server in found):
        raise UsageError("--broker must be HOST:PORT, or several with commas")
    return found


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not (settings.broker_tls or settings.broker_ca or settings.broker_cert):
        return None
    try:
        context = ssl.create_default_context(cafile=settings.broker_ca)
        if settings.broker_cert:
            context.load_cert_chain(settings.broker_cert)
    except OSError as error:
        raise UsageError(f"cannot read --broker-ca or --broker-cert as PEM: {error}") from error
    return context


def client_options(settings: Settings) -> dict[str, Any]:
    context = tls_context(settings)
    protocol = "SSL" if context else "PLAINTEXT"
    options = {
        "bootstrap_servers": servers(settings),
        "bootstrap_timeout_ms": _CONNECT_SECONDS * 1000,
        "ssl_context": context,
    }
    if not settings.sasl_user:
        return {**options, "security_protocol": protocol}
    if not settings.sasl_password:
        raise UsageError("--sasl-user needs a password: set SKIMTAG_SASL_PASSWORD")
    return {
        **options,
        "security_protocol": f"SASL_{protocol}",
        "sasl_mechanism": settings.sasl_mechanism,
        "sasl_plain_username": settings.sasl_user,
        "sasl_plain_password": settings.sasl_password,
    }


@contextmanager
def explained(settings: Settings) -> Iterator[None]:
    try:
        yield
    except errors.KafkaError as error:
        raise ServiceError(f"broker {settings.broker}: {_diagnosis(settings, error)}") from error


def _diagnosis(settings: Settings, error: Exception) -> str:
    if isinstance(error, errors.SaslAuthenticationFailedError | errors.UnsupportedSaslMechanismError):
        return f"authentication failed for {settings.sasl_user}: check the password and --sasl-mechanism"
    if not isinstance(error, errors.KafkaTimeoutError | errors.KafkaConnectionError):
        return str(error).partition("\n")[0][:200]
    # The client reports a time-out whatever the cause, so the connection is tried again by hand.
    host, _, port = servers(settings)[0].rpartition(":")
    try:
        with socket.create_connection((host.strip("[]"), int(port)), timeout=2) as connection:
            if context := tls_context(settings):
                context.wrap_socket(connection, server_hostname=host.strip("[]")).close()
    except ssl.SSLCertVerificationError as failure:
        return f"its certificate is not trusted ({failure.verify_message}): check --broker-ca"
    except ssl.SSLError as failure:
        return f"the TLS handshake failed ({failure.reason}): check that this port uses TLS"
    except (OSError, OverflowError) as failure:
        return f"cannot connect ({failure}): check that it runs at that address"
    return "it does not answer, or refuses this client: check the TLS and SASL settings and the password"


def create_topics(settings: Settings) -> None:
    """Create those that are missing, and leave the others as they are."""
    with explained(settings), closing(KafkaAdminClient(**client_options(settings))) as admin:
        existing = set(admin.list_topics())
        for name in TOPICS:
            if (topic := settings.topic_prefix + name) not in existing:
                options = {
                    "num_partitions": settings.partitions,
                    "replication_factor": settings.replication or -1,
                    "configs": {"max.message.bytes": str(MAX_MESSAGE_BYTES)} if name in INPUTS else {},
                }
                try:
                    admin.create_topics({topic: options}, wait_for_metadata=True)
                except errors.TopicAlreadyExistsError:
                    admin.wait_for_topics([topic])


def producer(settings: Settings) -> KafkaProducer:
    return KafkaProducer(**client_options(settings), acks="all", linger_ms=5, max_request_size=MAX_MESSAGE_BYTES)


def consumer(settings: Settings, *topics: str) -> tuple[KafkaConsumer, list[TopicPartition]]:
    """A consumer in no group, assigned every partition of the topics."""
    client = KafkaConsumer(**client_options(settings), enable_auto_commit=False, auto_offset_reset="earliest")
    if missing := set(topics) - client.topics():
        client.close()
        raise UsageError(f"there is no topic {missing.pop()}: skimtag's are {', '.join(TOPICS)}")
    partitions = [TopicPartition(topic, number) for topic in topics for number in client.partitions_for_topic(topic)]
    client.assign(partitions)
    return client, partitions


def until_end(client: KafkaConsumer, ends: dict[TopicPartition, int]) -> Iterator[Any]:
    """The records before the given offsets."""
    while any(client.position(partition) < end for partition, end in ends.items()):
        for partition, records in client.poll(timeout_ms=500).items():
            yield from (record for record in records if record.offset < ends[partition])
