import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from platformdirs import user_cache_path

from skimtag.text.pipelines import PIPELINES, find_pipeline, find_transformer
from skimtag_streams.cli.serve import SAMPLES
from tests.harness.kafka import Broker, Topics
from tests.harness.processes import Background, free_port, http, is_listening, wait_until

settings.register_profile("quick", max_examples=150, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def need(found, what):
    """CI has everything, so there a missing part is a failure."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


@pytest.fixture(scope="session", autouse=True)
def clean_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SKIMTAG_") or name == "PORT"]:
            if name != "SKIMTAG_PIPELINES":
                patch.delenv(name)
        patch.setenv("SKIMTAG_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SKIMTAG_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def pipelines():
    need(all(map(find_pipeline, PIPELINES)), "the spaCy pipelines: run `skimtag setup`")


@pytest.fixture(scope="session")
def transformer(pipelines):
    need(find_transformer(), "the transformer: run `skimtag setup`")


@pytest.fixture(scope="session")
def samples():
    return [json.loads(line) for line in SAMPLES.read_text().splitlines()]


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    need(all(map(shutil.which, ("java", "mvn", "openssl"))), "Java, Maven and OpenSSL, to run Kafka")
    running = Broker(tmp_path_factory.mktemp("kafka"))
    yield running
    running.close()


@pytest.fixture
def topics(broker):
    return Topics(broker)


@pytest.fixture
def redis(tmp_path):
    port = free_port()
    with Background(
        need(shutil.which("redis-server"), "redis-server"), "--port", port, "--bind", "127.0.0.1", "--dir", tmp_path
    ):
        wait_until(lambda: is_listening(port), "Redis")
        yield f"redis://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def opensearch():
    installed = user_cache_path("skimtag") / "opensearch-3.5.0"
    need(installed.is_dir(), f"OpenSearch from conda-forge in {installed}")
    port = free_port()
    with tempfile.TemporaryDirectory() as scratch:
        # It refuses to run as root, so it gets a copy that an ordinary user can reach and write to.
        root = Path(scratch, "home")
        shutil.copytree(next(installed.rglob("bin/opensearch-env")).resolve().parents[1], root)
        shutil.copytree(installed / "lib/jvm", root / "jdk", ignore_dangling_symlinks=True, dirs_exist_ok=True)
        for name in "plugins", "logs":
            (root / name).mkdir(exist_ok=True)
        user = {"user": "nobody"} if os.geteuid() == 0 else {}
        for path in [Path(scratch), *Path(scratch).rglob("*")] if user else []:
            shutil.chown(path, "nobody")
        options = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "PATH": "/usr/bin:/bin",
            "OPENSEARCH_JAVA_HOME": str(root / "jdk"),
            "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m",
        }
        flags = [f"-E{name}={value}" for name, value in options.items()]
        with Background(root / "bin/opensearch", *flags, cwd=root, env=environment, **user) as server:

            def is_up():
                assert server.process.poll() is None, server.log
                return http(port, "/_cluster/health?wait_for_status=yellow")[0] == 200

            wait_until(is_up, "OpenSearch", 180)
            yield f"http://127.0.0.1:{port}"
