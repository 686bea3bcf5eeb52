"""A polite client for feeds: conditional requests, a limit per host, a deadline, a size cap and guarded redirects."""

import asyncio
import ipaddress
import socket
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

import aiohttp
from aiohttp.abc import ResolveResult
from yarl import URL

from skimtag_streams.feeds.parsing import MAX_FEED_BYTES
from skimtag_streams.http_client import ReplyTooLargeError, read_capped, retry_after, user_agent
from skimtag_streams.settings import Settings

_MAX_REDIRECTS = 5
_AT_ONCE = 32
# A request that takes this long stops counting against its host, so that a hanging feed holds up no other.
_SLOW_SECONDS = 1.0
_PRIVATE = "it redirects to a private address; --allow-private-redirects permits that"
_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.5"


class FeedError(Exception):
    def __init__(self, detail: str, retry_after: float = 0.0) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class Fetched(NamedTuple):
    content: bytes | None  # None if unchanged
    charset: str | None
    etag: str | None
    modified: str | None


def is_public(address: str) -> bool:
    """
    >>> [is_public(address) for address in ("127.0.0.1", "::ffff:10.0.0.1", "fe80::1")]
    [False, False, False]
    """
    ip = ipaddress.ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_global and not ip.is_multicast


class _PublicResolver(aiohttp.ThreadedResolver):
    """Checks the addresses that are really connected to, so a name cannot change its answer after the check."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if not all(is_public(one["host"]) for one in found):
            raise FeedError(_PRIVATE)
        return found


class Fetcher:
    def __init__(self, settings: Settings) -> None:
        def session(resolver: aiohttp.ThreadedResolver) -> aiohttp.ClientSession:
            return aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, resolver=resolver),
                headers={"User-Agent": user_agent(settings.contact), "Accept": _ACCEPT},
                cookie_jar=aiohttp.DummyCookieJar(),
            )

        self._settings = settings
        self._trusting, self._guarded = session(aiohttp.ThreadedResolver()), session(_PublicResolver())
        self._hosts: defaultdict[str | None, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(settings.per_host)
        )
        self._all = asyncio.Semaphore(_AT_ONCE)

    async def close(self) -> None:
        await self._trusting.close()
        await self._guarded.close()

    async def fetch(self, address: str, etag: str | None, modified: str | None) -> Fetched:
        conditions = {
            name: value for name, value in [("If-None-Match", etag), ("If-Modified-Since", modified)] if value
        }
        url = URL(address)
        try:
            async with self._hosts[url.host], self._all:
                request = asyncio.create_task(
                    asyncio.wait_for(self._follow(url, conditions), self._settings.feed_deadline)
                )
                with suppress(TimeoutError):
                    await asyncio.wait_for(asyncio.shield(request), _SLOW_SECONDS)
            return await request
        except TimeoutError:
            raise FeedError(f"no whole answer within {self._settings.feed_deadline:g} seconds") from None
        except ReplyTooLargeError as error:
            raise FeedError(str(error)) from None
        except (aiohttp.ClientError, ValueError) as error:
            raise FeedError(f"the request failed ({type(error).__name__})") from None

    async def _follow(self, given: URL, conditions: dict[str, str]) -> Fetched:
        url, session = given, self._trusting
        for _ in range(_MAX_REDIRECTS + 1):
            async with session.get(url, headers=conditions, allow_redirects=False) as reply:
                if reply.status in (200, 203, 304):
                    content = None if reply.status == 304 else await read_capped(reply, MAX_FEED_BYTES)
                    etag, modified = (_header(reply, name) for name in ("ETag", "Last-Modified"))
                    return Fetched(content, reply.charset, etag, modified)
                if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
                    raise FeedError(f"HTTP {reply.status}", retry_after(reply))
                target = url.join(URL(reply.headers["Location"]))
            url, session = target, self._session_for(given, url, target)
        raise FeedError(f"more than {_MAX_REDIRECTS} redirects")

    def _session_for(self, given: URL, source: URL, target: URL) -> aiohttp.ClientSession:
        if target.scheme not in ("http", "https") or not target.host:
            raise FeedError("it redirects to something other than HTTP")
        if self._settings.allow_private_redirects:
            return self._trusting
        if (source.scheme, target.scheme) == ("https", "http"):
            raise FeedError("it redirects from HTTPS to HTTP; --allow-private-redirects permits that")
        if target.host == given.host and (target.port == given.port or (given.port, target.port) == (80, 443)):
            return self._trusting  # the server that the user named
        # aiohttp does not resolve what looks like an IP address, in any of its spellings.
        if ":" in target.host or target.host.replace(".", "").isdigit():
            with suppress(ValueError):
                if is_public(target.host):
                    return self._guarded
            raise FeedError(_PRIVATE)
        return self._guarded


def _header(reply: aiohttp.ClientResponse, name: str) -> str | None:
    value = reply.headers.get(name)
    return value if value and value.isprintable() else None
