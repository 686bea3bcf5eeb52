"""Which offsets may be committed: for each partition, the end of its finished prefix."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Generic, TypeVar

from skimtag_streams.agents.records import Record

Partition = TypeVar("Partition", bound=Hashable)


class Ledger(Generic[Partition]):
    """Records are entered as they are fetched, so one that is dropped on the way holds the offset back.

    Only the order of entry matters: gaps from compaction or transactions need no special case.
    """

    def __init__(self) -> None:
        self._open: defaultdict[Partition, list[Record]] = defaultdict(list)
        self._offsets: dict[Partition, int] = {}

    def enter(self, partition: Partition, record: Record) -> None:
        self._open[partition].append(record)

    def offsets(self) -> dict[Partition, int]:
        """The offset to resume from, for each partition whose first record has finished."""
        for partition, records in self._open.items():
            # Only the last of a run of finished records matters, so one slow record holds no memory behind it.
            following = [*records[1:], None]
            records[:] = [
                one
                for one, after in zip(records, following, strict=False)
                if not (one.finished and after and after.finished)
            ]
            if records and records[0].finished:
                self._offsets[partition] = records.pop(0).origin.offset + 1
        return dict(self._offsets)

    def unfinished(self, partition: Partition) -> int:
        return sum(not record.finished for record in self._open.get(partition, ()))

    def clear(self) -> None:
        for records in self._open.values():
            for record in records:
                record.abandoned = True
        self._open.clear()
        self._offsets.clear()
