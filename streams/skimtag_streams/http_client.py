"""What every outgoing HTTP request has in common."""

import time
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import aiohttp


class ReplyTooLargeError(aiohttp.ClientError):
    pass


def user_agent(contact: str | None) -> str:
    return f"skimtag/{version('skimtag')}" + (f" ({contact})" if contact else "")


async def read_capped(reply: aiohttp.ClientResponse, limit: int) -> bytes:
    """The limit applies after decompression."""
    body = bytearray()
    async for chunk in reply.content.iter_chunked(2**16):
        body += chunk
        if len(body) > limit:
            raise ReplyTooLargeError(f"the reply is larger than {limit} bytes")
    return bytes(body)


def retry_after(reply: aiohttp.ClientResponse) -> float:
    """Seconds to wait, at most a day; 0 if the server does not say."""
    value = reply.headers.get("Retry-After", "").strip()
    try:
        seconds = float(value) if value[:1].isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return 0.0
    return min(max(seconds, 0.0), 86_400)
