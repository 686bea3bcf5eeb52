"""fastText with skimtag's JSON in and out: `python -m benchmarks.fasttext_peer MODEL FILE`."""

import sys
from pathlib import Path
from typing import Any

import fasttext
import msgspec

from benchmarks.common import Record, full_text

_PREFIX = "__label__"


def _line(record: Record) -> str:
    return full_text(record).lower().replace("\n", " ")


def train(records: list[Record], scratch: Path) -> Path:
    examples, model = scratch / "fasttext.txt", scratch / "fasttext.bin"
    examples.write_text("".join(f"{_PREFIX}{record['labels'][0]} {_line(record)}\n" for record in records))
    fasttext.train_supervised(str(examples), epoch=10, lr=1.0, thread=1, verbose=0).save_model(str(model))
    return model


def label(model: Any, record: Record) -> Record:
    line = _line(record)
    ((chance, name),) = model.f.predict(line + "\n", 1, 0.0, "strict")
    name = name.removeprefix(_PREFIX)
    found = {"v": 1, "id": record["id"], "kind": "article", "lang": record["lang"], "labels": [name]}
    return found | {"confidence": {name: round(chance, 3)}, "chars_read": len(line), "chars_total": len(line)}


if __name__ == "__main__":
    loaded = fasttext.load_model(sys.argv[1])
    with Path(sys.argv[2]).open("rb") as lines:
        for one in lines:
            sys.stdout.buffer.write(msgspec.json.encode(label(loaded, msgspec.json.decode(one))) + b"\n")
