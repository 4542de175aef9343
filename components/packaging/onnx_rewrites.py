"""Rewrite a converted graph into one that gives the same scores, with far less copying.

The Keras layers are written to train quickly, on padded batches. Each function here replaces one of
their habits with what suits ONNX Runtime on a single transcript.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper

#: They keep tokens apart. ``MatMul`` and ``ReduceSum`` do so on the last axis, as they are used.
_TOKEN_BY_TOKEN = {
    *("Add", "Cast", "Gather", "Greater", "Less", "MatMul", "Min", "Mul", "Not"),
    *("ReduceSum", "Sqrt", "Unsqueeze"),
}
_TO_THE_END = 10**9


class GraphEditor:
    """Nodes by their first output. An edit holds from ``save`` on, less what it leaves unused."""

    def __init__(self, proto: GraphProto) -> None:
        self.proto = proto
        self._makers = {name: node for node in proto.node for name in node.output}
        self._constants = {tensor.name: tensor for tensor in proto.initializer}

    def nodes(self, kind: str | None = None) -> list[NodeProto]:
        """Each after those that it reads."""
        return [node for node in self._needed() if kind in (None, node.op_type)]

    def behind(self, name: str, *kinds: str) -> NodeProto | None:
        """The last of a chain of nodes that leads back from ``name`` by first inputs."""
        node = None
        for kind in kinds:
            if (node := self._makers.get(name)) is None or node.op_type != kind:
                return None
            name = node.input[0]
        return node

    def value(self, name: str) -> Any:
        return numpy_helper.to_array(self._constants[name]) if name in self._constants else None

    def add(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input is a name or a constant. Returns the output's name."""
        name = f"rewritten_{len(self._makers)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._makers[name] = helper.make_node(kind, names, [name], name, **attributes)
        return name

    def replace(self, node: NodeProto, name: str) -> None:
        for user in self._makers.values():
            user.input[:] = [name if each == node.output[0] else each for each in user.input]

    def save(self) -> None:
        nodes = self.nodes()
        used = {name for node in nodes for name in node.input}
        constants = [tensor for name, tensor in self._constants.items() if name in used]
        kept = helper.make_graph(nodes, "scores", self.proto.input, self.proto.output, constants)
        self.proto.CopyFrom(kept)

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def _needed(self) -> Iterator[NodeProto]:
        done, stack = set(), [self._makers[tensor.name] for tensor in self.proto.output]
        while stack:
            inputs = (self._makers[name] for name in stack[-1].input if name in self._makers)
            if waiting := next((node for node in inputs if node.output[0] not in done), None):
                stack.append(waiting)
            elif (node := stack.pop()).output[0] not in done:
                done.add(node.output[0])
                yield node


def rewrite(proto: GraphProto, weights: set[str], vocabulary: int) -> None:
    graph = GraphEditor(proto)
    _sort_exactly(graph)
    _drop_whole_slices(graph)
    _drop_index_wrapping(graph)
    _drop_padding_masks(graph)
    _multiply_without_reshaping(graph)
    _look_up_pieces(graph, weights, vocabulary)
    _convolve(graph)
    graph.save()


def _sort_exactly(graph: GraphEditor) -> None:
    """tf2onnx casts integers to float32 to sort them, which rounds those past 2**24."""
    for sort in graph.nodes("TopK"):
        if cast := graph.behind(sort.input[0], "Cast"):
            cast.attribute[0].i = TensorProto.DOUBLE


def _drop_whole_slices(graph: GraphEditor) -> None:
    """``x[..., None]`` becomes a new axis and then a copy."""
    for node in graph.nodes("Slice"):
        bounds = [graph.value(name) for name in node.input[1:]]
        if any(bound is None for bound in bounds):
            continue
        starts, ends = bounds[:2]
        steps = bounds[3] if len(bounds) > 3 else np.ones(1)
        if not starts.any() and ends.min() >= _TO_THE_END and (steps == 1).all():
            graph.replace(node, node.input[0])


def _drop_index_wrapping(graph: GraphEditor) -> None:
    """Keras turns negative indices into others with seven nodes. ONNX does it unasked."""
    for node in graph.nodes("Gather"):
        if total := graph.behind(node.input[1], "Add"):
            for branch in total.input:
                chosen = graph.behind(branch, "Mul")
                if chosen and graph.behind(chosen.input[1], "Cast", "Not", "Less"):
                    node.input[1] = chosen.input[0]


def _drop_padding_masks(graph: GraphEditor) -> None:
    """One transcript has no padding among its ids."""
    for node in graph.nodes("Mul"):
        ids = graph.behind(node.input[1], "Unsqueeze", "Cast", "Greater", "Cast")
        if ids and ids.input[0] == "ids":
            graph.replace(node, node.input[0])


def _multiply_without_reshaping(graph: GraphEditor) -> None:
    for node in graph.nodes("Reshape"):
        product = graph.behind(node.input[0], "MatMul")
        if product and (flat := graph.behind(product.input[0], "Reshape")):
            graph.replace(node, graph.add("MatMul", flat.input[0], product.input[1]))


def _convolve(graph: GraphEditor) -> None:
    """A row beside its two neighbours, times a kernel, plus a bias: that is a convolution.

    The quick kernels are those for images, so the rows make an image one pixel high. They have a
    layout of their own, which lasts through a ReLU, and through a sum of two that have it.
    """
    images: dict[str, str] = {}

    def as_rows(node: NodeProto, image: str) -> None:
        rows = graph.add("Squeeze", graph.add("Transpose", image, perm=[0, 2, 3, 1]), [1])
        images[rows] = image
        graph.replace(node, rows)

    for node in graph.nodes():
        product = graph.behind(node.input[0], "MatMul")
        triples = graph.behind(node.input[0], "MatMul", "Concat")
        pad = graph.behind(node.input[0], "MatMul", "Concat", "Slice", "Pad")
        if node.op_type == "Add" and product and triples and pad:
            if (rows := triples.input[1]) not in images:
                image = graph.add("Unsqueeze", rows, [1])
                image = graph.add("Transpose", image, perm=[0, 3, 1, 2])
                # This pool changes nothing but the layout.
                images[rows] = graph.add("MaxPool", image, kernel_shape=[1, 1])
            kernel = graph.add("Transpose", product.input[1], perm=[1, 0])
            kernel = graph.add("Reshape", kernel, [0, 1, 3, -1])
            kernel = graph.add("Transpose", kernel, perm=[0, 3, 1, 2])
            distance = int(graph.value(pad.input[1]).max())
            reach = {"pads": [0, distance] * 2, "dilations": [1, distance]}
            as_rows(node, graph.add("Conv", images[rows], kernel, node.input[1], **reach))
        elif node.op_type in ("Add", "Relu") and set(node.input) <= set(images):
            as_rows(node, graph.add(node.op_type, *map(images.get, node.input)))


def _look_up_pieces(graph: GraphEditor, weights: set[str], vocabulary: int) -> None:
    """What depends on a token's id alone becomes a table, which is filled in once, on loading."""
    every_id = graph.add("Range", *np.array([0, vocabulary, 1], np.int32))
    tables = {"ids": graph.add("Unsqueeze", every_id, [0])}
    for node in graph.nodes():
        varying = [name for name in node.input if name not in weights and graph.value(name) is None]
        if node.op_type in _TOKEN_BY_TOKEN and varying and set(varying) <= set(tables):
            attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
            inputs = (tables.get(name, name) for name in node.input)
            table = graph.add(node.op_type, *inputs, **attributes)
            looked_up = graph.add("Gather", graph.add("Squeeze", table, [0]), "ids")
            graph.replace(node, looked_up)
            tables[looked_up] = table
