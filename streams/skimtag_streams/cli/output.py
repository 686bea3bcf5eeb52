"""Results on standard output: a table on a terminal, JSON Lines in a pipe, or CSV."""

import csv
import io
import json
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from skimtag_streams.logs import printable
from skimtag_streams.messages import encode
from skimtag_streams.settings import Settings

Row = Mapping[str, Any]


class Column(NamedTuple):
    name: str
    width: int  # in a table; 0 leaves it to CSV alone
    value: Callable[[Row], Any] | None = None


def _read(row: Row) -> str:
    return f"{row['chars_read'] / row['chars_total']:.0%}" if row["chars_total"] else ""


def summary(row: Row) -> str:
    """Any message, in a few words."""
    if "labels" in row and "sentences_read" in row:
        labels = ", ".join(f"{label} ({row['confidence'][label]:.0%})" for label in row["labels"]) or "no label"
        sentences = f"{row['sentences_read']} sentence" + "s" * (row["sentences_read"] != 1)
        return f"label  {labels}, after {sentences}" + (f", {_read(row)} of the text" if _read(row) else "")
    if "queries" in row:
        checked = "confirmed" if row["validated"] else row["degraded"].replace("_", " ")
        return f"title  {row['title']}  [queries: {row['queries']['sent']}, {checked}]"
    if "origin" in row:
        return "dead letter  {topic}:{partition}:{offset}  ".format(**row["origin"]) + str(row["detail"])
    return "deleted" if row.get("deleted") else str(row.get("title") or row.get("text") or "")[:200]


_ID, _KIND, _LANG = Column("id", 24), Column("kind", 0), Column("lang", 4)
LABEL_COLUMNS = (
    _ID, _KIND, _LANG,
    Column("labels", 24, lambda row: "|".join(row["labels"])),
    Column("confidence", 10, lambda row: "|".join(map(str, row["confidence"].values()))),
    Column("sentences_read", 14), Column("read", 4, _read), Column("model", 0), Column("degraded", 1),
)  # fmt: skip
TITLE_COLUMNS = (
    _ID, _KIND, _LANG,
    Column("queries", 7, lambda row: row["queries"]["sent"]),
    Column("cost_usd", 0, lambda row: row["queries"]["cost_usd"]),
    Column("validated", 9), Column("degraded", 0), Column("model", 0), Column("title", 1),
)  # fmt: skip
STREAM_COLUMNS = (_ID, Column("kind", 7), _LANG, Column("result", 1, summary))


class Output:
    def __init__(self, settings: Settings, columns: Sequence[Column]) -> None:
        self.form = settings.output or ("table" if sys.stdout.isatty() else "jsonl")
        self._columns = [column for column in columns if column.width or self.form == "csv"]
        self._write = sys.stdout.buffer.write
        self._started = False

    def write(self, value: Any) -> None:
        if self.form == "jsonl":
            self._write(encode(value) + b"\n")
        else:
            self._write_row(json.loads(encode(value)))

    def write_json(self, line: bytes) -> None:
        if self.form == "jsonl":
            self._write(line + b"\n")
        else:
            self._write_row(json.loads(line))

    def note(self, text: str) -> None:
        """A line under a table's row."""
        if self.form == "table":
            self._write(f"    {printable(text)}\n".encode())

    def flush(self) -> None:
        sys.stdout.buffer.flush()

    def _write_row(self, row: Row) -> None:
        line = self._csv_line if self.form == "csv" else self._table_line
        if not self._started:
            self._started = True
            # Without the byte order mark, Excel reads UTF-8 as Windows-1252.
            self._write((("\ufeff" if self.form == "csv" else "") + line([one.name for one in self._columns])).encode())
        self._write(line([one.value(row) if one.value else row.get(one.name) for one in self._columns]).encode())
        if self.form == "table":
            self.flush()

    def _table_line(self, values: list[Any]) -> str:
        *cells, last = (printable("" if value is None else str(value)) for value in values)
        roomy = shutil.get_terminal_size().columns > 140
        widths = [column.width * (2 if roomy and column is _ID else 1) for column in self._columns]
        fitted = (
            cell.ljust(width) if len(cell) <= width else "…" + cell[1 - width :]
            for cell, width in zip(cells, widths, strict=False)
        )
        return "  ".join([*fitted, last]).rstrip() + "\n"

    def _csv_line(self, values: list[Any]) -> str:
        line = io.StringIO()
        # A spreadsheet runs a cell that starts like a formula; quotes keep it from splitting one at a ";".
        safe = (
            f"'{value}" if isinstance(value, str) and value.lstrip()[:1] in tuple("=+-@") else value for value in values
        )
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(
            printable(one) if isinstance(one, str) else one for one in safe
        )
        return line.getvalue()
