import asyncio
import logging
import re
import secrets
import sqlite3
from contextlib import ExitStack

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from skimtag import Query
from skimtag_streams.errors import UsageError
from skimtag_streams.metrics import Metrics
from skimtag_streams.search.backend import Entry, Own, Rate, Request
from skimtag_streams.search.breaker import FAILURES_TO_OPEN, OPEN_SECONDS
from skimtag_streams.search.fts import FtsIndex
from skimtag_streams.search.opening import open_backend, open_store
from skimtag_streams.search.searcher import Searcher, Subject
from skimtag_streams.search.store import Usage
from skimtag_streams.settings import Settings
from tests.harness.web import KEY, SerpApi, Wikipedia

TEXTS = ["Le marché noir prospère.", "Un marché noir de l'économie locale", "Le noir marché", "La côte est belle"]
SERVICES = {"wikipedia": Wikipedia, "serpapi": SerpApi}
NOBODY = Subject("nobody", "")


class Rig:
    def __init__(self, request, home):
        self.request, self.home, self.stack, self.opened, self.skew = request, home, ExitStack(), [], 0.0

    async def open(self, search, latency=0.0, **more):
        options = {"home": str(self.home), "search": search, "contact": "ops@example.org", "serpapi_key": KEY}
        if search in SERVICES:
            self.server = self.stack.enter_context(SERVICES[search](TEXTS, latency))
            options["search_url"] = self.server.url
        elif search == "opensearch":
            options |= {"search_url": self.request.getfixturevalue("opensearch"), "index": f"t{secrets.token_hex(4)}"}
        self.settings, self.metrics = Settings(**options | more), Metrics()
        backend = open_backend(self.settings, read_only=False)
        await backend.update([Entry.of(str(n), "fr", text) for n, text in enumerate(TEXTS)], new_edition=True)
        clock = asyncio.get_running_loop().time
        self.searcher = Searcher(
            backend, open_store(self.settings), self.settings, self.metrics, lambda: clock() + self.skew
        )
        self.opened.append(self.searcher)

    async def ask(self, *phrases, subject=NOBODY, snippets=False):
        self.account = self.searcher.open_account()
        return await self.searcher.ask([Query.of("fr", phrase, snippets) for phrase in phrases], subject, self.account)

    async def hits(self, *phrases, **options):
        return [answer.hits for answer in await self.ask(*phrases, **options)]


@pytest.fixture
async def rig(request, home):
    made = Rig(request, home)
    with made.stack:
        yield made
        for searcher in made.opened:
            await searcher.close()


@pytest.fixture(params=["sqlite", "redis"])
async def stores(request, home):
    settings = Settings(home=str(home), redis=request.getfixturevalue("redis") if request.param == "redis" else None)
    pair = [open_store(settings), open_store(settings)]
    yield pair
    for store in pair:
        await store.close()


@pytest.mark.parametrize("search", ["local", "opensearch", "wikipedia", "serpapi"])
class TestContract:
    async def test_counts_are_of_exact_phrases(self, rig, search):
        await rig.open(search)
        assert await rig.hits("Marché noir", "noir marché", "marché", "économie", "côté", "marché blanc") == [
            2,
            1,
            3,
            1,
            0,
            0,
        ]

    async def test_snippets_come_as_word_counts(self, rig, search):
        await rig.open(search)
        (answer,) = await rig.ask("marché noir", snippets=True)
        assert (answer.context["noir"], answer.context["prospère"], answer.context.get("span")) == (2, 1, None)

    async def test_words_are_never_operators(self, rig, search):
        await rig.open(search)
        assert (
            await rig.hits('marché" OR "côte', "marché NOT noir", "march*", "body:noir", "NEAR(marché noir)") == [0] * 5
        )

    async def test_a_repeat_is_free_even_for_a_zero(self, rig, search):
        await rig.open(search)
        first = await rig.ask("marché noir", "rien du tout", snippets=True)
        assert await rig.ask("marché noir", "rien du tout", snippets=True) == first
        assert (rig.account.sent, rig.account.cached) == (0, 2)

    async def test_the_budget_is_hard(self, rig, search):
        await rig.open(search, budget_queries_per_day=2)
        answers = await rig.ask("un", "deux", "trois")
        assert sorted(str(answer.failure) for answer in answers) == ["None", "None", "budget_exhausted"]
        assert rig.metrics.registry.get_sample_value("skimtag_search_budget_remaining_ratio", {"backend": search}) == 0


@pytest.mark.parametrize("search", ["local", "opensearch"])
class TestIndexes:
    async def test_a_document_is_no_evidence_for_itself_by_id_or_by_text(self, rig, search):
        await rig.open(search)
        assert await rig.hits("noir prospère", "prospère") == [1, 1]
        assert await rig.hits("noir prospère", "prospère", subject=Subject("copy", TEXTS[0].upper())) == [0, 0]
        assert await rig.hits("noir prospère", subject=Subject("0", "Corrigé : le noir prospère")) == [0]

    async def test_changes_reach_cached_answers_and_phrases_stop_at_punctuation(self, rig, search):
        await rig.open(search)
        backend = rig.searcher.backend
        assert await rig.hits("chapeau bas") == [0]
        entries = [
            Entry.of("a", "fr", "Chapeau bas !"),
            Entry.of("b", "fr", "Son chapeau. Bas de page"),
            Entry.of("c", "en", "chapeau bas"),
        ]
        assert [await backend.update(entries, new_edition=True) for _ in range(2)] == [3, 0]
        assert await rig.hits("chapeau bas") == [1]
        assert await rig.searcher.index(Entry("a"))
        assert await rig.hits("chapeau bas") == [0]

    async def test_queries_of_many_documents_share_a_batch(self, rig, search):
        await rig.open(search)
        await asyncio.gather(*(rig.ask(f"mot{n}") for n in range(40)))
        assert rig.metrics.registry.get_sample_value("skimtag_search_batch_size_count") < 10


def reply(body, status=200, **headers):
    return web.json_response(
        body, status=status, headers={name.replace("_", "-"): value for name, value in headers.items()}
    )


EXACT = {
    "search_metadata": {"status": "Success"},
    "search_information": {"organic_results_state": "Results for exact spelling"},
}


@pytest.mark.parametrize(
    ("search", "first", "outcome", "requests"),
    [
        ("wikipedia", lambda: reply({"error": {"code": "maxlag"}}), 2, 2),
        ("wikipedia", lambda: reply({"error": {"code": "cirrussearch-query-too-long"}}), "search_failed", 1),
        (
            "wikipedia",
            lambda: reply({"query": {"searchinfo": {"totalhits": 9, "approximate_totalhits": True}}}),
            "no_count",
            1,
        ),
        (
            "wikipedia",
            lambda: web.Response(status=429, text="Slow down", headers={"Retry-After": "3600"}),
            "rate_limited",
            1,
        ),
        ("wikipedia", lambda: web.Response(text="x" * 5_000_000), "search_failed", 1),
        ("wikipedia", lambda: reply({"query": []}), "search_failed", 1),
        ("serpapi", lambda: reply({"error": "Try later"}, 503), 2, 2),
        ("serpapi", lambda: reply({"error": "Hourly limit"}, 429), 2, 2),
        ("serpapi", lambda: reply({"error": "Your account has run out of searches."}, 429), "search_failed", 1),
        ("serpapi", lambda: reply({"error": f"Invalid key {KEY}"}, 401), "search_failed", 1),
        ("serpapi", lambda: reply(EXACT), "no_count", 1),
        ("serpapi", lambda: reply({**EXACT, "error": "Something failed"}), 2, 2),
    ],
)
async def test_a_service_s_odd_replies(rig, search, first, outcome, requests, caplog):
    caplog.set_level(logging.INFO)
    await rig.open(search)
    rig.server.script.append(first())
    (answer,) = await rig.ask("marché noir")
    assert (answer.failure or answer.hits, len(rig.server.requests), rig.account.sent) == (outcome, requests, requests)
    assert KEY not in caplog.text and "noir" not in caplog.text


async def test_a_query_in_flight_is_sent_and_paid_for_once(rig):
    await rig.open("serpapi", latency=0.1)
    accounts = [rig.searcher.open_account() for _ in range(5)]
    await asyncio.gather(*(rig.searcher.ask([Query("fr", "noir")], NOBODY, account) for account in accounts))
    assert len(rig.server.requests) == 1
    assert [(one.sent, one.cached, one.cost) for one in accounts] == [(1, 0, 25_000), *[(0, 1, 0)] * 4]
    assert rig.metrics.registry.get_sample_value("skimtag_search_spend_usd_total", {"backend": "serpapi"}) == 0.025


async def test_concurrency_and_rate_are_kept(rig):
    await rig.open("wikipedia", latency=0.05, search_rate=8)
    answers = await rig.ask(*(f"mot{n}" for n in range(10)))
    assert (rig.server.most_at_once, len(rig.server.requests)) == (3, 8)
    assert [answer.failure for answer in answers].count("rate_limited") == 2


async def test_nothing_is_sent_for_a_title_past_its_deadline(rig):
    await rig.open("wikipedia", latency=30, search_deadline=0.3)
    assert {answer.failure for answer in await rig.ask(*(f"mot{n}" for n in range(10)))} == {"search_timeout"}
    await asyncio.sleep(0.5)
    assert len(rig.server.requests) == rig.account.sent == 3


async def test_the_breaker_opens_and_later_closes(rig):
    await rig.open("wikipedia")
    rig.server.script += [reply({}, 400) for _ in range(FAILURES_TO_OPEN)]
    failures = [(await rig.ask("noir"))[0].failure for _ in range(FAILURES_TO_OPEN + 2)]
    assert (failures[-2:], len(rig.server.requests)) == (["search_unavailable"] * 2, FAILURES_TO_OPEN)
    rig.skew = OPEN_SECONDS + 1
    assert await rig.hits("noir") == [3]


async def test_without_its_budget_a_paid_service_is_not_asked(rig, redis):
    await rig.open("serpapi", redis=f"{redis}/99")  # a database that the server does not have
    assert ((await rig.ask("noir"))[0].failure, rig.server.requests) == ("budget_unavailable", [])


async def test_workers_share_a_budget_by_day_and_month(stores):
    allowed = Usage(100, 70, 100, 100)
    granted = await asyncio.gather(*(store.reserve("b", "2030-01-01", 2, 10, allowed) for store in stores * 10))
    assert sum(count for count, _ in granted) == 7
    assert [(await stores[0].reserve("b", day, 9, 10, allowed))[0] for day in ("2030-01-02", "2030-02-01")] == [3, 7]
    await stores[0].reserve("b", "2030-02-01", -1, 10, allowed)
    assert await stores[1].spending() == [
        ("2030-01-01", "b", 7, 70),
        ("2030-01-02", "b", 3, 30),
        ("2030-02-01", "b", 6, 60),
    ]


async def test_workers_share_the_rate_and_a_hold(stores):
    one, other = stores
    assert [
        await store.take_turn("b", now, Rate(2, 60)) for store, now in [(one, 1), (other, 2), (one, 3), (other, 61)]
    ] == [0, 0, 58, 0]
    await one.hold("b", 500)
    assert (await other.take_turn("b", 400, None), await other.take_turn("c", 400, None)) == (100, 0)


async def test_the_cache_expires_and_is_bounded(stores):
    one, other = stores
    for now, key in enumerate([b"a", b"b", b"c"]):
        await one.put({key: key}, now, 0.05 if key == b"c" else 100, most_entries=2)
    await asyncio.sleep(0.1)
    assert await other.get([b"a", b"b", b"c"], 3) == [None, b"b", None]


@given(
    st.lists(
        st.tuples(
            st.sampled_from("123"), st.none() | st.lists(st.sampled_from(["a ", "é ", ". "]), max_size=6).map("".join)
        ),
        max_size=8,
    )
)
def test_the_local_index_matches_brute_force(tmp_path_factory, changes):
    index = FtsIndex(tmp_path_factory.mktemp("index") / "index.db")
    index.update(Entry(id) if text is None else Entry(id, "fr", text, text) for id, text in changes)
    others = [text for id, text in dict(changes).items() if text is not None and id != "1"]
    for phrase in "a", "a é", "é é a":
        expected = sum(bool(re.search(phrase, text)) for text in others)
        assert index.answer(*Request(Query("fr", phrase), Own("1", "none"))).hits == expected
    index.close()


def test_a_foreign_or_newer_index_is_refused(tmp_path):
    FtsIndex(tmp_path / "index.db").close()
    sqlite3.connect(tmp_path / "index.db").execute("PRAGMA user_version = 2").connection.close()
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE t (a)").connection.close()
    for name, message in ("index.db", "upgrade"), ("other.db", "not a skimtag index"):
        with pytest.raises(UsageError, match=message):
            FtsIndex(tmp_path / name)
