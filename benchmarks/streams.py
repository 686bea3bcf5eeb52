"""The service on Apache Kafka: faults, latency, cost and memory."""

import os
import random
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import msgspec

from benchmarks import fasttext_peer
from benchmarks.common import Record, header, load, main, row
from benchmarks.usage import cpu_seconds, memory_mb
from skimtag_streams.broker.connection import consumer
from tests.harness.faults import FAULTS, Storm
from tests.harness.kafka import Broker, Topics
from tests.harness.processes import ROOT, SKIMTAG, Background, wait_until
from tests.harness.web import Wikipedia

BACKLOG, ROUNDS = 30_000, 3
RATE, SECONDS = 200, 30

Command = Callable[[Topics], list[object]]


class Drained(NamedTuple):
    cpu_seconds: float
    per_second: float
    peak_mb: float


def _articles(data: Path, count: int) -> list[Record]:
    numbered = enumerate(islice(cycle(load(data, "wikinews_fr")), count))
    return [{"id": str(number), **{key: one[key] for key in ("title", "text", "lang")}} for number, one in numbered]


def faults(data: Path, scratch: Path) -> None:
    generator = random.Random(0)
    chosen = [*FAULTS, *generator.choices(FAULTS, k=20 - len(FAULTS))]
    generator.shuffle(chosen)
    with closing(Broker(scratch)) as broker:
        texts = [record["text"] for record in load(data, "wikinews_fr")]
        report = Storm(broker, scratch / "home", texts, seed=0).run(100_000, chosen)
    print(dict(Counter(chosen)))
    header(*report)
    row(*report.values())


def latency(data: Path, scratch: Path) -> None:
    """From a record's sending to its label's receipt by a consumer, while search never answers."""
    articles = _articles(data, RATE * SECONDS)
    with closing(Broker(scratch)) as broker, Wikipedia(latency=3600) as stalled, ExitStack() as stack:
        _drain(broker, articles, _labeller)  # warms the broker's JVM
        topics = Topics(broker, partitions=6)
        search = ["--search", "wikipedia", "--contact", "ops@example.org", "--search-url", stalled.url]
        for flags in ["--only", "labels"], ["--only", "titles", *search]:
            stack.enter_context(topics.worker(*flags)).ready()
        delays = _label_delays(topics, articles)
        titles = topics.read("titles", 100)
    cuts = quantiles(delays, n=100)
    header("labels", "p50, ms", "p99, ms", "max, ms", "titles so far", "degraded")
    row(len(delays), cuts[49], cuts[98], max(delays), len(titles), dict(Counter(one["degraded"] for one in titles)))


def _label_delays(topics: Topics, articles: list[Record]) -> list[float]:
    sent: dict[bytes, float] = {}

    def send() -> None:
        with topics.producer() as producer:
            producer.partitions_for(topics.prefix + "articles")
            began = time.monotonic()
            for number, article in enumerate(articles):
                time.sleep(max(began + number / RATE - time.monotonic(), 0))
                sent[f"article:{number}".encode()] = time.monotonic()
                producer.send(topics.prefix + "articles", msgspec.json.encode(article), article["id"].encode())

    client, partitions = consumer(topics.settings, topics.prefix + "labels")
    delays: list[float] = []
    with closing(client):
        client.seek_to_beginning(*partitions)
        client.poll(timeout_ms=1000)
        threading.Thread(target=send, daemon=True).start()
        deadline = time.monotonic() + 2 * SECONDS
        while len(delays) < len(articles) and time.monotonic() < deadline:
            for batch in client.poll(timeout_ms=100).values():
                delays += [1000 * (time.monotonic() - sent[record.key]) for record in batch]
    return delays


def _labeller(topics: Topics) -> list[object]:
    return [SKIMTAG, "worker", "--only", "labels", "--port", 0, *topics.flags]


def _drain(broker: Broker, articles: list[Record], command: Command, workers: int = 1) -> Drained:
    """Start on a full topic, and stop once every result is out."""
    topics = Topics(broker, partitions=6)
    topics.put("articles", articles)
    options = {"cwd": broker.folder, "env": {**os.environ, "PYTHONPATH": str(ROOT)}}
    client, partitions = consumer(topics.settings, topics.prefix + "labels")
    with ExitStack() as stack, closing(client):
        pids = [stack.enter_context(Background(*command(topics), **options)).process.pid for _ in range(workers)]
        wait_until(lambda: sum(client.end_offsets(partitions).values()) >= len(articles), "the labels", 600)
        cpu, peak = sum(map(cpu_seconds, pids)), max(memory_mb(pid, "VmHWM") for pid in pids)
    stamps = sorted(record.timestamp for record in topics.records("labels"))
    later = stamps[len(stamps) // 4 :]  # by then every worker has joined
    return Drained(cpu, 1000 * len(later) / max(later[-1] - later[0], 1), peak)


def cost(data: Path, scratch: Path) -> None:
    """Start-up is measured on one record, and taken off."""
    articles, examples = _articles(data, BACKLOG), [one for one in load(data, "wikinews_fr") if one["labels"]]
    model = fasttext_peer.train(examples, next(iter(fasttext_peer.PREPARATIONS)), scratch)

    def peer(name: str) -> Command:
        return lambda topics: [
            sys.executable,
            "-m",
            "benchmarks.stream_peers",
            name,
            broker.address,
            topics.prefix,
            model,
        ]

    commands = {"no-op Faust agent": peer("faust"), "skimtag": _labeller, "Quix Streams with fastText": peer("quix")}
    with closing(Broker(scratch)) as broker:
        start_up = [_drain(broker, articles[:1], command).cpu_seconds for command in commands.values()]
        rounds = [
            [_drain(broker, articles, command).cpu_seconds for command in commands.values()] for _ in range(ROUNDS)
        ]
    rates = [BACKLOG / (median(whole) - own) for whole, own in zip(zip(*rounds, strict=True), start_up, strict=True)]
    header("labeller", "messages per CPU-second", "% of the no-op agent's")
    for name, rate in zip(commands, rates, strict=True):
        row(name, round(rate), round(100 * rate / rates[0]))


def scale(data: Path, scratch: Path) -> None:
    header("backlog", "labellers", "messages a second", "peak MB of one")
    with closing(Broker(scratch)) as broker:
        for backlog, workers in (10_000, 1), (100_000, 1), (100_000, 2):
            drained = _drain(broker, _articles(data, backlog), _labeller, workers)
            row(backlog, workers, round(drained.per_second), drained.peak_mb)


if __name__ == "__main__":
    main(faults, latency, cost, scale)
