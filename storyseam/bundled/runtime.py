"""A graph in ONNX Runtime. It runs on the thread that calls it, and lets other threads go on."""

from contextlib import suppress
from functools import cache

import onnxruntime
from numpy.typing import NDArray

from storyseam.bundled import Arrays, place_of


class Graph:
    def __init__(
        self, graph: bytes, constants: Arrays | None = None, optimize: bool = True
    ) -> None:
        """``constants`` fill the places that the graph has for them."""
        values = {
            name: onnxruntime.OrtValue.ortvalue_from_numpy(value)
            for name, value in (constants or {}).items()
            if place_of(name).encode() in graph
        }
        options = onnxruntime.SessionOptions()
        options.add_external_initializers([*values], [*values.values()])
        options.log_severity_level = 3  # Errors only.
        options.intra_op_num_threads = 1  # The layers are too small to share out.
        # It would keep a plan for every shape of input, and set aside a block for each that recurs.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.use_env_allocators", "1")
        _share_working_memory()
        if not optimize:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(graph, options)
        self._inputs = [tensor.name for tensor in self._session.get_inputs()]
        self._outputs = [tensor.name for tensor in self._session.get_outputs()]

    def __call__(self, arrays: Arrays) -> dict[str, NDArray]:
        """It takes what it needs from ``arrays``."""
        outputs = self._session.run(self._outputs, {name: arrays[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))


@cache
def _share_working_memory() -> None:
    """Graphs take turns, and each would otherwise keep what its longest window needed."""
    kind = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", kind, 0, onnxruntime.OrtMemType.DEFAULT)
    with suppress(RuntimeError):  # The program that uses us has set one up already.
        onnxruntime.create_and_register_allocator(memory, None)
