"""Put together documents that arrive in pieces. No I/O, and no clock of its own.

A piece's record stays unfinished until its document has ended and its result is delivered. After a restart the
pieces are therefore read again, and rebuild the state.
"""

from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from skimtag_streams.agents.records import Record
from skimtag_streams.agents.stage import Follower
from skimtag_streams.decoding import MAX_TEXT_CHARS, checked, parse
from skimtag_streams.errors import RecordError
from skimtag_streams.messages import NO_META, Document, Fragment

MAX_AGE_SECONDS = 3600.0
MAX_HELD_BYTES = 64 * 2**20
_BYTES_PER_RECORD = 500
_MAX_REMEMBERED = 200_000  # pieces of ended documents, to tell a repeat from a late arrival


@dataclass(eq=False)
class OpenDocument:
    id: str
    opened: float
    touched: float
    first: Document | None = None
    texts: list[str] = field(default_factory=list)  # from piece 0, with no gap
    records: list[Record] = field(default_factory=list)
    early: dict[int, tuple[str, Record]] = field(default_factory=dict)  # after a gap
    seen: dict[int, int] = field(default_factory=dict)  # each piece's hash
    last: int | None = None
    chars: int = 0
    size: int = 0
    follower: Follower[Any] | None = None
    answered: bool = False

    @property
    def is_complete(self) -> bool:
        return self.last is not None and len(self.texts) > self.last

    def document(self) -> Document | None:
        return replace(self.first, text="".join(self.texts)) if self.first else None


class Assembler:
    def __init__(self, timeout: float, max_open: int) -> None:
        self._timeout, self._max_open = timeout, max_open
        self._open: OrderedDict[str, OpenDocument] = OrderedDict()  # the longest silent first
        self._ended: OrderedDict[str, dict[int, int]] = OrderedDict()
        self._held_bytes = self._remembered = 0

    def add(self, record: Record, now: float) -> tuple[OpenDocument, str] | None:
        """The document, and the text that it has just gained. None for a repeat."""
        piece = parse(record.value or b"", Fragment)
        if piece.id in (None, ""):
            raise RecordError("wrong_type", "a fragment needs an `id`")
        piece.labels = NO_META
        fields = checked(piece, may_be_empty=True)
        content = hash((fields.title, fields.text, piece.last))
        if fields.id in self._ended:
            if self._ended[fields.id].get(piece.seq) == content:
                return None
            if piece.seq:
                raise RecordError("late_fragment", f"piece {piece.seq} came after its document had ended")
            self._remembered -= len(self._ended.pop(fields.id))  # a new version
        held = self._open.setdefault(fields.id, OpenDocument(fields.id, now, now))
        if held.seen.get(piece.seq) == content:
            return None
        if piece.seq in held.seen or (held.last is not None and (piece.last or piece.seq > held.last)):
            raise RecordError("conflicting_fragment", f"piece {piece.seq} contradicts an earlier one")
        if held.chars + len(fields.text) > MAX_TEXT_CHARS:
            raise RecordError("too_large", f"with piece {piece.seq} the text passes {MAX_TEXT_CHARS} characters")

        size = 2 * len(record.value or b"") + _BYTES_PER_RECORD
        self._held_bytes += size
        self._open.move_to_end(fields.id)
        held.seen[piece.seq], held.early[piece.seq] = content, (fields.text, record)
        held.touched, held.chars, held.size = now, held.chars + len(fields.text), held.size + size
        held.first = fields if piece.seq == 0 else held.first
        held.last = piece.seq if piece.last else held.last
        known = len(held.texts)
        while len(held.texts) in held.early and not held.is_complete:
            text, its_record = held.early.pop(len(held.texts))
            held.texts.append(text)
            held.records.append(its_record)
        if held.is_complete:
            self._end(held)
        return held, "".join(held.texts[known:])

    def evict(self) -> list[OpenDocument]:
        """End the longest silent documents while there are too many."""
        ended = []
        while len(self._open) > self._max_open or self._held_bytes > MAX_HELD_BYTES:
            ended.append(self._end(next(iter(self._open.values()))))
        return ended

    def expire(self, now: float) -> list[OpenDocument]:
        return [
            self._end(held)
            for held in list(self._open.values())
            if now - held.touched >= self._timeout or now - held.opened >= max(MAX_AGE_SECONDS, self._timeout)
        ]

    def _end(self, held: OpenDocument) -> OpenDocument:
        del self._open[held.id]
        self._held_bytes -= held.size
        if held.first:  # else the start may still come, and the rest be replayed
            self._ended[held.id] = {seq: held.seen[seq] for seq in range(len(held.texts))}
            self._remembered += len(held.texts)
        while self._remembered > _MAX_REMEMBERED:
            self._remembered -= len(self._ended.popitem(last=False)[1])
        return held
