"""The base of the back ends that answer in JSON over HTTP."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import aiohttp
from yarl import URL

from skimtag_streams.errors import UsageError
from skimtag_streams.http_client import ReplyTooLargeError, read_capped, retry_after, user_agent
from skimtag_streams.search.backend import Backend, SearchFailedError

MAX_REPLY_BYTES = 4 * 2**20


class Reply(NamedTuple):
    status: int
    body: Any  # None if it is not JSON
    retry_after: float

    def require_success(self) -> None:
        if not 200 <= self.status < 300 or not isinstance(self.body, dict):
            may_pass = self.status in (200, 408, 429) or self.status >= 500
            raise SearchFailedError(f"HTTP {self.status}", self.retry_after if may_pass else None)


class RemoteBackend(Backend):
    is_outside = True

    def __init__(self, address: str, timeout: float, contact: str | None = None) -> None:
        try:
            url = URL(address.replace("{lang}", "en"))
        except ValueError:
            url = URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise UsageError("--search-url must be an http:// or https:// address")
        self.address = address
        self._public_address = str(url.with_user(None).with_query(None))
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": user_agent(contact)},
            timeout=aiohttp.ClientTimeout(total=timeout),
            connector=aiohttp.TCPConnector(limit=0),  # `concurrency` is the limit
            trust_env=True,
        )

    async def edition(self) -> str:
        return self._public_address

    async def close(self) -> None:
        await self._session.close()

    async def request(self, method: str, url: str, **options: Any) -> Reply:
        try:
            # A redirect could carry the key to another host.
            async with self._session.request(method, url, allow_redirects=False, **options) as reply:
                content = await read_capped(reply, MAX_REPLY_BYTES)
        except ReplyTooLargeError as error:
            raise SearchFailedError(str(error), None) from None
        except (aiohttp.ClientError, TimeoutError) as error:
            # Only the type: aiohttp's messages quote the address, which holds the key and the query.
            raise SearchFailedError(type(error).__name__) from None
        try:
            body = json.loads(content)
        except (ValueError, RecursionError):
            body = None
        return Reply(reply.status, body, retry_after(reply))


@contextmanager
def expected_shape() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError):
        raise SearchFailedError("the reply does not have the documented shape", None) from None


def count(value: object) -> int | None:
    return value if type(value) is int and value >= 0 else None
