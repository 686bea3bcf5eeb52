import asyncio
import json
import signal
from collections import Counter

import feedparser
import pytest
from aiohttp import web

from skimtag_streams.errors import RecordError
from skimtag_streams.feeds.fetching import FeedError, Fetcher
from skimtag_streams.feeds.lists import feed_addresses
from skimtag_streams.feeds.parsing import MAX_FEED_BYTES, feed_documents
from skimtag_streams.settings import Settings
from tests.harness.processes import Worker, http, rows, skimtag, wait_until
from tests.harness.web import Server

GOAL = "L'équipe a gagné le match de football grâce à un but décisif."
MODIFIED = "Mon, 03 Mar 2025 09:00:00 GMT"


def rss(items, declared="utf-8"):
    body = "".join(
        f"<item><guid>{id}</guid><title>{title}</title><description>{GOAL}</description></item>" for id, title in items
    )
    return f'<?xml version="1.0" encoding="{declared}"?><rss version="2.0"><channel>{body}</channel></rss>'


class Newsstand(Server):
    """Feeds /0 to /199: the first four are bad, and every tenth other one lies about its encoding."""

    edition = ""

    async def handle(self, request):
        number = int(request.path[1:])
        if number == 0:
            await asyncio.sleep(600)
        if number < 4:
            return [
                web.Response(text="<html>Gone"),
                web.Response(body=b" " * (MAX_FEED_BYTES + 1)),
                web.Response(status=500),
            ][number - 1]
        edition = self.edition if number == 4 else ""
        headers = {"ETag": f'W/"{edition}"', "Last-Modified": MODIFIED}
        if (request.headers.get("If-None-Match"), request.headers.get("If-Modified-Since")) == tuple(headers.values()):
            self.unchanged += 1
            return web.Response(status=304)
        feed = rss((item, f"Été {item}{edition * (item == 0)}") for item in range(10))
        return web.Response(body=feed.encode("utf-8" if number % 10 else "cp1252"), headers=headers)


@pytest.fixture
def newsstand(tmp_path):
    with Newsstand() as server:
        server.unchanged = 0
        outlines = "".join(f'<outline text="A & B" xmlUrl="{server.url}/{number}"/>' for number in range(200))
        (tmp_path / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
        server.flags = [tmp_path / "feeds.opml", "--feed-deadline", 3, "--only", "labels"]
        yield server


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_200_feeds_across_a_restart(newsstand, how):
    with Worker(*newsstand.flags, command="feeds watch") as first:
        wait_until(lambda: len(first.results) > 100, "some labels")
        first.stop(how)
        results = first.results
    assert len(results) < 1960
    second = skimtag("feeds", "watch", "--once", *newsstand.flags)
    results += rows(second)
    counts = Counter(result["id"] for result in results)
    assert (second.returncode, len(counts)) == (1, 1960)
    assert how == signal.SIGKILL or counts.total() == 1960
    assert all(result["labels"] == ["sport"] and result["meta"]["title"].startswith("Été") for result in results)

    newsstand.unchanged, newsstand.edition = 0, " corrigé"
    (corrected,) = rows(skimtag("feeds", "watch", "--once", *newsstand.flags))
    assert (corrected["id"], newsstand.unchanged) == (f"{newsstand.url}/4#0", 195)
    assert sum(row["failures"] > 0 for row in rows(skimtag("feeds", "status"))) == 4


def test_results_are_served_as_atom_and_failures_as_metrics(pipelines):
    items = [
        {"id": "1", "url": "/a?b&c", "title": "<b>Cup</b> & more", "content_text": GOAL},
        {"id": "2", "content_html": GOAL},
    ]

    async def handle(request):
        return web.json_response({"items": items}) if request.path == "/" else web.Response(status=404)

    with Server(handle) as server, Worker(server.url, f"{server.url}/gone", command="feeds watch") as watcher:

        def entries():
            found = feedparser.parse(http(watcher.port, "/feeds/sport.atom")[1].encode()).entries
            return len(found) == 2 and not any("#" in entry.title for entry in found) and found

        titled = {entry.title: entry for entry in wait_until(entries, "the Atom feed")}
        assert titled.pop("<b>Cup</b> & more").link == f"{server.url}/a?b&c"
        assert "match de football" in titled.popitem()[0].lower()
        wait_until(lambda: watcher.metric("feeds_failing") == 1, "the metric")


def test_items_go_into_kafka_once(topics, tmp_path):
    async def handle(request):
        return web.Response(text=rss([(1, "Un"), (2, "Deux")]))

    with Server(handle) as server, topics.worker("--only", "labels"):
        assert [skimtag("feeds", "watch", "--once", server.url, *topics.flags).returncode for _ in range(2)] == [0, 0]
        assert [one["meta"]["feed"] for one in topics.read("articles")] == [server.url] * 2
        skimtag("tail", "labels", "--count", 2, "--atom", tmp_path / "atom", *topics.flags)
    assert {entry.title for entry in feedparser.parse((tmp_path / "atom/sport.atom").read_bytes()).entries} == {
        "Un",
        "Deux",
    }


def test_retry_after_outlasts_a_restart():
    async def handle(request):
        return web.Response(status=429, headers={"Retry-After": "3600"})

    with Server(handle) as server:
        for _ in range(2):
            skimtag("feeds", "watch", "--once", "--only", "labels", server.url)
        assert len(server.requests) == 1


async def test_redirects_are_guarded_and_the_limit_per_host_is_kept():
    async def handle(request):
        await asyncio.sleep(0.02)
        return (
            web.Response(status=302, headers={"Location": request.query["to"]})
            if request.query
            else web.Response(text="ok")
        )

    strict, lenient = Fetcher(Settings()), Fetcher(Settings(allow_private_redirects=True))
    with Server(handle) as named, Server(handle) as other:
        for target in (
            other.url,
            f"http://localhost:{other.port}",
            f"http://2130706433:{other.port}",
            "file:///feed.xml",
        ):
            with pytest.raises(FeedError, match="redirects"):
                await strict.fetch(f"{named.url}/?to={target}", None, None)
        assert other.requests == []
        assert (await lenient.fetch(f"{named.url}/?to={other.url}", None, None)).content == b"ok"
        moved = await asyncio.gather(*(strict.fetch(f"{named.url}/?to=/moved", None, None) for _ in range(8)))
        assert ({one.content for one in moved}, named.most_at_once) == ({b"ok"}, 2)
    await strict.close()
    await lenient.close()


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "private").write_text("LEAK")
    entities = f'<!DOCTYPE rss [<!ENTITY a "BOOM"><!ENTITY b SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    (document,) = feed_documents(rss([(1, "x &a; &b;")]).replace("<rss", f"{entities}<rss").encode(), "f")
    assert "BOOM" not in document.title and "LEAK" not in document.title


def test_items_that_share_a_guid_stay_distinct():
    assert len({document.id for document in feed_documents(rss([(1, "A"), (1, "B")]).encode(), "f")}) == 2


def test_atom_gives_link_date_and_plain_text():
    entry = '<id>tag:x,2025:1</id><title>T</title><link href="/a"/><updated>2025-03-03T10:00:00+01:00</updated>'
    content = '<content type="html">&lt;p&gt;Text</content>'
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{entry}{content}</entry></feed>'
    (document,) = feed_documents(feed.encode(), "http://x.test/feed")
    assert (document.id, document.text) == ("tag:x,2025:1", "Text")
    assert (
        json.loads(bytes(document.meta)).items() >= {"link": "http://x.test/a", "date": "2025-03-03T09:00:00Z"}.items()
    )
    with pytest.raises(RecordError):
        feed_documents(b"{}", "f")


def test_a_plain_list_of_addresses(tmp_path):
    (tmp_path / "list").write_text("# desk\r\nhttp://a.test/1\r\n\r\nhttp://a.test/1\r\n", encoding="utf-8-sig")
    assert feed_addresses([str(tmp_path / "list"), "https://b.test"]) == ["http://a.test/1", "https://b.test"]
