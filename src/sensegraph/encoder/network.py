"""BERT's layers as an ONNX graph with 8-bit matrix products.

Stock int8 exports scale activations by the range of the whole batch, so a text's vectors shift
with its batch mates. This graph scales each token by its own range, and takes no padding.
"""

from collections.abc import Mapping

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from sensegraph.encoder.spec import BaseEncoder

Weights = Mapping[str, np.ndarray]

_CONTRIB = "com.microsoft"
# With all 8 bits, sums overflow on x86 processors that lack VNNI.
_WEIGHT_LIMIT = 63


def quantized(weights: Weights) -> dict[str, np.ndarray]:
    """Turn each float matrix in the layers into integers and one scale for each row."""
    result = dict(weights)
    for name, matrix in weights.items():
        if name.startswith("encoder.") and matrix.ndim == 2 and matrix.dtype != np.int8:
            scale = np.abs(matrix).max(axis=1).astype(np.float32) / _WEIGHT_LIMIT
            result[name] = np.round(matrix / scale[:, None]).astype(np.int8)
            result[name.removesuffix("weight") + "scale"] = scale
    return result


def build(base: BaseEncoder, weights: Weights) -> bytes:
    """A model from pieces' embeddings and `kinds` (BERT's token types) to their vectors."""
    graph = _Graph(base, quantized(weights))
    hidden = graph.embeddings()
    for layer in range(base.layers):
        hidden = graph.layer(hidden, f"encoder.layer.{layer}")
    if "head.weight" in weights:
        hidden = graph.op("MatMul", hidden, graph.floats("head.weight").T)
        hidden = graph.op("Add", hidden, graph.floats("head.bias"))
    inputs = [
        helper.make_tensor_value_info("pieces", TensorProto.FLOAT, ["texts", "length", "width"]),
        helper.make_tensor_value_info("kinds", TensorProto.INT32, ["texts", "length"]),
        helper.make_tensor_value_info("positions", TensorProto.INT32, ["length"]),
    ]
    output = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=9,
    )
    return model.SerializeToString()


class _Graph:
    def __init__(self, base: BaseEncoder, weights: Weights) -> None:
        self.base, self.weights = base, weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def floats(self, name: str) -> np.ndarray:
        return self.weights[name].astype(np.float32)

    def op(self, kind: str, *inputs: str | np.ndarray | np.generic, **attributes: object) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))  # type: ignore[arg-type]
        return output

    def _constant(self, value: np.ndarray | np.generic) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def embeddings(self) -> str:
        kind = self.op("Gather", self.floats("embeddings.token_type_embeddings.weight"), "kinds")
        place = self.op("Gather", self.floats("embeddings.position_embeddings.weight"), "positions")
        return self._add_and_norm(self.op("Add", "pieces", kind), place, "embeddings")

    def layer(self, hidden: str, name: str) -> str:
        parts = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        attended = self.op(
            "MultiHeadAttention",
            *self._linear(hidden, *parts),
            num_heads=self.base.heads,
            domain=_CONTRIB,
        )
        (mixed,) = self._linear(attended, f"{name}.attention.output.dense")
        hidden = self._add_and_norm(mixed, hidden, f"{name}.attention.output")
        (wide,) = self._linear(hidden, f"{name}.intermediate.dense")
        (narrow,) = self._linear(self.op("Gelu", wide, domain=_CONTRIB), f"{name}.output.dense")
        return self._add_and_norm(narrow, hidden, f"{name}.output")

    def _add_and_norm(self, left: str, right: str, name: str) -> str:
        scale, bias = (self.floats(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.op(
            "LayerNormalization",
            self.op("Add", left, right),
            scale,
            bias,
            epsilon=self.base.epsilon,
        )

    def _linear(self, hidden: str, *names: str) -> list[str]:
        """One output for each named layer; they share the quantised input."""
        step, zero = np.float32(1 / 127), np.uint8(128)
        reach = self.op("ReduceMax", self.op("Abs", hidden), axes=[-1])
        integers = self.op("QuantizeLinear", self.op("Div", hidden, reach), step, zero)
        outputs = []
        for name in names:
            matrix, scale = self.weights[f"{name}.weight"].T, self.floats(f"{name}.scale")
            product = self.op(
                "MatMulIntegerToFloat", integers, matrix, step, scale, zero, domain=_CONTRIB
            )
            outputs.append(
                self.op("Add", self.op("Mul", product, reach), self.floats(f"{name}.bias"))
            )
        return outputs
