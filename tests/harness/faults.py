"""Send messages to two workers while things break, then count what came out."""

import json
import os
import random
import resource
import signal
import time
from collections import Counter
from contextlib import ExitStack

from tests.harness.kafka import Topics
from tests.harness.processes import wait_until

FAULTS = ("kill", "terminate", "rebalance", "freeze", "restart", "rejected", "tagger", "full_disk", "poison")
_ARTICLE_EVERY = 25  # the others are emails with a subject, which need no title, so that the run takes minutes


class Storm:
    def __init__(self, broker, home, texts, seed):
        self.broker, self.texts, self.random = broker, texts, random.Random(seed)
        self.topics = Topics(broker, partitions=6, limits={"labels": 100_000, "titles": 100_000})
        self.environment = {**os.environ, "SKIMTAG_HOME": str(home)}
        self.stack = ExitStack()
        self.wanted = {"labels": set(), "titles": set()}
        self.sent = self.doomed = 0
        self.slowest_stop = 0.0

    def run(self, messages, faults):
        with self.stack:
            self.workers = [self._start(), self._start()]
            for worker in self.workers:
                worker.ready()
            for fault in faults:
                self._send(messages // len(faults))
                getattr(self, fault)(self.random.randrange(2))
            stages = ("labeller", "titler")
            wait_until(lambda: all(self.topics.committed(stage) == self.sent for stage in stages), "commits", 900)
        report = {"sent": self.sent, "slowest_stop_seconds": round(self.slowest_stop, 1)}
        for topic, wanted in self.wanted.items():
            got = Counter(json.loads(record.value)["id"] for record in self.topics.records(topic))
            report |= {f"{topic}_lost": len(wanted - got.keys()), f"{topic}_duplicates": got.total() - len(got)}
        letters = {record.key for record in self.topics.records("dead-letters")}
        return report | {"dead_letters_wanted": self.doomed, "dead_letters": len(letters)}

    def kill(self, which):
        self.workers[which].stop(signal.SIGKILL)
        self.workers[which] = self._start()

    def terminate(self, which):
        self.workers[which].ready()
        self._send(500)
        began = time.monotonic()
        assert self.workers[which].stop(seconds=30) == 0
        self.slowest_stop = max(self.slowest_stop, time.monotonic() - began)
        self.workers[which] = self._start()

    def rebalance(self, which):
        with self.topics.worker("--only", "labels", env=self.environment) as third:
            self._send(500)
            third.ready()
            self._send(500)
            third.stop()

    def freeze(self, which):
        self.broker.freeze(15)

    def restart(self, which):
        self.broker.restart()

    def rejected(self, which):
        self._doom({"id": f"fat{self.sent}", "text": self.texts[0], "meta": "x" * 150_000})

    def poison(self, which):
        self._doom(b'{"text": ["never", "a string"]}')

    def tagger(self, which):
        self.workers[which].ready().kill_taggers()

    def full_disk(self, which):
        """With a file size limit of nothing, every write to the local state fails."""
        pid, unlimited = self.workers[which].ready().process.pid, resource.RLIM_INFINITY
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, unlimited))
        self._send(500)
        time.sleep(3)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))

    def _start(self):
        return self.stack.enter_context(self.topics.worker(env=self.environment))

    def _doom(self, message):
        self.topics.put("articles", [message])
        self.sent, self.doomed = self.sent + 1, self.doomed + 1

    def _send(self, count):
        numbers = range(self.sent, self.sent + count)
        records = [{"id": str(n), "title": "News", "text": self.texts[n % len(self.texts)]} for n in numbers]
        self.topics.put("articles", records[::_ARTICLE_EVERY])
        self.topics.put("emails", [record for n, record in enumerate(records) if n % _ARTICLE_EVERY])
        self.wanted["labels"].update(record["id"] for record in records)
        self.wanted["titles"].update(record["id"] for record in records[::_ARTICLE_EVERY])
        self.sent += count
