"""fastText with skimtag's JSON in and out: `python -m benchmarks.fasttext_peer PREPARATION MODEL FILE`."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fasttext
import msgspec

from benchmarks.common import Record, full_text

_PREFIX = "__label__"


_WORD = re.compile(r"\w+")
# fastText splits at spaces only, so its users part words from punctuation first.
PREPARATIONS: dict[str, Callable[[str], str]] = {
    "words by a regular expression": lambda text: " ".join(_WORD.findall(text.lower())),
    "lower case only": lambda text: text.lower().replace("\n", " "),
}


def train(records: list[Record], preparation: str, scratch: Path) -> Path:
    examples, model = scratch / "fasttext.txt", scratch / f"{preparation}.bin"
    prepare = PREPARATIONS[preparation]
    examples.write_text("".join(f"{_PREFIX}{one['labels'][0]} {prepare(full_text(one))}\n" for one in records))
    fasttext.train_supervised(str(examples), epoch=25, lr=1.0, thread=1, verbose=0).save_model(str(model))
    return model


def label(model: Any, record: Record, preparation: str) -> Record:
    line = PREPARATIONS[preparation](full_text(record))
    ((chance, name),) = model.f.predict(line + "\n", 1, 0.0, "strict")
    name = name.removeprefix(_PREFIX)
    found = {"v": 1, "id": record["id"], "kind": "article", "lang": record["lang"], "labels": [name]}
    return found | {"confidence": {name: round(chance, 3)}, "chars_read": len(line), "chars_total": len(line)}


if __name__ == "__main__":
    loaded = fasttext.load_model(sys.argv[2])
    with Path(sys.argv[3]).open("rb") as lines:
        for one in map(msgspec.json.decode, lines):
            sys.stdout.buffer.write(msgspec.json.encode(label(loaded, one, sys.argv[1])) + b"\n")
