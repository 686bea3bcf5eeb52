"""What workers share: the cache, the budget and the rate limit."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from skimtag_streams.errors import ServiceError
from skimtag_streams.search.backend import Rate
from skimtag_streams.settings import Settings

MICRO = 1_000_000  # money is counted in millionths of a dollar, so that sums are exact
UNLIMITED = 2**52


class StoreError(ServiceError):
    pass


class Usage(NamedTuple):
    """Used or allowed, in a day and in its month."""

    day_queries: int
    day_cost: int
    month_queries: int
    month_cost: int

    @classmethod
    def allowed(cls, settings: Settings) -> "Usage":
        day, month = settings.budget_queries_per_day, settings.budget_queries_per_month
        return cls(
            UNLIMITED if day is None else day,
            round(settings.budget_usd_per_day * MICRO),
            UNLIMITED if month is None else month,
            round(settings.budget_usd_per_month * MICRO),
        )

    def affordable(self, used: "Usage", price: int) -> int:
        """
        >>> Usage(100, 1000, 100, 5000).affordable(used=Usage(10, 900, 10, 900), price=30)
        3
        """
        units = (1, price, 1, price)
        return max(min((most - spent) // unit for most, spent, unit in zip(self, used, units, strict=True) if unit), 0)

    def share_left(self, used: "Usage", price: int) -> float:
        if not self.affordable(used, price):
            return 0.0
        units = (1, price, 1, price)
        return round(min(1 - spent / most for most, spent, unit in zip(self, used, units, strict=True) if unit), 6)


class Spending(NamedTuple):
    day: str
    backend: str
    queries: int
    cost: int


def utc_day(now: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(now))


class Store(Protocol):
    """Each method is atomic across workers, and raises `StoreError` when the store fails."""

    async def get(self, keys: Sequence[bytes], now: float) -> list[bytes | None]: ...

    async def put(self, answers: Mapping[bytes, bytes], now: float, life: float, most_entries: int) -> None:
        """The oldest entries make room."""

    async def reserve(self, backend: str, day: str, wanted: int, price: int, allowed: Usage) -> tuple[int, Usage]:
        """Charge what the budget allows, or give back a negative number. Returns how many, and the total used."""

    async def take_turn(self, backend: str, now: float, rate: Rate | None) -> float:
        """Count one request and return 0, or return the seconds to wait before asking again."""

    async def hold(self, backend: str, until: float) -> None:
        """Make every worker wait, as the service asked."""

    async def spending(self) -> list[Spending]: ...

    async def close(self) -> None: ...
