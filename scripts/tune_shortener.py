"""The deep shortener's second training, along with the transformer, on whole passages.

Only so can it learn that a sentence is the news in one text, and the background in another.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from shortened import ALONE, PLACES, SHUFFLED
from shortener_losses import Example, Passage, losses
from shortener_network import Model
from skimtag.text.language import LANGUAGES
from skimtag.text.transformer import MAX_PIECES, TRANSFORMER, Pieces
from tunable_transformer import TunableTransformer

BATCH_PIECES = 900
LEARNING_RATES = [1e-3, 6e-4]  # the transformer's change, then the shortener
LOSS_WEIGHTS = torch.tensor([0.6, 2.0, 2.0, 1.0]) / 32


def shuffled(passage: Passage, generator: random.Random) -> Passage:
    """In the open news the first sentence is nearly always the best, so the network would learn little else."""
    place = min((title.place for example in passage for title in example.labelled.titles), default=ALONE)
    if len(passage) == 1 or place >= ALONE or generator.random() < 0.5:
        return passage

    def moved(example: Example) -> Example:
        titles = [replace(title, place=SHUFFLED + place // 3) for title in example.labelled.titles]
        return replace(example, labelled=replace(example.labelled, titles=titles))

    return [*map(moved, generator.sample(passage, len(passage)))]


class Tuner:
    def __init__(self, model: Model) -> None:
        self.model, self.transformer = model, TunableTransformer()
        self.by_place = torch.zeros(PLACES, requires_grad=True)
        self._pieces: dict[str, Pieces] = {}

    def train(self, passages: Sequence[Passage], held_out: Sequence[Passage], epochs: int) -> None:
        generator = random.Random(0)
        rounds = [generator.sample(found := [*self._batches(passages, generator)], len(found)) for _ in range(epochs)]
        groups = [*self.transformer.learnt().values()], [*self.model.parameters(), self.by_place]
        optimiser = torch.optim.AdamW([{"params": group} for group in groups], weight_decay=0.05, fused=True)
        shape = {"pct_start": 0.05, "anneal_strategy": "linear", "cycle_momentum": False, "final_div_factor": 2}
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATES, sum(map(len, rounds)), **shape)
        for epoch, batches in enumerate(rounds, 1):
            self.model.train()
            for batch in batches:
                optimiser.zero_grad()
                (self._losses([shuffled(one, generator) for one in batch], generator) @ LOSS_WEIGHTS).backward()
                torch.nn.utils.clip_grad_norm_([*groups[0], *groups[1]], 5.0)
                optimiser.step()
                schedule.step()
            print(f"tuning, epoch {epoch}: held-out losses", self.mean_losses(held_out).numpy().round(3), flush=True)

    @torch.no_grad()
    def mean_losses(self, passages: Sequence[Passage]) -> Tensor:
        self.model.eval()
        fixed = random.Random(0)
        return sum(self._losses(batch, fixed) for batch in self._batches(passages, fixed)) / len(passages)

    def _losses(self, batch: Sequence[Passage], generator: random.Random) -> Tensor:
        context = self.transformer.read([[*map(self._split, passage)] for passage in batch])
        return losses(self.model, self.by_place, batch, generator, context)

    def _batches(self, passages: Sequence[Passage], generator: random.Random) -> Iterator[list[Passage]]:
        """Of about one length, to spare padding."""
        for lang in LANGUAGES:
            own = [one for one in passages if one[0].labelled.parse.lang == lang and self._size(one) <= MAX_PIECES]
            batch: list[Passage] = []
            for passage in sorted(own, key=lambda one: self._size(one) + 4 * generator.random()):
                if len(batch) * self._size(passage) > BATCH_PIECES:
                    yield batch
                    batch = []
                batch.append(passage)
            if batch:
                yield batch

    def _size(self, passage: Passage) -> int:
        return sum(len(self._split(example).ids) for example in passage)

    def _split(self, example: Example) -> Pieces:
        labelled = example.labelled
        if labelled.digest not in self._pieces:
            self._pieces[labelled.digest] = TRANSFORMER.load().split(labelled.parse.tokens)
        return self._pieces[labelled.digest]
