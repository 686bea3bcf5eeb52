"""The transformer in PyTorch, with a change of low rank (LoRA) to its upper layers. Only that change is learnt."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel

from shortener_losses import stacked
from skimtag.storage import Array
from skimtag.text.pipelines import TRANSFORMER_LAYERS
from skimtag.text.transformer import Pieces, joined
from skimtag_streams.transformer import MODEL, REVISION

RANK, UNCHANGED_LAYERS = 16, 2
PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "heard": "attention.output.dense",
    "wide": "intermediate.dense",
    "narrow": "output.dense",
}
_PADDING = 1


class Changed(nn.Module):
    def __init__(self, published: nn.Linear) -> None:
        super().__init__()
        self.published = published
        self.down = nn.Parameter(torch.randn(published.in_features, RANK) / published.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, published.out_features))

    def forward(self, rows: Tensor) -> Tensor:
        rows = rows.bfloat16()
        return self.published(rows) + rows @ self.down @ self.up


class TunableTransformer:
    def __init__(self) -> None:
        self._model = AutoModel.from_pretrained(
            MODEL, revision=REVISION, num_hidden_layers=TRANSFORMER_LAYERS, attn_implementation="eager"
        ).requires_grad_(False)
        self.changes = nn.ModuleList()
        for number, layer in enumerate(self._model.encoder.layer):
            self.changes.append(nn.ModuleDict())
            for part, path in PARTS.items():
                published = layer.get_submodule(path).bfloat16()  # four times as fast, on a processor that has it
                if number >= UNCHANGED_LAYERS:
                    self.changes[number][part] = Changed(published)
                    layer.set_submodule(path, self.changes[number][part])

    def read(self, passages: Sequence[Sequence[Pieces]]) -> Tensor:
        """[sentence, token, channel]. The sentences of a passage see each other."""
        ids, starts = zip(*map(joined, passages), strict=True)
        pieces = stacked([*map(np.array, ids)], _PADDING)
        with torch.autocast("cpu", torch.bfloat16):
            rows = self._model(pieces, pieces != _PADDING).last_hidden_state
        return nn.utils.rnn.pad_sequence(
            [
                torch.from_numpy(sentence.shares) @ own[start : start + len(sentence.ids)]
                for passage, own, own_starts in zip(passages, rows, starts, strict=True)
                for sentence, start in zip(passage, own_starts, strict=True)
            ],
            batch_first=True,
        )

    def learnt(self) -> dict[str, nn.Parameter]:
        return {name: values for name, values in self.changes.named_parameters() if values.requires_grad}

    def arrays(self) -> dict[str, Array]:
        return {name: values.detach().numpy().astype(np.float16) for name, values in self.learnt().items()}
