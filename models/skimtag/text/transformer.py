"""The lower layers of XLM-RoBERTa, which give each token a vector in its context."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from skimtag.errors import PipelineMissingError
from skimtag.storage import Array, Stored
from skimtag.text.pipelines import find_transformer, transformer_folder
from skimtag.text.tagging import Token

WIDTH = 768
MAX_PIECES = 256  # read at once, since attention's memory grows with the square
GRAPH, PIECES, VECTORS = "layers.onnx", "pieces.model", "pieces.bin"
PIECE_VECTOR = np.dtype([("scale", "<f4"), ("values", "i1", WIDTH)])
_START, _END, _UNKNOWN = 0, 2, 3
_TUNINGS_KEPT = 2  # so that a program can compare two models without loading each again and again


class Tuning:
    """What is added to the layers' matrices: for each, the product of `<layer>.<part>.down` and `.up`."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays, self.name = arrays, Stored({}, arrays).fingerprint()


class Pieces(NamedTuple):
    ids: list[int]  # with a start and an end
    shares: Array  # [token, piece]: a token's vector is the mean of its pieces'


def joined(sentences: Sequence[Pieces]) -> tuple[list[int], list[int]]:
    """The ids of sentences that share one start and one end, and where each sentence's `shares` begin."""
    inner = [sentence.ids[1:-1] for sentence in sentences]
    return [_START, *(one for own in inner for one in own), _END], [0, *accumulate(map(len, inner[:-1]))]


class _Loaded:
    def __init__(self, folder: Path, tuning: Tuning | None) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; without it, ONNX Runtime reports to its maker
        import onnxruntime
        from sentencepiece import SentencePieceProcessor

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_mem_pattern, options.log_severity_level = 1, False, 4
        # Its fused normalisation takes eight times as long as the plain one.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._layers = onnxruntime.InferenceSession(_graph(folder, tuning), options, ["CPUExecutionProvider"])
        self._layers._model_bytes = None  # 57 MB, kept only for a change of provider
        self._is_tuned = tuning is not None
        self._splitter = SentencePieceProcessor(model_proto=(folder / PIECES).read_bytes())
        # Rows are read as they are needed. Mapped, the 190 MB would end up in the process's memory.
        self._vectors = (folder / VECTORS).open("rb", buffering=0)
        self._embed([len(self._splitter)])  # the last piece: fails if the file was cut short

    def read(self, sentences: Sequence[Sequence[Token]]) -> list[Array]:
        read = self._read_together if self._is_tuned else self._read_apart
        return [rows for batch in _batches([*map(self.split, sentences)]) for rows in read(batch)]

    def split(self, tokens: Sequence[Token]) -> Pieces:
        text = "".join(token.text + " " * token.space for token in tokens)
        found = self._splitter.encode(text, return_type="offset_mapping")
        ids, spans = (found[column][: MAX_PIECES - 2] for column in ("ids", "offsets"))
        firsts, lasts = np.array([(0, 0), *spans, (0, 0)]).T
        starts, stops = np.array([(token.start, token.start + len(token.text)) for token in tokens]).T
        overlaps = (firsts < stops[:, None]) & (lasts > starts[:, None])
        shares = overlaps / np.maximum(overlaps.sum(axis=1, keepdims=True), 1)
        # The network numbers the pieces from one further than its splitter does.
        return Pieces([_START, *(one + 1 if one else _UNKNOWN for one in ids), _END], shares.astype(np.float32))

    def _read_together(self, batch: Sequence[Pieces]) -> list[Array]:
        ids, starts = joined(batch)
        rows = self._run(ids, [len(ids)])
        return [one.shares @ rows[start : start + len(one.ids)] for one, start in zip(batch, starts, strict=True)]

    def _read_apart(self, batch: Sequence[Pieces]) -> list[Array]:
        sizes = [len(sentence.ids) for sentence in batch]
        rows = np.split(self._run([one for sentence in batch for one in sentence.ids], sizes), np.cumsum(sizes)[:-1])
        return [sentence.shares @ own for sentence, own in zip(batch, rows, strict=True)]

    def _run(self, ids: Sequence[int], sizes: Sequence[int]) -> Array:
        """`ids` holds sequences of these sizes end to end, and none sees another."""
        number = np.repeat(np.arange(len(sizes)), sizes)
        inputs = {
            "pieces": self._embed(ids)[None],
            "places": np.concatenate([np.arange(size, dtype=np.int64) for size in sizes]),
            "barriers": np.float32(-1e4) * (number[:, None] != number)[None, None],
        }
        return np.asarray(self._layers.run(None, inputs)[0][0])

    def _embed(self, ids: Sequence[int]) -> Array:
        rows = np.concatenate([np.frombuffer(self._row(one), PIECE_VECTOR, 1) for one in ids])
        return np.asarray(rows["values"] * rows["scale"][:, None])

    def _row(self, piece: int) -> bytes:
        self._vectors.seek(piece * PIECE_VECTOR.itemsize)
        return self._vectors.read(PIECE_VECTOR.itemsize)


def _graph(folder: Path, tuning: Tuning | None) -> Path | bytes:
    if tuning is None:
        return folder / GRAPH
    from skimtag.text.transformer_files import tuned

    return tuned(folder / GRAPH, tuning)


def _batches(sentences: Sequence[Pieces]) -> Iterator[list[Pieces]]:
    batch: list[Pieces] = []
    for sentence in sentences:
        if sum(len(one.ids) for one in (*batch, sentence)) > MAX_PIECES:
            yield batch
            batch = []
        batch.append(sentence)
    if batch:
        yield batch


class Transformer:
    """Loads on first use."""

    def __init__(self) -> None:
        self._loaded: dict[str | None, _Loaded] = {}
        self._lock = threading.Lock()

    def read(self, sentences: Sequence[Sequence[Token]], tuning: Tuning | None = None) -> list[Array]:
        """A row for each token of one text. Values are rounded over the whole call, so texts must not share one.

        Tuned layers have learnt to read a text's sentences together. The published ones read each alone.
        """
        with self._lock:
            return self.load(tuning).read(sentences)

    def load(self, tuning: Tuning | None = None) -> _Loaded:
        name = tuning.name if tuning else None
        if name not in self._loaded:
            folder = transformer_folder()
            if not find_transformer():
                raise PipelineMissingError(f"the transformer is missing from {folder}: run `skimtag setup`")
            if len(self._loaded) == _TUNINGS_KEPT:
                del self._loaded[next(iter(self._loaded))]
            try:
                self._loaded[name] = _Loaded(folder, tuning)
            except Exception as error:  # ONNX Runtime's errors have no base class of their own
                raise PipelineMissingError(f"{folder} does not load: remove it and run `skimtag setup`") from error
        return self._loaded[name]


TRANSFORMER = Transformer()
