"""Fetch the transformer from its model hub. Only `setup` does, as it is a large download and titles can do without."""

import hashlib
import http.client
import logging
import os
import tempfile
import urllib.request
from pathlib import Path
from typing import NamedTuple

from skimtag.text.pipelines import find_transformer, transformer_folder
from skimtag_streams.errors import ServiceError

log = logging.getLogger(__name__)


class File(NamedTuple):
    name: str
    size: int
    sha256: str


HUB = "https://huggingface.co"
MODEL, REVISION = "FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
PIECES = File("sentencepiece.bpe.model", 5_069_051, "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865")
WEIGHTS = File("model.safetensors", 1_115_567_652, "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb")
_CHUNK = 2**20


def fetch() -> None:
    """Its folder appears whole or not at all."""
    if find_transformer():
        return
    from skimtag.text.transformer_files import convert

    target, hub = transformer_folder(), (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")
    log.info("fetching %s (1.1 GB, of which 245 MB is kept) into %s; --light skips it", MODEL, target.parent)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".fetch.") as scratch:
            pieces, weights = (_download(hub, file, Path(scratch)) for file in (PIECES, WEIGHTS))
            convert(weights, pieces, made := Path(scratch, "made"))
            if not target.exists():  # another process may have been quicker
                made.rename(target)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise ServiceError(
            f"cannot fetch {MODEL} ({error}). Run `skimtag setup` again, with HF_ENDPOINT set if you have a mirror, "
            f"or copy {target} from another machine"
        ) from error


def _download(hub: str, file: File, folder: Path) -> Path:
    path, digest = folder / file.name, hashlib.sha256()
    timeout = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 30)
    address = f"{hub}/{MODEL}/resolve/{REVISION}/{file.name}"
    with urllib.request.urlopen(address, timeout=timeout) as reply, path.open("wb") as copy:
        while copy.tell() <= file.size and (chunk := reply.read(_CHUNK)):
            digest.update(chunk)
            copy.write(chunk)
    if digest.hexdigest() != file.sha256:
        raise OSError(f"{file.name} came cut short or altered")
    return path
