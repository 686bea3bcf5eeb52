import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from skimtag_streams.cli.arguments import build_parser
from skimtag_streams.settings import FIELDS
from tests.harness.processes import ROOT, SKIMTAG, Background, free_port, http, is_listening, wait_until

pytestmark = pytest.mark.usefixtures("pipelines")
BIN = Path(SKIMTAG).parent


def with_bin(folder=BIN, **variables):
    return {**os.environ, "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", **variables}


def test_the_procfile_runs_the_whole_pipeline_under_honcho(topics, samples):
    port, milter_port = 15_000 + os.getpid() % 90, free_port()
    environment = with_bin(
        SKIMTAG_BROKER=topics.broker.address,
        SKIMTAG_TOPIC_PREFIX=topics.prefix,
        SKIMTAG_MILTER_PORT=str(milter_port),
        PORT=str(port),
    )
    with Background(BIN / "honcho", "start", cwd=ROOT, env=environment) as honcho:
        try:
            wait_until(lambda: all(http(one, "/readyz")[0] == 200 for one in (port, port + 100)), "both workers", 120)
            wait_until(lambda: is_listening(milter_port), "the milter")
            assert http(port, "/v1/documents", samples[1])[0] == 202
            assert topics.read("labels", 1)[0]["labels"] == ["sport"] and topics.read("titles", 1)[0]["title"]
        finally:
            honcho.stop(seconds=20)  # its children have process groups of their own


def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path, samples):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True, capture_output=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--target", site, wheel], check=True
    )
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}, "text": True}
    where = subprocess.check_output([sys.executable, "-c", "import skimtag; print(skimtag.__file__)"], **options)
    assert where.startswith(str(site)) and not (site / "models").exists() and wheel.stat().st_size < 15 * 2**20
    assert len(subprocess.check_output([site / "bin/skimtag", "demo"], **options).splitlines()) == 2 * len(samples)


def test_the_readme_s_examples_run(tmp_path):
    readme = (ROOT / "README.md").read_text().partition("## Use")[2]
    shell, python = (re.search(f"```{language}\n(.*?)```", readme, re.S)[1] for language in ("sh", "python"))
    printed = subprocess.check_output(["bash", "-ec", shell], cwd=tmp_path, env=with_bin(), text=True)
    assert '"labels":["sport"]' in printed and "Subject: " in printed
    printed = subprocess.check_output([sys.executable, "-c", python], text=True)
    assert printed.splitlines() == re.findall(r"  # (.*)", python)


def test_every_command_in_the_manual_and_the_manifests_parses():
    pages = "\n".join(path.read_text() for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")])
    commands = [
        shlex.split(line, comments=True)
        for line in re.findall(
            r"^skimtag ([^|>&\n]*)", "".join(re.findall(r"```sh\n(.*?)```", pages, re.S)).replace("\\\n", ""), re.M
        )
    ]
    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
    commands += [services[name]["command"] for name in ("labeller", "titler")]
    for name in "labeller", "titler":
        deployment = yaml.safe_load((ROOT / f"deploy/kubernetes/{name}.yaml").read_text())
        commands.append(deployment["spec"]["template"]["spec"]["containers"][0]["args"])
    assert len(commands) > 20 and all(build_parser().parse_args(command).run for command in commands)


def test_every_variable_in_the_manual_and_the_manifests_is_a_setting():
    files = [
        ROOT / "README.md",
        ROOT / "Procfile",
        *(ROOT / "docs").glob("*.md"),
        *(ROOT / "deploy").rglob("*.y*ml"),
        ROOT / "deploy/Dockerfile",
    ]
    named = {name.lower() for path in files for name in re.findall(r"SKIMTAG_([A-Z_]+)", path.read_text())}
    assert named - FIELDS.keys() == {"config", "pipelines"}
