"""Assemble an integer ONNX graph from the weights of a BERT-like encoder.

The graph is always ours, so that only numbers come from outside. It maps the embedded tokens of texts of one
length to their final vectors. Each token's activations are quantised with a scale of their own, which is why
a text's vector never depends on the other texts of its batch.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from topicboost.pretrained.checkpoint import Settings
from topicboost.pretrained.tensors import Tensors

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_LEVELS, _ZERO = 127, np.uint8(128)
_WEIGHT_LEVELS = 64  # With more, x86 processors that lack VNNI overflow as they add two products in 16 bits.
_LEAST_SCALE = np.float32(1e-12)  # for a row of zeros
# The names of a layer's query, key, value and output projections, and of the normalisation after them.
_BERT_ATTENTION = ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")
_MPNET_ATTENTION = ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm")


def assemble(tensors: Tensors, settings: Settings) -> bytes:
    """The serialised graph. Its inputs are `embedded` and, for MPNet, `attention_bias`."""
    graph = _Graph(tensors, settings)
    inputs = ["embedded"] + ["attention_bias"] * (settings.architecture == "mpnet")
    hidden = graph.normalise("embedded", "embeddings.LayerNorm")
    for number in range(settings.layers):
        hidden = graph.attend(hidden, f"encoder.layer.{number}.attention")
        hidden = graph.feed_forward(hidden, f"encoder.layer.{number}")
    described = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in (*inputs, hidden)]
    whole = helper.make_graph(graph.nodes, "encoder", described[:-1], described[-1:], graph.constants)
    operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(whole, opset_imports=operator_sets, ir_version=8).SerializeToString()


class _Graph:
    """Collects nodes. Each method takes and returns the names of values."""

    def __init__(self, tensors: Tensors, settings: Settings) -> None:
        self.tensors, self.settings = tensors, settings
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def attend(self, hidden: str, prefix: str) -> str:
        mpnet = self.settings.architecture == "mpnet"
        names = _MPNET_ATTENTION if mpnet else _BERT_ATTENTION
        *projections, output, normalisation = (f"{prefix}.{name}" for name in names)
        quantised = self.quantise(hidden)
        query, key, value = (self.dense(quantised, name) for name in projections)
        optional = ("", "", "attention_bias") if mpnet else ()
        heads = self.settings.heads
        context = self.node(
            "MultiHeadAttention", query, key, value, *optional, domain=_RUNTIME, num_heads=heads
        )
        attended = self.dense(self.quantise(context), output)
        return self.normalise(self.node("Add", attended, hidden), normalisation)

    def feed_forward(self, hidden: str, prefix: str) -> str:
        widened = self.dense(self.quantise(hidden), f"{prefix}.intermediate.dense")
        activated = self.node("Gelu", widened, domain=_RUNTIME)
        narrowed = self.dense(self.quantise(activated), f"{prefix}.output.dense")
        return self.normalise(self.node("Add", narrowed, hidden), f"{prefix}.output.LayerNorm")

    def normalise(self, hidden: str, name: str) -> str:
        gain, shift = self.tensors.read(f"{name}.weight"), self.tensors.read(f"{name}.bias")
        return self.node("LayerNormalization", hidden, gain, shift, epsilon=self.settings.epsilon)

    def quantise(self, hidden: str) -> tuple[str, str]:
        """Each token's values as bytes, and the largest magnitude among them."""
        largest = self.node("Max", self.node("ReduceMax", self.node("Abs", hidden), axes=[-1]), _LEAST_SCALE)
        scaled = self.node("Mul", hidden, self.node("Reciprocal", largest))
        return self.node("QuantizeLinear", scaled, np.float32(1 / _LEVELS), _ZERO), largest

    def dense(self, quantised: tuple[str, str], name: str) -> str:
        values, largest = quantised
        weights = self.tensors.read(f"{name}.weight").T
        scales = np.maximum(np.abs(weights).max(axis=0) / _WEIGHT_LEVELS, _LEAST_SCALE)
        rounded = np.rint(weights / scales).astype(np.int8)
        step = np.float32(1 / _LEVELS)
        product = self.node("MatMulIntegerToFloat", values, rounded, step, scales, _ZERO, domain=_RUNTIME)
        return self.node("Add", self.node("Mul", product, largest), self.tensors.read(f"{name}.bias"))

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator, whose inputs are names or constant arrays."""
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, array: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(array), name))
        return name
