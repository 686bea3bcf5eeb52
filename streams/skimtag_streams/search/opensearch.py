"""OpenSearch or Elasticsearch: real batches, and an index that many workers share."""

import asyncio
import hashlib
import json
import math
import re
import secrets
import time
from collections.abc import Iterable, Sequence
from typing import Any

from skimtag.text.language import LANGUAGES
from skimtag.titles.evidence import Answer
from skimtag_streams.errors import UsageError
from skimtag_streams.search.backend import Entry, Request, SearchFailedError
from skimtag_streams.search.fts import GROWTH_PER_EDITION, searchable
from skimtag_streams.search.remote import RemoteBackend, Reply, count, expected_shape

FORMAT_VERSION = 1
_EDITION_SECONDS = 5.0
_PROPERTIES = {
    "body": {"type": "text", "analyzer": "whitespace"},  # `searchable` has already split and folded the words
    "lang": {"type": "keyword"},
    "digest": {"type": "keyword"},
}
_HIGHLIGHT = {
    "pre_tags": [""],
    "post_tags": [""],
    "fields": {"body": {"type": "plain", "fragment_size": 160, "number_of_fragments": 1}},
}


class OpenSearchBackend(RemoteBackend):
    name = "opensearch"
    has_index = True
    batch_size = 64
    concurrency = 4

    def __init__(self, address: str, timeout: float, index: str, *, read_only: bool = False) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]*", index):
            raise UsageError("with OpenSearch, --index is the index's name: lower-case letters, digits, _ . and -")
        super().__init__(f"{address.rstrip('/')}/{index}", timeout)
        self._read_only = read_only
        self._checking = asyncio.Lock()
        self._edition, self._edition_expires = "", 0.0

    async def edition(self) -> str:
        """Also checks the mapping, since a search on a missing field is answered with a plain zero."""
        async with self._checking:  # one check serves every title that is waiting
            if time.monotonic() < self._edition_expires:
                return self._edition
            reply = await self.request("GET", f"{self.address}/_mapping")
            if reply.status == 404 and not self._read_only:
                await self.request("PUT", self.address, json={"mappings": {**_new_meta(), "properties": _PROPERTIES}})
                reply = await self.request("GET", f"{self.address}/_mapping")
            if reply.status == 404:
                raise UsageError(
                    "the OpenSearch index does not exist: fill it with `skimtag index add --search opensearch`"
                )
            reply.require_success()
            size = await self.request("GET", f"{self.address}/_count")
            size.require_success()
            with expected_shape():
                mapping = next(iter(reply.body.values()))["mappings"]
                meta = mapping.get("_meta", {})
                if meta.get("skimtag", 0) > FORMAT_VERSION:
                    raise UsageError("the OpenSearch index has a newer format than this release reads: upgrade skimtag")
                if "skimtag" not in meta or mapping["properties"].get("body") != _PROPERTIES["body"]:
                    raise UsageError("that OpenSearch index was not made by skimtag: give --index another name")
                self._edition = f"{meta['edition']}:{int(math.log1p(size.body['count']) / GROWTH_PER_EDITION)}"
            self._edition_expires = time.monotonic() + _EDITION_SECONDS
        return self._edition

    async def search(self, requests: Sequence[Request]) -> list[Answer]:
        reply = await self._lines("_msearch", (line for request in requests for line in ({}, _search(request))))
        with expected_shape():
            items = reply.body["responses"]
            if len(items) != len(requests):
                raise ValueError
            if all("error" in item for item in items):
                raise SearchFailedError("every query of the batch failed")
            return [_answer(item) for item in items]

    async def update(self, entries: Sequence[Entry], *, new_edition: bool = False) -> int:
        await self.edition()
        lines = (line for entry in entries for line in _change(entry))
        reply = await self._lines("_bulk?refresh=true" if new_edition else "_bulk", lines)
        with expected_shape():
            outcomes = [outcome for item in reply.body["items"] for outcome in item.values()]
            if failed := sum("error" in outcome for outcome in outcomes):
                raise SearchFailedError(f"OpenSearch refused {failed} of {len(outcomes)} documents")
            results = [outcome["result"] for outcome in outcomes]
        changed = sum(result not in ("noop", "not_found") for result in results)
        if changed and (new_edition or {"updated", "deleted"} & set(results)):
            (await self.request("POST", f"{self.address}/_refresh")).require_success()
            (await self.request("PUT", f"{self.address}/_mapping", json=_new_meta())).require_success()
            self._edition_expires = 0.0
        return changed

    async def _lines(self, endpoint: str, lines: Iterable[Any]) -> Reply:
        data = "".join(json.dumps(line) + "\n" for line in lines)
        headers = {"Content-Type": "application/x-ndjson"}
        reply = await self.request("POST", f"{self.address}/{endpoint}", data=data, headers=headers)
        reply.require_success()
        return reply


def _new_meta() -> dict[str, Any]:
    return {"_meta": {"skimtag": FORMAT_VERSION, "edition": secrets.token_hex(8)}}


def _document_id(id: str) -> str:
    return hashlib.sha256(id.encode()).hexdigest()  # ours may be longer than the 512 bytes allowed


def _change(entry: Entry) -> list[Any]:
    target = {"_id": _document_id(entry.id)}
    if entry.text is None or entry.lang not in LANGUAGES:
        return [{"delete": target}]
    fields = {"body": searchable(entry.text), "lang": entry.lang, "digest": entry.digest}
    return [{"update": {**target, "retry_on_conflict": 3}}, {"doc": fields, "doc_as_upsert": True}]


def _search(request: Request) -> dict[str, Any]:
    query, own = request
    matching = {
        "must": {"match_phrase": {"body": query.phrase}},
        "filter": {"term": {"lang": query.lang}},
        "must_not": [{"ids": {"values": [_document_id(own.id)]}}, {"term": {"digest": own.digest or "none"}}],
    }
    wanted = {"size": 10, "_source": False, "highlight": _HIGHLIGHT} if query.snippets else {"size": 0}
    return {"track_total_hits": True, "query": {"bool": matching}, **wanted}


def _answer(item: dict[str, Any]) -> Answer:
    if "error" in item or item.get("timed_out") or item["_shards"]["failed"]:
        return Answer(None, failure="search_failed")
    total = item["hits"]["total"]
    hits = count(total["value"])
    if hits is None or total["relation"] != "eq":
        return Answer(None, failure="no_count")
    return Answer.of(hits, (text for hit in item["hits"]["hits"] for text in hit.get("highlight", {}).get("body", [])))
