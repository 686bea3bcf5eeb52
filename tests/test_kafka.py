import base64
import json
import os
import signal
import threading
import time

import pytest
from kafka.admin import ScramMechanism, UserScramCredentialUpsertion

from skimtag import SequentialClassifier
from skimtag_streams.decoding import MAX_RECORD_BYTES
from skimtag_streams.search.backend import Own
from skimtag_streams.search.fts import FtsIndex
from tests.harness.faults import FAULTS, Storm
from tests.harness.kafka import PASSWORD, Topics
from tests.harness.processes import SKIMTAG, Background, free_port, http, jsonl, rows, skimtag, wait_until
from tests.harness.web import Wikipedia

GOAL = "The striker scored twice and the football team won the cup final. "


def test_two_workers_give_the_labels_of_the_command_and_metrics_agree(topics, samples, pipelines):
    records = [{**sample, "id": f"{sample['id']}-{n}", "meta": {"n": n}} for n in range(4) for sample in samples]
    with topics.worker() as one, topics.worker() as two:
        one.ready(), two.ready()
        time.sleep(3)  # the first worker learns of the second at its next heartbeat
        assert skimtag("send", "-", *topics.flags, stdin=jsonl(records)).returncode == 0
        labels = rows(skimtag("tail", "labels", "--count", len(records), *topics.flags))
        titles = rows(skimtag("tail", "titles", "--count", len(records), *topics.flags))
        expected = rows(skimtag("label", "-", stdin=jsonl(records)))
        assert sorted(labels, key=str) == sorted(expected, key=str)
        assert all(title["title"] and "n" in title["meta"] for title in titles)

        def total(name, **which):
            return one.metric(name, **which) + two.metric(name, **which)

        wait_until(lambda: total("queries_per_title_count") == len(titles), "the last receipt")
        assert 0 < one.metric("sentences_read_count") < len(records)
        assert total("sentences_read_sum") == sum(label["sentences_read"] for label in labels)
        assert total("search_queries_total") == sum(title["queries"]["sent"] for title in titles) > 0
        assert total("search_cache_hits_total") == sum(title["queries"]["cached"] for title in titles)
        assert (one.stop(), two.stop()) == (0, 0)
    assert topics.committed("labeller") == topics.committed("titler") == len(records)


def test_bad_records_become_dead_letters_and_the_rest_go_on(broker):
    topics = Topics(broker, limits={"labels": 50_000})
    fat = {"id": "fat", "text": GOAL, "meta": "x" * 60_000}
    bad = [b'{"text": ', b'{"text": 5}', b"{}", b'{"text": "\xff\xfe"}', b"x" * (MAX_RECORD_BYTES + 1), fat]
    topics.put("articles", [one for n, record in enumerate(bad) for one in (record, {"id": n, "text": GOAL})])
    with topics.worker("--only", "labels") as worker:
        letters = {letter["reason"]: letter for letter in topics.read("dead-letters", len(bad))}
        assert letters.keys() == {"bad_json", "wrong_type", "empty", "bad_encoding", "too_large", "result_rejected"}
        assert base64.b64decode(letters["bad_json"]["original"]) == bad[0]
        assert letters["too_large"]["truncated"]
        assert sorted(label["id"] for label in topics.read("labels", len(bad))) == list("012345")
        wait_until(lambda: topics.committed("labeller") == 2 * len(bad), "the commit")
        assert worker.metric("dead_letters_total") == len(bad)


def test_replay_filters_by_reason_and_does_not_loop(topics):
    topics.put("articles", [b"{broken", b"{}"])

    def replay(*flags):
        return [(row["reason"], row["outcome"]) for row in rows(skimtag("replay", *topics.flags, *flags))]

    with topics.worker("--only", "labels"):
        topics.read("dead-letters", 2)
        assert sorted(replay("--dry-run")) == [("bad_json", "would be sent"), ("empty", "would be sent")]
        assert replay("--reason", "empty") == [("empty", "sent")]
        assert sorted(letter["replays"] for letter in topics.read("dead-letters", 3)) == [0, 0, 1]
        assert replay() == [("bad_json", "sent")]
        topics.read("dead-letters", 4)
        assert replay() == []
        assert len(replay("--again", "--dry-run")) == 2
    assert len({record.key for record in topics.records("dead-letters")}) == 2


def test_compressed_transactional_and_raw_mail_input_is_read(topics):
    for codec in "gzip", "snappy", "lz4", "zstd":
        topics.put("articles", [{"id": codec, "text": GOAL * 20}], compression_type=codec)
    with topics.producer(transactional_id=topics.prefix) as producer:
        producer.init_transactions()
        for id, end in ("aborted", producer.abort_transaction), ("committed", producer.commit_transaction):
            producer.begin_transaction()
            producer.send(topics.prefix + "articles", json.dumps({"id": id, "text": GOAL}).encode(), b"k").get(30)
            end()
    topics.put("emails", [b"From: a@example.org\r\nMessage-ID: <raw>\r\n\r\n" + GOAL.encode()])
    with topics.worker("--only", "labels") as worker:
        assert {label["id"] for label in topics.read("labels", 6)} == {
            "gzip",
            "snappy",
            "lz4",
            "zstd",
            "committed",
            "raw",
        }
        wait_until(lambda: worker.metric("commits_total") and not worker.metric("consumer_lag_messages"), "no lag")


def test_fragments_get_an_early_label_and_survive_a_kill(topics, pipelines):
    first = {"id": "live", "seq": 0, "text": GOAL * 2, "kind": "article"}
    with topics.worker() as worker:
        topics.put("fragments", [first])
        (early,) = topics.read("labels", 1)
        assert (early["labels"], early["chars_total"]) == (["sport"], None)
        worker.ready()
        assert topics.read("titles") == []
        worker.stop(signal.SIGKILL)
    topics.put("fragments", [{"id": "live", "seq": 1, "text": "Fans sang all night.", "last": True}])
    with topics.worker():
        (title,) = topics.read("titles", 1)
        assert title["title"] and title["degraded"] != "incomplete"
        wait_until(lambda: topics.committed("titler") == 2, "the commit")
    assert topics.read("dead-letters") == []


def test_a_correction_wins_and_a_tombstone_passes_on_and_leaves_the_index(topics, home, pipelines):
    versions = [{"id": "a", "text": GOAL}, {"id": "a", "text": "The central bank raised interest rates."}]
    topics.put("articles", [*versions, {"id": "b", "text": "A zeppelin landed."}, ("b", None)])
    with topics.worker():
        topics.read("titles", 4), topics.read("labels", 4)
    for topic in "labels", "titles":
        latest = {record.key: record.value for record in topics.records(topic)}
        assert latest[b"article:b"] is None
        assert (b"economy" if topic == "labels" else b"rates") in latest[b"article:a"]
    corpus = FtsIndex(home / "index.db").corpus("en", ["zeppelin", "striker", "bank"], Own())
    assert corpus == (1, {"zeppelin": 0, "striker": 0, "bank": 1})


def test_a_new_model_is_picked_up_and_a_broken_one_refused(topics, tmp_path):
    def train(label):
        SequentialClassifier().fit([GOAL, "Rates rose."] * 3, [label, "other"] * 3).save(tmp_path / "model")

    def label_of(id):
        topics.put("articles", [{"id": id, "text": GOAL}])
        return next(label for label in topics.read("labels", id) if label["id"] == str(id))

    train("old")
    with topics.worker("--only", "labels", "--label-model", tmp_path / "model") as worker:
        old = label_of(1)
        train("new")
        wait_until(lambda: worker.metric("model_reloads_total", outcome="loaded"), "the new model")
        new = label_of(2)
        (tmp_path / "model/arrays.npz").write_bytes(b"broken")
        wait_until(lambda: "keeping the current model" in worker.log, "the refusal")
        assert (old["labels"], new["labels"], label_of(3)["model"]) == (["old"], ["new"], new["model"])
        assert old["model"] != new["model"]


def test_a_stalled_search_degrades_titles_and_leaves_labels_alone(topics, samples, pipelines):
    articles = [sample for sample in samples if sample["kind"] == "article"]
    search = ["--search", "wikipedia", "--contact", "ops@example.org", "--search-rate", 0, "--search-deadline", 6]
    with Wikipedia(latency=600) as stalled, topics.worker(*search, "--search-url", stalled.url) as worker:
        worker.ready()
        topics.put("articles", articles)
        topics.read("labels", len(articles))
        titles = topics.read("titles", len(articles))
    assert max(one.timestamp for one in topics.records("labels")) < min(
        one.timestamp for one in topics.records("titles")
    )
    assert all(title["title"] and title["degraded"].startswith("search_") for title in titles)


def test_health_fails_while_the_broker_is_frozen_and_a_stop_is_still_quick(topics):
    with topics.worker("--only", "labels", "--stall-seconds", 3) as worker:
        assert http(worker.ready().port, "/healthz")[0] == 200
        freezing = threading.Thread(target=topics.broker.freeze, args=[14])
        freezing.start()
        try:
            wait_until(lambda: http(worker.port, "/healthz")[0] == 503, "a failing probe", 12)
            assert worker.stop(seconds=10) == 0
        finally:
            freezing.join()


@pytest.mark.parametrize("mechanism", [None, "PLAIN", "SCRAM-SHA-256"])
def test_tls_and_sasl_work_in_commands_and_workers(topics, mechanism, monkeypatch):
    broker = topics.broker
    with broker.admin() as admin:
        admin.alter_user_scram_credentials(
            [UserScramCredentialUpsertion("desk", ScramMechanism.SCRAM_SHA_256, PASSWORD)]
        )
    flags = ["--broker", f"127.0.0.1:{broker.sasl_port if mechanism else broker.tls_port}", "--broker-ca", broker.ca]
    flags += ["--sasl-user", "desk", "--sasl-mechanism", mechanism] if mechanism else []
    monkeypatch.setenv("SKIMTAG_SASL_PASSWORD", PASSWORD)
    with topics.worker("--only", "labels", *flags):
        skimtag("send", "-", "--kind", "article", *topics.flags, *flags, stdin=jsonl([{"text": GOAL}]))
        (label,) = rows(skimtag("tail", "labels", "--count", 1, "--idle", 60, *topics.flags, *flags))
    assert label["labels"] == ["sport"]


def test_a_connection_problem_gets_one_clear_line(broker):
    sasl = [
        f"127.0.0.1:{broker.sasl_port}",
        "--broker-ca",
        broker.ca,
        "--sasl-user",
        "desk",
        "--sasl-password",
        "wrong-one",
    ]
    cases = {
        "cannot connect": [f"127.0.0.1:{free_port()}"],
        "password": sasl,
        "certificate": [f"127.0.0.1:{broker.tls_port}", "--broker-tls"],
    }
    workers = {cause: Background(SKIMTAG, "worker", "--port", 0, "--broker", *flags) for cause, flags in cases.items()}
    for cause, worker in workers.items():
        with worker:
            assert worker.process.wait(60) == 1
            (line,) = worker.log.splitlines()
            assert cause in line and "wrong-one" not in line


def test_send_insists_on_the_kind(topics):
    done = skimtag("send", "-", *topics.flags, stdin=jsonl([{"text": GOAL}]))
    assert done.returncode == 2 and "--kind" in done.errors


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="finds the tagger through /proc")  # noqa: PTH112
def test_nothing_is_lost_under_every_fault(broker, home, samples, pipelines):
    report = Storm(broker, home, [sample["text"] for sample in samples], seed=1).run(4500, FAULTS)
    assert (report["labels_lost"], report["titles_lost"]) == (0, 0)
    assert report["dead_letters"] == report["dead_letters_wanted"] == 2
    assert report["slowest_stop_seconds"] < 10
