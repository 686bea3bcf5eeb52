"""A mail's header block as opaque bytes. Python's `email` would refuse or rewrite odd headers."""

import re
from dataclasses import dataclass

from skimtag_streams.mail.charsets import decode_header

_FIELD = re.compile(rb"([!-9;-~]++)[ \t]*+:[^\n]*+(?:\n[ \t][^\n]*+)*+(?:\n|\Z)")
_ENVELOPE = re.compile(rb">?From [^\n]*\n")


@dataclass(frozen=True)
class Field:
    name: str  # in lower case
    start: int
    end: int
    raw: bytes

    @property
    def value(self) -> bytes:
        return self.raw.partition(b":")[2]

    @property
    def text(self) -> str:
        return decode_header(self.value)


@dataclass(frozen=True)
class Headers:
    fields: list[Field]
    start: int  # after the mbox envelope line, if there is one
    end: int
    is_sound: bool  # whether a blank line or the end of the mail follows the fields

    @classmethod
    def of(cls, mail: bytes) -> "Headers":
        envelope = None if _FIELD.match(mail) else _ENVELOPE.match(mail)
        start = position = envelope.end() if envelope else 0
        fields = []
        while found := _FIELD.match(mail, position):
            fields.append(Field(found[1].decode().lower(), *found.span(), found[0]))
            position = found.end()
        return cls(fields, start, position, bool(fields) and mail[position : position + 1] in (b"", b"\r", b"\n"))

    def all(self, name: str) -> list[Field]:
        return [field for field in self.fields if field.name == name]

    def text(self, name: str) -> str:
        return next(filter(None, (field.text for field in self.all(name))), "")
