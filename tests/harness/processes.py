import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).parents[2]
SKIMTAG = str(Path(sys.executable).with_name("skimtag"))
_given_ports = set()


def free_port():
    """From below the range that the kernel gives to clients, so that a restarted server finds its port again."""
    for port in range(20_000 + os.getpid() % 100 * 100, 32_000, 2):
        with socket.socket() as probe, suppress(OSError):
            if port not in _given_ports:
                probe.bind(("127.0.0.1", port))
                _given_ports.add(port)
                return port
    raise OSError("no free port")


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.1)
    return result


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


def http(port, path, body=None, headers=None):
    """The status and the body; status 0 if nothing answers."""
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    request = urllib.request.Request(f"http://127.0.0.1:{port}{path}", data, headers or {})
    try:
        with urllib.request.urlopen(request, timeout=60) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()
    except OSError:
        return 0, ""


def skimtag(*arguments, stdin=b"", **options):
    done = subprocess.run([SKIMTAG, *map(str, arguments)], input=stdin, capture_output=True, timeout=900, **options)
    done.errors = done.stderr.decode()
    assert "Traceback" not in done.errors, done.errors
    return done


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


class Background:
    """A process in a group of its own, which ends with the block."""

    def __init__(self, *command, **options):
        self._folder = tempfile.TemporaryDirectory()
        self._out, self._log = Path(self._folder.name, "out"), Path(self._folder.name, "log")
        with self._out.open("wb") as out, self._log.open("wb") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=log,
                start_new_session=True,
                **options,
            )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        if error and error[0]:
            print(self.log[-3000:], file=sys.stderr)
        self._folder.cleanup()

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    @property
    def results(self):
        return [json.loads(line) for line in self._out.read_bytes().split(b"\n")[:-1]]

    def stop(self, how=signal.SIGTERM, seconds=10):
        self.process.send_signal(how)
        return self.process.wait(seconds)

    def children(self):
        listings = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for listing in listings for pid in listing.read_text().split()]


class Worker(Background):
    def __init__(self, *arguments, command="worker", **options):
        self.port = free_port()
        super().__init__(SKIMTAG, *command.split(), "--port", self.port, *arguments, **options)

    def ready(self):
        def is_ready():
            assert self.process.poll() is None, self.log
            return http(self.port, "/readyz")[0] == 200

        wait_until(is_ready, "a worker to be ready", 120)
        return self

    def metric(self, name, **labels):
        families = text_string_to_metric_families(http(self.port, "/metrics")[1])
        samples = (sample for family in families for sample in family.samples if sample.name == f"skimtag_{name}")
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def kill_taggers(self):
        taggers = [pid for pid in self.children() if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]
        for pid in taggers:
            os.kill(pid, signal.SIGKILL)
        return len(taggers)
