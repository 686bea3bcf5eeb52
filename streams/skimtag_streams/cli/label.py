"""`label` and `train labels`."""

import gc
import logging
import random
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skimtag import TrainingError
from skimtag.storage import check_replaceable
from skimtag_streams.agents.labeller import Labeller
from skimtag_streams.cli.inputs import Inputs, progress_bar
from skimtag_streams.cli.output import LABEL_COLUMNS, Output
from skimtag_streams.errors import UsageError
from skimtag_streams.files.spelling import Spellings
from skimtag_streams.messages import Document
from skimtag_streams.metrics import Metrics
from skimtag_streams.settings import Settings

if TYPE_CHECKING:
    from skimtag import SequentialClassifier

_FEW_EXAMPLES = 5
_BATCH_DOCUMENTS, _BATCH_CHARS = 4000, 4_000_000

log = logging.getLogger(__name__)


def label(arguments: Namespace, settings: Settings) -> int:
    inputs = Inputs(arguments.files, settings, streams_results=True)
    labeller, output = Labeller(settings, Metrics()), Output(settings, LABEL_COLUMNS)
    if inputs.reader.size() is None:  # a pipe, whose next record may be long in coming
        for located in inputs:
            output.write(labeller.label(located.document))
            output.flush()
        return inputs.exit_code
    gc.set_threshold(100_000)  # a batch holds many objects and no cycle: looking for one takes a fifth of the time
    for batch in _batches(inputs):
        for message in labeller.label_many(batch):
            output.write(message)
        output.flush()
    return inputs.exit_code


def _batches(inputs: Inputs) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    try:
        for _, _, document in inputs:
            batch.append(document)
            size += len(document.text) + len(document.title) + len(document.meta)
            if len(batch) >= _BATCH_DOCUMENTS or size > _BATCH_CHARS:
                yield batch
                batch, size = [], 0
    except UsageError:  # about a later file: what was read before it is still labelled
        yield batch
        raise
    yield batch


def train(arguments: Namespace, settings: Settings) -> int:
    from skimtag import SequentialClassifier

    check_replaceable(arguments.out)
    inputs = Inputs(arguments.files, settings, wants_labels=True)
    documents = [located.document for located in inputs]
    labelled = [document for document in documents if document.labels is not None]
    if not labelled:
        raise TrainingError(
            "no record has labels: give a `labels` field, name one with --label-column, or use a folder per label"
        )
    if len(labelled) < len(documents):
        log.warning("%d of %d records have no labels, and are left out", len(documents) - len(labelled), len(documents))
    written = Counter(name for document in labelled for name in document.labels or ())
    spellings = Spellings(name for name, _ in written.most_common())
    for document in labelled:
        document.labels = spellings.of(document.labels or ())
    sizes = Counter(name for document in labelled for name in document.labels or ())
    if rare := sorted(name for name, size in sizes.items() if size < _FEW_EXAMPLES):
        log.warning("labels with under %d examples will seldom be right: %s", _FEW_EXAMPLES, ", ".join(rare[:20]))
    if len(sizes) > 50 and len(sizes) > len(labelled) / 2:
        raise TrainingError(f"there are {len(sizes)} labels for {len(labelled)} records: check --label-column")

    classifier = SequentialClassifier(
        arguments.method,
        read_share=settings.read_share,
        price=arguments.price,
        random_state=abs(arguments.seed) % 2**32,
    )
    if arguments.method == "stc":
        _score_on_a_fifth(classifier, labelled)
    _fit(classifier, labelled, "training")
    classifier.save(arguments.out)
    if held_out := classifier.held_out_:
        _report(held_out.documents, held_out.micro_f1, held_out.share_read)
    log.info(
        "saved %s, with %d labels from %d records, in %s",
        classifier.model_.name,
        len(sizes),
        len(labelled),
        arguments.out,
    )
    return inputs.exit_code


def _fit(classifier: "SequentialClassifier", documents: list[Document], description: str) -> None:
    with progress_bar(description) as advance:
        texts, labels = [one.full_text for one in documents], [one.labels for one in documents]
        classifier.fit(texts, labels, langs=[one.lang for one in documents], progress=advance)


def _score_on_a_fifth(classifier: "SequentialClassifier", documents: list[Document]) -> None:
    """The paper's method has no held-out rollouts of its own."""
    from skimtag.labels.scores import Tally

    shuffled = random.Random(classifier.random_state).sample(documents, len(documents))
    held_out, rest = shuffled[: len(shuffled) // 5], shuffled[len(shuffled) // 5 :]
    if held_out and len({frozenset(one.labels or ()) for one in rest}) > 1:
        _fit(classifier, rest, "scoring")
        tally = Tally()
        for document in held_out:
            result = classifier.read(document.full_text, document.lang)
            tally.add(document.labels or (), result.labels, result.chars_read, len(document.full_text))
        _report(tally.documents, tally.micro_f1, tally.share_read)


def _report(documents: int, micro_f1: float, share_read: float) -> None:
    log.info(
        "held out: micro-F1 %.1f%% on %d records, reading %.0f%% of the text",
        100 * micro_f1,
        documents,
        100 * share_read,
    )
