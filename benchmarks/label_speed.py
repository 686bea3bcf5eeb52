"""What labelling and training cost."""

import random
import sys
import timeit
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks import fasttext_peer
from benchmarks.common import full_text, header, load, main, row, write_jsonl
from benchmarks.usage import measure
from skimtag import SequentialClassifier
from tests.harness.processes import SKIMTAG

COPIES, ROUNDS = 4, 5


def against_fasttext(data: Path, scratch: Path) -> None:
    """Start-up is measured on one record, and taken off."""
    train, test = load(data, "20newsgroups", "train"), load(data, "20newsgroups", "test") * COPIES
    measure(SKIMTAG, "train", "labels", write_jsonl(scratch / "train.jsonl", train), "--out", scratch / "model")
    one, many = write_jsonl(scratch / "one.jsonl", test[:1]), write_jsonl(scratch / "many.jsonl", test)
    commands: dict[str, tuple[object, ...]] = {"skimtag": (SKIMTAG, "label", "--model", scratch / "model")}
    for preparation in fasttext_peer.PREPARATIONS:
        model = fasttext_peer.train(train, preparation, scratch)
        commands[f"fastText, {preparation}"] = (sys.executable, "-m", "benchmarks.fasttext_peer", preparation, model)
    rounds = [
        [measure(*command, many).cpu_seconds - measure(*command, one).cpu_seconds for command in commands.values()]
        for _ in range(ROUNDS)
    ]
    seconds = list(map(median, zip(*rounds, strict=True)))
    header("labeller", "documents per CPU-second", "skimtag's ratio")
    for name, own in zip(commands, seconds, strict=True):
        row(name, round(len(test) / own), own / seconds[0])


def unread_tail(data: Path, scratch: Path) -> None:
    reader = SequentialClassifier.load()
    texts = map(full_text, load(data, "wikinews_fr"))
    stopped = [(text, read) for text in texts if (read := reader.read(text, "fr").chars_read) < len(text) / 2]

    def read_all(texts: list[str]) -> None:
        for text in texts:
            reader.read(text, "fr")

    header("unread tail", "microseconds a document")
    for times in 1, 100:
        padded = [text[:read] + text[read:] * times for text, read in stopped]
        row(f"× {times}", 1e6 * min(timeit.repeat(partial(read_all, padded), number=1, repeat=9)) / len(padded))


def training(data: Path, scratch: Path) -> None:
    records = load(data, "20newsgroups", "train")
    random.Random(0).shuffle(records)
    header("20 Newsgroups documents", "CPU-seconds", "peak MB")
    for parts in 4, 2, 1:
        some = write_jsonl(scratch / "train.jsonl", records[: len(records) // parts])
        usage = measure(SKIMTAG, "train", "labels", some, "--out", scratch / "model")
        row(len(records) // parts, usage.cpu_seconds, round(usage.peak_mb))


def large_file(data: Path, scratch: Path) -> None:
    records = load(data, "wikinews_fr")
    per_byte = len(records) / write_jsonl(scratch / "file.jsonl", records).stat().st_size
    header("file, MB", "peak MB", "CPU-seconds")
    for size in 10**7, 10**9:
        file = write_jsonl(scratch / "file.jsonl", islice(cycle(records), round(size * per_byte)))
        usage = measure(SKIMTAG, "label", file)
        row(size // 10**6, usage.peak_mb, usage.cpu_seconds)


if __name__ == "__main__":
    main(against_fasttext, unread_tail, training, large_file)
