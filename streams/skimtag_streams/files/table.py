"""CSV and TSV, as spreadsheets and scripts save them."""

import ast
import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from skimtag_streams.decoding import MAX_RECORD_BYTES, checked
from skimtag_streams.errors import RecordError
from skimtag_streams.files.columns import chosen_names, find_columns
from skimtag_streams.files.encoding import as_text, lines
from skimtag_streams.files.source import Records, Source, failing
from skimtag_streams.messages import Document, Input

_SEPARATORS = ",;\t|"
_ROWS_BEFORE_HEADER = 20
_ROWS_TO_JUDGE_LABELS = 1000
_NOTHING = frozenset({"", "NULL", "null", "NaN", "nan", "NA", "N/A", "#N/A", "None", "\\N"})

csv.field_size_limit(MAX_RECORD_BYTES)


@dataclass(frozen=True)
class Layout:
    separator: str
    header_line: int
    header: list[str]
    columns: dict[str, int]
    quoted: bool


def find_layout(source: Source) -> Layout | None:
    """The header is the early line that names the most known columns."""
    sample = source.sample.decode(errors="surrogateescape").split("\n")
    given = (source.settings.separator or "").replace("\\t", "\t").replace("tab", "\t")[:1]
    layouts = []
    for number, line in enumerate(sample[:_ROWS_BEFORE_HEADER], 1):
        for separator in given or _SEPARATORS:
            with suppress(csv.Error, StopIteration):
                header = [
                    _cell(name, "") for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                ]
                columns = find_columns(header, source.settings, wants_labels=source.wants_labels)
                if columns.keys() & {"text", "title"}:
                    quoted = separator != "\t" or _quotes_are_csv(sample[number:-1])
                    layouts.append(Layout(separator, number, header, columns, quoted))
    return max(
        layouts, key=lambda layout: (len(layout.columns), len(layout.header) > 1, -layout.header_line), default=None
    )


def _quotes_are_csv(sample: list[str]) -> bool:
    """Many TSV files quote nothing, so a cell may simply start with a quotation."""
    try:
        list(csv.reader((line + "\n" for line in sample), delimiter="\t", strict=True))
    except csv.Error as error:
        return "end of data" in str(error)
    return True


def table(source: Source) -> Records:
    layout = find_layout(source)
    missing = [
        name for field, name in chosen_names(source.settings).items() if not layout or field not in layout.columns
    ]
    if missing and (source.wants_labels or missing != [source.settings.label_column]):
        raise RecordError("bad_format", f"no header has a column {missing[0]!r}")
    if layout is None:
        raise RecordError(
            "bad_format", "no header names the text's column: call it `text`, or name it with --text-column"
        )
    if "text" not in layout.columns and len(list(filter(None, layout.header))) > len(layout.columns) + 1:
        raise RecordError("bad_format", "there is a title column but none for the text: name it with --text-column")
    rows = _rows(islice(lines(source.stream), layout.header_line, None), layout)
    separator = source.settings.label_separator
    if "labels" in layout.columns and separator is None:
        first = list(islice(rows, _ROWS_TO_JUDGE_LABELS))
        at = layout.columns["labels"]
        separator = _label_separator(
            {_cell(row[at], "") for _, row in first if isinstance(row, list) and len(row) > at}
        )
        rows = chain(first, rows)
    for number, row in rows:
        yield number, partial(_document, row, layout, separator or "none") if isinstance(row, list) else failing(row)


def _rows(raw: Iterable[bytes], layout: Layout) -> Iterator[tuple[int, list[str] | RecordError]]:
    reader = csv.reader(
        (line.decode(errors="surrogateescape") for line in raw),
        delimiter=layout.separator,
        quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        number = layout.header_line + reader.line_num + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            last = layout.header_line + reader.line_num
            yield number, RecordError("bad_format", f"the row is badly quoted or too large, up to line {last}: {error}")
        else:
            if (
                any(cell.strip("\x1a \t\u00a0") for cell in row)
                and [_cell(cell, "").lstrip("\ufeff") for cell in row] != layout.header
            ):
                yield number, row


def _cell(cell: str, unreadable: str | None = None) -> str:
    try:
        return (cell if cell.isascii() else as_text(cell.encode(errors="surrogateescape"))).strip()
    except RecordError:
        if unreadable is None:
            raise
        return unreadable


def _document(row: list[str], layout: Layout, label_separator: str) -> Document:
    if any(cell.strip() for cell in row[len(layout.header) :]) or len(row) <= layout.columns.get("text", 0):
        raise RecordError(
            "bad_format", f"the row has {len(row)} cells, and the header {len(layout.header)}: check its quotes"
        )
    cells = {field: _cell(row[at]).replace("\r\n", "\n") for field, at in layout.columns.items() if at < len(row)}
    cells = {field: cell for field, cell in cells.items() if cell not in _NOTHING}
    id = re.sub(r"^(\d+)[.,]0+$", r"\1", cells.get("id", ""))
    document = checked(Input(id, cells.get("text"), cells.get("title"), cells.get("lang"), cells.get("kind")))
    if "labels" in cells:
        document.labels = _labels(cells["labels"], label_separator)
    return document


def _labels(cell: str, separator: str) -> list[str]:
    names = [cell] if separator == "none" else cell.split(separator)
    if cell.startswith("[") and cell.endswith("]"):  # as pandas writes a list
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            names = [str(name) for name in ast.literal_eval(cell)]
    return list(dict.fromkeys(filter(None, map(str.strip, names))))


def _label_separator(cells: set[str]) -> str:
    """A comma may be part of a name, as in "Crime, law and justice": it separates only if the parts recombine."""
    cells = {cell for cell in cells if not cell.startswith("[")}
    for separator in "|;\n":
        if any(separator in cell for cell in cells):
            return separator
    parts = [part for cell in cells for part in set(_labels(cell, ","))]
    if len(parts) > len(set(parts)):
        return ","
    if any("," in cell for cell in cells):
        raise RecordError(
            "bad_format", "a comma in a label cell may or may not part two labels: give --label-separator , or none"
        )
    return "|"
