"""Titles against YAKE and the first words: ROUGE-1, speed and memory."""

import random
import time
from collections.abc import Callable
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

import yake

from benchmarks.common import Record, header, load, main, row, write_jsonl
from benchmarks.usage import measure, memory_mb
from skimtag.titles.rouge import rouge_1
from skimtag.titles.titler import MAX_WORDS
from tests.harness.processes import SKIMTAG, Background, rows, skimtag

KINDS = {"aeslc": "email", "orangesum": "article"}
BLIND_TEXTS = {"aeslc": 300, "orangesum": 1500}  # in French, 300 cannot tell whether the target is met
SEEDS = {"aeslc": 11, "orangesum": 12}  # of the blind sheet: draw anew once its titles have led to a change


@cache
def _extractor(lang: str) -> yake.KeywordExtractor:
    return yake.KeywordExtractor(lan=lang, n=3, top=1)


def by_yake(record: Record, kind: str) -> str:
    return next((phrase for phrase, _ in _extractor(record["lang"]).extract_keywords(record["text"])), "")


def first_words(record: Record, kind: str) -> str:
    return " ".join(record["text"].split()[: MAX_WORDS[kind]])


BASELINES: dict[str, Callable[[Record, str], str]] = {"YAKE": by_yake, "first words": first_words}


def _titles(file: Path, kind: str, *flags: object) -> list[str]:
    return [result["title"] or "" for result in rows(skimtag("title", file, "--kind", kind, *flags))]


def rouge(data: Path, scratch: Path) -> None:
    header(
        "dev", *BASELINES, "catit", "`--light`", "shipped", "shipped, with an index of `train`", "trained on `train`"
    )
    for corpus, kind in KINDS.items():
        records, model, index = load(data, corpus, "dev"), scratch / corpus, scratch / f"{corpus}.db"
        dev, train = write_jsonl(scratch / "dev", records), write_jsonl(scratch / "train", load(data, corpus, "train"))
        skimtag("index", "add", train, "--index", index)
        measure(SKIMTAG, "train", "titles", train, "--kind", kind, "--out", model)
        columns = [[baseline(record, kind) for record in records] for baseline in BASELINES.values()]
        settings = [("--strategy", "catit", "--index", index), ("--light",), (), ("--index", index), ("--model", model)]
        columns += [_titles(dev, kind, *flags) for flags in settings]
        scores = [
            [100 * rouge_1(*pair) for pair in zip(titles, (one["title"] for one in records), strict=True)]
            for titles in columns
        ]
        row(corpus, *map(mean, scores))
        if no_lead := [place for place, record in enumerate(records) if record.get("has_lead") is False]:
            row(f"{corpus}, no lead ({len(no_lead)})", *(mean(column[place] for place in no_lead) for column in scores))


def blind_sheet(data: Path, scratch: Path) -> None:
    """Writes `sheet.jsonl`, in which each text has its titles shuffled, and `key.jsonl`, which says whose each is."""
    sheet, key = [], []
    for corpus, kind in KINDS.items():
        generator = random.Random(SEEDS[corpus])
        records = generator.sample(load(data, corpus, "dev"), BLIND_TEXTS[corpus])
        for record, ours in zip(records, _titles(write_jsonl(scratch / "dev", records), kind), strict=True):
            titles = [("skimtag", ours), *((name, baseline(record, kind)) for name, baseline in BASELINES.items())]
            generator.shuffle(titles)
            sheet.append({"id": record["id"], "text": record["text"], "titles": [title for _, title in titles]})
            key.append({"id": record["id"], "authors": [name for name, _ in titles]})
    write_jsonl(Path("sheet.jsonl"), sheet)
    write_jsonl(Path("key.jsonl"), key)


def speed(data: Path, scratch: Path) -> None:
    """With a warm cache, tagger process included, and the cost of titling one document taken off."""
    header("dev", "titles per CPU-second", "with `--light`", "YAKE", "ratio")
    for corpus, kind in KINDS.items():
        records, index = load(data, corpus, "dev"), scratch / f"{corpus}.db"
        skimtag("index", "add", write_jsonl(scratch / "train", load(data, corpus, "train")[:5000]), "--index", index)
        one, many = write_jsonl(scratch / "one", records[:1]), write_jsonl(scratch / "many", records)
        rates = []
        for flags in (), ("--light",):
            command = SKIMTAG, "title", "--kind", kind, "--index", index, *flags
            _, start_up, whole = (measure(*command, file).cpu_seconds for file in (many, one, many))
            rates.append(len(records) / (whole - start_up))
        began = time.process_time()
        for record in records:
            by_yake(record, kind)
        theirs = len(records) / (time.process_time() - began)
        row(corpus, *map(round, rates), round(theirs), rates[0] / theirs)


def memory(data: Path, scratch: Path) -> None:
    """Both languages in turn. The figure is the sum over the command and the processes that it starts."""
    both = ([{**one, "title": "", "kind": kind} for one in load(data, name, "train")] for name, kind in KINDS.items())
    file = write_jsonl(
        scratch / "both", islice((one for pair in zip(*map(cycle, both), strict=False) for one in pair), 20_500)
    )
    header("documents titled", "MB")
    with Background(SKIMTAG, "demo", file) as demo:
        for count in 1000, 5000, 10_000, 20_000:
            while sum("title" in result for result in demo.results) < count:
                assert demo.process.poll() is None, demo.log
                time.sleep(3)
            row(count, round(sum(map(memory_mb, [demo.process.pid, *demo.children()]))))


if __name__ == "__main__":
    main(rouge, speed, memory, blind_sheet)
