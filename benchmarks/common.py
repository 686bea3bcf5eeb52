"""Corpora, tables and the command line of every benchmark."""

import gzip
import json
import os
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Record = dict[str, Any]
Part = Callable[[Path, Path], None]  # is given the data folder and a scratch folder


def load(data: Path, name: str, split: str | None = None) -> list[Record]:
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = ({key: value for key, value in json.loads(line).items() if key != "html"} for line in lines)
        return [record for record in records if split is None or record["split"] == split]


def full_text(record: Record) -> str:
    return f"{record['title']}\n\n{record['text']}" if record.get("title") else record["text"]


def write_jsonl(path: Path, records: Iterable[Record]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")


def main(*parts: Part) -> None:
    by_name = {part.__name__: part for part in parts}
    parser = ArgumentParser()
    parser.add_argument("data", type=Path, help="the folder of the corpora")
    parser.add_argument("parts", nargs="*", help=f"some of: {', '.join(by_name)}; default: all")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - by_name.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in arguments.parts or by_name:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["SKIMTAG_HOME"] = str(Path(scratch, "home"))
            by_name[name](arguments.data, Path(scratch))
