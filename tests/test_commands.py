import csv
import hashlib
import io
import json
import os
import subprocess
import zipfile

import jsonschema
import pytest
from aiohttp import web

from scripts.write_reference import generated
from skimtag.text.pipelines import pipeline_folder
from skimtag_streams import pipelines as fetching
from skimtag_streams.cli.serve import SAMPLES
from skimtag_streams.errors import ServiceError, UsageError
from skimtag_streams.settings import load_settings
from skimtag_streams.web.openapi import json_schemas
from tests.harness.processes import SKIMTAG, jsonl, rows, skimtag
from tests.harness.web import KEY, SerpApi, Server
from tests.test_labels import corpus

pytestmark = pytest.mark.usefixtures("pipelines")


def test_the_demo_labels_and_titles_every_sample_and_keeps_its_state_apart(samples, home):
    done = skimtag("demo")
    labels, titles = ([row for row in rows(done) if field in row] for field in ("labels", "title"))
    assert done.returncode == 0 and not home.exists()
    assert [row["labels"] for row in labels[1:7]] == [
        ["sport"],
        ["disaster"],
        ["economy"],
        ["health"],
        ["science"],
        ["culture"],
    ]
    assert {row["id"] for row in titles if row["title"]} == {sample["id"] for sample in samples}
    for name, messages in ("label", labels), ("title", titles):
        for message in messages:
            jsonschema.validate(message, json_schemas()[name])


@pytest.mark.parametrize("command", ["label", "title", "demo"])
def test_bad_records_are_named_and_the_rest_done_in_order(command):
    lines = [
        b'{"id": 1, "text": "A goal."}',
        b"{broken",
        b'{"text": 5}',
        b'{"text": " "}',
        b'{"id": 2, "text": "A vote."}',
    ]
    done = skimtag(command, "-", stdin=b"\n".join(lines))
    assert done.returncode == 1 and all(f"line {number}:" in done.errors for number in (2, 3, 4))
    assert list(dict.fromkeys(row["id"] for row in rows(done))) == ["1", "2"]


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("label missing.jsonl", "no such file"),
        ("label - --model nowhere", "not a model"),
        ("label - --threshold 2", "--threshold"),
        ("title - --index nowhere.db", "index add"),
        ("title - --search wikipedia", "--contact"),
        ("train labels - --out model", "no record has labels"),
        ("tail labels", "--broker"),
    ],
)
def test_wrong_use_exits_2_with_the_fix(arguments, hint, tmp_path):
    done = skimtag(*arguments.split(), stdin=b'{"text": "A."}', cwd=tmp_path)
    assert done.returncode == 2 and hint in done.errors


def test_a_flag_beats_a_variable_which_beats_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "skimtag.toml").write_text("max-words = 3\nport = 1\npartitions = 9\n")
    settings = load_settings({"max_words": "5"}, {"SKIMTAG_MAX_WORDS": "4", "PORT": "2", "SKIMTAG_EXHAUSTIVE": "true"})
    assert (settings.max_words, settings.port, settings.partitions, settings.exhaustive) == (5, 2, 9, True)
    (tmp_path / "skimtag.toml").write_text("brokr = 'x'")
    with pytest.raises(UsageError, match="try 'broker'"):
        load_settings({}, {})


@pytest.mark.parametrize("method", ["best", "stc"])
def test_train_then_evaluate_labels(method, tmp_path):
    def records(seed):
        return jsonl({"text": text, "labels": labels} for text, labels in zip(*corpus(80, seed), strict=True))

    trained = skimtag(
        "train", "labels", "-", "--out", tmp_path / "m", "--method", method, stdin=records(1) + b'{"text": "A."}'
    )
    assert (
        trained.returncode == 0 and "held out" in trained.errors and "1 of 81 records have no labels" in trained.errors
    )
    (scores,) = rows(
        skimtag("evaluate", "labels", "-", "--model", tmp_path / "m", "--plot", tmp_path / "p.png", stdin=records(2))
    )
    assert scores["micro_f1"] > 0.9 and scores["share_read"] < 0.9 and len(scores["labels"]) == 3
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_title_uses_the_index_without_changing_it_and_never_its_own_text(tmp_path):
    index, mine = tmp_path / "index.db", {"id": "a", "title": "Roof repairs", "text": "We need urgent repairs."}

    def title():
        (row,) = rows(skimtag("title", "-", "--index", index, "--strategy", "catit", "--explain", stdin=jsonl([mine])))
        return row["validated"], row["candidates"][0]["hits"], row["queries"]["sent"]

    assert "1 of 2" in skimtag("index", "add", "-", "--index", index, stdin=jsonl([mine, mine])).errors
    assert title() == (False, 0, 2)
    skimtag("index", "add", "-", "--index", index, stdin=jsonl([{"text": "The urgent repairs are done."}]))
    before = hashlib.sha256(index.read_bytes()).digest()
    assert (title(), title()) == ((True, 1, 4), (True, 1, 0))
    (scores,) = rows(skimtag("evaluate", "titles", "-", "--index", index, "--strategy", "catit", stdin=jsonl([mine])))
    assert (scores["rouge_1"], scores["baselines"]["first_words"]) == (0.5, 0.3333)
    assert hashlib.sha256(index.read_bytes()).digest() == before


def test_mail_stays_private_and_spending_adds_up(monkeypatch):
    monkeypatch.setenv("SKIMTAG_SERPAPI_KEY", KEY)
    texts = {"article": "A public vote.", "email": "My secret illness.", None: "My hidden debts."}
    records = jsonl({"text": text, "kind": kind} for kind, text in texts.items())
    with SerpApi(["a public vote"]) as server:
        flags = ["--search", "serpapi", "--search-url", server.url]
        done = skimtag("title", "-", *flags, stdin=records)
        asked = " ".join(request.query["q"] for request in server.requests)
        assert [row.get("degraded") for row in rows(done)] == [None, "kept_private", "kept_private"]
        assert "vote" in asked and "illness" not in asked and "debts" not in asked
        assert done.errors.count("no stated kind") == 1 and KEY not in done.errors
        (spent,) = rows(skimtag("spend"))
        assert spent["queries"] == len(server.requests) == rows(done)[0]["queries"]["sent"]
        assert spent["cost_usd"] == rows(done)[0]["queries"]["cost_usd"] == pytest.approx(0.025 * spent["queries"])
        skimtag("title", "-", *flags, "--search-emails", stdin=records)
        assert any("illness" in request.query["q"] for request in server.requests)


def test_csv_and_tables_keep_text_as_text():
    record = jsonl([{"id": "=cmd()\x1b[2J", "text": "A goal."}])
    _, row = csv.reader(io.StringIO(skimtag("label", "-", "--output", "csv", stdin=record).stdout.decode()))
    assert row[0].startswith("'=cmd")
    assert b"\x1b" not in skimtag("label", "-", "--output", "table", stdin=record).stdout


@pytest.mark.parametrize("command", ["label", "title"])
def test_a_closed_pipe_ends_the_command_quietly(command, tmp_path):
    (tmp_path / "many.jsonl").write_bytes(SAMPLES.read_bytes().split(b"\n")[0].join([b"\n"] * 3000))
    done = subprocess.run(f"{SKIMTAG} {command} many.jsonl | head -1", shell=True, cwd=tmp_path, capture_output=True)
    assert json.loads(done.stdout)["id"] and done.stderr == b""


def test_doctor_names_each_fix_and_logs_can_be_json(tmp_path):
    done = skimtag("doctor", "--label-model", tmp_path, env={**os.environ, "SKIMTAG_PIPELINES": str(tmp_path)})
    failed = {row["check"]: row["detail"] for row in rows(done) if not row["ok"]}
    assert done.returncode == 1 and "skimtag train" in failed["label model"] and "title model" not in failed
    assert json.loads(skimtag("spend", "--log-format", "json").errors)["level"] == "info"


def test_a_pipeline_is_fetched_from_its_release_when_there_is_no_conda(tmp_path, monkeypatch):
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("en_core_web_sm/en_core_web_sm-3.8.0/config.cfg", "[nlp]")

    async def handle(request):
        is_english = request.path == "/en_core_web_sm-3.8.0/en_core_web_sm-3.8.0-py3-none-any.whl"
        return web.Response(body=wheel.getvalue(), status=200 if is_english else 404)

    monkeypatch.setenv("SKIMTAG_PIPELINES", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("skimtag.text.pipelines.find_spec", lambda name: None)
    with Server(handle) as server:
        fetching.fetch("en", server.url)
        with pytest.raises(ServiceError, match="spacy download"):
            fetching.fetch("fr", server.url)
    assert list(tmp_path.iterdir()) == [pipeline_folder("en")]


def test_the_generated_reference_is_current():
    stale = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run scripts/write_reference.py"


def test_spellings_of_one_label_are_trained_and_scored_as_one(tmp_path):
    names = ["santé", "santé", "santé", "SANTÉ", "sante\u0301", "santé."]
    records = [{"text": "The clinic has doctors.", "labels": [name]} for name in names]
    records += [{"text": "The team won the cup.", "labels": ["sport"]}] * 6
    trained = skimtag("train", "labels", "-", "--out", tmp_path / "m", stdin=jsonl(records))
    assert "with 2 labels" in trained.errors and "'SANTÉ' is taken to be 'santé'" in trained.errors
    (scores,) = rows(skimtag("evaluate", "labels", "-", "--model", tmp_path / "m", stdin=jsonl(records)))
    assert (scores["micro_f1"], sorted(scores["labels"])) == (1.0, ["santé", "sport"])
