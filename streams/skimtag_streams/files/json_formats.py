"""JSON Lines, and JSON that spans lines: an array, indented objects, or an object around a list."""

import codecs
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from skimtag_streams.decoding import MAX_RECORD_BYTES, checked, parse, too_large
from skimtag_streams.errors import RecordError
from skimtag_streams.files.columns import chosen_names, find_columns
from skimtag_streams.files.encoding import as_text, lines
from skimtag_streams.files.source import Records, Source, failing
from skimtag_streams.messages import NO_META, Document, Input

_BLANK = re.compile(rb"[\s\x1a\xef\xbb\xbf]*+")
_BETWEEN = re.compile(r"[\s,\]\x1a\ufeff]*")
# An export's envelope: plain fields, then the list of records.
_ENVELOPE = re.compile(
    r'\{\s*(?:"\w+"\s*:\s*(?:"[^"\\]*"|[\w.]+)\s*,\s*)*'
    r'"(?:articles|documents|emails|messages|records|items|data|results|rows|docs)"\s*:\s*\[(?=\s*\{)'
)


def has_envelope(sample: bytes) -> bool:
    found = _ENVELOPE.match(sample.decode(errors="replace").lstrip())
    return found is not None and '"text"' not in found[0] and '"title"' not in found[0]


def json_lines(source: Source) -> Records:
    renamed = bool(chosen_names(source.settings))
    for number, line in enumerate(lines(source.stream), 1):
        if len(line) > MAX_RECORD_BYTES + 2:
            yield number, failing(too_large(f"over {MAX_RECORD_BYTES}"))
        elif not _BLANK.fullmatch(line):
            yield number, partial(_document, line, source, renamed)


def json_values(source: Source) -> Records:
    renamed = bool(chosen_names(source.settings))
    for number, text in _values(source):
        yield number, partial(_document, text.encode(errors="surrogateescape"), source, renamed)


def _document(line: bytes, source: Source, renamed: bool) -> Document:
    if not line.isascii():
        line = as_text(line).encode()
    found = parse(line, Input)
    if renamed or found.text is None or (source.wants_labels and not found.labels):
        found = parse(_with_usual_names(line, source), Input)
    if not source.wants_labels:
        found.labels = NO_META
    return checked(found)


def _with_usual_names(line: bytes, source: Source) -> bytes:
    fields: dict[str, Any] = json.loads(line.removeprefix(codecs.BOM_UTF8).decode(errors="replace"), strict=False)
    values = list(fields.values())
    columns = find_columns(list(fields), source.settings, wants_labels=source.wants_labels)
    if source.settings.text_column and "text" not in columns:
        raise RecordError("empty", f"the record has no field {source.settings.text_column!r}")
    return json.dumps({field: values[position] for field, position in columns.items()}).encode()


def _values(source: Source) -> Iterator[tuple[int, str]]:
    """Each record's first line and text, reading no more than one record ahead."""
    decoder, utf8 = json.JSONDecoder(strict=False), codecs.getincrementaldecoder("utf-8")("surrogateescape")
    text = utf8.decode(source.stream.read(2**16))
    position = len(text) - len(text.lstrip())
    envelope = _ENVELOPE.match(text, position) if has_envelope(source.sample) else None
    position = envelope.end() if envelope else position + text.startswith("[", position)
    line = 1 + text.count("\n", 0, position)
    while True:
        between = _BETWEEN.match(text, position)
        assert between is not None
        if envelope and "]" in between[0]:
            return
        line, start = line + between[0].count("\n"), between.end()
        try:
            _, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            more = source.stream.read(max(len(text) - start, 2**16))
            if more and len(text) - start <= MAX_RECORD_BYTES:
                text, position = text[start:] + utf8.decode(more), 0
                continue
            if start == len(text):
                return
            cause = getattr(error, "msg", "nested too deep")
            raise RecordError(
                "bad_json",
                f"the record at line {line} is broken JSON or too large ({cause}), so the rest cannot be read",
            ) from None
        yield line, text[start:position]
        line += text.count("\n", start, position)
