"""Wikipedia's search, through the MediaWiki Action API."""

import html
import re
from collections.abc import Sequence

from skimtag.titles.evidence import Answer
from skimtag_streams.search.backend import Rate, Request, SearchFailedError
from skimtag_streams.search.remote import RemoteBackend, count, expected_shape

ADDRESS = "https://{lang}.wikipedia.org/w/api.php"
_PASSING_ERRORS = ("maxlag", "ratelimited", "cirrussearch-too-busy-error", "cirrussearch-backend-error")
_MAX_PHRASE_CHARS = 290


class WikipediaBackend(RemoteBackend):
    name = "wikipedia"
    concurrency = 3
    rate = Rate(200, 60)

    async def search(self, requests: Sequence[Request]) -> list[Answer]:
        ((query, _),) = requests
        if len(query.phrase) > _MAX_PHRASE_CHARS:
            return [Answer(None, failure="no_count")]
        parameters = {
            "action": "query",
            "list": "search",
            "srsearch": f'"{query.phrase}"',  # a single word is quoted too, or it would be stemmed
            "srnamespace": 0,
            "srlimit": 10 if query.snippets else 1,
            "srinfo": "totalhits",
            "srprop": "snippet",
            "format": "json",
            "formatversion": 2,
            "maxlag": 5,
        }
        reply = await self.request("GET", self.address.replace("{lang}", query.lang), params=parameters)
        reply.require_success()
        with expected_shape():
            if "error" in reply.body:
                code = reply.body["error"]["code"]
                if code in _PASSING_ERRORS:
                    raise SearchFailedError(code, reply.retry_after)
                raise SearchFailedError("the API refused the query", None)
            found = reply.body["query"]
            info = found.get("searchinfo", {})
            hits = count(info.get("totalhits"))
            timed_out = "search" in reply.body.get("warnings", {})
            if hits is None or info.get("approximate_totalhits") or timed_out:
                return [Answer(None, failure="no_count")]
            snippets = (html.unescape(re.sub(r"<[^<>]*>", "", page.get("snippet", ""))) for page in found["search"])
            return [Answer.of(hits, snippets if query.snippets else ())]
