"""What the live page shows: this worker's metrics, its latest results, and its labels minute by minute."""

import time
from collections import Counter, deque
from itertools import count
from typing import Any

from skimtag_streams.messages import LabelMessage, TitleMessage
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Settings

_RECENT, _MINUTES = 60, 30


class Overview:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self._settings, self._metrics = settings, metrics
        self._recent: deque[tuple[int, LabelMessage | TitleMessage]] = deque(maxlen=_RECENT)
        self._minutes: deque[tuple[int, Counter[str]]] = deque(maxlen=_MINUTES)
        self._numbers = count()

    def note(self, message: LabelMessage | TitleMessage) -> None:
        self._recent.append((next(self._numbers), message))
        if isinstance(message, LabelMessage):
            minute = int(time.time() // 60)
            if not self._minutes or self._minutes[-1][0] != minute:
                self._minutes.append((minute, Counter()))
            for label in message.labels:
                self._minutes[-1][1][label] += 1

    def snapshot(self) -> dict[str, Any]:
        samples = [sample for metric in self._metrics.registry.collect() for sample in metric.samples]

        def total(name: str, **labels: str) -> float:
            return sum(
                one.value for one in samples if one.name == f"skimtag_{name}" and labels.items() <= one.labels.items()
            )

        cumulative: Counter[str] = Counter()
        for sample in samples:
            if sample.name == "skimtag_sentences_read_bucket":
                cumulative[sample.labels["le"]] += int(sample.value)
        counts, now, minutes = list(cumulative.values()), int(time.time() // 60), dict(self._minutes)
        budgets = [one.value for one in samples if one.name == "skimtag_search_budget_remaining_ratio"]
        return {
            "whole_stream": not self._settings.broker,
            "only": self._settings.only,
            "backend": self._settings.search,
            "labelled": total("sentences_read_count"),
            "titled": total("queries_per_title_count"),
            "share_read": total("read_ratio_sum") / max(total("read_ratio_count"), 1),
            "queries": total("search_queries_total"),
            "cache_hits": total("search_cache_hits_total"),
            "spend_usd": total("search_spend_usd_total"),
            "budget_remaining": min(budgets, default=None),
            "lag": total("consumer_lag_messages"),
            "dead_letters": total("dead_letters_total"),
            "sentences_read": [
                [edge, upto - before] for edge, upto, before in zip(cumulative, counts, [0, *counts], strict=False)
            ],
            "labels_by_minute": [minutes.get(minute, {}) for minute in range(now - _MINUTES + 1, now + 1)],
            "recent": [self._row(number, message) for number, message in reversed(self._recent)],
        }

    def _row(self, number: int, message: LabelMessage | TitleMessage) -> dict[str, Any]:
        is_hidden = message.kind == "email" and not self._settings.show_mail
        row = {
            "number": number,
            "kind": message.kind,
            "id": None if is_hidden else message.id,
            "degraded": message.degraded,
        }
        if isinstance(message, LabelMessage):
            return {**row, "labels": message.labels, "sentences_read": message.sentences_read}
        return {
            **row,
            "title": None if is_hidden else message.title,
            "hidden": is_hidden,
            "queries": message.queries.sent,
        }
