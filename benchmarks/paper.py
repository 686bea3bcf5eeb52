"""The STC paper's experiment: four corpora, training shares from 1% to 90%, five random splits.

Each finished run is added to `paper-runs.jsonl` in the working folder, and is not done again.
"""

import json
import random
from functools import partial
from itertools import product
from pathlib import Path

import matplotlib
import numpy as np

from benchmarks.common import Record, header, load, main, row
from benchmarks.readers import sequential, svm

CORPORA = ("r8", "20newsgroups", "webkb", "r10")
SHARES = (0.01, 0.05, 0.1, 0.3, 0.5, 0.9)
SPLITS = 5
MOST_TESTED = 3000  # of the documents that are left
METHODS = {
    "stc": partial(sequential, method="stc"),
    "svm": svm,
    "first 3 sentences": partial(svm, first=3),
    "best": sequential,
}
RUNS = Path("paper-runs.jsonl")
PLOT = Path("docs/images/paper.png")


def _runs() -> list[Record]:
    return [json.loads(line) for line in RUNS.read_text().splitlines()] if RUNS.exists() else []


def run(data: Path, scratch: Path) -> None:
    done = {(one["method"], one["corpus"], one["share"], one["split"]) for one in _runs()}
    corpora = {corpus: load(data, corpus) for corpus in CORPORA}
    for method, split, corpus, share in product(METHODS, range(SPLITS), CORPORA, SHARES):
        if (method, corpus, share, split) not in done:
            shuffled = random.Random(split).sample(corpora[corpus], len(corpora[corpus]))
            cut = round(share * len(shuffled))
            outcome = METHODS[method](shuffled[:cut], shuffled[cut:][-MOST_TESTED:])
            found = {"method": method, "corpus": corpus, "share": share, "split": split}
            found |= {"micro": outcome.f1(), "macro": outcome.f1("macro")}
            found |= {"characters": 100 * outcome.chars_share, "sentences": 100 * outcome.sentence_share}
            with RUNS.open("a") as file:
                print(json.dumps(found), file=file)


def report(data: Path, scratch: Path) -> None:
    matplotlib.use("agg")
    from matplotlib import pyplot

    runs = _runs()

    def mean(method: str, corpus: str, share: float, name: str) -> float:
        key = (method, corpus, share)
        return float(np.mean([one[name] for one in runs if (one["method"], one["corpus"], one["share"]) == key]))

    header("corpus", "training share", *(f"{method}: micro, macro, characters, sentences" for method in METHODS))
    for corpus, share in product(CORPORA, SHARES):
        names = ("micro", "macro", "characters", "sentences")
        cells = (", ".join(f"{mean(method, corpus, share, name):.1f}" for name in names) for method in METHODS)
        row(corpus, f"{share:.0%}", *cells)

    measures = {"micro": "micro-F1", "macro": "macro-F1", "characters": "% of characters read"}
    figure, axes = pyplot.subplots(len(measures), len(CORPORA), figsize=(12, 7.5), sharex=True, layout="constrained")
    for (name, meaning), line in zip(measures.items(), axes, strict=True):
        line[0].set_ylabel(meaning)
        for corpus, plot in zip(CORPORA, line, strict=True):
            for method, marker in zip(METHODS, "s^xo", strict=True):
                values = [mean(method, corpus, share, name) for share in SHARES]
                plot.semilogx(SHARES, values, marker=marker, label=method)
            plot.set_xticks([0.01, 0.1, 0.9], ["1%", "10%", "90%"])
            plot.grid(alpha=0.3)
    for corpus, plot in zip(CORPORA, axes[0], strict=True):
        plot.set_title(corpus)
    axes[0][0].legend()
    figure.supxlabel("share of the corpus used for training")
    figure.savefig(PLOT, dpi=90)


if __name__ == "__main__":
    main(run, report)
