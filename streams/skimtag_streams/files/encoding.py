"""Open a file as people save it, and give its bytes as UTF-8 with line feeds where that can be known at once."""

import codecs
import gzip
import io
import re
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from skimtag_streams.decoding import MAX_RECORD_BYTES
from skimtag_streams.errors import RecordError

SAMPLE_BYTES = 2**16
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a spreadsheet, a document or a ZIP archive",
    b"\xd0\xcf\x11\xe0": "an old Office or Outlook file",
    b"%PDF": "a PDF",
    b"PAR1": "a Parquet file",
    b"BZh9": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"{\\rtf": "RTF",
}
_USUAL = frozenset("àâäçéèêëîïôöùûüÿœæÀÇÉÈÊÎÔŒñáíóúßÜÖÄãõøåÁÍÓÚÑÅØìòšžŠŽ²³µ×±·§¥¢¼¾ºª¿¡’‘“”«»–—…€£°\u00a0©®™•½")
_ODD = re.compile(r"[^\x00-\x7f]{5}|[a-z][À-ÖØ-ÞŽŠ][a-z]|ÿþ|þÿ")
_UTF8_LETTER = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]")


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._rest or next(self._chunks, b"")
        size = min(len(buffer), len(data))
        buffer[:size], self._rest = data[:size], data[size:]
        return size


def _stream(chunks: Iterator[bytes]) -> BinaryIO:
    return io.BufferedReader(_Chunks(chunks), SAMPLE_BYTES)


def _chunks(start: bytes, source: Any) -> Iterator[bytes]:
    yield start
    yield from iter(lambda: source.read1(SAMPLE_BYTES), b"")


def _sample(source: Any) -> bytes:
    """Enough to tell the format. A live pipe of JSON Lines must not wait for more than its first line."""
    sample = b""
    while len(sample) < SAMPLE_BYTES and (more := source.read1(SAMPLE_BYTES)):
        sample += more
        if sample.startswith(b'{"') and b"\n" in sample:
            break
    return sample


def prepared(source: Any, encoding: str | None, on_read: Callable[[int], None]) -> tuple[bytes, BinaryIO]:
    """The start of the content, and a stream of all of it."""

    def counted(chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            on_read(len(chunk))
            yield chunk

    sample = _sample(source)
    chunks = counted(_chunks(sample, source))
    if sample.startswith(b"\x1f\x8b"):
        unzipped = gzip.GzipFile(fileobj=_stream(chunks))
        sample = _sample(unzipped)
        chunks = _chunks(sample, unzipped)
    for mark, what in _OTHER_FORMATS.items():
        if sample.startswith(mark):
            raise RecordError("bad_format", f"the file is {what}: save it as CSV, JSON Lines or text")
    if encoding := encoding or _wide_encoding(sample) or _mac_encoding(sample):
        chunks = (text.encode(errors="replace") for text in codecs.iterdecode(chunks, encoding))
    elif sample[:4096].count(0) > 8:
        raise RecordError("bad_format", "the file is not text")
    stream = _stream(chunks)
    sample = _sample(stream).removeprefix(codecs.BOM_UTF8)
    chunks = _chunks(sample, stream)
    if _ends_lines_with_returns(sample):
        sample, chunks = _line_feeds(sample), map(_line_feeds, chunks)
    return sample, _stream(chunks)


def _ends_lines_with_returns(sample: bytes) -> bool:
    if b"\n" in sample and re.match(rb"[^\r\n]*\r(?!\n)", sample):
        sample = re.sub(rb'"[^"]*"?', b'""', sample)  # a table may still have line feeds inside its quoted cells
    return sample.count(b"\r") > 2 * sample.count(b"\r\n") and sample.count(b"\n") == sample.count(b"\r\n")


def _line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _wide_encoding(sample: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[:400:2], sample[1:400:2]
    if odd.count(0) > len(odd) / 2 and even.count(0) < len(even) / 10:
        return "utf-16-le"
    return "utf-16-be" if even.count(0) > len(even) / 2 and odd.count(0) < len(odd) / 10 else None


def as_text(data: bytes) -> str:
    """UTF-8, or else the Western encoding in which the accents make sense."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        encoding = _western_encoding(data)
    if encoding is None:
        raise RecordError(
            "bad_encoding", "the text is neither UTF-8 nor Windows-1252: name its encoding with --encoding"
        )
    return data.decode(encoding, errors="replace")


def _western_encoding(data: bytes) -> str | None:
    if _UTF8_LETTER.search(data):
        return None
    for encoding in "cp1252", "mac_roman":
        text = data.decode(encoding, errors="replace")
        accents = re.findall(r"[^\x00-\x7f]", text)
        oddities = len(_ODD.findall(text))
        if oddities <= len(accents) / 20 and sum(char in _USUAL for char in accents) >= 0.7 * len(accents):
            return encoding
    return None


def _mac_encoding(sample: bytes) -> str | None:
    """A word alone can pass for Windows-1252, so this is judged on the file. A mail states its own charsets."""
    is_mac = not re.match(rb"From |[\w-]+:", sample) and _western_encoding(sample) == "mac_roman"
    return "mac_roman" if is_mac and "\ufffd" in sample[:-3].decode(errors="replace") else None


def lines(stream: BinaryIO) -> Iterator[bytes]:
    """A line past the size limit comes cut just over it, and the rest of it is never held."""
    while line := stream.readline(MAX_RECORD_BYTES + 3):
        yield line
        while len(line) > MAX_RECORD_BYTES and not line.endswith(b"\n"):
            line = stream.readline(MAX_RECORD_BYTES + 3)
