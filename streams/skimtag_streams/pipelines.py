"""Fetch the spaCy pipelines, which their makers do not publish on PyPI."""

import http.client
import logging
import shutil
import subprocess
import tempfile
import urllib.request
import zipfile
from collections.abc import Iterable
from pathlib import Path

from skimtag.text.pipelines import PIPELINES, VERSION, find_pipeline, pipeline_folder
from skimtag_streams.errors import ServiceError

log = logging.getLogger(__name__)

RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_TIMEOUT = 600


def fetch(lang: str, releases: str = RELEASES) -> None:
    """Use conda-forge's build if a client for it is installed, as it knows the site's mirrors; else spaCy's own."""
    if find_pipeline(lang):
        return
    name, target = PIPELINES[lang], pipeline_folder(lang)
    log.info("fetching the spaCy pipeline %s into %s", name, target.parent)
    target.parent.mkdir(parents=True, exist_ok=True)
    failures = []
    for source in (_from_conda_forge, lambda name, folder: _from_release(name, folder, releases)):
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".fetch.") as scratch:
            try:
                source(name, Path(scratch, "files"))
                found = next(Path(scratch).rglob(f"{target.name}/config.cfg"), None)
                if found is None:
                    raise OSError("the package has no pipeline in it")
                if not target.exists():  # another process may have been quicker
                    found.parent.rename(target)
                return
            except (OSError, subprocess.SubprocessError, zipfile.BadZipFile, http.client.HTTPException) as error:
                failures.append(str(error))
    raise ServiceError(
        f"cannot fetch {name} ({'; '.join(failures)}). Install it with `python -m spacy download {name}`, "
        f"or copy its folder to {target}"
    )


def fetch_or_warn(langs: Iterable[str] = PIPELINES) -> None:
    for lang in langs:
        try:
            fetch(lang)
        except (ServiceError, OSError) as error:
            log.warning("%s. Until then, titles in that language are the text's first words", error)


def _from_conda_forge(name: str, folder: Path) -> None:
    client = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if client is None:
        raise OSError("no conda client is installed")
    command = [client, "create", "-y", "-p", str(folder), "--override-channels", "-c", "conda-forge", "--no-deps"]
    done = subprocess.run(
        [*command, f"spacy-model-{name}={VERSION}"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT
    )
    if done.returncode:
        raise OSError(f"{Path(client).name} exited with {done.returncode}")


def _from_release(name: str, folder: Path, releases: str) -> None:
    address = f"{releases}/{name}-{VERSION}/{name}-{VERSION}-py3-none-any.whl"
    with tempfile.TemporaryFile() as wheel, urllib.request.urlopen(address, timeout=30) as reply:
        shutil.copyfileobj(reply, wheel)
        zipfile.ZipFile(wheel).extractall(folder)
