"""Train the two sentence shorteners on the open corpora: `python scripts/build_shortener.py DATA_FOLDER`.

It needs PyTorch, sentence-transformers and `skimtag setup`. `shortened.py` describes the labels.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import logsigmoid
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from open_data import load_open
from passages import made_up, of_the_articles
from shortened import ALONE, PLACES, Labelled, Shortening, load_shortened
from shortener_losses import Example, Passage, losses, tensors
from shortener_network import Model
from skimtag.storage import STARTER, Array, Stored, pack_words, save
from skimtag.text.transformer import TRANSFORMER, Tuning
from skimtag.titles.shortener.inputs import MAX_TOKENS, read, token_keys, with_context
from skimtag.titles.shortener.network import MAX_BUDGET, STYLES, TUNING, Shortener
from skimtag.titles.shortener.search import FLUENCY_BIAS, Lead
from tune_shortener import Tuner
from word_table import word_table

EPOCHS, BATCH, LEARNING_RATE, DEEP_LEARNING_RATE = 14, 32, 3e-3, 2e-3
TUNING_EPOCHS = 2  # with more, it grows too sure that a title is well formed
MIN_KEY_COUNT = 8
LOSS_WEIGHTS = torch.tensor([0.6, 2.0, 2.0, 0.0])  # of `losses`: left equal, the written titles drown the verdicts


def common_keys(labelled: Sequence[Labelled]) -> list[str]:
    counts = Counter(key for one in labelled for at in one.parse.sentences[0] for key in token_keys(one.parse, at))
    return ["", *sorted(key for key, count in counts.items() if count >= MIN_KEY_COUNT)]


def batches(examples: Sequence[Example], generator: random.Random) -> list[list[Passage]]:
    """Each sentence is alone. Those of one length need no padding."""
    alike = defaultdict(list)
    for example in generator.sample(examples, len(examples)):
        alike[example.labelled.parse.lang, len(example.sentence.heads)].append([example])
    found = [group[at : at + BATCH] for group in alike.values() for at in range(0, len(group), BATCH)]
    return generator.sample(found, len(found))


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
        seen = deepened(example, shortener.tuning) if shortener.is_deep else example
        _, paths, *_ = batch = tensors([Example(Labelled("", parse, [title]), seen.sentence)], None)
        logits = model(*batch[:2])
        likelihood = logits.choices.log_softmax(2).gather(2, paths.stops[..., None]).sum()
        figures = likelihood, logsigmoid(logits.fluency + FLUENCY_BIAS).sum().exp(), logits.worth[0, -1].sigmoid()
        np.testing.assert_allclose(path[2:], figures, atol=0.03)


def deepened(example: Example, tuning: Tuning | None = None) -> Example:
    (rows,) = TRANSFORMER.read([example.labelled.parse.tokens], tuning)
    return replace(example, sentence=with_context(example.sentence, rows))


def in_their_passages(labelled: Sequence[Labelled]) -> list[Labelled]:
    """The light network has not been measured with the other verdicts."""
    kept = (replace(one, titles=[title for title in one.titles if title.place != ALONE]) for one in labelled)
    return [one for one in kept if one.titles]


def is_held_out(example: Example) -> bool:
    return example.labelled.digest < "08"  # 3%


def part_of(passages: Sequence[Passage], held_out: bool) -> list[Passage]:
    """The sentences of the other part stay in their passages, without their titles."""

    def kept(one: Example) -> Example:
        return one if is_held_out(one) == held_out else replace(one, labelled=replace(one.labelled, titles=[]))

    return [[*map(kept, passage)] for passage in passages if held_out in map(is_held_out, passage)]


def tune(tuner: Tuner, examples: Sequence[Example], epochs: int) -> dict[str, Array]:
    passages = [*of_the_articles(examples), *made_up({one.labelled.digest: one for one in examples})]
    tuner.train(part_of(passages, held_out=False), part_of(passages, held_out=True), epochs)
    return {TUNING + name: values for name, values in tuner.transformer.arrays().items()}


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
    seen = [*map(deepened, examples)] if deep else examples
    taught, held_out = ([one for one in seen if is_held_out(one) == side] for side in (False, True))
    model = train(Model(len(keys), table, deep), taught, held_out, epochs)
    tuning = tune(Tuner(model), examples, min(epochs, TUNING_EPOCHS)) if deep else {}
    names = {"key_names": pack_words(keys), "meaning_names": pack_words(vocabulary)}
    arrays = {**names, "meanings": table, **model.arrays(), **tuning}
    check_export(model, Shortener(arrays), [*filter(is_held_out, examples)][:20])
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
