"""Tell a file's format from its name and its start."""

import json
import re
from collections.abc import Callable
from pathlib import PurePath

from skimtag_streams.errors import RecordError
from skimtag_streams.files import json_formats, table, text_formats
from skimtag_streams.files.source import Records, Source
from skimtag_streams.settings import Format

READERS: dict[Format, Callable[[Source], Records]] = {
    "jsonl": json_formats.json_lines,
    "json": json_formats.json_values,
    "csv": table.table,
    "text": text_formats.plain_text,
    "lines": text_formats.one_a_line,
    "fasttext": text_formats.one_a_line,
    "html": text_formats.web_page,
    "feed": text_formats.saved_feed,
    "eml": text_formats.one_mail,
    "mbox": text_formats.mbox,
}
_BY_SUFFIX: dict[str, Format] = {
    ".csv": "csv", ".tsv": "csv", ".tab": "csv", ".html": "html", ".htm": "html", ".xhtml": "html",
    ".rss": "feed", ".atom": "feed", ".xml": "feed", ".eml": "eml", ".mbox": "mbox", ".mbx": "mbox",
}  # fmt: skip


def format_of(source: Source) -> Format:
    suffix = PurePath(source.name.lower().removesuffix(".gz")).suffix
    start = source.sample.lstrip()
    if source.settings.format or suffix in _BY_SUFFIX:
        return source.settings.format or _BY_SUFFIX[suffix]
    if (
        suffix in (".json", ".jsonl", ".ndjson")
        or re.match(rb'\{\s*["}]|\[\s*[{\]]', start)
        or re.search(rb'^\{"\w+": ?.*\}\r?$', start, re.M)
    ):
        return _json_format(start, suffix)
    if re.match(rb"(?:.*\s)?__label__\S", start):
        return "fasttext"
    if start.startswith(b"<"):
        if re.search(rb"<(?:rss|feed|rdf:RDF)[\s>]", start[:4096]):
            return "feed"
        if re.search(rb"<(?:!doctype html|html|body|p|div|h1|article)[\s>]", start[:4096], re.I):
            return "html"
    if text_formats.MBOX_SEPARATOR.match(start):
        return "mbox"
    if re.match(rb"[!-9;-~]+:", start):
        from skimtag_streams.mail.content import looks_like_mail

        if looks_like_mail(start):
            return "eml"
    try:
        layout = table.find_layout(source)
    except RecordError:
        return "csv"
    is_table = layout and len(layout.header) > 1 and (len(layout.columns) > 1 or layout.header_line == 1)
    return "csv" if is_table and layout and max(map(len, layout.header)) < 40 else "text"


def _json_format(start: bytes, suffix: str) -> Format:
    if start.startswith(b"{") and b"jsonfeed.org" in start[:400]:
        return "feed"
    if suffix == ".json" and re.match(rb"(?:```|//|#).*\n\s*\[", start):
        raise RecordError("bad_json", "the first line is a comment or a Markdown fence, which JSON forbids: remove it")
    first, second = [*start.split(b"\n", 2), b""][:2]
    if json_formats.has_envelope(start) or (first.strip() in (b"{", b"[") and not _is_object(second)):
        return "json"
    if first.startswith(b"["):
        return "jsonl" if re.match(rb"\[(?!\s*(?:[{\]]|$))", first) and _is_object(second) else "json"
    spans_lines = suffix == ".json" and second.lstrip().startswith(b'"')
    return "json" if spans_lines else "jsonl"


def _is_object(line: bytes) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False
