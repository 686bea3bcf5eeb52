"""From labelled sentences to what the shortener's training brings down."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid, softplus

from shortened import Labelled, Shortening
from shortener_network import Model, Paths, Sentences
from skimtag.storage import Array
from skimtag.titles.shortener.inputs import CONTEXT_BOUND, Sentence
from skimtag.titles.shortener.network import MAX_BUDGET, STYLES
from skimtag.titles.shortener.search import FLUENCY_BIAS

SALIENCE_WEIGHT = 0.1


@dataclass
class Example:
    labelled: Labelled
    sentence: Sentence


Passage = Sequence[Example]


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


def stacked(arrays: Sequence[Array], filler: int = 0) -> Tensor:
    shape = np.max([one.shape for one in arrays], axis=0)
    table = np.full((len(arrays), *shape), filler, np.float32 if arrays[0].dtype.kind == "f" else np.int64)
    for row, one in zip(table, arrays, strict=True):
        row[tuple(map(slice, one.shape))] = one
    return torch.from_numpy(table)


def tensors(batch: list[Example], generator: random.Random | None) -> tuple[Sentences, Paths, list[Shortening], Tensor]:
    """The last result is each path's number of steps."""
    *columns, costs = zip(*(example.sentence for example in batch), strict=True)
    sizes = torch.tensor([len(example.sentence.heads) for example in batch])
    sentences = Sentences(batch[0].labelled.parse.lang, sizes, *map(stacked, columns), stacked(costs, -1))
    found = [
        (number, title, steps)
        for number, example in enumerate(batch)
        for title in example.labelled.titles
        if (steps := list(steps_of(title, example.sentence, generator)))
    ]
    numbers, titles, steps = zip(*found, strict=True)
    lengths, padded = torch.tensor([len(one) for one in steps]), stacked([*map(np.array, steps)])
    is_choice = (torch.arange(padded.shape[1]) < lengths[:, None]) & torch.tensor([[one.is_written] for one in titles])
    styles = torch.tensor([STYLES.index(one.style) for one in titles])
    return sentences, Paths(torch.tensor(numbers), styles, *padded.unbind(2), is_choice), list(titles), lengths


def losses(
    model: Model, by_place: Tensor, batch: Sequence[Passage], generator: random.Random, context: Tensor | None = None
) -> Tensor:
    """Summed over the batch: of the written titles, of the verdicts on form, of the grades, and of their order.

    `context` is the transformer's rows, if they are not in the sentences yet.
    """
    sentences, paths, titles, lengths = tensors([example for passage in batch for example in passage], generator)
    if context is not None:
        states = torch.cat([sentences.states, context.clamp(-CONTEXT_BOUND, CONTEXT_BOUND)], 2)
        sentences = sentences._replace(states=states)
    logits = model(sentences, paths)
    is_step = torch.arange(paths.stops.shape[1]) < lengths[:, None]

    def column(values: list[int | None]) -> tuple[Tensor, Tensor]:
        return torch.tensor([float(one or 0) for one in values]), torch.tensor([one is not None for one in values])

    chosen = logits.choices.log_softmax(2).gather(2, paths.stops[..., None])[..., 0]
    salience = logits.salience[paths.sentence, :, paths.style]
    is_kept = torch.zeros_like(salience).scatter_(1, paths.stops.where(is_step, paths.stops[:, :1]), 1.0)
    is_token = torch.arange(salience.shape[1]) < sentences.sizes[paths.sentence, None]
    of_words = binary_cross_entropy_with_logits(salience, is_kept, reduction="none") * is_token * paths.is_choice[:, :1]
    of_writing = SALIENCE_WEIGHT * of_words.sum() - (chosen * paths.is_choice).sum()

    # A title is well formed if each of its moves is.
    fluency = (logsigmoid(logits.fluency + FLUENCY_BIAS) * is_step).sum(1).clamp(max=-1e-5)
    well_formed, has_verdict = column([one.well_formed for one in titles])
    of_form = -well_formed * fluency - (1 - well_formed) * torch.log(-torch.expm1(fluency))

    # Its place in the text says much of a title's grade. Taken out here, it is left to the ranker.
    worth = logits.worth[torch.arange(len(titles)), lengths - 1] + by_place[[one.place for one in titles]]
    grade, has_grade = column([one.grade for one in titles])
    of_grade = binary_cross_entropy_with_logits(worth, (grade / 2) ** 2, reduction="none")

    # A title that says what its passage is about should beat each of those that do not.
    passage = torch.repeat_interleave(torch.tensor([*map(len, batch)]))[paths.sentence]
    beats = (passage[:, None] == passage) & (grade[:, None] == 2) & has_grade & (grade < 2)
    of_order = softplus(worth - worth[:, None]) * beats / beats.sum(1, keepdim=True).clamp(min=1)
    return torch.stack([of_writing, (of_form * has_verdict).sum(), (of_grade * has_grade).sum(), of_order.sum()])
