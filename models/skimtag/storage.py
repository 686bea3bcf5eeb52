"""A model on disk: a folder with `model.json` and `arrays.npz`, never a pickle."""

import hashlib
import io
import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skimtag.errors import ModelError

# By kind of model. The older formats of a titles model have networks with fewer inputs, and are read as they are.
FORMAT_VERSIONS = {"labels": 1, "titles": 4, "shortener": 1}
STARTER = Path(__file__).parent / "starter"
MANIFEST = "model.json"
_ARRAYS = "arrays.npz"

Array = NDArray[Any]
StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Stored:
    fields: Mapping[str, Any]
    arrays: Mapping[str, Array]

    def fingerprint(self) -> str:
        digest = hashlib.sha256(json.dumps(self.fields, sort_keys=True).encode())
        for name in sorted(self.arrays):
            digest.update(np.ascontiguousarray(self.arrays[name]).tobytes())
        return digest.hexdigest()[:12]


def pack_words(words: list[str]) -> Array:
    return np.frombuffer("\n".join(words).encode(), dtype=np.uint8)


def unpack_words(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\n") if packed.size else []


def check_replaceable(folder: StrPath) -> None:
    """Refuse to write over anything but an empty folder or a model."""
    path = Path(folder)
    if path.exists() and not (path.is_dir() and {file.name for file in path.iterdir()} <= {MANIFEST, _ARRAYS}):
        raise ModelError(f"{path} holds something other than a model: choose a new or empty folder")


def save(folder: StrPath, kind: str, model: Stored) -> None:
    """Write the model whole, then rename it into place."""
    check_replaceable(folder)
    path = Path(folder).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    manifest = {
        "format": FORMAT_VERSIONS[kind],
        "kind": kind,
        "fingerprint": model.fingerprint(),
        "model": model.fields,
    }
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as scratch:
        fresh = Path(scratch, "new")
        fresh.mkdir()
        with (fresh / _ARRAYS).open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **model.arrays)
            file.flush()
            os.fsync(file.fileno())
        with (fresh / MANIFEST).open("w", encoding="utf-8") as text:
            text.write(json.dumps(manifest, ensure_ascii=False, indent=1) + "\n")
            text.flush()
            os.fsync(text.fileno())
        if path.exists():
            path.rename(Path(scratch, "old"))
        fresh.rename(path)


@contextmanager
def opened(folder: StrPath, kind: str) -> Iterator[Stored]:
    """Yield the stored model. A missing or ill-shaped part met inside the block is a `ModelError` too."""
    path = Path(folder)
    if not (path / MANIFEST).is_file():
        raise ModelError(f"{path} is not a model: it has no {MANIFEST}. Make one with `skimtag train {kind}`")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["format"] > (known := FORMAT_VERSIONS.get(manifest["kind"], 1)):
            raise ModelError(
                f"{path} has model format {manifest['format']}, and this release reads up to {known}: upgrade skimtag"
            )
        if manifest["kind"] != kind:
            raise ModelError(f"{path} is a model for {manifest['kind']}, expected one for {kind}")
        with np.load(io.BytesIO((path / _ARRAYS).read_bytes()), allow_pickle=False) as arrays:
            model = Stored(manifest["model"], dict(arrays))
        if model.fingerprint() != manifest["fingerprint"]:
            raise ValueError("its content does not match its fingerprint")
        yield model
    except (OSError, EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(f"{path} is damaged ({type(error).__name__}: {error}): copy or train it again") from error
