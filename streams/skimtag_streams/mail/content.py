"""A raw mail as a document: its subject, and its text as a person would read it."""

import email
import hashlib
import re
from collections.abc import Iterator
from email.message import Message

from skimtag.text.words import has_word
from skimtag_streams.decoding import MAX_ID_CHARS
from skimtag_streams.errors import RecordError
from skimtag_streams.mail.abridge import abridge
from skimtag_streams.mail.charsets import decode, decode_header
from skimtag_streams.mail.headers import Headers
from skimtag_streams.messages import Document

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime", "application/pgp-encrypted")
_NOT_ATTACHMENTS = (
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
    "application/ms-tnef",
)
_USUAL_HEADERS = frozenset({"from", "to", "subject", "date", "message-id", "received", "mime-version", "content-type"})
_PGP_ARMOUR = re.compile(r"-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash:.*\n)*|-----BEGIN PGP SIGNATURE-----(?s:.*)")


def looks_like_mail(start: bytes) -> bool:
    return any(field.name in _USUAL_HEADERS for field in Headers.of(start).fields)


def mail_document(raw: bytes) -> Document:
    """The text is empty if the mail is encrypted and has a subject."""
    raw = abridge([raw])
    headers = Headers.of(raw)
    if not looks_like_mail(raw):
        raise RecordError("bad_format", "the record is neither JSON nor a mail with headers")
    subject, text = headers.text("subject"), ""
    message = email.message_from_bytes(_with_plain_names(raw, headers))
    is_encrypted = any(part.get_content_type() in _ENCRYPTED for part in message.walk())
    if not is_encrypted:
        text = "\n\n".join(_readable(message)).strip()
        is_encrypted = text.startswith("-----BEGIN PGP MESSAGE-----")
    if is_encrypted and not subject:
        raise RecordError("encrypted", "the mail is encrypted")
    text = "" if is_encrypted else _PGP_ARMOUR.sub("", text)
    if not (subject or text):
        raise RecordError("empty", "the mail has no subject, text or named attachment")
    id = (
        headers.text("message-id").strip("<> ")[:MAX_ID_CHARS]
        or hashlib.sha256(raw.replace(b"\r\n", b"\n")).hexdigest()[:16]
    )
    return Document(id, text, subject, kind="email")


def _with_plain_names(raw: bytes, headers: Headers) -> bytes:
    """Only the MIME headers, without the obsolete space before a colon that `email` takes for the body's start."""
    fields = (field.name.encode() + b":" + field.value for field in headers.fields if field.name.startswith("content-"))
    return b"".join(fields) + raw[headers.end :]


def _readable(message: Message) -> Iterator[str]:
    """The texts, then the attachments' names in the form that the titler knows."""
    names = []
    parts = [message]
    while parts:
        part = parts.pop()
        kind, inside = part.get_content_type(), part.get_payload() if part.is_multipart() else None
        name = _file_name(part)
        if kind == "message/rfc822" and isinstance(inside, list) and isinstance(inside[0], Message):
            yield f"---------- Forwarded message ----------\nSubject: {_header(inside[0], 'subject')}"
            parts.append(inside[0])
        elif kind == "multipart/alternative" and isinstance(inside, list):
            versions = ("\n\n".join(_readable(one)) for one in sorted(_messages(inside), key=_is_not_plain))
            yield next(filter(has_word, versions), "")
        elif kind.startswith("multipart/") and isinstance(inside, list):
            parts += reversed(_messages(inside))
        elif kind in ("text/plain", "text/html") or kind.startswith("multipart/"):
            if name and part.get_content_disposition() == "attachment":
                names.append(name)
            else:
                yield _text(part)
        elif (
            name
            and kind not in _NOT_ATTACHMENTS
            and not (part["content-id"] and part.get_content_disposition() != "attachment")
        ):
            names.append(name)
    for name in names:
        yield f"(See attached file: {re.sub(r'[()]', '', name)[:200]})"


def _messages(parts: list[Message | str]) -> list[Message]:
    return [part for part in parts if isinstance(part, Message)]


def _is_not_plain(part: Message) -> bool:
    return part.get_content_type() != "text/plain"


def _header(part: Message, name: str) -> str:
    value = next((value for key, value in part.raw_items() if key.lower() == name), "")
    return decode_header(value.encode(errors="surrogateescape"))


def _file_name(part: Message) -> str:
    decoded = Message()
    for name in "content-disposition", "content-type":
        decoded[name] = _header(part, name)
    try:
        return " ".join((decoded.get_filename() or "").encode(errors="replace").decode().split())
    except (ValueError, TypeError, LookupError):
        return ""


def _text(part: Message) -> str:
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    charset = re.search(r"charset\s*=\s*[\"']?([\w.:-]+)", _header(part, "content-type"), re.I)
    text = decode(data, charset[1] if charset else None).replace("\r\n", "\n")
    if part.get_content_type() == "text/html":
        from skimtag_streams.html_text import html_to_text

        return html_to_text(text, is_mail=True)
    if str(part.get_param("format")).lower() == "flowed":
        return _unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text


def _unflowed(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, at the same depth of quotation.

    >>> _unflowed("One long \\nline\\n> quoted \\n> too", delete_space=False)
    'One long line\\n> quoted too'
    """
    lines: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth, content = len(line) - len(content), content.removeprefix(" ")
        flows = content.endswith(" ") and content != "-- "
        content = content[:-1] if flows and delete_space else content
        if depth == open_depth and content != "-- ":
            lines[-1] += content
        else:
            lines.append(f"{'>' * depth} {content}" if depth else content)
        open_depth = depth if flows else None
    return "\n".join(lines)
