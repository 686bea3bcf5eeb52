"""Local stand-ins for what cannot be reached from a test: Wikipedia, SerpApi, and any web server."""

import asyncio
import html
import re
import threading

from aiohttp import web

from skimtag.text.words import words
from tests.harness.processes import free_port

KEY = "serp-secret-key"


class Server:
    """Runs `handle` on a thread of its own, and keeps every request."""

    def __init__(self, handle=None):
        self.port, self.requests = free_port(), []
        self.url = f"http://127.0.0.1:{self.port}"
        self.handle = handle or self.handle
        self.at_once = self.most_at_once = 0

    async def _respond(self, request):
        self.requests.append(request)
        self.at_once += 1
        self.most_at_once = max(self.most_at_once, self.at_once)
        try:
            return await self.handle(request)
        finally:
            self.at_once -= 1

    def __enter__(self):
        async def start():
            self._runner = web.ServerRunner(
                web.Server(self._respond, handler_cancellation=True, access_log=None), shutdown_timeout=0.1
            )
            await self._runner.setup()
            await web.TCPSite(self._runner, "127.0.0.1", self.port).start()

        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        asyncio.run_coroutine_threadsafe(start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)


class SearchService(Server):
    """Answers from `texts`, unless a reply is waiting in `script`."""

    def __init__(self, texts=(), latency=0.0):
        super().__init__()
        self.texts, self.latency, self.script = [f" {' '.join(words(text))} " for text in texts], latency, []

    async def handle(self, request):
        await asyncio.sleep(self.latency)
        return self.script.pop(0) if self.script else self.answer(request)

    def snippets(self, query):
        (phrase,) = re.fullmatch(r'"([^"\\*?~]+)"', query).groups()
        places = ((text, text.find(f" {phrase} ")) for text in self.texts)
        return phrase, [text[max(at - 70, 0) : at + 80] for text, at in places if at >= 0]


class Wikipedia(SearchService):
    def answer(self, request):
        query = request.query
        assert (query["action"], query["list"], query["formatversion"]) == ("query", "search", "2")
        if "(" not in request.headers["User-Agent"]:
            return web.Response(status=403, text="Please set a user-agent")
        phrase, snippets = self.snippets(query["srsearch"])
        marked = (html.escape(one).replace(phrase, f'<span class="searchmatch">{phrase}</span>') for one in snippets)
        pages = [{"ns": 0, "title": "Page", "pageid": 1, "snippet": one} for one in marked][: int(query["srlimit"])]
        return web.json_response(
            {"batchcomplete": True, "query": {"searchinfo": {"totalhits": len(snippets)}, "search": pages}}
        )


class SerpApi(SearchService):
    def answer(self, request):
        if request.query["api_key"] != KEY:
            return web.json_response({"error": "Invalid API key."}, status=401)
        _, snippets = self.snippets(request.query["q"])
        reply = {"search_metadata": {"status": "Success"}}
        if not snippets:
            return web.json_response(
                {**reply, "search_information": {"organic_results_state": "Fully empty"}, "error": "No results."}
            )
        information = {"total_results": len(snippets), "organic_results_state": "Results for exact spelling"}
        results = [{"position": 1, "snippet": one} for one in snippets[:10]]
        return web.json_response({**reply, "search_information": information, "organic_results": results})
