import asyncio
import gc
import json
import os
import resource
import sys
from concurrent.futures import Future

import pytest

from skimtag import Titler
from skimtag_streams.agents import tagger_process
from skimtag_streams.errors import RecordError
from tests.harness.processes import Worker, http


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_tagger_that_starts_on_a_full_disk_degrades_titles_until_there_is_room(pipelines):
    def title():
        status, body = http(worker.port, "/v1/title", {"text": "The team won the cup.", "kind": "article"})
        assert status == 200, body
        return json.loads(body)

    with Worker("--only", "titles") as worker:
        pid, unlimited = worker.ready().process.pid, resource.RLIM_INFINITY
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, unlimited))
        assert worker.kill_taggers() == 1
        during = title()
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert (during["title"], during["degraded"]) == ("The team won the cup", "tagger_failed")
        assert title()["degraded"] == "not_confirmed"


async def test_a_tagger_is_not_taken_for_hung_while_it_loads_a_pipeline(pipelines, monkeypatch):
    monkeypatch.setattr(tagger_process, "_TIMEOUT_SECONDS", 0)
    taggers, titler = tagger_process.Taggers(1), Titler()
    try:
        english = await taggers.draft(titler, "The team won the cup.", "en", "article")
        french = await taggers.draft(titler, "Le club a gagné la coupe de France hier soir.", None, "article")
    finally:
        taggers.close()
    assert [(one.lang, one.degraded) for one in (english, french)] == [("en", None), ("fr", None)]


class Fragile(Titler):
    def drafts(self, documents):
        texts = [text for text, _, _ in documents]
        if any("crash" in text for text in texts):
            os._exit(1)
        if any("error" in text for text in texts):
            raise IndexError
        return super().drafts(documents)


async def test_a_document_that_fails_in_a_batch_takes_no_other_with_it(pipelines):
    texts = [f"The {word} surprised the town." for word in "storm vote error flood strike crash verdict".split()]
    taggers, titler = tagger_process.Taggers(1), Fragile()
    try:
        drafts = (taggers.draft(titler, text, "en", "article") for text in texts)
        results = await asyncio.gather(*drafts, return_exceptions=True)
    finally:
        taggers.close()
    outcomes = [type(one) if isinstance(one, Exception) else one.degraded for one in results]
    assert outcomes == [None, None, RecordError, None, None, "tagger_failed", None]
    assert all(
        text.split()[1] in repr(one).lower() for text, one in zip(texts, results, strict=True) if "error" not in text
    )


async def test_a_steady_load_leaves_nothing_piling_up(pipelines):
    taggers, titler, most = tagger_process.Taggers(1), Titler(), 0

    async def client():
        nonlocal most
        for _ in range(10):
            await taggers.draft(titler, "The team won the cup.", "en", "article")
            most = max(most, sum(type(one) is Future for one in gc.get_objects(generation=0)))

    gc.collect()
    gc.disable()  # so that all new objects stay in the youngest generation
    try:
        await asyncio.gather(*(client() for _ in range(30)))
    finally:
        gc.enable()
        taggers.close()
    assert 0 < most < 100
