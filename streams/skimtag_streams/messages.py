"""The messages, as types. The JSON Schemas in `docs/schemas` are generated from them."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from skimtag_streams.settings import Kind

ARTICLES, EMAILS, FRAGMENTS = "articles", "emails", "fragments"
LABELS, TITLES, DEAD_LETTERS = "labels", "titles", "dead-letters"
INPUTS = (ARTICLES, EMAILS, FRAGMENTS)
TOPICS = (*INPUTS, LABELS, TITLES, DEAD_LETTERS)
NO_META = Raw()


class Input(Struct):
    """An article or an email. Unknown fields are ignored; `labels` is for training."""

    id: str | int | float | None = None
    text: str | None = None
    title: str | None = None
    lang: str | None = None
    kind: str | None = None
    meta: Raw = NO_META
    labels: Raw = NO_META


class Fragment(Input, kw_only=True):
    """A piece of a document that is still being written. The first piece carries the other fields."""

    seq: Annotated[int, Meta(ge=0, lt=100_000)]
    last: bool = False


class Document(Struct, omit_defaults=True):
    """A checked input. With no `kind`, it is titled as an article but guarded as an email."""

    id: str
    text: str
    title: str = ""
    lang: str | None = None
    kind: Kind | None = None
    meta: Raw = NO_META
    labels: list[str] | None = None

    @property
    def key(self) -> bytes:
        return result_key(self.kind, self.id)

    @property
    def full_text(self) -> str:
        """What the reader reads."""
        return f"{self.title}\n\n{self.text}" if self.title else self.text


class Result(Struct, omit_defaults=True):
    v: Literal[1]
    id: str
    kind: Kind
    lang: str


class LabelMessage(Result, omit_defaults=True):
    """Offsets count code points of the title, a blank line and the text."""

    labels: list[str]
    confidence: dict[str, float]
    evidence: dict[str, tuple[int, int]]
    sentences_read: int
    chars_read: int
    chars_total: int | None
    model: str
    degraded: str | None = None
    meta: Raw = NO_META


class Queries(Struct):
    sent: int
    cached: int
    cost_usd: float


class TitleMessage(Result, omit_defaults=True):
    """`candidates` is present on request only."""

    title: str | None
    alternatives: list[str]
    strategy: str
    validated: bool
    queries: Queries
    model: str
    degraded: str | None = None
    meta: Raw = NO_META
    candidates: list[dict[str, Any]] | UnsetType = UNSET


class Origin(Struct, frozen=True):
    topic: str
    partition: int
    offset: int

    def __str__(self) -> str:
        return f"{self.topic}:{self.partition}:{self.offset}"


class DeadLetter(Struct):
    """`original` is the record's bytes in base64: only their start when `truncated`."""

    v: Literal[1]
    reason: str
    detail: str
    stage: str
    origin: Origin
    key: bytes | None
    original: bytes | None
    size: int
    sha256: str
    truncated: bool
    replays: int


def topic_of(kind: Kind) -> str:
    return EMAILS if kind == "email" else ARTICLES


def result_key(kind: Kind | None, id: str) -> bytes:
    return f"{kind or 'article'}:{id}".encode()


encode = msgspec.json.Encoder().encode
SCHEMAS = {
    "input": Input,
    "fragment": Fragment,
    "label": LabelMessage,
    "title": TitleMessage,
    "dead-letter": DeadLetter,
}
