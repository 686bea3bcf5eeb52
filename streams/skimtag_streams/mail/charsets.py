"""Decode mail whose charset is missing, unknown or wrong."""

import base64
import binascii
import re
from contextlib import suppress

_ALIASES = {
    "iso-8859-1": "cp1252", "latin1": "cp1252", "ks_c_5601-1987": "cp949", "gb2312": "gb18030", "x-gbk": "gb18030",
    "windows-874": "cp874", "x-sjis": "cp932", "iso-8859-8-i": "iso-8859-8", "unicode-1-1-utf-7": "utf-7",
}  # fmt: skip
_WORD = rb"=\?([^?\s]*)\?([bBqQ])\?([^?]*)\?="
_RUN_OF_WORDS = re.compile(rb"%s(?:\s*%s)*" % (_WORD, _WORD))


def decode(data: bytes, charset: str | None) -> str:
    """
    >>> decode("été".encode(), "us-ascii"), decode(b"un \\xe9t\\xe9 chaud", "x-unknown")
    ('été', 'un été chaud')
    """
    name = (charset or "").strip("\"' ").lower().partition("*")[0]
    name = _ALIASES.get(name, name)
    # Valid UTF-8 is no accident, so it beats a Western label.
    for encoding in ["utf-8", name] if name == "cp1252" else [name, "utf-8"]:
        with suppress(LookupError, ValueError):
            text = data.decode(encoding, errors="strict" if len(data) < 2**17 else "ignore")
            return text.encode(errors="replace").decode()
    western = data.decode("cp1252", errors="replace")
    if re.search(rb"\xc3[\x80-\xbf]", data):
        return data.decode(errors="replace")
    if not re.search(rb"[\x80-\xff]{4}", data):
        return western
    from charset_normalizer import from_bytes

    guess = from_bytes(data).best()
    return str(guess) if guess else western


def decode_header(value: bytes) -> str:
    """Unfold a header's value and decode its RFC 2047 words, whatever is wrong with them.

    >>> decode_header(b"=?utf-8?Q?R=C3?=\\r\\n =?utf-8?Q?=A9union?= lundi")
    'Réunion lundi'
    """
    value, pieces, position = value[:20_000], [], 0
    for run in _RUN_OF_WORDS.finditer(value):
        pieces.append(decode(value[position : run.start()], None))
        parts: list[tuple[bytes, bytearray]] = []  # joined first, as a character may be cut between two words
        for charset, how, text in re.findall(_WORD, run[0]):
            if not parts or parts[-1][0] != charset:
                parts.append((charset, bytearray()))
            try:
                parts[-1][1].extend(
                    base64.b64decode(text + b"==") if how in b"bB" else binascii.a2b_qp(text, header=True)
                )
            except binascii.Error:
                parts[-1][1].extend(text)
        pieces += [decode(bytes(data), charset.decode("latin-1")) for charset, data in parts]
        position = run.end()
    return " ".join("".join([*pieces, decode(value[position:], None)]).split())
