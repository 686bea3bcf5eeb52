"""RSS, Atom and JSON Feed as articles."""

import hashlib
import io
import json
import re
import time
from collections import Counter
from typing import Any, NamedTuple
from urllib.parse import urljoin

import feedparser
import msgspec

from skimtag_streams.decoding import MAX_ID_CHARS, MAX_TEXT_CHARS
from skimtag_streams.errors import RecordError
from skimtag_streams.html_text import html_to_text
from skimtag_streams.mail.charsets import decode
from skimtag_streams.messages import Document, encode

MAX_FEED_BYTES = 10 * 2**20
_ROOT = re.compile(r"<(?:rss|feed|rdf:RDF|opml|\w+:feed)[\s>]")


class Item(NamedTuple):
    guid: str
    link: str
    date: str | None
    title: str
    text: str
    categories: list[str]


def xml_text(content: bytes, charset: str | None = None) -> str:
    """From the root element on. Leaving out the DTD means that no entity is ever declared, so none is expanded."""
    declared = re.search(rb"""<\?xml[^>]*encoding=["']([\w.-]+)""", content[:200])
    is_wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
    try:
        text = content.decode(
            "utf-16" if is_wide else "utf-8"
        )  # a declaration is wrong more often than UTF-8 is by chance
    except UnicodeError:
        named = declared[1].decode() if declared else charset
        text = decode(content, None if named and named.lower().startswith("utf-16") else named)
    root = _ROOT.search(text)
    return text[root.start() :].replace("<!ENTITY", "&lt;!ENTITY") if root else ""


def feed_documents(content: bytes, address: str, charset: str | None = None) -> list[Document]:
    """Oldest first, for a feed in the usual order."""
    items = (
        _json_items(content)
        if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
        else _xml_items(content, charset)
    )
    items = [item for item in items if item.title or item.text]
    # Some feeds give every item the same GUID, or the same link.
    guids, links = Counter(item.guid for item in items), Counter(item.link for item in items)
    documents = []
    for item in reversed(items):
        id = (
            item.guid
            if item.guid and guids[item.guid] == 1
            else item.link
            if item.link and links[item.link] == 1
            else ""
        )
        id = id or hashlib.sha256((item.title or item.text).encode() + (item.date or "").encode()).hexdigest()[:16]
        if not re.match(r"(?:https?|urn|tag):", id):  # else it is unique across feeds
            id = f"{address}#{id}"
        meta = {
            "link": _absolute(address, item.link)[:4000] or None,
            "date": item.date,
            "feed": address,
            "title": item.title[:2000],
        }
        text = item.text[: MAX_TEXT_CHARS // 2]
        documents.append(
            Document(
                id[-MAX_ID_CHARS:],
                text,
                item.title[:2000],
                None,
                "article",
                msgspec.Raw(encode(meta)),
                item.categories or None,
            )
        )
    return documents


def _absolute(address: str, link: str) -> str:
    try:
        return urljoin(address, link) if link and "://" in address else link
    except ValueError:
        return ""


def _xml_items(content: bytes, charset: str | None) -> list[Item]:
    # A stream, since feedparser would take a string for an address or a path.
    stream = io.BytesIO(b'<?xml version="1.0" encoding="utf-8"?>' + xml_text(content, charset).encode())
    try:
        feed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, OverflowError, RecursionError, AssertionError):
        feed = {}
    if not feed.get("entries") and (not feed.get("version") or feed.get("bozo")):
        raise RecordError("bad_format", "this is not an RSS, Atom or JSON feed, or it is broken before its first item")
    items = []
    for entry in feed["entries"]:
        when = dict(entry).get("published_parsed") or dict(entry).get("updated_parsed")
        texts = [_plain(detail) for detail in [*entry.get("content", []), entry.get("summary_detail")] if detail]
        permalink = entry.get("link", "") if "://" in entry.get("link", "") else ""
        items.append(
            Item(
                entry.get("id", ""),
                next(
                    (
                        one["href"]
                        for one in entry.get("links", [])
                        if one.get("rel") == "alternate" and one.get("href")
                    ),
                    permalink,
                ),
                time.strftime("%Y-%m-%dT%H:%M:%SZ", when) if when else None,
                " ".join(_plain(entry.get("title_detail") or {}).split()),
                max(texts, key=len, default=""),
                [tag["term"] for tag in entry.get("tags", []) if tag.get("term")],
            )
        )
    return items


def _plain(detail: Any) -> str:
    value = detail.get("value", "")
    return (
        (html_to_text(value) if "html" in detail.get("type", "") else value.strip()).encode(errors="replace").decode()
    )


def _json_items(content: bytes) -> list[Item]:
    try:
        entries = json.loads(decode(content, "utf-8-sig"), strict=False)["items"]
        entries = [entry for entry in entries if isinstance(entry, dict)]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise RecordError("bad_format", "this is not a JSON Feed: it is broken, or has no `items`") from None

    def field(entry: dict[str, Any], *names: str) -> str:
        found = (str(entry[name]) for name in names if isinstance(entry.get(name), str | int))
        return next(filter(None, found), "").encode(errors="replace").decode().strip()

    return [
        Item(
            field(entry, "id"),
            field(entry, "url", "external_url"),
            field(entry, "date_published", "date_modified")[:40] or None,
            field(entry, "title"),
            field(entry, "content_text") or html_to_text(field(entry, "content_html")) or field(entry, "summary"),
            [tag for tag in entry["tags"] if isinstance(tag, str)] if isinstance(entry.get("tags"), list) else [],
        )
        for entry in entries
    ]
