"""Send one batch: wait for a turn, reserve the budget, ask, and retry a few times.

Each query sent is charged once to the budget, once to the metrics and once to one title, so the three agree.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from skimtag.titles.evidence import Answer
from skimtag_streams.logs import Throttled
from skimtag_streams.metrics import Metrics
from skimtag_streams.search.backend import Backend, Request, SearchFailedError
from skimtag_streams.search.breaker import Breaker
from skimtag_streams.search.store import MICRO, UNLIMITED, Store, StoreError, Usage, utc_day

ATTEMPTS = 3
_FIRST_BACK_OFF = 0.2

warn = Throttled(logging.getLogger(__name__))


@dataclass(eq=False)
class Account:
    """What one title has cost. Once it is closed, nothing more is sent for it."""

    deadline: float
    sent: int = 0
    cached: int = 0
    cost: int = 0
    closed: bool = False


@dataclass(eq=False)
class Pending:
    """A query that one or more titles are waiting for."""

    key: bytes
    request: Request
    future: asyncio.Future[Answer]
    accounts: list[Account] = field(default_factory=list)
    payers: set[Account] = field(default_factory=set)

    @property
    def payer(self) -> Account | None:
        return next((account for account in self.accounts if not account.closed), None)


class Sender:
    def __init__(
        self, backend: Backend, store: Store, allowed: Usage, metrics: Metrics, clock: Callable[[], float]
    ) -> None:
        self._backend, self._store, self._allowed, self._metrics, self._clock = backend, store, allowed, metrics, clock
        self._price = round(backend.price_usd * MICRO)
        self._is_limited = bool(
            self._price or backend.rate or min(allowed.day_queries, allowed.month_queries) < UNLIMITED
        )
        self.breaker = Breaker(clock)
        for outcome in ("ok", "unknown", "error"):
            metrics.queries.labels(backend.name, outcome)
        metrics.spend.labels(backend.name)

    async def refresh_budget(self) -> None:
        with suppress(StoreError):
            await self._reserve(0, utc_day(self._clock()))

    async def send(self, batch: list[Pending]) -> dict[Pending, Answer]:
        answers: dict[Pending, Answer] = {}
        failure = "search_failed"
        for attempt in range(ATTEMPTS):
            granted, refusal = await self._admit([pending for pending in batch if pending.payer])
            if not granted:
                failure = failure if attempt and refusal == "search_unavailable" else refusal
                break
            answers.update(dict.fromkeys(set(batch) - set(granted), Answer(None, failure=refusal)))
            batch = granted
            try:
                return answers | await self._ask(batch)
            except SearchFailedError as error:
                warn("search on %s failed: %s", self._backend.name, error)
                if error.retry_after:
                    with suppress(StoreError):
                        await self._store.hold(self._backend.name, self._clock() + error.retry_after)
                if error.retry_after is None or attempt + 1 == ATTEMPTS:
                    break
                await asyncio.sleep(_FIRST_BACK_OFF * 2**attempt)
        return answers | dict.fromkeys(batch, Answer(None, failure=failure))

    async def _admit(self, batch: list[Pending]) -> tuple[list[Pending], str]:
        """The queries that may go now, and why the others may not."""
        if not batch:
            return [], "search_timeout"
        try:
            while wait := await self._store.take_turn(self._backend.name, self._clock(), self._backend.rate):
                if self._clock() + wait > max(account.deadline for pending in batch for account in pending.accounts):
                    return [], "rate_limited"
                await asyncio.sleep(wait)
            if not self.breaker.admit():
                return [], "search_unavailable"
            day = utc_day(self._clock())
            granted = await self._reserve(len(batch), day)
            wanted = [pending for pending in batch if pending.payer][:granted]
            self._charge(wanted)
            if len(wanted) < granted:  # a title gave up while the budget was being reserved
                with suppress(StoreError):
                    await self._reserve(len(wanted) - granted, day)
        except StoreError as error:
            warn("%s", error)
            if self._is_limited:
                return [], "budget_unavailable"
            wanted = [pending for pending in batch if pending.payer]
            self._charge(wanted)
        return wanted, "budget_exhausted"

    async def _reserve(self, queries: int, day: str) -> int:
        granted, used = await self._store.reserve(self._backend.name, day, queries, self._price, self._allowed)
        self._metrics.budget_remaining.labels(self._backend.name).set(self._allowed.share_left(used, self._price))
        return granted

    def _charge(self, batch: list[Pending]) -> None:
        for pending in batch:
            if payer := pending.payer:
                pending.payers.add(payer)
                payer.sent += 1
                payer.cost += self._price
        self._metrics.spend.labels(self._backend.name).inc(len(batch) * self._price / MICRO)

    async def _ask(self, batch: list[Pending]) -> dict[Pending, Answer]:
        self._metrics.batch_size.observe(len(batch))
        answers: list[Answer] = []
        try:
            answers = await self._backend.search([pending.request for pending in batch])
        finally:
            self.breaker.record(success=bool(answers))
            known = sum(answer.hits is not None for answer in answers)
            for outcome, count in (
                ("ok", known),
                ("unknown", len(answers) - known),
                ("error", len(batch) - len(answers)),
            ):
                self._metrics.queries.labels(self._backend.name, outcome).inc(count)
        return dict(zip(batch, answers, strict=True))
