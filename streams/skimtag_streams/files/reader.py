"""Documents from files, folders and standard input. A bad record is named by file and line, and the rest go on."""

import codecs
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from skimtag_streams.decoding import language_code
from skimtag_streams.errors import RecordError, UsageError
from skimtag_streams.files.encoding import prepared
from skimtag_streams.files.formats import READERS, format_of
from skimtag_streams.files.source import Source
from skimtag_streams.messages import Document
from skimtag_streams.settings import Settings

_LITTER = frozenset({"thumbs.db", "desktop.ini", "__macosx"})


class Located(NamedTuple):
    file: str
    line: int
    document: Document

    @property
    def place(self) -> str:
        return _place(self.file, self.line)


class _File(NamedTuple):
    name: str
    label: str | None = None  # from its folder
    is_mail: bool = False


def _place(file: str, line: int) -> str:
    return ("standard input" if file == "-" else file) + (f", line {line}" if line else "")


class Reader:
    def __init__(
        self,
        paths: Sequence[str],
        settings: Settings,
        refuse: Callable[[str, RecordError], None],
        *,
        wants_labels: bool = False,
    ) -> None:
        self._settings, self._refuse, self._wants_labels = settings, refuse, wants_labels
        try:
            self._lang = language_code(settings.lang or "")
            codecs.lookup(settings.encoding or "utf-8")
        except RecordError as error:
            raise UsageError(str(error).replace("`lang`", "--lang")) from None
        except LookupError as error:
            raise UsageError(f"--encoding: {error}") from None
        for path in paths:
            if path != "-" and not os.access(path, os.R_OK):
                hint = "; for a feed's address, use `skimtag feeds watch`" if "://" in path else ""
                raise UsageError(f"{path}: there is no such file, or it cannot be read{hint}")
        self._files = [
            file for path in paths for file in (_in_folder(Path(path)) if Path(path).is_dir() else [_File(path)])
        ]
        self.on_read: Callable[[int], None] = lambda size: None

    def size(self) -> int | None:
        """Bytes on disk; None if some come from a pipe."""
        paths = [Path(file.name) for file in self._files]
        return sum(path.stat().st_size for path in paths) if all(path.is_file() for path in paths) else None

    def __iter__(self) -> Iterator[Located]:
        for file in self._files:
            try:
                yield from self._read(file)
            except RecordError as error:
                self._refuse(_place(file.name, 0), error)
            except (OSError, EOFError, zlib.error, UnicodeError) as error:
                cause = error.reason if isinstance(error, UnicodeDecodeError) else error
                self._refuse(_place(file.name, 0), RecordError("bad_format", f"cannot be read to its end: {cause}"))

    def _read(self, file: _File) -> Iterator[Located]:
        settings = replace(self._settings, format="eml") if file.is_mail else self._settings
        with open(0 if file.name == "-" else file.name, "rb", closefd=file.name != "-") as raw:
            sample, stream = prepared(raw, settings.encoding, self.on_read)
            if not sample.strip():
                return
            source = Source(file.name, sample, stream, settings, self._wants_labels)
            format = format_of(source)
            label = file.label or (Path(file.name).name.partition(".")[0] if format == "mbox" else None)
            for line, decode in READERS[format](source):
                try:
                    document = decode()
                except RecordError as error:
                    self._refuse(_place(file.name, line), error)
                    continue
                document.kind, document.lang = document.kind or settings.kind, document.lang or self._lang
                if label and document.labels is None:
                    document.labels = [label]
                yield Located(file.name, line, document)


def is_maildir(folder: Path) -> bool:
    return (folder / "cur").is_dir() or ((folder / "new").is_dir() and (folder / "tmp").is_dir())


def maildir_files(root: Path) -> Iterator[tuple[str, Path]]:
    """Each message of a Maildir and of its subfolders, with its folder's name."""
    for folder, inside, _ in os.walk(root):
        path = Path(folder)
        inside[:] = sorted(name for name in inside if name not in ("cur", "new", "tmp"))
        label = "INBOX" if path == root else path.relative_to(root).as_posix().lstrip(".")
        for file in sorted([*path.glob("cur/[!.]*"), *path.glob("new/[!.]*")]):
            if file.is_file():
                yield label, file


def _in_folder(root: Path, label: str | None = None) -> Iterator[_File]:
    if is_maildir(root):
        for name, file in maildir_files(root):
            yield _File(str(file), label or name, is_mail=True)
        return
    for path in sorted(root.iterdir()):
        if path.name.startswith((".", "~$")) or path.name.lower() in _LITTER or path.suffix == ".msf":
            continue
        if path.is_file():
            yield _File(str(path), label)
        elif path.is_dir() and not (label and path.is_symlink()):
            yield from _in_folder(path, label or path.name)
