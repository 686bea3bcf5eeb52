import asyncio
import base64
import email
import email.policy
import os
import shutil
import smtplib
import subprocess
import tempfile
from email.message import EmailMessage
from pathlib import Path

import dkim
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skimtag_streams.errors import RecordError
from skimtag_streams.mail.abridge import PART_BYTES, abridge
from skimtag_streams.mail.content import mail_document
from skimtag_streams.mail.headers import Headers
from skimtag_streams.mail.rewrite import apply, plan, undo
from skimtag_streams.settings import Settings
from tests.conftest import need
from tests.harness.processes import (
    ROOT,
    SKIMTAG,
    Background,
    Worker,
    free_port,
    is_listening,
    rows,
    skimtag,
    wait_until,
)
from tests.harness.web import Server

HEAD = b"From: ann@example.org\nTo: bob@example.org\n"
BODY = b"\nHi Bob,\n\nCould you send me the revised quote for the roof repairs?\n\nThanks,\nAnn\n"
TITLE = "Revised quote for the roof repairs"


def parsed(mail):
    return email.message_from_bytes(mail, policy=email.policy.default)


@pytest.fixture(scope="module")
def service(pipelines):
    with Worker() as worker:
        yield ["--service", f"http://127.0.0.1:{worker.ready().port}"]


def filtered(mail, *flags):
    done = skimtag("mail", "filter", *flags, stdin=mail)
    assert done.returncode == 0
    return done.stdout


FIELDS = [
    b"From: a@b",
    b"Message-ID: <[odd@@>",
    b"X-Long: one\n\ttwo",
    b"To : \xe9",
    b"Subject:",
    b"subject: Re:\n ",
    b"SUBJECT: (no subject)",
]


@given(
    st.lists(st.sampled_from(FIELDS), min_size=1, max_size=6),
    st.sampled_from([b"\n", b"\r\n"]),
    st.sampled_from([b"", b"From a@b Mon Mar  3 09:00:00 2025\n"]),
    st.binary(max_size=30),
    st.lists(st.sampled_from(["Toit", "été", "\r\nBcc: x@y", "=?utf-8?q?a?=", "\u2028", "\0", "long" * 9]), max_size=9),
)
def test_one_subject_is_set_nothing_else_changes_and_undo_is_exact(fields, newline, envelope, body, parts):
    mail = envelope + b"\n".join([*fields, b"", b""]).replace(b"\n", newline) + body
    headers = Headers.of(mail)
    edited = apply(mail, headers, plan(headers, " ".join(["A", *parts]), ["sport"], Settings()))
    after = Headers.of(edited)

    def others(found):
        return [field.raw for field in found.fields if not field.name.startswith(("subject", "x-skimtag-"))]

    (subject,) = after.all("subject")
    assert others(after) == others(headers) and edited[after.end :] == mail[headers.end :]
    assert subject.raw.isascii() and max(map(len, subject.raw.splitlines())) <= 78
    assert subject.text.removeprefix("Re: ").split() == " ".join(["A", *parts]).replace("\0", " ").split()
    assert edited[after.start : after.end].count(b"\n") == edited[after.start : after.end].count(newline)
    assert undo(edited, after) == mail


def test_a_forged_record_cannot_make_undo_add_a_header():
    forged = base64.b64encode(b"Subject:\nBcc: x@y\n")
    mail = HEAD + b"Subject: Hi\nX-Skimtag-Action: subject-set\nX-Skimtag-Original-Subject: 0 " + forged + b"\n" + BODY
    assert undo(mail, Headers.of(mail)) == mail


def test_the_filter_alone(pipelines):
    result = filtered(HEAD + b"Subject: TR :\n" + BODY)
    assert parsed(result)["Subject"] == f"TR : {TITLE}"
    assert filtered(result) == result
    assert filtered(result, "--undo") == HEAD + b"Subject: TR :\n" + BODY


@pytest.mark.parametrize(
    "mail",
    [
        HEAD + b"Subject: Kept\n" + BODY,
        HEAD + b"Content-Type: application/pkcs7-mime; name=smime.p7m\n\nMIAGCSqG\n",
        HEAD + b"\n-----BEGIN PGP MESSAGE-----\nhQEMA\n",
        HEAD,
        b"not a mail at all",
        b"",
    ],
)
def test_mail_with_a_subject_or_nothing_to_read_is_untouched(service, mail):
    assert filtered(mail, *service) == mail


def test_on_any_failure_the_original_goes_out():
    with Server(lambda request: asyncio.sleep(60)) as stalled:
        failures = [
            ["--service", stalled.url, "--mail-timeout", 0.3],
            ["--service", f"127.0.0.1:{free_port()}"],
            ["--title-model", "/no/such/model"],
            ["--no-such-flag"],
            ["--mail-timeout", "soon"],
        ]
        for flags in failures:
            assert filtered(HEAD + BODY, *flags) == HEAD + BODY


def test_a_dkim_signature_survives_unless_already_verified(service):
    key = subprocess.run(["openssl", "genrsa", "-traditional", "2048"], capture_output=True, check=True).stdout
    public = subprocess.run(["openssl", "rsa", "-pubout", "-outform", "DER"], input=key, capture_output=True).stdout
    mail = (HEAD + BODY).replace(b"\n", b"\r\n")
    signed = dkim.sign(mail, b"s", b"example.org", key, include_headers=[b"from", b"subject"]) + mail

    def is_valid(message):
        return dkim.verify(message, dnsfunc=lambda *_, **__: b"v=DKIM1; p=" + base64.b64encode(public))

    done = skimtag("mail", "filter", *service, stdin=signed)
    assert is_valid(done.stdout) and parsed(done.stdout)["X-Skimtag-Title"] == TITLE and "DKIM" in done.errors
    forced = filtered(signed, "--dkim-verified", *service)
    assert not is_valid(forced) and parsed(forced)["Subject"] == TITLE


def test_side_headers_only_with_a_label(service):
    mail = HEAD + b"X-Skimtag-Label: forged\n\nOur football team won the cup final on penalties.\n"
    result = parsed(filtered(mail, "--headers-only", "--label-header", *service))
    assert (result["Subject"], result.get_all("X-Skimtag-Label")) == (None, ["sport"]) and result["X-Skimtag-Title"]


def test_a_huge_attachment_and_deep_nesting_pass(service):
    huge = EmailMessage()
    huge["From"] = "ann@example.org"
    huge.set_content(BODY.decode())
    huge.add_attachment(bytes(15_000_000), "application", "zip", filename="a.zip")
    deep = (
        HEAD
        + b"".join(b'Content-Type: multipart/mixed; boundary="b%d"\n\n--b%d\n' % (n, n) for n in range(5000))
        + BODY
    )
    assert parsed(filtered(bytes(huge), *service)[:2000])["Subject"] == TITLE
    assert filtered(filtered(deep, *service), "--undo") == deep


@given(st.lists(st.sampled_from([b"\n", b"-", b"\n--b\n", b"text"]), max_size=30))
def test_abridging_keeps_a_small_mail_whole_however_it_is_cut(chunks):
    assert abridge(chunks) == b"".join(chunks)


def test_abridging_keeps_the_text_after_an_attachment():
    kept = abridge([b"--b\n", b"x" * (3 * PART_BYTES), b"\n-", b"-b\n\nText"])
    assert kept.endswith(b"\n--b\n\nText") and len(kept) < PART_BYTES + 20


@pytest.mark.parametrize(
    ("rest", "text"),
    [
        (
            b"Content-Type: text/plain; charset=l1\nContent-Transfer-Encoding: quoted-printable\n\nUn =E9t=\n=E9",
            "Un été",
        ),
        (b"Content-Type: text/plain; charset=x-unheard-of\n\nUn \xc3\xa9t\xc3\xa9", "Un été"),
        (b'Content-Type: text/plain; charset=""\n\nUn \xe9t\xe9', "Un été"),
        (b"Content-Type: text/plain; format=flowed; delsp=yes\n\nUn lo \nng mot", "Un long mot"),
        (b"Content-Type: text/html\n\n<style>p{}</style><div>New</div><blockquote>Old</blockquote>", "New\n\n> Old"),
        (b"Content-Type: application/pdf; name*=utf-8''%C3%A9t%C3%A9.pdf\n\n%PDF", "(See attached file: été.pdf)"),
        (
            b"Content-Type: message/rfc822\n\nSubject: Inner\n\nText",
            "---------- Forwarded message ----------\nSubject: Inner\n\nText",
        ),
    ],
)
def test_the_text_of_a_mail(rest, text):
    assert mail_document(HEAD + rest).text == text


def test_an_empty_mail_is_refused():
    with pytest.raises(RecordError, match="no subject"):
        mail_document(HEAD + b"\n")


def test_maildir_dry_run_apply_and_undo(service, tmp_path):
    blank = HEAD + BODY
    files = {
        f"cur/1.M1.h,S={len(blank)}:2,RS": blank,
        ".Work/new/2.M2.h": blank,
        "cur/3.M3.h:2,": HEAD + b"Subject: Kept\n" + BODY,
    }
    for name, content in files.items():
        (tmp_path / "box" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "box" / name).write_bytes(content)
        os.utime(tmp_path / "box" / name, (1e9, 1e9))

    def run(*flags):
        listed = rows(skimtag("mail", "maildir", tmp_path / "box", *service, *flags))
        found = [path for path in (tmp_path / "box").rglob("*") if path.is_file()]
        assert {path.stat().st_mtime for path in found} == {1e9}
        return [row["subject"] for row in listed], {
            str(path.relative_to(tmp_path / "box")): path.read_bytes() for path in found
        }

    assert run() == ([TITLE] * 2, files)
    _, changed = run("--apply")
    name = next(name for name in changed if name.endswith(":2,RS"))
    assert parsed(changed[name])["Subject"] == TITLE and f"S={len(changed[name])}:" in name
    assert run("--apply") == ([], changed)
    assert run("--undo")[1] == files


def test_the_manual_s_procmail_recipe(service, tmp_path):
    recipe = (ROOT / "docs/mail.md").read_text().split("```procmail\n")[1].split("```")[0]
    recipe = recipe.replace("skimtag", SKIMTAG).replace("http://127.0.0.1:6066", service[1])
    (tmp_path / "rc").write_text(f"SHELL=/bin/sh\n{recipe}\n:0\n{tmp_path}/box/\n")
    subprocess.run([need(shutil.which("procmail"), "procmail"), "-m", tmp_path / "rc"], input=HEAD + BODY, check=True)
    (delivered,) = (tmp_path / "box/new").iterdir()
    assert parsed(delivered.read_bytes())["Subject"] == TITLE


@pytest.fixture
def postfix():
    """Yields the milter's port, and a function that sends a mail and returns it as delivered."""
    program = need(os.geteuid() == 0 and shutil.which("postfix"), "Postfix, and root to start it")
    smtp_port, milter_port = free_port(), free_port()
    recipe = (
        (ROOT / "docs/mail.md").read_text().split("```postfix\n")[1].split("```")[0].replace("8894", str(milter_port))
    )
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        root.chmod(0o755)
        for name, owner in ("etc", "root"), ("queue", "root"), ("data", "postfix"), ("mail", "nobody"):
            (root / name).mkdir()
            shutil.chown(root / name, owner)
        (root / "etc/main.cf").write_text(
            f"compatibility_level = 3.6\nqueue_directory = {root}/queue\ndata_directory = {root}/data\n"
            f"maillog_file = {root}/log\nmaillog_file_prefixes = {root}\nmyhostname = mail.test\nmydestination =\n"
            "inet_interfaces = 127.0.0.1\ninet_protocols = ipv4\nsmtpd_peername_lookup = no\nalias_maps =\n"
            f"default_transport = error\nvirtual_mailbox_domains = example.org\nvirtual_mailbox_base = {root}/mail\n"
            f"virtual_mailbox_maps = static:box/\n"
            f"virtual_uid_maps = static:65534\nvirtual_gid_maps = static:65534\n{recipe}"
        )
        (root / "etc/master.cf").write_text(
            f"127.0.0.1:{smtp_port} inet n - n - - smtpd\ncleanup unix n - n - 0 cleanup\nqmgr unix n - n 300 1 qmgr\n"
            "rewrite unix - - n - - trivial-rewrite\nbounce unix - - n - 0 bounce\ndefer unix - - n - 0 bounce\n"
            "trace unix - - n - 0 bounce\nproxymap unix - - n - - proxymap\nvirtual unix - n n - - virtual\n"
            "anvil unix - - n - 1 anvil\nerror unix - - n - - error\npostlog unix-dgram n - n - 1 postlogd\n"
        )

        def deliver(*mails):
            with smtplib.SMTP("127.0.0.1", smtp_port, local_hostname="test") as client:
                for mail in mails:
                    client.sendmail("ann@example.org", ["bob@example.org"], mail.replace(b"\n", b"\r\n"))
                    (path,) = wait_until(lambda: list(root.glob("mail/box/new/*")), "delivery")
                    yield parsed(path.read_bytes())
                    path.unlink()

        subprocess.run([program, "-c", root / "etc", "start"], check=True)
        try:
            wait_until(lambda: is_listening(smtp_port), "Postfix")
            yield milter_port, deliver
        finally:
            subprocess.run([program, "-c", root / "etc", "stop"], check=False)


def test_postfix_delivers_with_a_subject_and_also_when_the_milter_is_down(postfix, pipelines):
    port, deliver = postfix
    french = HEAD + b"Subject:\nSubject: (sans objet)\n\n" + "Je voudrais un relevé d'identité bancaire.\n".encode()
    with Background(SKIMTAG, "mail", "milter", "--port", port) as milter:
        wait_until(lambda: is_listening(port), "the milter")
        delivered = list(
            deliver(HEAD + BODY, HEAD + b"Subject: Kept\n" + BODY, french, HEAD + BODY + b"-- \n" + b"Sig\n" * 100_000)
        )
        assert [mail.get_all("Subject") for mail in delivered] == [
            [TITLE],
            ["Kept"],
            ["Relevé d'identité bancaire"],
            [TITLE],
        ]
        assert milter.stop() == 0 and "roof" not in milter.log
    (unchanged,) = deliver(HEAD + BODY)
    assert unchanged["Subject"] is None and "roof repairs" in unchanged.get_content()
