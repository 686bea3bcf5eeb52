"""Decide which headers change, and splice them in. Every other byte of a mail stays as it was."""

import base64
import binascii
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from email.header import Header

from skimtag.text.subject import is_blank, split_subject
from skimtag_streams.logs import printable
from skimtag_streams.mail.headers import Field, Headers
from skimtag_streams.settings import Settings

ACTION, TITLE, LABEL, ORIGINAL = (f"X-Skimtag-{name}" for name in ("Action", "Title", "Label", "Original-Subject"))
SUBJECT_SET, TITLE_ONLY, DKIM_PROTECTED = "subject-set", "title-only", "dkim-protected"
_SIGNED_HEADERS = re.compile(rb"(?:^|;)h=([^;]*)")
_LINE = 76


@dataclass
class Edit:
    """Values are ASCII, folded with line feeds."""

    action: str = ""
    subject: str = ""
    changed: dict[Field, bytes | None] = field(default_factory=dict)  # a new value, or None to remove the field
    added: list[tuple[str, bytes]] = field(default_factory=list)


def lacks_subject(headers: Headers) -> bool:
    return all(is_blank(subject.text) for subject in headers.all("subject"))


def dkim_covers_subject(headers: Headers) -> bool:
    """A signature that lists an absent Subject also forbids adding one."""
    lists = (_SIGNED_HEADERS.search(b"".join(one.value.split())) for one in headers.all("dkim-signature"))
    return any(b"subject" in listed[1].lower().split(b":") for listed in lists if listed)


def plan(headers: Headers, title: str | None, labels: Sequence[str], settings: Settings) -> Edit:
    edit = Edit()
    if title and lacks_subject(headers):
        edit.subject = f"{split_subject(headers.text('subject'))[0][-100:]} {title}".strip()
        is_protected = dkim_covers_subject(headers) and not settings.dkim_verified
        edit.action = TITLE_ONLY if settings.headers_only else DKIM_PROTECTED if is_protected else SUBJECT_SET
        if edit.action == SUBJECT_SET:
            _set_subject(edit, headers)
        else:
            edit.added.append((TITLE, encoded(TITLE, title)))
        edit.added.append((ACTION, edit.action.encode()))
    if labels:
        edit.added.append((LABEL, encoded(LABEL, ", ".join(labels))))
    # Ours replace any that the sender forged or an earlier pass left.
    stale = [LABEL] * settings.label_header + [ACTION, TITLE, ORIGINAL] * bool(edit.action)
    edit.changed.update({old: None for name in stale for old in headers.all(name.lower())})
    return edit


def _set_subject(edit: Edit, headers: Headers) -> None:
    blanks, value = headers.all("subject"), encoded("Subject", edit.subject)
    edit.changed.update({blank: None if index else value for index, blank in enumerate(blanks)})
    if not blanks:
        edit.added.append(("Subject", value))
    for blank in blanks:
        record = b"%d %s" % (headers.fields.index(blank), base64.b64encode(blank.raw))
        edit.added.append((ORIGINAL, b"\n ".join(record[at : at + 48] for at in range(0, len(record), 48))))


def encoded(name: str, text: str) -> bytes:
    """
    >>> encoded("Subject", "Roof\\r\\nBcc: x"), encoded("Subject", "Été")
    (b'Roof Bcc: x', b'=?utf-8?b?w4l0w6k=?=')
    """
    text = " ".join(printable(text).split())
    # A reader would decode "=?" as an encoded word, so such a text is itself encoded.
    charset = "us-ascii" if text.isascii() and "=?" not in text else "utf-8"
    return Header(text, charset, _LINE, name).encode(splitchars=" ").encode()


def apply(mail: bytes, headers: Headers, edit: Edit) -> bytes:
    """`mail` may be only the start of one, up to or past the end of its headers."""
    newline = b"\r\n" if headers.fields[0].raw.endswith(b"\r\n") else b"\n"

    def line(name: str, value: bytes) -> bytes:
        return b"%s: %s\n".replace(b"\n", newline) % (name.encode(), value.replace(b"\n", newline))

    fields = [
        one.raw if one not in edit.changed else line("Subject", value) if (value := edit.changed[one]) else b""
        for one in headers.fields
    ]
    return b"".join([mail[: headers.start], *fields, *(line(*one) for one in edit.added), mail[headers.end :]])


def undo(mail: bytes, headers: Headers) -> bytes:
    """The mail as it was before `apply`."""
    ours = {name.lower() for name in (ACTION, TITLE, LABEL, ORIGINAL)}
    was_set = headers.text(ACTION.lower()) == SUBJECT_SET
    fields = [one.raw for one in headers.fields if one.name not in ours and not (was_set and one.name == "subject")]
    for record in headers.all(ORIGINAL.lower()) if was_set else []:
        position, _, packed = record.value.strip().partition(b" ")
        try:
            original = base64.b64decode(packed)
        except binascii.Error:
            return mail
        # The record may be forged, so it can bring back one blank Subject and nothing else.
        restored = Headers.of(original)
        is_one_subject = [(one.name, one.raw) for one in restored.fields] == [("subject", original)]
        if not (
            position.isdigit()
            and len(position) < 9
            and is_one_subject
            and original.endswith(b"\n")
            and lacks_subject(restored)
        ):
            return mail
        fields.insert(int(position), original)
    return b"".join([mail[: headers.start], *fields, mail[headers.end :]])
