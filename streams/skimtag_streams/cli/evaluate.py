"""`evaluate labels` and `evaluate titles`."""

import asyncio
from argparse import Namespace
from collections import Counter
from types import ModuleType

from skimtag.labels.scores import Tally
from skimtag.text.subject import split_subject
from skimtag.titles.rouge import rouge_1
from skimtag.titles.titler import MAX_WORDS
from skimtag_streams.agents.labeller import Labeller
from skimtag_streams.cli.inputs import Inputs
from skimtag_streams.cli.output import Column, Output
from skimtag_streams.cli.title import title_all
from skimtag_streams.errors import UsageError
from skimtag_streams.files.spelling import Spellings
from skimtag_streams.messages import Document, TitleMessage
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Settings

_SHARES = (0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1.0)
_LABEL_COLUMNS = (
    Column("label", 32),
    Column("precision", 9),
    Column("recall", 6),
    Column("f1", 6),
    Column("support", 1),
)


def _plots(path: str | None) -> ModuleType | None:
    if path is None:
        return None
    if not path.lower().endswith((".png", ".svg", ".pdf")):
        raise UsageError("--plot takes a file name that ends in .png, .svg or .pdf")
    try:
        from skimtag_streams.cli import plots
    except ImportError:
        raise UsageError("--plot needs matplotlib: run `pip install matplotlib`") from None
    return plots


def labels(arguments: Namespace, settings: Settings) -> int:
    plots, inputs = _plots(arguments.plot), Inputs(arguments.files, settings, wants_labels=True)
    labeller, tally, sentences = Labeller(settings, Metrics()), Tally(), Counter[int]()
    model = labeller.model("article")
    spellings = Spellings(model.classes)
    curve = [(model.reading_share(share), Tally()) for share in _SHARES] if plots and model.method == "best" else []
    for _, _, document in inputs:
        if document.labels is not None:
            wanted, message, text = spellings.of(document.labels), labeller.label(document), document.full_text
            tally.add(wanted, message.labels, message.chars_read, len(text))
            sentences[message.sentences_read] += 1
            for variant, its_tally in curve:
                result = variant.read(text, message.lang, message.kind, settings.threshold)
                its_tally.add(wanted, result.labels, result.chars_read, len(text))
    if not tally.documents:
        raise UsageError("no record has labels to compare with")

    scores = {
        "documents": tally.documents,
        "accuracy": round(tally.exact / tally.documents, 4),
        "micro_f1": round(tally.micro_f1, 4),
        "macro_f1": round(tally.macro_f1, 4),
        "share_read": round(tally.share_read, 4),
        "mean_sentences_read": round(sum(count * times for count, times in sentences.items()) / tally.documents, 2),
    }
    by_label = {
        label: {name: round(value, 4) for name, value in row.items()} for label, row in tally.by_label().items()
    }
    output = Output(settings, _LABEL_COLUMNS)
    if output.form == "jsonl":
        output.write({**scores, "labels": by_label})
    else:
        for label, row in by_label.items():
            output.write({"label": label, **row})
        output.note(", ".join(f"{name} {value}" for name, value in scores.items()))
    output.flush()
    if plots:
        plots.reading(
            [(one.share_read, one.micro_f1) for _, one in curve],
            (tally.share_read, tally.micro_f1),
            sentences,
            arguments.plot,
        )
    return inputs.exit_code


def titles(arguments: Namespace, settings: Settings) -> int:
    plots, inputs = _plots(arguments.plot), Inputs(arguments.files, settings)
    rouge: dict[str, float] = {"skimtag": 0.0, "first_words": 0.0, "first_sentence": 0.0}
    counts: Counter[str] = Counter()

    def score(document: Document, message: TitleMessage) -> None:
        reference = split_subject(document.title)[1] if document.kind == "email" else document.title
        if reference and document.text.strip():
            start = " ".join(document.text.split(maxsplit=100)[:100])
            first_words = " ".join(start.split()[: MAX_WORDS[message.kind]])
            for name, title in zip(rouge, (message.title or "", first_words, start.partition(". ")[0]), strict=True):
                rouge[name] += rouge_1(title, reference)
            counts.update(
                documents=1, titled=message.title is not None, validated=message.validated, queries=message.queries.sent
            )

    asyncio.run(title_all(inputs, settings, score, explain=False))
    if not (documents := counts.pop("documents", 0)):
        raise UsageError("no record has both a text and a title to compare with")
    means = {name: round(total / documents, 4) for name, total in rouge.items()}
    per_title = {name: round(total / documents, 4) for name, total in counts.items()}
    output = Output(settings, (Column("method", 16), Column("rouge_1", 1)))
    if output.form == "jsonl":
        output.write({"documents": documents, "rouge_1": means.pop("skimtag"), "baselines": means, **per_title})
    else:
        for name, mean in means.items():
            output.write({"method": name, "rouge_1": mean})
        output.note(
            f"{documents} documents; for each: " + ", ".join(f"{name} {value}" for name, value in per_title.items())
        )
    output.flush()
    if plots:
        plots.bars({name: total / documents for name, total in rouge.items()}, arguments.plot)
    return inputs.exit_code
