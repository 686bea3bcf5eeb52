"""Rewrite the start of a message in a Maildir, safely against a crash and a mail client at work."""

import os
import re
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

_MARK = ".skimtag"


def replace_start(path: Path, old: bytes, new: bytes) -> None:
    """The message gets a new name, since IMAP servers and clients take a name's content to be fixed.

    It is renamed first, and then replaced. Both steps are atomic, so at every moment there is one whole copy, and
    a run after a crash between them finds it still to do. If a client has moved it, the rename fails.
    """
    draft = path.parent.parent / "tmp" / f"skimtag.{secrets.token_hex(8)}"
    draft.parent.mkdir(exist_ok=True)
    try:
        with path.open("rb") as source, draft.open("xb") as copy:
            before = os.fstat(source.fileno())
            os.fchmod(copy.fileno(), before.st_mode)
            with suppress(PermissionError):
                os.fchown(copy.fileno(), before.st_uid, before.st_gid)
            source.seek(len(old))
            copy.write(new)
            shutil.copyfileobj(source, copy)
            copy.flush()
            os.utime(copy.fileno(), ns=(before.st_atime_ns, before.st_mtime_ns))
            os.fsync(copy.fileno())
        target = path.with_name(new_name(path.name, *_sizes(draft)))
        if target.exists():
            raise FileExistsError(f"{target.name} exists")
        path.rename(target)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def new_name(name: str, size: int, wire_size: int) -> str:
    """The same flags, with the sizes that Dovecot keeps in the name brought up to date.

    >>> new_name("1700.M1.host,S=100,W=104:2,RS", 130, 136)
    '1700.M1.host.skimtag,S=130,W=136:2,RS'
    >>> new_name(_, 100, 104)
    '1700.M1.host,S=100,W=104:2,RS'
    """
    base = re.split("[,:]", name, maxsplit=1)[0]
    sizes = {"S": size, "W": wire_size}
    rest = re.sub(r",([SW])=\d+", lambda found: f",{found[1]}={sizes[found[1]]}", name[len(base) :])
    return (base.removesuffix(_MARK) if base.endswith(_MARK) else base + _MARK) + rest


def _sizes(path: Path) -> tuple[int, int]:
    """On disk, and with CRLF line ends."""
    size = path.stat().st_size
    with path.open("rb") as lines:
        return size, size + sum(line.endswith(b"\n") and not line.endswith(b"\r\n") for line in lines)
