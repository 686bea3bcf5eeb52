"""The default reader against a whole-text SVM, and the starter model on another publisher's news."""

import random
from pathlib import Path

import numpy as np

from benchmarks.common import Record, full_text, header, load, main, row
from benchmarks.readers import Outcome, sequential, svm
from skimtag import SequentialClassifier

SEEDS = range(5)
# OrangeSum's sections that are one of the starter model's topics.
SECTIONS = {
    "politique": "politics", "fait-divers": "crime", "culture": "culture", "sante": "health",
    "environnement": "environment", "high-tech": "science",
}  # fmt: skip


def standard_splits(data: Path, scratch: Path) -> None:
    header("corpus", "skimtag", "SVM", "gap (95% interval)", "characters read, %")
    for corpus in "r8", "20newsgroups", "webkb", "r10":
        train, test = load(data, corpus, "train"), load(data, corpus, "test")
        ours, baseline = sequential(train, test), svm(train, test)
        row(corpus, ours.f1(), baseline.f1(), ours.gap_interval(baseline), 100 * ours.chars_share)


def _over_seeds(train: list[Record], test: list[Record], size: int) -> list[list[Outcome]]:
    samples = (random.Random(seed).sample(train, size) for seed in SEEDS)
    return [[sequential(some, test), svm(some, test), svm(some, test, tuned=True)] for some in samples]


def _row_of_means(name: str, outcomes: list[list[Outcome]]) -> float:
    scores = np.array([[one.f1() for one in seed] for seed in outcomes])
    gaps = scores[:, 0] - scores[:, 1]
    half = 2.776 * gaps.std(ddof=1) / np.sqrt(len(gaps))  # Student's t for five seeds
    interval = f"{gaps.mean():+.1f} ({gaps.mean() - half:+.1f} to {gaps.mean() + half:+.1f})"
    row(name, *scores.mean(axis=0), interval, 100 * np.mean([seed[0].chars_share for seed in outcomes]))
    return float(gaps.mean())


def small_corpora(data: Path, scratch: Path) -> None:
    header("training set", "skimtag", "SVM", "tuned SVM", "gap to the SVM (95% interval)", "characters read, %")
    gaps = []
    for corpus in "r8", "20newsgroups", "webkb":
        train, test = load(data, corpus, "train"), load(data, corpus, "test")
        size = round((len(train) + len(test)) / 100)
        gaps.append(_row_of_means(f"{corpus}, 1% ({size})", _over_seeds(train, test, size)))
    train, test = ([one for one in load(data, "orangesum", split) if one["labels"]] for split in ("train", "dev"))
    for size in 400, 1500:
        _row_of_means(f"orangesum, {size}", _over_seeds(train, test, size))
    print(f"\nmean gap with 1%: {np.mean(gaps):+.1f}")


def starter(data: Path, scratch: Path) -> None:
    header("OrangeSum dev", "articles", "right, %", "mean over topics, %", "no label, %", "characters read, %")
    test = [
        {**record, "labels": [SECTIONS[record["labels"][0]]]}
        for record in load(data, "orangesum", "dev")
        if record["labels"] and record["labels"][0] in SECTIONS
    ]
    reader = SequentialClassifier.load()
    results = [reader.read(full_text(record), "fr") for record in test]
    share = 100 * sum(result.chars_read for result in results) / sum(len(full_text(record)) for record in test)
    wanted = np.array([record["labels"][0] for record in test])
    given = np.array([(result.labels or [""])[0] for result in results])
    # Faits divers are crimes and accidents alike.
    lenient = (given == wanted) | ((wanted == "crime") & (given == "disaster"))
    for name, right in ("`fait-divers` is `crime`", given == wanted), ("it is `crime` or `disaster`", lenient):
        by_topic = np.mean([right[wanted == topic].mean() for topic in SECTIONS.values()])
        row(name, len(test), 100 * right.mean(), 100 * by_topic, 100 * np.mean(given == ""), share)


if __name__ == "__main__":
    main(standard_splits, small_corpora, starter)
