import json
import re
import shutil
import subprocess
import time
from urllib.parse import urlencode

import jsonschema
import pytest
from aiohttp.test_utils import make_mocked_request
from playwright.sync_api import expect, sync_playwright

from skimtag_streams.decoding import MAX_RECORD_BYTES
from skimtag_streams.settings import Settings
from skimtag_streams.web.guard import Guard
from tests.conftest import need
from tests.harness.processes import ROOT, Background, Worker, free_port, http, wait_until

GOAL = "The striker scored twice and the football team won the cup final. Fans sang all night."


@pytest.fixture(scope="module")
def demo(pipelines):
    with Worker("--serve", command="demo") as running:
        wait_until(lambda: "titled" in running.log, "the samples")
        yield running


@pytest.mark.parametrize(("path", "status"), [("/v1/label", "200"), ("/v1/title", "200"), ("/v1/documents", "202")])
def test_each_route_answers_as_described(demo, path, status):
    description = json.loads(http(demo.port, "/openapi.json")[1])
    got, body = http(demo.port, path, {"id": "x", "text": GOAL, "kind": "article"})
    schema = description["paths"][path]["post"]["responses"][status]["content"]["application/json"]["schema"]
    assert got == int(status) and json.loads(body)["id"] == "x"
    jsonschema.validate(json.loads(body), {**schema, "components": description["components"]})


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "reason"),
    [
        ("/v1/label", b"{", {}, 400, "bad_json"),
        ("/v1/label", {"text": 5}, {}, 422, "wrong_type"),
        ("/v1/title", {}, {}, 422, "empty"),
        ("/v1/label", b"{}", {"Content-Length": str(MAX_RECORD_BYTES + 1)}, 413, "too_large"),
        ("/v1/documents", {"text": "A."}, {}, 422, "wrong_type"),
        ("/v1/label", None, {}, 405, "method_not_allowed"),
        ("/v1/label", {"text": "A."}, {"Origin": "http://other.test"}, 403, "wrong_origin"),
        ("/v1/overview", None, {"Host": "other.test"}, 403, "wrong_host"),
        ("/metrics", None, {"Host": "other.test"}, 403, "wrong_host"),
    ],
)
def test_refusals_are_clear(demo, path, body, headers, status, reason):
    got, answer = http(demo.port, path, body, headers)
    assert (got, json.loads(answer)["reason"]) == (status, reason)


@pytest.mark.parametrize(
    ("token", "path", "offered", "status"),
    [
        (None, "/v1/label", "", 403),
        ("t", "/v1/label", "Bearer u", 401),
        ("t", "/v1/label", "Bearer t", None),
        (None, "/healthz", "", None),
        ("t", "/metrics", "", None),
    ],
)
def test_off_loopback_the_api_needs_a_token_and_probes_do_not(token, path, offered, status):
    request = make_mocked_request("POST", path, {"Host": "pod.test", "Authorization": offered})
    refusal = Guard(Settings(host="0.0.0.0", token=token))._refuse(request)
    assert getattr(refusal, "status", None) == status


def test_the_rate_is_limited():
    now = [0.0]
    guard, request = (
        Guard(Settings(api_rate=2), lambda: now[0]),
        make_mocked_request("POST", "/v1/label", {"Host": "localhost"}),
    )
    assert [getattr(guard._refuse(request), "status", None) for _ in range(3)] == [None, None, 429]
    now[0] = 0.5
    assert guard._refuse(request) is None


def test_the_page_explains_a_text_follows_the_stream_and_keeps_markup_as_text(demo):
    markup = '<img src=x onerror="document.title=1">'
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=need(shutil.which("chromium"), "Chromium"), args=flags)
        page, problems = browser.new_page(viewport={"width": 360, "height": 800}), []
        page.on("pageerror", lambda error: problems.append(error))
        page.goto(f"http://127.0.0.1:{demo.port}/")
        page.keyboard.press("Tab")
        page.keyboard.insert_text(f"{GOAL} {markup}")
        for key in "Tab", "Tab", "Enter":
            page.keyboard.press(key)
        expect(page.locator("#verdict")).to_contain_text("sport")
        expect(page.locator("#title")).to_contain_text(re.compile("scored twice|won the cup"))
        expect(page.locator("#passages .deciding")).to_contain_text("cup final")
        expect(page.locator("#passages .unread")).to_contain_text(markup)
        http(demo.port, "/v1/documents", {"id": markup, "text": GOAL, "kind": "article"})
        expect(page.locator("#stream")).to_contain_text(markup)
        assert "roof" not in page.locator("#stream").inner_text()  # from a sample mail
        assert (page.locator("img").count(), problems) == (0, [])
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_promtool_passes_the_metrics_the_rules_and_a_test_of_each_alert(demo):
    promtool, folder = need(shutil.which("promtool"), "promtool"), ROOT / "deploy/prometheus"
    subprocess.run([promtool, "check", "metrics"], input=http(demo.port, "/metrics")[1], text=True, check=True)
    subprocess.run([promtool, "check", "config", "prometheus.yml"], cwd=folder, check=True)
    subprocess.run([promtool, "test", "rules", "alerts_test.yml"], cwd=folder, check=True)
    alerts = [line.split()[-1] for line in (folder / "alerts.yml").read_text().splitlines() if "- alert:" in line]
    assert alerts and all(f'"{name}"' in (folder / "alerts_test.yml").read_text() for name in alerts)


def test_prometheus_scrapes_it_and_every_dashboard_query_has_data(demo, tmp_path):
    program, port = need(shutil.which("prometheus"), "Prometheus"), free_port()
    job = {"job_name": "skimtag", "scrape_interval": "1s", "static_configs": [{"targets": [f"127.0.0.1:{demo.port}"]}]}
    (tmp_path / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
    panels = json.loads((ROOT / "deploy/grafana/dashboard.json").read_text())["panels"]

    def has_data(panel):
        query = urlencode({"query": panel["targets"][0]["expr"].replace("$__rate_interval", "1m")})
        status, body = http(port, f"/api/v1/query?{query}")
        return status == 200 and any(one["value"][1] != "NaN" for one in json.loads(body)["data"]["result"])

    def all_have_data():
        http(demo.port, "/v1/documents", {"id": time.time(), "text": GOAL, "kind": "article"})
        return all(map(has_data, panels))

    flags = (
        f"--config.file={tmp_path}/prometheus.yml --storage.tsdb.path={tmp_path} --web.listen-address=127.0.0.1:{port}"
    )
    with Background(program, *flags.split()):
        wait_until(all_have_data, "data in every panel")
