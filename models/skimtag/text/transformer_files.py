"""From XLM-RoBERTa's published weights to the files that `transformer` reads: a few layers, rounded to 8 bits."""

import shutil
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors import safe_open

from skimtag.storage import Array
from skimtag.text.pipelines import TRANSFORMER_LAYERS
from skimtag.text.transformer import GRAPH, MAX_PIECES, PIECE_VECTOR, PIECES, VECTORS, WIDTH, Tuning

_HEADS, _FIRST_PLACE = 12, 2
_RUNTIME = "com.microsoft"  # ONNX Runtime's own operators
_TOP_WEIGHT = 63  # with 127, sums overflow on processors that lack VNNI
# These channels run six times as high as the rest, and would leave it too few of the 256 levels.
_DAMPING = np.where(np.isin(np.arange(WIDTH), (180, 588, 720)), 1 / 6, 1).astype(np.float32)
_ROWS_AT_ONCE = 8192
# A layer's matrices, in the graph's order, each with the damping of its input.
_PARTS: dict[str, Array | float] = dict.fromkeys(("query", "key", "value"), _DAMPING)
_PARTS |= {"heard": 1.0, "wide": _DAMPING, "narrow": 1.0}


def convert(weights: Path, pieces: Path, folder: Path) -> None:
    folder.mkdir()
    shutil.copyfile(pieces, folder / PIECES)
    with safe_open(weights, "np") as stored:
        _write_vectors(stored.get_slice("roberta.embeddings.word_embeddings.weight"), folder / VECTORS)
        onnx.save(_Graph(lambda name: stored.get_tensor(f"roberta.{name}")).model(), folder / GRAPH)


def tuned(graph: Path, tuning: Tuning) -> bytes:
    """The change is folded into the weights, so that it costs nothing to run."""
    model = onnx.load(graph)
    constants = {one.name: one for one in model.graph.initializer}
    products = (node for node in model.graph.node if node.op_type == "DynamicQuantizeMatMul")
    for (layer, part), node in zip(product(range(TRANSFORMER_LAYERS), _PARTS), products, strict=True):
        if f"{layer}.{part}.up" in tuning.arrays:
            down, up = (tuning.arrays[f"{layer}.{part}.{half}"].astype(np.float32) for half in ("down", "up"))
            stored = [constants[name] for name in node.input[1:3]]
            weights = (down.T / _PARTS[part]).T @ up + np.multiply(*map(numpy_helper.to_array, stored))
            for constant, values in zip(stored, _rounded(weights.T), strict=True):
                constant.CopyFrom(numpy_helper.from_array(values, constant.name))
    return bytes(model.SerializeToString())


def _write_vectors(table: Any, path: Path) -> None:
    count = table.get_shape()[0]
    with path.open("wb") as file:
        for start in range(0, count, _ROWS_AT_ONCE):
            exact = table[start : min(start + _ROWS_AT_ONCE, count)]
            rows = np.empty(len(exact), PIECE_VECTOR)
            rows["scale"] = np.abs(exact).max(axis=1, initial=1e-6) / 127
            rows["values"] = np.round(exact / rows["scale"][:, None])
            file.write(rows.tobytes())


class _Graph:
    """Each method adds operators, and returns the name of their result."""

    def __init__(self, weight: Callable[[str], Array]) -> None:
        self._weight = weight
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def model(self) -> onnx.ModelProto:
        places = self._weight("embeddings.position_embeddings.weight")[_FIRST_PLACE:][:MAX_PIECES]
        placed = self._op("Gather", places + self._weight("embeddings.token_type_embeddings.weight"), "places")
        rows = self._normalised_sum("pieces", placed, "embeddings")
        for number in range(TRANSFORMER_LAYERS):
            rows = self._feed_forward(self._attend(rows, f"encoder.layer.{number}"), f"encoder.layer.{number}")
        real, whole = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64
        *inputs, output = (
            helper.make_tensor_value_info(name, kind, None)
            for name, kind in (("pieces", real), ("places", whole), ("barriers", real), (rows, real))
        )
        graph = helper.make_graph(self._nodes, "layers", inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=9)

    def _attend(self, rows: str, layer: str) -> str:
        damped = self._op("Mul", rows, _DAMPING)
        roles = [self._dense(damped, f"{layer}.attention.self.{one}", _DAMPING) for one in ("query", "key", "value")]
        heard = self._op("MultiHeadAttention", *roles, "", "", "barriers", domain=_RUNTIME, num_heads=_HEADS)
        output = f"{layer}.attention.output"
        return self._normalised_sum(self._dense(heard, f"{output}.dense"), rows, output)

    def _feed_forward(self, rows: str, layer: str) -> str:
        wide = self._dense(self._op("Mul", rows, _DAMPING), f"{layer}.intermediate.dense", _DAMPING)
        wide = self._op("Gelu", wide, domain=_RUNTIME)
        # A few pieces peak far above the others here, so each is rounded on a scale of its own.
        peaks = self._op("Max", self._op("ReduceMax", wide, axes=[-1]), np.array([0.5], np.float32))
        weights = _rounded(self._weight(f"{layer}.output.dense.weight"))
        narrow = self._op("DynamicQuantizeMatMul", self._op("Div", wide, peaks), *weights, domain=_RUNTIME)
        narrow = self._op("Add", self._op("Mul", narrow, peaks), self._weight(f"{layer}.output.dense.bias"))
        return self._normalised_sum(narrow, rows, f"{layer}.output")

    def _dense(self, rows: str, name: str, damping: Array | float = 1.0) -> str:
        weights, bias = _rounded(self._weight(f"{name}.weight") / damping), self._weight(f"{name}.bias")
        return self._op("DynamicQuantizeMatMul", rows, *weights, "", bias, domain=_RUNTIME)

    def _normalised_sum(self, one: str, other: str, name: str) -> str:
        gain, bias = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self._op("LayerNormalization", self._op("Add", one, other), gain, bias)

    def _op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        self._nodes.append(helper.make_node(kind, names, [result := f"{kind}{len(self._nodes)}"], **attributes))
        return result

    def _constant(self, values: Array) -> str:
        self._constants.append(numpy_helper.from_array(values, name := f"constant{len(self._constants)}"))
        return name


def _rounded(weights: Array) -> tuple[Array, Array]:
    """Whole numbers as [input, output], and each output's scale."""
    scales = np.abs(weights).max(axis=1) / _TOP_WEIGHT
    return np.round(weights.T / scales).astype(np.int8), scales
