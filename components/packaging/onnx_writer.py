"""Write an ONNX graph node by node."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from storyseam import bundled

FLOAT, INT8, UINT8, INT32, INT64 = (
    TensorProto.FLOAT,
    TensorProto.INT8,
    TensorProto.UINT8,
    TensorProto.INT32,
    TensorProto.INT64,
)
#: ONNX Runtime's own operators.
MICROSOFT = "com.microsoft"
_OPSETS = {"": 23, MICROSOFT: 1}
_IR_VERSION = 11
_END = np.iinfo(np.int64).max


class Lookup(NamedTuple):
    """``table[ids]``, not yet made. Work on the table's rows is done once, on loading."""

    table: str
    ids: str
    #: For a table of bytes, each row's scale. Such a table takes ids of one axis.
    scales: str = ""


class GraphWriter:
    """A tensor is its name. Any other input is a constant: float32 or int64, unless it says."""

    def __init__(self, weight_keys: Mapping[int, str]) -> None:
        """``weight_keys`` has each weight's key in ``weights.npz``, by the variable's ``id``."""
        self._weight_keys = weight_keys
        self._inputs: dict[str, onnx.ValueInfoProto] = {}
        self._constants: dict[Any, TensorProto] = {}
        self._nodes: dict[str, onnx.NodeProto] = {}
        #: The outputs of each graph that runs before the last, by its file's name.
        self.stages: dict[str, dict[str, str]] = defaultdict(dict)

    def __call__(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, unless an equal one is there."""
        return self.several(1, kind, *inputs, **attributes)[0]

    def several(self, outputs: int, kind: str, *inputs: Any, **attributes: Any) -> list[str]:
        names = [self._name(each) for each in inputs]
        made = [f"t{len(self._nodes)}_{index}" for index in range(outputs)]
        node = helper.make_node(kind, names, made, **attributes)
        return list(self._nodes.setdefault(repr((kind, names, attributes)), node).output)

    def input(self, name: str, dtype: str, shape: tuple[int | None, ...]) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs[name] = helper.make_tensor_value_info(name, kind, shape)
        return name

    def weight(self, variable: Any) -> str:
        return self._place(self._weight_keys[id(variable)], FLOAT, variable.shape)

    def packed(self, name: str, shape: tuple[int, int], index: str) -> Lookup:
        """A pretrained table, as ``bundled.pack_tables`` stores it."""
        scales = self._place(f"{name}.scales", FLOAT, (shape[0], 1))
        return Lookup(self._place(name, INT8, shape), index, scales)

    def once(self, tensor: str, dtype: str, shape: tuple[int | None, ...]) -> str:
        """What is made on loading from whole tables: a constant if its shape is known, or an input.

        ONNX Runtime would work it out unasked, but keep every step's table until it is done.
        """
        name = f"prepared_{tensor}"
        self.stages[bundled.TABLES_GRAPH][name] = tensor
        return self.input(name, dtype, shape) if None in shape else self._place(name, FLOAT, shape)

    def apart(self, stage: str, name: str, tensor: str, width: int) -> str:
        """A row for each sentence, which the graph in the file ``stage`` is to make."""
        self.stages[stage][name] = tensor
        return self.input(name, "float32", (1, None, width))

    def cast(self, tensor: str | Lookup, to: int = FLOAT) -> str:
        return self("Cast", tensor, to=to)

    def slice(self, tensor: str, axis: int, first: int, end: int = _END) -> str:
        return self("Slice", tensor, [first], [end], [axis])

    def pad(self, tensor: str, axis: int, before: int, after: int, value: Any = "") -> str:
        return self("Pad", tensor, [before, after], value, [axis])

    def length(self, tensor: str) -> str:
        """Of the axis of tokens or sentences."""
        return self("Gather", self("Shape", tensor), 1)

    def places(self, tensor: str) -> str:
        """0, 1, 2 and so on, along that axis."""
        return self("Range", 0, self.length(tensor), 1)

    def log1p(self, tensor: str) -> str:
        return self("Log", self("Add", tensor, 1.0))

    def serialized(self, outputs: Mapping[str, str]) -> bytes:
        """The graph, less what none of these outputs needs."""
        nodes = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        needed = set(outputs.values())
        for node in reversed(self._nodes.values()):
            if needed.intersection(node.output):
                needed.update(node.input)
                nodes.append(node)
        graph = helper.make_graph(
            nodes[::-1],
            "network",
            [tensor for name, tensor in self._inputs.items() if name in needed],
            [helper.make_empty_tensor_value_info(name) for name in outputs],
            [tensor for tensor in self._constants.values() if tensor.name in needed],
        )
        opsets = [helper.make_opsetid(*each) for each in _OPSETS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return model.SerializeToString()

    def _place(self, key: str, kind: int, shape: tuple[Any, ...]) -> str:
        """A constant that the loader fills."""
        name = bundled.graph_name(key)
        place = TensorProto(
            name=name, data_type=kind, dims=shape, data_location=TensorProto.EXTERNAL
        )
        place.external_data.add(key="location", value=bundled.place_of(name))
        self._constants[name] = place
        return name

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, Lookup):
            rows = self("Gather", value.table, value.ids)
            if not value.scales:
                return rows
            scales = self("GatherElements", self("Squeeze", value.scales, [1]), value.ids)
            return self("DequantizeLinear", rows, scales, axis=0)
        array = np.asarray(value)
        if array.dtype == np.float64:
            array = array.astype(np.float32)
        constant = numpy_helper.from_array(array, f"c{len(self._constants)}")
        key = (array.dtype, array.shape, array.tobytes())
        return self._constants.setdefault(key, constant).name
