"""Google's counts and snippets, through SerpApi."""

from collections.abc import Sequence

from skimtag.titles.evidence import Answer
from skimtag_streams.search.backend import Rate, Request, SearchFailedError
from skimtag_streams.search.remote import RemoteBackend, count, expected_shape

ADDRESS = "https://serpapi.com/search.json"
_COUNTRIES = {"fr": "fr", "en": "us"}


class SerpApiBackend(RemoteBackend):
    name = "serpapi"
    concurrency = 64
    rate = Rate(200, 3600)  # this and the price are those of the smallest paid plan
    price_usd = 0.025

    def __init__(self, address: str, timeout: float, key: str) -> None:
        super().__init__(address, timeout)
        self._key = key

    async def search(self, requests: Sequence[Request]) -> list[Answer]:
        ((query, _),) = requests
        parameters = {
            "engine": "google",
            "q": f'"{query.phrase}"',
            "hl": query.lang,
            "gl": _COUNTRIES[query.lang],
            "nfpr": 1,  # no spelling correction
            "api_key": self._key,
        }
        reply = await self.request("GET", self.address, params=parameters)
        if reply.status == 429 and "run out of searches" in str(reply.body).lower():
            raise SearchFailedError("the account has no searches left", None)
        if reply.status in (401, 403):
            raise SearchFailedError(f"HTTP {reply.status}: check SKIMTAG_SERPAPI_KEY", None)
        reply.require_success()
        with expected_shape():
            information = reply.body.get("search_information", {})
            state = information.get("organic_results_state", "").lower()
            if state == "fully empty":  # it comes with an "error", but it is a true zero
                return [Answer(0)]
            if "error" in reply.body or reply.body["search_metadata"]["status"] != "Success":
                raise SearchFailedError("the search did not succeed")
            hits = count(information.get("total_results"))
            # In any other state Google has loosened the query, and counts something else.
            if hits is None or state != "results for exact spelling":
                return [Answer(None, failure="no_count")]
            results = reply.body.get("organic_results", [])[:10] if query.snippets else []
            return [Answer.of(hits, (result.get("snippet", "") for result in results))]
