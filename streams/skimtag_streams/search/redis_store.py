"""The shared state of workers on several hosts."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis

from skimtag_streams.errors import UsageError
from skimtag_streams.search.backend import Rate
from skimtag_streams.search.store import Spending, StoreError, Usage

_PREFIX = "skimtag:v1:"

_PUT = """
local now, life, most = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
for i = 2, #KEYS do
  redis.call('SET', KEYS[i], ARGV[i + 2], 'PX', life)
  redis.call('ZADD', KEYS[1], now, KEYS[i])
end
local surplus = math.min(redis.call('ZCARD', KEYS[1]) - most, 1000)
if surplus > 0 then
  local oldest = redis.call('ZPOPMIN', KEYS[1], surplus)
  for i = 1, #oldest, 2 do redis.call('DEL', oldest[i]) end
end
"""
# ARGV: wanted, price, the four fields of a Usage, then their four limits.
_RESERVE = """
local granted, price = tonumber(ARGV[1]), tonumber(ARGV[2])
local units, result = {1, price, 1, price}, {}
for i = 1, 4 do
  if units[i] > 0 then
    local left = tonumber(ARGV[i + 6]) - (redis.call('HGET', KEYS[1], ARGV[i + 2]) or 0)
    granted = math.min(granted, math.max(math.floor(left / units[i]), 0))
  end
end
for i = 1, 4 do
  result[i] = redis.call('HINCRBY', KEYS[1], ARGV[i + 2], string.format('%d', granted * units[i]))
end
return {granted, result}
"""
_TAKE_TURN = """
local now, most = tonumber(ARGV[1]), tonumber(ARGV[2])
local held = tonumber(redis.call('ZSCORE', KEYS[1], ARGV[5]) or 0)
if held > now then return tostring(held - now) end
if most == 0 then return '0' end
redis.call('ZREMRANGEBYSCORE', KEYS[2], 0, ARGV[1])
if redis.call('ZCARD', KEYS[2]) >= most then
  return tostring(redis.call('ZRANGE', KEYS[2], 0, 0, 'WITHSCORES')[2] - now)
end
redis.call('ZADD', KEYS[2], ARGV[3], ARGV[4])
return '0'
"""


class RedisStore:
    def __init__(self, address: str) -> None:
        try:
            pool = BlockingConnectionPool.from_url(address, socket_timeout=2, socket_connect_timeout=2)
        except ValueError:
            raise UsageError("--redis must be a redis://, rediss:// or unix:// address") from None
        self._redis = Redis.from_pool(pool)

    async def get(self, keys: Sequence[bytes], now: float) -> list[bytes | None]:
        return list(await self._call("MGET", *map(_answer_key, keys)))

    async def put(self, answers: Mapping[bytes, bytes], now: float, life: float, most_entries: int) -> None:
        keys = [f"{_PREFIX}answers", *map(_answer_key, answers)]
        await self._call("EVAL", _PUT, len(keys), *keys, now, max(int(life * 1000), 1), most_entries, *answers.values())

    async def reserve(self, backend: str, day: str, wanted: int, price: int, allowed: Usage) -> tuple[int, Usage]:
        fields = [f"{period} {backend} {unit}" for period in (day, day[:7]) for unit in ("queries", "cost")]
        granted, used = await self._call("EVAL", _RESERVE, 1, f"{_PREFIX}spending", wanted, price, *fields, *allowed)
        return granted, Usage(*used)

    async def take_turn(self, backend: str, now: float, rate: Rate | None) -> float:
        most, seconds = rate or (0, 0.0)
        keys = f"{_PREFIX}holds", f"{_PREFIX}turns:{backend}"
        return float(
            await self._call("EVAL", _TAKE_TURN, 2, *keys, now, most, now + seconds, secrets.token_hex(8), backend)
        )

    async def hold(self, backend: str, until: float) -> None:
        await self._call("ZADD", f"{_PREFIX}holds", "GT", until, backend)

    async def spending(self) -> list[Spending]:
        totals = {
            tuple(field.decode().split()): int(value)
            for field, value in (await self._call("HGETALL", f"{_PREFIX}spending")).items()
        }
        return sorted(
            Spending(period, backend, queries, totals[period, backend, "cost"])
            for (period, backend, unit), queries in totals.items()
            if unit == "queries" and period.count("-") == 2 and queries
        )

    async def close(self) -> None:
        await self._redis.aclose()

    async def _call(self, *command: Any) -> Any:
        try:
            return await self._redis.execute_command(*command)  # type: ignore[no-untyped-call]
        except (RedisError, OSError) as error:
            raise StoreError(f"Redis cannot be used ({type(error).__name__}): check --redis") from None


def _answer_key(key: bytes) -> str:
    return f"{_PREFIX}answer:{key.hex()}"
