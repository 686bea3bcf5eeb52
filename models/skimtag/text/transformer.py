"""The lower layers of XLM-RoBERTa, which give each token a vector in its context."""

import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from skimtag.errors import PipelineMissingError
from skimtag.storage import Array
from skimtag.text.pipelines import find_transformer, transformer_folder
from skimtag.text.tagging import Token

WIDTH = 768
MAX_PIECES = 256  # read at once, since attention's memory grows with the square
GRAPH, PIECES, VECTORS = "layers.onnx", "pieces.model", "pieces.bin"
PIECE_VECTOR = np.dtype([("scale", "<f4"), ("values", "i1", WIDTH)])
_START, _END, _UNKNOWN = 0, 2, 3


class _Pieces(NamedTuple):
    ids: list[int]
    shares: Array  # [token, piece]: a token's vector is the mean of its pieces'


class _Loaded:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import; without it, ONNX Runtime reports to its maker
        import onnxruntime
        from sentencepiece import SentencePieceProcessor

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_mem_pattern, options.log_severity_level = 1, False, 4
        # Its fused normalisation takes eight times as long as the plain one.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._layers = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
        self._splitter = SentencePieceProcessor(model_proto=(folder / PIECES).read_bytes())
        # Rows are read as they are needed. Mapped, the 190 MB would end up in the process's memory.
        self._vectors = (folder / VECTORS).open("rb", buffering=0)
        self._embed([len(self._splitter)])  # the last piece: fails if the file was cut short

    def read(self, sentences: Sequence[Sequence[Token]]) -> list[Array]:
        return [rows for batch in _batches([*map(self._split, sentences)]) for rows in self._run(batch)]

    def _split(self, tokens: Sequence[Token]) -> _Pieces:
        text = "".join(token.text + " " * token.space for token in tokens)
        found = self._splitter.encode(text, return_type="offset_mapping")
        ids, spans = (found[column][: MAX_PIECES - 2] for column in ("ids", "offsets"))
        firsts, lasts = np.array([(0, 0), *spans, (0, 0)]).T
        starts, stops = np.array([(token.start, token.start + len(token.text)) for token in tokens]).T
        overlaps = (firsts < stops[:, None]) & (lasts > starts[:, None])
        shares = overlaps / np.maximum(overlaps.sum(axis=1, keepdims=True), 1)
        # The network numbers the pieces from one further than its splitter does.
        return _Pieces([_START, *(one + 1 if one else _UNKNOWN for one in ids), _END], shares.astype(np.float32))

    def _run(self, batch: Sequence[_Pieces]) -> list[Array]:
        """The sentences go end to end, and none sees another."""
        sizes = [len(sentence.ids) for sentence in batch]
        number = np.repeat(np.arange(len(batch)), sizes)
        inputs = {
            "pieces": self._embed([one for sentence in batch for one in sentence.ids])[None],
            "places": np.concatenate([np.arange(size, dtype=np.int64) for size in sizes]),
            "barriers": np.float32(-1e4) * (number[:, None] != number)[None, None],
        }
        rows = np.split(self._layers.run(None, inputs)[0][0], np.cumsum(sizes)[:-1])
        return [sentence.shares @ own for sentence, own in zip(batch, rows, strict=True)]

    def _embed(self, ids: Sequence[int]) -> Array:
        rows = np.concatenate([np.frombuffer(self._row(one), PIECE_VECTOR, 1) for one in ids])
        return np.asarray(rows["values"] * rows["scale"][:, None])

    def _row(self, piece: int) -> bytes:
        self._vectors.seek(piece * PIECE_VECTOR.itemsize)
        return self._vectors.read(PIECE_VECTOR.itemsize)


def _batches(sentences: Sequence[_Pieces]) -> Iterator[list[_Pieces]]:
    batch: list[_Pieces] = []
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
        self._loaded: _Loaded | None = None
        self._lock = threading.Lock()

    def read(self, sentences: Sequence[Sequence[Token]]) -> list[Array]:
        """A row for each token of one text. Values are rounded over the whole call, so texts must not share one."""
        with self._lock:
            return self.load().read(sentences)

    def load(self) -> _Loaded:
        if self._loaded is None:
            folder = transformer_folder()
            if not find_transformer():
                raise PipelineMissingError(f"the transformer is missing from {folder}: run `skimtag setup`")
            try:
                self._loaded = _Loaded(folder)
            except Exception as error:  # ONNX Runtime's errors have no base class of their own
                raise PipelineMissingError(f"{folder} does not load: remove it and run `skimtag setup`") from error
        return self._loaded


TRANSFORMER = Transformer()
