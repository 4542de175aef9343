"""Hold an export's ops against those that the stock TF Serving can run."""

import os
from importlib import resources

from storyseam import storage
from storyseam.serving.protocol.versions import GRAPH_FILE
from storyseam.serving.tensorflow_import import import_tensorflow

#: Core ops that need Python, XLA or a GPU, none of which the stock image has.
_MISSING_CORE_OPS = ("PyFunc", "EagerPyFunc", "Xla", "Cudnn")
_JIT_COMPILE = "_XlaMustCompile"


def ops_outside_stock_server(version_dir: str | os.PathLike[str]) -> list[str]:
    """Empty for an export that is ready. ``jit_compile=True`` shows as ``_XlaMustCompile``."""
    tf = import_tensorflow()
    from tensorflow.core.protobuf import saved_model_pb2

    stored = storage.read_bytes(f"{os.fspath(version_dir)}/{GRAPH_FILE}")
    (meta_graph,) = saved_model_pb2.SavedModel.FromString(stored).meta_graphs
    graph = meta_graph.graph_def
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    used = {node.op for node in nodes} - {function.signature.name for function in functions}
    if any(
        _JIT_COMPILE in part.attr and part.attr[_JIT_COMPILE].b for part in [*nodes, *functions]
    ):
        used.add(_JIT_COMPILE)

    core = {op for op in dir(tf.raw_ops) if not op.startswith(_MISSING_CORE_OPS)}
    text = resources.files(__package__).joinpath("stock_text_ops.txt").read_text().splitlines()
    return sorted(used.difference(core, text))
