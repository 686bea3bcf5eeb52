import json
import os
import secrets
import signal
import subprocess
import time
from contextlib import closing

from kafka import KafkaAdminClient, KafkaProducer

from skimtag_streams.broker.connection import consumer, create_topics, until_end
from skimtag_streams.settings import Settings
from tests.harness.processes import ROOT, Background, Worker, free_port, is_listening, wait_until

PASSWORD = "correct-horse"


class Broker:
    """Apache Kafka with a plain listener, a TLS one, and one with SASL over TLS."""

    def __init__(self, folder):
        self.folder, self.ca = folder, folder / "cert.pem"
        self.port, self.tls_port, self.sasl_port = free_port(), free_port(), free_port()
        self.address = f"127.0.0.1:{self.port}"
        request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(
            [*request.split(), "-keyout", "key.pem", "-out", "cert.pem"], cwd=folder, check=True, capture_output=True
        )
        (folder / "both.pem").write_bytes((folder / "key.pem").read_bytes() + self.ca.read_bytes())
        self.start()

    def start(self):
        login = "listener.name.sasl_ssl.{}.sasl.jaas.config=org.apache.kafka.common.security.{} required{};"
        self._running = Background(
            ROOT / "deploy/local-kafka",
            self.port,
            "ssl.keystore.type=PEM",
            f"ssl.keystore.location={self.folder}/both.pem",
            "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256",
            login.format("plain", "plain.PlainLoginModule", f' user_desk="{PASSWORD}"'),
            login.format("scram-sha-256", "scram.ScramLoginModule", ""),
            env={
                **os.environ,
                "KAFKA_DATA": str(self.folder / "data"),
                "KAFKA_EXTRA_LISTENERS": f"SSL://127.0.0.1:{self.tls_port},SASL_SSL://127.0.0.1:{self.sasl_port}",
            },
        )

        def is_up():
            assert self._running.process.poll() is None, self._running.log
            return is_listening(self.port)

        wait_until(is_up, "Kafka", 300)

    def admin(self):
        return closing(KafkaAdminClient(bootstrap_servers=self.address))

    def freeze(self, seconds):
        os.killpg(self._running.process.pid, signal.SIGSTOP)
        try:
            time.sleep(seconds)
        finally:
            os.killpg(self._running.process.pid, signal.SIGCONT)

    def restart(self):
        self._running.stop(seconds=60)
        self.close()
        self.start()

    def close(self):
        self._running.__exit__()


class Topics:
    """A set of topics that no other test uses."""

    def __init__(self, broker, partitions=4, limits=None):
        self.broker, self.prefix = broker, f"t{secrets.token_hex(4)}."
        self.flags = ["--broker", broker.address, "--topic-prefix", self.prefix]
        self.settings = Settings(broker=broker.address, topic_prefix=self.prefix, partitions=partitions)
        with broker.admin() as admin:
            for name, most in (limits or {}).items():
                options = {"num_partitions": partitions, "configs": {"max.message.bytes": str(most)}}
                admin.create_topics({self.prefix + name: options}, wait_for_metadata=True)
        create_topics(self.settings)

    def worker(self, *arguments, **options):
        return Worker(*self.flags, *arguments, **options)

    def producer(self, **options):
        return closing(KafkaProducer(bootstrap_servers=self.broker.address, max_request_size=2**24, **options))

    def put(self, topic, messages, **options):
        """Each message is a record, raw bytes, or a key and one of those."""
        with self.producer(linger_ms=20, **options) as producer:
            receipts = []
            for message in messages:
                key, value = message if isinstance(message, tuple) else (None, message)
                if isinstance(value, dict):
                    key, value = key or str(value.get("id")), json.dumps(value).encode()
                receipts.append(producer.send(self.prefix + topic, value, key and key.encode()))
            for receipt in receipts:
                receipt.get(60)

    def records(self, topic):
        client, partitions = consumer(self.settings, self.prefix + topic)
        with closing(client):
            client.seek_to_beginning()
            return list(until_end(client, client.end_offsets(partitions)))

    def read(self, topic, at_least=0):
        def enough():
            records = self.records(topic)
            return len(records) >= at_least and [records]

        (records,) = wait_until(enough, f"{at_least} messages on {topic}", 120)
        return [record.value and json.loads(record.value) for record in records]

    def committed(self, stage):
        with self.broker.admin() as admin:
            offsets = admin.list_group_offsets(self.prefix + stage)[self.prefix + stage]
        return sum(max(one.offset, 0) for one in offsets.values())
