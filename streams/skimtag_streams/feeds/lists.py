"""The feeds to watch: addresses, OPML files, and text files with an address a line."""

from collections.abc import Iterable
from html.parser import HTMLParser
from pathlib import Path

from yarl import URL

from skimtag_streams.errors import UsageError
from skimtag_streams.feeds.parsing import xml_text


class _Outlines(HTMLParser):
    """Lenient, since exported OPML often has a bare "&"; and it expands no entity of the file's own."""

    def __init__(self) -> None:
        super().__init__()
        self.addresses: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.addresses += [value.strip() for name, value in attrs if name == "xmlurl" and value]


def feed_addresses(arguments: Iterable[str]) -> list[str]:
    addresses = [
        address for argument in arguments for address in ([argument] if "://" in argument else _listed(argument))
    ]
    for address in addresses:
        try:
            url = URL(address)
        except ValueError:
            url = URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise UsageError(f"{address[:200]} is not an http:// or https:// address")
    if not addresses:
        raise UsageError("no feed is listed: give addresses, an OPML file, or a file with an address a line")
    return list(dict.fromkeys(addresses))


def _listed(path: str) -> list[str]:
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise UsageError(f"{path} is neither an address nor a readable file ({error.strerror})") from None
    if markup := xml_text(content):
        outlines = _Outlines()
        outlines.feed(markup)
        return outlines.addresses
    text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
    return [line.strip() for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]
