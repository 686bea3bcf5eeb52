"""The shortener in PyTorch, for training. `skimtag.titles.shortener.network` computes the same with NumPy."""

from functools import reduce
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding, pad, relu

from skimtag.storage import Array
from skimtag.text import transformer
from skimtag.text.language import LANGUAGES
from skimtag.titles.shortener.inputs import MOVE_TRAITS
from skimtag.titles.shortener.network import MAX_BUDGET, STYLES

STATE, WIDTH, MEMORY, DECODER, MOVE = 96, 128, 128, 128, 96
DROPOUT = 0.25


class Sentences(NamedTuple):
    """A batch in one language, filled up to the longest. A sentence's start and end come right after its tokens."""

    lang: str
    sizes: Tensor
    keys: Tensor
    meanings: Tensor
    states: Tensor
    heads: Tensor
    moves: Tensor
    costs: Tensor


class Paths(NamedTuple):
    """Titles of those sentences. For each step: its move, how many words are left, and whether a writer chose it."""

    sentence: Tensor
    style: Tensor
    starts: Tensor
    stops: Tensor
    left: Tensor
    is_choice: Tensor


class Logits(NamedTuple):
    choices: Tensor  # [path, step, next token]
    fluency: Tensor  # [path, step]
    worth: Tensor  # [path, step]; only the last step's is meant
    salience: Tensor  # [sentence, token, style]


class Model(nn.Module):
    def __init__(self, keys: int, meanings: Array, deep: bool) -> None:
        super().__init__()
        self.register_buffer("meanings", torch.tensor(meanings, dtype=torch.float32))
        self.keys = nn.Embedding(keys, WIDTH, padding_idx=0)
        self.meaning = nn.Linear(meanings.shape[1], WIDTH)
        self.state = nn.ModuleDict({lang: nn.Linear(STATE, WIDTH) for lang in LANGUAGES})
        self.context = nn.Linear(transformer.WIDTH, WIDTH) if deep else None
        self.tree = nn.Linear(3 * WIDTH, WIDTH)
        self.forwards, self.backwards = (nn.LSTM(WIDTH, MEMORY, batch_first=True) for _ in range(2))
        self.edge = nn.Linear(2 * MEMORY, 2 * MEMORY)
        self.leaving = nn.Linear(2 * MEMORY + WIDTH, DECODER)
        self.reaching = nn.Linear(2 * MEMORY + WIDTH, MOVE)
        self.budget = nn.Embedding(len(STYLES) * (MAX_BUDGET + 1), DECODER)
        self.decoder = nn.LSTM(DECODER, DECODER, batch_first=True)
        self.query = nn.Linear(DECODER, MOVE)
        self.traits = nn.ParameterList(0.1 * torch.randn(size, MOVE) for size in MOVE_TRAITS)
        self.verdict = nn.Linear(MOVE, 3)
        self.salience = nn.Linear(2 * MEMORY, len(STYLES))
        for table in self.keys, self.budget:
            table.weight.data *= 0.1
        self.meaning.weight.data *= 0.3

    def forward(self, sentences: Sentences, paths: Paths) -> Logits:
        read, leaving, reaching = self._encode(sentences)
        own, table = paths.sentence[:, None], self._move_table()
        steps = leaving[own, paths.starts] + self.budget(paths.style[:, None] * (MAX_BUDGET + 1) + paths.left)
        queries = self.query(self._drop(self.decoder(self._drop(steps))[0]))
        taken = queries + reaching[own, paths.stops] + embedding(sentences.moves[own, paths.starts, paths.stops], table)
        # The moves that were open to the writer, at each step of a written title.
        costs = sentences.costs[own, paths.starts]
        is_open = (costs >= 0) & (costs <= paths.left[..., None]) & paths.is_choice[..., None]
        path, step, stop = is_open.nonzero(as_tuple=True)
        sentence = paths.sentence[path]
        hidden = (
            embedding(path * queries.shape[1] + step, queries.flatten(0, 1))
            + embedding(sentence * reaching.shape[1] + stop, reaching.flatten(0, 1))
            + embedding(sentences.moves[sentence, paths.starts[path, step], stop], table)
        )
        choices = torch.full(costs.shape, -1e4).index_put((path, step, stop), self.verdict(relu(hidden))[:, 0])
        return Logits(choices, *self.verdict(relu(taken))[..., 1:].unbind(2), self.salience(read))

    def _encode(self, sentences: Sentences) -> tuple[Tensor, Tensor, Tensor]:
        keys, meanings = sentences.keys, sentences.meanings
        if self.training:  # so that it copes with the words that it has not met
            keys = keys * (torch.rand(keys.shape) > 0.1)
            meanings = meanings * (torch.rand(meanings.shape) > 0.1)
        tokens = self.keys(keys).sum(2) + self.meaning(self.meanings[meanings])
        if self.context:
            tokens = tokens + self.context(self._drop(sentences.states[..., STATE:]))
        states = dropout(sentences.states[..., :STATE], 0.1, self.training)
        rows, sizes = torch.arange(keys.shape[1] + 1)[:, None], sentences.sizes[:, None, None]
        is_token, is_edge = rows[:-1] < sizes, rows == sizes
        tokens = self._drop(relu(tokens + self.state[sentences.lang](states))) * is_token
        arcs = nn.functional.one_hot(sentences.heads, keys.shape[1]).float()
        tokens = tokens + relu(self.tree(torch.cat([tokens, arcs @ tokens, arcs.mT @ tokens / 2], 2)))
        tokens = self._drop(tokens) * is_token
        mirror = (sizes - 1 - rows[:-1]) % keys.shape[1]  # packing the sentences would be much slower
        backwards = self.backwards(tokens.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
        read = self._drop(torch.cat([self.forwards(tokens)[0], backwards], 2))
        edge = self.edge(read.where(is_token, -torch.inf).amax(1, keepdim=True))
        read, around = edge.where(is_edge, pad(read, (0, 0, 0, 1))), pad(tokens, (0, 0, 0, 1))
        leaving = self.leaving(torch.cat([read, tokens[:, :1].where(is_edge, around.roll(-1, 1))], 2))
        return read, leaving, self.reaching(torch.cat([read, around.roll(1, 1)], 2))

    def _drop(self, values: Tensor) -> Tensor:
        return dropout(values, DROPOUT, self.training)

    def _move_table(self) -> Tensor:
        """A row for each combination of traits."""
        return reduce(lambda rows, table: (rows[:, None] + table).flatten(0, 1), self.traits)

    def arrays(self) -> dict[str, Array]:
        found = {"keys": self.keys.weight, "budget": self.budget.weight, "traits": torch.cat(list(self.traits))}
        for name, layer in self.named_modules():
            if isinstance(layer, nn.Linear):
                found |= {name: layer.weight.T, f"{name}.bias": layer.bias}
        for name, layer in ("forward", self.forwards), ("backward", self.backwards), ("decoder", self.decoder):
            given, kept, *biases = layer.all_weights[0]
            found |= {name: given.T, f"{name}.bias": sum(biases), f"{name}.memory": kept.T}
        return {name: values.detach().numpy().astype(np.float16) for name, values in found.items()}
