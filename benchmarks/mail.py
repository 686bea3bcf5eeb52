"""How long the mail filter holds a mail, and whether it leaves the other bytes alone."""

import re
import sys
from email.message import EmailMessage
from pathlib import Path
from statistics import median

from benchmarks.common import header, main, row
from benchmarks.usage import measure
from tests.harness.processes import SKIMTAG, Worker, skimtag

ROUNDS = 9
_SUBJECT = re.compile(rb"^subject[ \t]*:.*\n(?:[ \t].*\n)*", re.I | re.M)
_OURS = re.compile(rb"^(?:subject|x-skimtag-[\w-]+):.*\n(?:[ \t].*\n)*", re.I | re.M)


def _mail(path: Path, subject: str = "", attached: int = 0) -> Path:
    message = EmailMessage()
    message["From"] = "ann@example.org"
    if subject:
        message["Subject"] = subject
    message.set_content("Hi Bob,\n\nCan you sign the roof repair contract today?\n")
    if attached:
        message.add_attachment(bytes(attached), "application", "octet-stream", filename="plans.bin")
    path.write_bytes(message.as_bytes())
    return path


def delay(data: Path, scratch: Path) -> None:
    with Worker() as worker:
        mail_filter = SKIMTAG, "mail", "filter"
        served = *mail_filter, "--service", f"http://127.0.0.1:{worker.ready().port}"
        cases = {
            "Python doing nothing": ((sys.executable, "-c", ""), _mail(scratch / "blank")),
            "has a subject": (mail_filter, _mail(scratch / "titled", "Roof")),
            "no subject, with --service": (served, scratch / "blank"),
            "the same, with a 50 MB attachment": (served, _mail(scratch / "large", attached=50 * 10**6)),
            "no subject, alone": (mail_filter, scratch / "blank"),
        }
        header("mail", "seconds", "peak MB")
        for name, (command, file) in cases.items():
            usages = [measure(*command, stdin=file) for _ in range(ROUNDS)]
            row(name, f"{median(one.seconds for one in usages):.2f}", round(max(one.peak_mb for one in usages)))


def _in_header(pattern: re.Pattern[bytes], raw: bytes) -> bytes:
    """The mail without the header lines that match."""
    end = found.start() + 1 if (found := re.search(rb"\n\r?\n", raw)) else len(raw)
    return pattern.sub(b"", raw[:end]) + raw[end:]


def real_mail(data: Path, scratch: Path) -> None:
    files = sorted(path for path in (data / "mail").rglob("*") if path.is_file())
    unchanged = only_ours = titled = 0
    with Worker() as worker:
        command = "mail", "filter", "--service", f"http://127.0.0.1:{worker.ready().port}"
        for raw in map(Path.read_bytes, files):
            blank = _in_header(_SUBJECT, raw)
            filtered = skimtag(*command, stdin=blank).stdout
            unchanged += blank != raw and skimtag(*command, stdin=raw).stdout == raw
            only_ours += _in_header(_OURS, filtered) == blank
            titled += filtered != blank
    header("files", "with a Subject line", "of those, unchanged", "without it: only our headers differ", "changed")
    having = sum(_in_header(_SUBJECT, raw) != raw for raw in map(Path.read_bytes, files))
    row(len(files), having, unchanged, only_ours, titled)


if __name__ == "__main__":
    main(delay, real_mail)
