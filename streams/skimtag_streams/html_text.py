"""The text of a web page, of a feed item or of an HTML mail."""

import re
from collections.abc import Iterator
from itertools import chain

from selectolax.lexbor import LexborHTMLParser, LexborNode

_MAX_CHARS = 2_000_000
_MAX_TAGS = 20_000  # the parser's time grows with the square of the nesting
_UNSEEN = frozenset({"script", "style", "head", "title", "template", "noscript", "svg", "iframe", "select", "button"})
_AROUND_AN_ARTICLE = "nav, aside, footer, body > header, [role=navigation], [role=banner], [role=contentinfo]"
_BLOCKS = frozenset(
    "p h1 h2 h3 h4 h5 h6 li ul ol dl dt dd table pre hr blockquote section article header "
    "footer figure figcaption address".split()
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_TAG = re.compile(r"<[A-Za-z]")


def _parse(markup: str) -> LexborHTMLParser:
    markup = markup[:_MAX_CHARS]
    for count, tag in enumerate(_TAG.finditer(markup)):
        if count == _MAX_TAGS:
            return LexborHTMLParser(markup[: tag.start()])
    return LexborHTMLParser(markup)


def html_to_text(markup: str, *, is_mail: bool = False) -> str:
    """In a mail, quotations get the ">" that they would have in plain text.

    >>> html_to_text("<p>Caf&eacute; <b>noir</b></p><script>x</script><p>Two</p>")
    'Café noir\\n\\nTwo'
    """
    return _text(_parse(markup).body, is_mail)


def page(markup: str) -> tuple[str, str]:
    """A page's headline, and its article without the site around it."""
    tree = _parse(markup)
    for node in reversed(tree.css(_AROUND_AN_ARTICLE)):  # inner ones first
        node.decompose()
    articles = tree.css("article")
    root = articles[0] if len(articles) == 1 else tree.css_first("main") or tree.body
    headline = (root.css_first("h1") if root else None) or tree.css_first("h1") or tree.css_first("title")
    title = " ".join(headline.text().split()) if headline else ""
    if headline:
        headline.decompose()
    return title, _text(root, False)


def _text(root: LexborNode | None, is_mail: bool) -> str:
    lines, line, depth = [], "", 0
    for piece, quoted in chain(_pieces(root, is_mail), [("\r", 0)]):
        if piece in ("\n", "\n\n", "\r"):
            if line.strip() or piece == "\n":
                lines.append("> " * depth + " ".join(line.split()))
            if piece == "\n\n":
                lines.append("")
            line = ""
        else:
            line, depth = line + piece, min(quoted, 8)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _pieces(root: LexborNode | None, is_mail: bool) -> Iterator[tuple[str, int]]:
    """Text, a line break (LF), a line's end (CR) or a paragraph's (two LF), each with its depth of quotation."""
    stack: list[tuple[LexborNode | str, int]] = [(root, 0)] if root else []
    while stack:
        node, quoted = stack.pop()
        if isinstance(node, str):
            yield node, quoted
        elif node.tag == "-text":
            text = node.text_content or ""
            for number, line in enumerate(text.split("\n") if node.parent and node.parent.tag == "pre" else [text]):
                yield from [("\n", quoted)] * bool(number)
                yield line.replace("\n", " ").replace("\r", " "), quoted
        elif node.tag == "br":
            yield "\n", quoted
        elif node.tag and node.tag[0] != "-" and node.tag not in _UNSEEN:
            attributes = node.attributes
            if "hidden" in attributes or _HIDDEN.search(attributes.get("style") or ""):
                continue
            is_signature = "signature" in f"{attributes.get('class')} {attributes.get('id')}".lower()
            if is_mail and is_signature:
                continue
            edge = (
                "\n\n"
                if node.tag in _BLOCKS
                else "\r"
                if node.tag in ("div", "tr")
                else " "
                if node.tag in ("td", "th")
                else ""
            )
            if is_mail and node.tag == "p" and "MsoNormal" in (attributes.get("class") or ""):
                edge = "\r"  # Outlook makes a paragraph of each line
            inside = quoted + (is_mail and node.tag == "blockquote")
            children = [(child, inside) for child in node.iter(include_text=True)]
            stack += [(edge, quoted), *reversed(children), (edge, quoted)] if edge else reversed(children)
