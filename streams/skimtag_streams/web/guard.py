"""Who may call what. Probes and metrics are open; the rest is for this machine, or for a holder of the token."""

import hmac
import ipaddress
import time
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import web

from skimtag_streams.decoding import MAX_RECORD_BYTES
from skimtag_streams.errors import RecordError
from skimtag_streams.settings import Settings

_ALWAYS_OPEN = ("/metrics", "/healthz", "/readyz")
_MAX_AT_ONCE = 64
_STATUS = {"too_large": 413, "bad_json": 400, "bad_encoding": 400, "bad_format": 400, "too_deep": 400}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def refusal(status: int, reason: str, detail: str, **headers: str) -> web.Response:
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return web.json_response({"error": detail, "reason": reason}, status=status, headers=named)


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self._settings, self._clock = settings, clock
        self._allowance, self._topped_up = float(settings.api_rate), clock()
        self._at_once = 0

    @web.middleware
    async def middleware(self, request: web.Request, handler: Any) -> web.StreamResponse:
        refused = self._refuse(request)
        response = await self._handle(request, handler) if refused is None else refused
        response.headers.update(_HEADERS)
        return response

    async def _handle(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        is_work = request.method == "POST"
        self._at_once += is_work
        try:
            return await handler(request)
        except RecordError as error:
            return refusal(_STATUS.get(error.reason, 422), error.reason, error.detail)
        except web.HTTPRequestEntityTooLarge:
            return _too_large()
        except web.HTTPClientError as error:
            allow = {"Allow": error.headers["Allow"]} if "Allow" in error.headers else {}
            return refusal(error.status, error.reason.lower().replace(" ", "_"), error.text or error.reason, **allow)
        finally:
            self._at_once -= is_work

    def _refuse(self, request: web.Request) -> web.Response | None:
        settings = self._settings
        if request.path in _ALWAYS_OPEN and not is_loopback(settings.host):
            return None
        if not settings.token:
            if not is_loopback(settings.host):
                return refusal(403, "no_token", "off loopback the API needs a token: start skimtag with SKIMTAG_TOKEN")
            # A page of another site can make its own name resolve to 127.0.0.1.
            if not is_loopback(_host_name(request.host)):
                return refusal(403, "wrong_host", "call this server as localhost or 127.0.0.1, or give it a token")
        if not request.path.startswith(("/v1/", "/feeds/")):
            return None
        origin = request.headers.get("Origin")
        if origin is not None and origin.partition("://")[2] != request.host and not settings.token:
            return refusal(403, "wrong_origin", "a page of another site may not call this server")
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if settings.token and not hmac.compare_digest(offered, f"Bearer {settings.token}".encode()):
            return refusal(
                401, "wrong_token", "send the token as `Authorization: Bearer TOKEN`", WWW_Authenticate="Bearer"
            )
        if (request.content_length or 0) > MAX_RECORD_BYTES:
            return _too_large()
        if request.method == "POST" and (self._at_once >= _MAX_AT_ONCE or not self._within_rate()):
            return refusal(429, "too_many_requests", "too many requests: wait, or raise --api-rate", Retry_After="1")
        return None

    def _within_rate(self) -> bool:
        rate, now = self._settings.api_rate, self._clock()
        self._allowance, self._topped_up = min(rate, self._allowance + (now - self._topped_up) * rate), now
        if rate and self._allowance < 1:
            return False
        self._allowance -= 1
        return True


def _too_large() -> web.Response:
    return refusal(413, "too_large", f"the body is larger than {MAX_RECORD_BYTES} bytes")


def _host_name(header: str) -> str:
    return header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0].lower()
