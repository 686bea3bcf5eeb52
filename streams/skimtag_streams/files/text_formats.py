"""Plain text, fastText's training format, web pages, saved feeds and mail."""

import re
from functools import partial
from pathlib import Path

from skimtag_streams.decoding import checked
from skimtag_streams.files.encoding import SAMPLE_BYTES, as_text, lines
from skimtag_streams.files.source import Records, Source
from skimtag_streams.mail.abridge import Abridger, abridge
from skimtag_streams.messages import Document, Input

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")
MBOX_SEPARATOR = re.compile(rb"From \S.*\d\d:\d\d|From - ")


def _id(source: Source) -> str | None:
    return None if source.name == "-" else source.name.encode(errors="replace").decode()


def plain_text(source: Source) -> Records:
    yield 0, lambda: checked(Input(_id(source), as_text(source.read_whole()).replace("\r\n", "\n").strip("\x1a \n")))


def one_a_line(source: Source) -> Records:
    """With `__label__` marks, this is fastText's format."""

    def document(line: bytes) -> Document:
        text = as_text(line)
        found = checked(Input(text=_FASTTEXT_LABEL.sub("", text).strip()))
        found.labels = list(dict.fromkeys(_FASTTEXT_LABEL.findall(text))) or None
        return found

    for number, line in enumerate(lines(source.stream), 1):
        if line.strip(b"\x1a \t\r\n"):
            yield number, partial(document, line)


def web_page(source: Source) -> Records:
    from skimtag_streams.html_text import page
    from skimtag_streams.mail.charsets import decode

    def document() -> Document:
        content = source.read_whole()
        declared = re.search(rb"""<meta[^>]*charset=["']?([\w-]+)""", content[:4096], re.I)
        try:
            markup = content.decode()
        except UnicodeError:
            markup = decode(content, declared[1].decode() if declared else None)
        title, text = page(markup)
        return checked(Input(_id(source), text, title, kind="article"))

    yield 0, document


def saved_feed(source: Source) -> Records:
    from skimtag_streams.feeds.parsing import feed_documents

    for document in feed_documents(source.read_whole(), Path(_id(source) or "-").name):
        yield 0, partial(lambda found: found, document)


def one_mail(source: Source) -> Records:
    from skimtag_streams.mail.content import mail_document

    yield 0, partial(mail_document, abridge(iter(partial(source.stream.read, SAMPLE_BYTES), b"")))


def mbox(source: Source) -> Records:
    from skimtag_streams.mail.content import mail_document

    mail, first_line, after_blank = Abridger(), 0, True
    for number, line in enumerate(lines(source.stream), 1):
        if (after_blank and MBOX_SEPARATOR.match(line)) or (not first_line and line.startswith(b"From ")):
            if first_line:
                yield first_line, partial(mail_document, mail.result())
            mail, first_line = Abridger(), number
        elif first_line or line.strip():
            first_line = first_line or number
            mail.feed(line[1:] if line.lstrip(b">").startswith(b"From ") and line.startswith(b">") else line)
        after_blank = not line.strip()
    if first_line:
        yield first_line, partial(mail_document, mail.result())
