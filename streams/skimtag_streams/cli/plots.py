"""The pictures of `evaluate`."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

Point = tuple[float, float]


def reading(curve: Sequence[Point], used: Point, sentences: Mapping[int, int], path: str) -> None:
    figure = Figure((10, 4), layout="constrained")
    scores, histogram = figure.subplots(1, 2)
    if curve:
        scores.plot(*zip(*curve, strict=True), marker=".", label="with --read-share")
    scores.plot(*used, "o", markersize=9, label="this setting")
    scores.set(xlabel="characters read", ylabel="micro-F1", xlim=(0, 1))
    scores.xaxis.set_major_formatter(PercentFormatter(1))
    scores.legend()
    histogram.bar(list(sentences), list(sentences.values()))
    histogram.set(xlabel="sentences read", ylabel="documents")
    figure.savefig(path)


def bars(rouge: Mapping[str, float], path: str) -> None:
    figure = Figure((6, 3), layout="constrained")
    axes = figure.subplots()
    axes.barh(list(rouge), list(rouge.values()))
    axes.set(xlabel="ROUGE-1")
    figure.savefig(path)
