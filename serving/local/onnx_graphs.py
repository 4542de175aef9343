"""A model's ONNX graphs in ONNX Runtime."""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from storyseam import bundled

Arrays = dict[str, NDArray]


class OnnxGraphs:
    """Their files hold no weights. Those come from the files that Keras loads too."""

    def __init__(self, folder: Path, weights: Arrays) -> None:
        named = {bundled.graph_name(key): value for key, value in weights.items()}
        self._tables = _run(_session(folder / bundled.TABLES_GRAPH, named, optimize=False), {})
        self._network = _session(folder / bundled.GRAPH, named | self._tables)
        wording = folder / bundled.WORDING_GRAPH
        self._wording = _session(wording, named) if wording.exists() else None
        # A model that is always given another's measures need not load its own.
        packed = {name: value for name, value in named.items() if "_vectors" in name}
        self._measures = cache(partial(_session, folder / bundled.MEASURES_GRAPH, packed))

    def measures(self, text: Arrays) -> Arrays:
        """Of cohesion. They are the same for all models of the same pieces."""
        ids = text["ids"][0].astype(np.int64)
        # NumPy sorts with vector instructions, which ONNX Runtime does not.
        order = np.sort(ids << 32 | np.arange(len(ids))) & 0xFFFFFFFF
        return _run(self._measures(), text | self._tables | {bundled.BY_PIECE: order})

    def wording(self, text: Arrays) -> Arrays:
        return _run(self._wording, text | self._tables) if self._wording else {}

    def __call__(self, arrays: Arrays) -> Arrays:
        """The served outputs. ``arrays`` may hold ``measures`` and ``wording`` already."""
        if "Repeats" not in arrays:
            arrays = arrays | self.measures(arrays)
        if "wording_0" not in arrays:
            arrays = arrays | self.wording(arrays)
        return _run(self._network, arrays | self._tables)


def _run(session: onnxruntime.InferenceSession, arrays: Arrays) -> Arrays:
    names = [tensor.name for tensor in session.get_outputs()]
    outputs = session.run(names, {each.name: arrays[each.name] for each in session.get_inputs()})
    return dict(zip(names, outputs, strict=True))


def _session(path: Path, constants: Arrays, optimize: bool = True) -> onnxruntime.InferenceSession:
    graph = path.read_bytes()
    names = [name for name in constants if bundled.place_of(name).encode() in graph]
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(constants[name]) for name in names]
    options = onnxruntime.SessionOptions()
    options.add_external_initializers(names, values)
    options.log_severity_level = 3  # Errors only.
    options.intra_op_num_threads = 1  # The layers are too small to share out.
    # It would keep a plan for every shape of input, and set aside a block for each that recurs.
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.use_env_allocators", "1")
    _share_working_memory()
    if not optimize:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options)


@cache
def _share_working_memory() -> None:
    """Graphs take turns, and each would otherwise keep what its longest window needed."""
    kind = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", kind, 0, onnxruntime.OrtMemType.DEFAULT)
    with suppress(RuntimeError):  # The program that uses us has set one up already.
        onnxruntime.create_and_register_allocator(memory, None)
