"""What search costs: CATIT's queries, batching against a slow service, and the budget under crashes."""

import signal
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import mean

from benchmarks.common import Record, header, load, main, row, write_jsonl
from benchmarks.usage import measure
from tests.harness.kafka import Broker, Topics
from tests.harness.processes import SKIMTAG, rows, skimtag, wait_until
from tests.harness.web import KEY, SerpApi

CATIT = ("--kind", "article", "--strategy", "catit")
BUDGET, KILLS = 1500, 6


def _sent(results: list[Record]) -> float:
    return mean(result["queries"]["sent"] for result in results)


def asking_less(data: Path, scratch: Path) -> None:
    index, dev = scratch / "index.db", write_jsonl(scratch / "dev", load(data, "orangesum", "dev")[:300])
    skimtag("index", "add", write_jsonl(scratch / "train", load(data, "orangesum", "train")), "--index", index)

    def titles(home: str, *flags: str) -> list[Record]:
        return rows(skimtag("title", dev, "--index", index, "--home", scratch / home, *flags))

    every = titles("exhaustive", *CATIT, "--exhaustive")
    runs = {"catit --exhaustive": every, "catit": titles("catit", *CATIT), "catit, repeated": titles("catit", *CATIT)}
    header("300 articles", "queries a title", "same winner, %", "validated, %")
    for name, results in {**runs, "best": titles("best", "--kind", "article")}.items():
        same = 100 * mean(one["title"] == other["title"] for one, other in zip(results, every, strict=True))
        row(name, _sent(results), same if name in runs else "", 100 * mean(one["validated"] for one in results))


def steady_state(data: Path, scratch: Path) -> None:
    """The articles titled are left out of the index."""
    records, index = load(data, "orangesum", "train"), scratch / "index.db"
    skimtag("index", "add", write_jsonl(scratch / "rest", records[5000:]), "--index", index)
    file = write_jsonl(scratch / "stream", records[:5000])
    header("queries a title", *(f"to {end}" for end in range(1000, 5001, 1000)))
    for strategy in "catit", "best":
        results = rows(skimtag("title", file, "--kind", "article", "--strategy", strategy, "--index", index))
        row(strategy, *(_sent(results[start : start + 1000]) for start in range(0, 5000, 1000)))


def _paid(service: SerpApi) -> list[object]:
    flags = ["--search", "serpapi", "--serpapi-key", KEY, "--search-url", service.url]
    return [*flags, "--search-rate", 0, "--search-price", 0]


def batching(data: Path, scratch: Path) -> None:
    """A service with 100 ms of latency and no rate limit. Start-up is measured with no search, and taken off."""
    texts = [record["text"] for record in load(data, "orangesum", "train")[:300]]
    articles = load(data, "orangesum", "dev")
    start_up = measure(SKIMTAG, "title", write_jsonl(scratch / "one", articles[:1]), *CATIT).seconds
    header("requests at once", "articles", "queries", "titles a second", "ratio")
    rates = []
    for at_once, count in (1, 20), (16, 300), (64, 300):
        with SerpApi(texts, latency=0.1) as service:
            flags = [*_paid(service), "--search-concurrency", at_once, "--search-deadline", 600]
            file, home = write_jsonl(scratch / "dev", articles[:count]), scratch / f"home{at_once}"
            rates.append(count / (measure(SKIMTAG, "title", file, *CATIT, *flags, "--home", home).seconds - start_up))
            row(at_once, count, len(service.requests), f"{rates[-1]:.2f}", rates[-1] / rates[0])


def budget(data: Path, scratch: Path) -> None:
    articles = [{"id": one["id"], "text": one["text"]} for one in load(data, "orangesum", "dev")]
    texts = [one["text"] for one in articles[:300]]
    with closing(Broker(scratch)) as broker, SerpApi(texts, latency=0.1) as service, ExitStack() as stack:
        topics = Topics(broker)
        topics.put("articles", articles)
        flags = ["--only", "titles", *_paid(service), "--budget-queries-per-day", BUDGET]
        workers = [stack.enter_context(topics.worker(*flags)) for _ in range(2)]
        for kill in range(KILLS):
            wait_until(lambda kill=kill: len(service.requests) > (kill + 1) * BUDGET / (KILLS + 2), "queries", 300)
            workers[kill % 2].stop(signal.SIGKILL)
            workers[kill % 2] = stack.enter_context(topics.worker(*flags))
        wait_until(lambda: topics.committed("titler") == len(articles), "every title", 600)
        time.sleep(1)
        header("budget", "kills", "queries that the server saw", "articles titled")
        row(BUDGET, KILLS, len(service.requests), len({one["id"] for one in topics.read("titles")}))


if __name__ == "__main__":
    main(asking_less, steady_state, batching, budget)
