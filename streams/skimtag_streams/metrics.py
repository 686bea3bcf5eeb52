"""Every metric, declared once. Label values are bounded: never an id or a user's text."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics

from skimtag_streams.errors import REASONS

disable_created_metrics()  # type: ignore[no-untyped-call]


class Metrics:
    def __init__(self, registry: CollectorRegistry | None = None) -> None:
        self.registry = registry or CollectorRegistry()

        def counter(name: str, about: str, *labels: str) -> Counter:
            return Counter(f"skimtag_{name}", about, labels, registry=self.registry)

        def gauge(name: str, about: str, *labels: str) -> Gauge:
            return Gauge(f"skimtag_{name}", about, labels, registry=self.registry)

        def histogram(name: str, about: str, buckets: tuple[float, ...], *labels: str) -> Histogram:
            return Histogram(f"skimtag_{name}", about, labels, buckets=buckets, registry=self.registry)

        self.sentences_read = histogram(
            "sentences_read", "Sentences read per document.", (1, 2, 3, 4, 6, 8, 12, 16, 32, 64), "kind", "lang"
        )
        self.read_ratio = histogram(
            "read_ratio", "Share of a document's characters read.", (0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1), "kind", "lang"
        )
        self.documents = counter("documents", "Documents finished.", "stage", "kind", "outcome")
        self.labels = counter("labels", "Labels given.", "label")
        self.latency = histogram(
            "result_latency_seconds",
            "From a record's timestamp to the delivery of its result.",
            (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 60, 600),
            "stage",
        )
        self.queries = counter("search_queries", "Queries sent, retries included.", "backend", "outcome")
        self.cache_hits = counter("search_cache_hits", "Queries answered without sending them.", "backend")
        self.spend = counter("search_spend_usd", "Dollars spent on queries.", "backend")
        self.budget_remaining = gauge("search_budget_remaining_ratio", "Share left of the tightest budget.", "backend")
        self.queries_per_title = histogram("queries_per_title", "Queries sent per title.", (0, 1, 3, 6, 10, 20, 30, 73))
        self.batch_size = histogram("search_batch_size", "Queries per request.", (1, 2, 4, 8, 16, 32, 64, 128))
        self.lag = gauge(
            "consumer_lag_messages", "Records not yet finished in this worker's partitions.", "stage", "topic"
        )
        self.commits = counter("commits", "Offset commits that the broker accepted.", "stage")
        self.dead_letters = counter("dead_letters", "Dead letters delivered.", "reason")
        for reason in REASONS:  # from zero, or Prometheus would miss the first of each
            self.dead_letters.labels(reason)
        self.model_reloads = counter("model_reloads", "Changes seen in a model folder.", "outcome")
        self.feed_polls = counter("feed_polls", "Polls of news feeds.", "outcome")
        self.feeds_failing = gauge("feeds_failing", "Feeds whose last poll failed.")
        self.index_failures = counter("index_failures", "Articles that could not be added to the index.")
