"""Train the two sentence shorteners on the open corpora: `python scripts/build_shortener.py DATA_FOLDER`.

It needs PyTorch, sentence-transformers and `skimtag setup`. `shortened.py` describes the labels.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from open_data import load_open
from shortened import ALONE, PLACES, Labelled, Shortening, load_shortened
from shortener_network import Model, Paths, Sentences
from skimtag.storage import STARTER, Array, Stored, pack_words, save
from skimtag.text.transformer import TRANSFORMER
from skimtag.titles.shortener.inputs import MAX_TOKENS, Sentence, read, token_keys, with_context
from skimtag.titles.shortener.network import MAX_BUDGET, STYLES, Shortener
from skimtag.titles.shortener.search import FLUENCY_BIAS, Lead
from word_table import word_table

EPOCHS, BATCH, LEARNING_RATE, DEEP_LEARNING_RATE = 14, 32, 3e-3, 2e-3
MIN_KEY_COUNT = 8
SALIENCE_WEIGHT = 0.1
LOSS_WEIGHTS = torch.tensor([0.6, 2.0, 2.0])  # of `losses`: left equal, the written titles drown the verdicts


@dataclass
class Example:
    labelled: Labelled
    sentence: Sentence


def common_keys(labelled: Sequence[Labelled]) -> list[str]:
    counts = Counter(key for one in labelled for at in one.parse.sentences[0] for key in token_keys(one.parse, at))
    return ["", *sorted(key for key, count in counts.items() if count >= MIN_KEY_COUNT)]


def batches(examples: Sequence[Example], generator: random.Random) -> list[list[Example]]:
    """Sentences of one length need no padding."""
    alike = defaultdict(list)
    for example in generator.sample(examples, len(examples)):
        alike[example.labelled.parse.lang, len(example.sentence.heads)].append(example)
    found = [group[at : at + BATCH] for group in alike.values() for at in range(0, len(group), BATCH)]
    return generator.sample(found, len(found))


def steps_of(title: Shortening, sentence: Sentence, generator: random.Random | None) -> Iterator[tuple[int, int, int]]:
    """From, to, and words left. With a generator the budget varies, so that the network learns to keep to any."""
    edge = len(sentence.heads)
    moves = list(pairwise([edge, *title.kept, edge]))
    spent = sum(int(sentence.costs[move]) for move in moves)
    left = MAX_BUDGET
    if generator and generator.random() >= 0.5:
        left = generator.randint(min(max(spent, 2), MAX_BUDGET), MAX_BUDGET)
    for move in moves if spent <= left else ():
        yield *move, left
        left -= int(sentence.costs[move])


def tensors(batch: list[Example], generator: random.Random | None) -> tuple[Sentences, Paths, list[Shortening], Tensor]:
    """The last result is each path's number of steps."""
    columns = (torch.from_numpy(np.stack(one)) for one in zip(*(example.sentence for example in batch), strict=True))
    sentences = Sentences(
        batch[0].labelled.parse.lang, *(one if one.is_floating_point() else one.long() for one in columns)
    )
    found = [
        (number, title, steps)
        for number, example in enumerate(batch)
        for title in example.labelled.titles
        if (steps := list(steps_of(title, example.sentence, generator)))
    ]
    numbers, titles, steps = zip(*found, strict=True)
    lengths = torch.tensor([len(one) for one in steps])
    longest = int(lengths.max())
    padded = torch.from_numpy(np.array([one + [(0, 0, 0)] * (longest - len(one)) for one in steps]))
    is_choice = (torch.arange(longest) < lengths[:, None]) & torch.tensor([[one.is_written] for one in titles])
    styles = torch.tensor([STYLES.index(one.style) for one in titles])
    return sentences, Paths(torch.tensor(numbers), styles, *padded.unbind(2), is_choice), list(titles), lengths


def losses(model: Model, by_place: Tensor, batch: list[Example], generator: random.Random) -> Tensor:
    """Summed over the batch: of the written titles, of the verdicts on form, and of the grades."""
    sentences, paths, titles, lengths = tensors(batch, generator)
    logits = model(sentences, paths)
    is_step = torch.arange(paths.stops.shape[1]) < lengths[:, None]

    def column(values: list[int | None]) -> tuple[Tensor, Tensor]:
        return torch.tensor([float(one or 0) for one in values]), torch.tensor([one is not None for one in values])

    chosen = logits.choices.log_softmax(2).gather(2, paths.stops[..., None])[..., 0]
    salience = logits.salience[paths.sentence, :, paths.style]
    is_kept = torch.zeros_like(salience).scatter_(1, paths.stops.where(is_step, paths.stops[:, :1]), 1.0)
    of_words = binary_cross_entropy_with_logits(salience, is_kept, reduction="none")[:, :-1] * paths.is_choice[:, :1]
    of_writing = SALIENCE_WEIGHT * of_words.sum() - (chosen * paths.is_choice).sum()

    # A title is well formed if each of its moves is.
    fluency = (logsigmoid(logits.fluency + FLUENCY_BIAS) * is_step).sum(1).clamp(max=-1e-5)
    well_formed, has_verdict = column([one.well_formed for one in titles])
    of_form = -well_formed * fluency - (1 - well_formed) * torch.log(-torch.expm1(fluency))

    # Its place in the text says much of a title's grade. Taken out here, it is left to the ranker.
    worth = logits.worth[torch.arange(len(titles)), lengths - 1] + by_place[[one.place for one in titles]]
    grade, has_grade = column([one.grade for one in titles])
    of_grade = binary_cross_entropy_with_logits(worth, (grade / 2) ** 2, reduction="none")
    return torch.stack([of_writing, (of_form * has_verdict).sum(), (of_grade * has_grade).sum()])


def train(model: Model, examples: list[Example], held_out: list[Example], epochs: int = EPOCHS) -> Model:
    generator, by_place = random.Random(0), torch.zeros(PLACES, requires_grad=True)
    rate = DEEP_LEARNING_RATE if model.context else LEARNING_RATE
    optimiser = torch.optim.AdamW([*model.parameters(), by_place], rate, weight_decay=0.05, fused=True)
    steps = epochs * len(batches(examples, generator))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.1, final_div_factor=1)
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.997)).eval()
    for epoch in range(epochs):
        for batch in batches(examples, generator):
            optimiser.zero_grad()
            (losses(model, by_place, batch, generator) @ LOSS_WEIGHTS / BATCH).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimiser.step()
            schedule.step()
            average.update_parameters(model)
        with torch.no_grad():
            fixed = random.Random(0)
            total = sum(losses(average.module, by_place, batch, fixed) for batch in batches(held_out, fixed))
        print(f"epoch {epoch + 1}: held-out losses", (total / len(held_out)).numpy().round(3), flush=True)
    return average.module


@torch.no_grad()
def check_export(model: Model, shortener: Shortener, examples: list[Example]) -> None:
    """The NumPy network must give its best paths the figures that this one does."""
    for example in examples:
        parse = example.labelled.parse
        path = max(Lead(shortener, parse).shorten(MAX_BUDGET, [0] * len(parse.tokens), 8), key=attrgetter("likelihood"))
        title = Shortening(0, STYLES[not path.is_headline], list(path.tokens), True, None, None)
        _, paths, *_ = batch = tensors([Example(Labelled("", parse, [title]), example.sentence)], None)
        logits = model(*batch[:2])
        likelihood = logits.choices.log_softmax(2).gather(2, paths.stops[..., None]).sum()
        figures = likelihood, logsigmoid(logits.fluency + FLUENCY_BIAS).sum().exp(), logits.worth[0, -1].sigmoid()
        np.testing.assert_allclose(path[2:], figures, atol=0.03)


def deepened(example: Example) -> Example:
    (rows,) = TRANSFORMER.read([example.labelled.parse.tokens])
    return replace(example, sentence=with_context(example.sentence, rows))


def in_their_passages(labelled: Sequence[Labelled]) -> list[Labelled]:
    """The light network has not been measured with the other verdicts."""
    kept = (replace(one, titles=[title for title in one.titles if title.place != ALONE]) for one in labelled)
    return [one for one in kept if one.titles]


def build(
    labelled: Sequence[Labelled], vocabulary: list[str], table: Array, epochs: int = EPOCHS, deep: bool = False
) -> Stored:
    torch.manual_seed(0)
    keys = common_keys(labelled)
    ids = [{name: number for number, name in enumerate(names)} for names in (keys, vocabulary)]
    examples = [
        Example(one, read(one.parse, one.parse.sentences[0], *ids))
        for one in labelled
        if len(one.parse.tokens) <= MAX_TOKENS
    ]
    examples = [*map(deepened, examples)] if deep else examples
    held_out = [one for one in examples if one.labelled.digest < "08"]  # 3%
    taught = [one for one in examples if one.labelled.digest >= "08"]
    model = train(Model(len(keys), table, deep), taught, held_out, epochs)
    names = {"key_names": pack_words(keys), "meaning_names": pack_words(vocabulary)}
    arrays = {**names, "meanings": table, **model.arrays()}
    check_export(model, Shortener(arrays), held_out[:20])
    return Stored({}, arrays)


def main(folder: Path) -> None:
    torch.set_num_threads(1)  # the batches are too small to gain from more
    torch.set_flush_denormal(True)
    corpora = load_open(folder)
    labelled, words = load_shortened(corpora), word_table(corpora)
    save(STARTER / "shortener", "shortener", build(in_their_passages(labelled), *words))
    save(STARTER / "deep-shortener", "shortener", build(labelled, *words, deep=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
