"""From a record's bytes to a checked document: the one place that sets the limits and words the refusals."""

import codecs
import hashlib
import json
import re
from typing import Any, TypeVar

import msgspec

from skimtag.text.subject import is_blank
from skimtag_streams.errors import RecordError
from skimtag_streams.messages import NO_META, Document, Fragment, Input
from skimtag_streams.settings import Kind

MAX_RECORD_BYTES = 10 * 2**20
MAX_TEXT_CHARS = 5_000_000
MAX_META_BYTES = 256 * 2**10
MAX_NESTING = 64
MAX_ID_CHARS = 2000

_KINDS: dict[str, Kind] = {
    "article": "article",
    "email": "email",
    "e-mail": "email",
    "mail": "email",
    "courriel": "email",
}
_LANGUAGE_NAMES = {
    **dict.fromkeys(("english", "anglais", "eng"), "en"),
    **dict.fromkeys(("french", "français", "francais", "fra", "fre"), "fr"),
    **dict.fromkeys(("", "und", "auto", "unknown"), ""),
}
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_][\w.-]{1,20})?")
_MAIL_START = re.compile(rb"From [^\r\n]*\r?\n|[A-Za-z][\w.-]{0,75}:")
_DECODERS = {Input: msgspec.json.Decoder(Input), Fragment: msgspec.json.Decoder(Fragment)}
_LABELS = msgspec.json.Decoder(list[str | int] | str | int | None)

Shape = TypeVar("Shape", Input, Fragment)


def too_large(size: int | str) -> RecordError:
    return RecordError("too_large", f"the record has {size} bytes, and the limit is {MAX_RECORD_BYTES}")


def decode_message(value: bytes, kind: Kind | None) -> Document:
    """A message whose topic, if it has one, decides the kind. An email may be a raw RFC 5322 message."""
    if kind == "email" and len(value) <= MAX_RECORD_BYTES and _MAIL_START.match(value):
        from skimtag_streams.mail.content import mail_document

        return mail_document(value)
    found = parse(value, Input)
    found.labels, found.kind = NO_META, kind or found.kind
    return checked(found)


def parse(value: bytes, shape: type[Shape]) -> Shape:
    if len(value) > MAX_RECORD_BYTES:
        raise too_large(len(value))
    try:
        try:
            found: Shape = _DECODERS[shape].decode(value)  # type: ignore[attr-defined]
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError:
            found = _DECODERS[shape].decode(_repaired(value))  # type: ignore[attr-defined]
        if found.meta:
            found.meta = _checked_meta(bytes(found.meta))
    except msgspec.ValidationError as error:
        raise RecordError("wrong_type", f"wrong type: {error}".replace("`$.", "`").replace(" - at", " in")) from None
    except UnicodeError:
        raise RecordError("bad_encoding", "the record is not UTF-8") from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        where = (
            f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
            if isinstance(error, json.JSONDecodeError)
            else error
        )
        raise RecordError("bad_json", f"broken JSON: {where}") from None
    return found


def _repaired(value: bytes) -> bytes:
    """What Python, pandas and JavaScript write and strict JSON forbids: NaN, half an emoji, a BOM, a raw tab."""
    loaded = json.loads(value.removeprefix(codecs.BOM_UTF8).decode(), parse_constant=lambda _: None, strict=False)
    return json.dumps(loaded, ensure_ascii=False).encode(errors="replace")


def _checked_meta(meta: bytes) -> msgspec.Raw:
    if len(meta) > MAX_META_BYTES:
        raise RecordError("too_large", f"`meta` has {len(meta)} bytes, and the limit is {MAX_META_BYTES}")
    meta.decode()  # skipped by the parser, so not yet known to be UTF-8
    if meta.count(b"[") + meta.count(b"{") > MAX_NESTING and _depth(json.loads(meta)) > MAX_NESTING:
        raise _too_deep()
    return msgspec.Raw(msgspec.json.format(meta, indent=-1))  # on one line


def _depth(value: Any) -> int:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return 0 if inside is None else 1 + max(map(_depth, inside), default=0)


def _too_deep() -> RecordError:
    return RecordError("too_deep", f"the record is nested more than {MAX_NESTING} levels deep")


def checked(found: Input, *, may_be_empty: bool = False) -> Document:
    text, title = found.text or "", found.title or ""
    if len(text) + len(title) > MAX_TEXT_CHARS:
        raise RecordError(
            "too_large", f"the text has {len(text) + len(title)} characters, and the limit is {MAX_TEXT_CHARS}"
        )
    if title.isspace():
        title = ""
    if not (may_be_empty or title or (text and not text.isspace())):
        raise RecordError("empty", "the record is empty: it has neither `title` nor `text`")
    kind = None
    if found.kind and (kind := _KINDS.get(found.kind.strip().lower())) is None:
        raise RecordError("wrong_type", "`kind` must be article or email")
    id = found.id if isinstance(found.id, str) and found.id else _derived_id(found.id, title, text)
    if len(id) > MAX_ID_CHARS:
        raise RecordError("too_large", f"`id` has {len(id)} characters, and the limit is {MAX_ID_CHARS}")
    lang = found.lang if found.lang in ("en", "fr", None) else language_code(found.lang or "")
    return Document(id, text, title, lang, kind, found.meta, _labels(found.labels) if found.labels else None)


def language_code(name: str) -> str | None:
    """
    >>> [language_code(name) for name in ("fr-CA", "English", "de", "")]
    ['fr', 'en', 'de', None]
    """
    name = name.strip().lower()
    tag = _LANGUAGE_TAG.fullmatch(_LANGUAGE_NAMES.get(name, name))
    if tag is None and name not in _LANGUAGE_NAMES:
        raise RecordError("wrong_type", "`lang` must be a language code, such as fr or en")
    return tag[1] if tag else None


def needs_title(document: Document) -> bool:
    return document.kind != "email" or is_blank(document.title)


def _derived_id(id: str | float | None, title: str, text: str) -> str:
    if id is None or id == "":
        return hashlib.sha256(f"{title}\n\n{text}".encode()).hexdigest()[:16]
    return str(id).removesuffix(".0")


def _labels(raw: msgspec.Raw) -> list[str] | None:
    try:
        labels = _LABELS.decode(raw)
    except (msgspec.DecodeError, UnicodeError):
        raise RecordError("wrong_type", "`labels` must be a list of strings") from None
    if labels is None:
        return None
    names = (str(label).strip() for label in (labels if isinstance(labels, list) else [labels]))
    return [name for name in dict.fromkeys(names) if name]
