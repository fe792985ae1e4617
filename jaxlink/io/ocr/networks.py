"""RapidOCR's two networks, with most of their arithmetic in 8-bit integers.

Two thirds of their time goes to perceptrons that are applied to each pixel, which they store as 1 x 1 convolutions.
ONNX Runtime multiplies integer matrices several times as fast, so these are rewritten as the models are loaded.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from jaxtyping import Float, UInt8
from onnx import helper, numpy_helper

_MICROSOFT = "com.microsoft"
_PERCEPTRON = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
"""Two layers and the GELU between them, as Paddle exports them."""
_LEVELS = 63
"""Weights take 7 bits. With 8, sums of two products overflow on processors that lack VNNI."""


def as_input(pixels: UInt8[np.ndarray, "height width 3"]) -> dict[str, Float[np.ndarray, "1 3 height width"]]:
    """Both networks take blue, green and red planes from -1 to 1."""
    planes = np.ascontiguousarray(pixels.transpose(2, 0, 1)[None, ::-1], np.float32)
    planes *= 2 / 255
    planes -= 1
    return {"x": planes}


def detector(path: Path, threads: int) -> onnxruntime.InferenceSession:
    """It gives the probability that each pixel is at the core of a line of text."""
    return _session(_Network(path).quantised(), threads)


def recogniser(path: Path, threads: int, sampled: slice) -> onnxruntime.InferenceSession:
    """For each frame of a line, it gives the probabilities of all characters and the exact logits of the `sampled`."""
    network = _Network(path)
    *body, product, addition, softmax = network.nodes
    state, weights, bias = product.input[0], network.weight(product), network.weight(addition)
    network.nodes = [
        *body,
        network.dense(state, softmax.input[0], weights, bias),
        softmax,
        helper.make_node("MatMul", [state, network.constant(weights[:, sampled])], ["unbiased"]),
        helper.make_node("Add", ["unbiased", network.constant(bias[sampled])], ["logits"]),
    ]
    network.model.graph.output.append(helper.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, None))
    return _session(network.quantised(), threads)


def _session(model: onnx.ModelProto, threads: int) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    options.enable_mem_pattern = False  # It plans anew for each size of input, and few come twice.
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


class _Network:
    """A model that is being rewritten."""

    def __init__(self, path: Path) -> None:
        self.model = onnx.load(path)
        self.constants = {tensor.name: tensor for tensor in self.model.graph.initializer}
        self.nodes = list(_without_identities(self.model.graph.node))

    def weight(self, node: onnx.NodeProto) -> np.ndarray:
        return numpy_helper.to_array(self.constants[node.input[1]])

    def constant(self, array: np.ndarray) -> str:
        name = f"constant.{len(self.constants)}"
        self.constants[name] = numpy_helper.from_array(array, name)
        return name

    def dense(
        self, source: str, result: str, weights: Float[np.ndarray, "inputs outputs"], bias: Float[np.ndarray, "outputs"]
    ) -> onnx.NodeProto:
        """Each output's weights have their own scale. The runtime scales the inputs by their range at each call."""
        scales = np.abs(weights).max(axis=0).clip(1e-12) / _LEVELS
        integers, zeros = np.rint(weights / scales).astype(np.int8), np.zeros(len(scales), np.int8)
        inputs = [source, *map(self.constant, (integers, scales, zeros, bias))]
        return helper.make_node("DynamicQuantizeMatMul", inputs, [result], domain=_MICROSOFT)

    def perceptron(self, nodes: Sequence[onnx.NodeProto]) -> list[onnx.NodeProto]:
        first, second = ((self.weight(w)[:, :, 0, 0].T, self.weight(b).ravel()) for w, b in (nodes[:2], nodes[-2:]))
        pixels, hidden, active, mixed = (node.output[0] for node in nodes[:4])
        return [
            helper.make_node("Transpose", nodes[0].input[:1], [pixels], perm=[0, 2, 3, 1]),
            self.dense(pixels, hidden, *first),
            helper.make_node("Gelu", [hidden], [active], domain=_MICROSOFT),
            self.dense(active, mixed, *second),
            helper.make_node("Transpose", [mixed], nodes[-1].output, perm=[0, 3, 1, 2]),
        ]

    def quantised(self) -> onnx.ModelProto:
        nodes = list(self.nodes)
        for start in reversed(range(len(nodes))):
            block = slice(start, start + len(_PERCEPTRON))
            if [node.op_type for node in nodes[block]] == _PERCEPTRON:
                nodes[block] = self.perceptron(nodes[block])
        used, old = {name for node in nodes for name in node.input}, self.model.graph
        constants = [tensor for name, tensor in self.constants.items() if name in used]
        old.CopyFrom(helper.make_graph(nodes, old.name, old.input, old.output, constants))
        self.model.opset_import.append(helper.make_opsetid(_MICROSOFT, 1))
        return self.model


def _without_identities(nodes: Sequence[onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    origins: dict[str, str] = {}
    for node in nodes:
        node.input[:] = [origins.get(name, name) for name in node.input]
        if node.op_type == "Identity":
            origins[node.output[0]] = node.input[0]
        else:
            yield node
