"""Write the bundled models' ONNX graphs. Run this module after a change to how they are made."""

from collections.abc import Iterator

from storyseam import bundled, storage
from storyseam.components.artifacts import Vectors
from storyseam.components.packaging.onnx_encoder import encoder_layer_graph
from storyseam.components.packaging.onnx_graph import onnx_graphs
from storyseam.components.packaging.onnx_titler import titler_graphs
from storyseam.components.packaging.stored_model import StoredModel
from storyseam.titles.networks import graph_path


def graphs_of(stored: StoredModel, vectors: Vectors) -> dict[str, bytes]:
    task = stored.description()["settings"]["task"]
    return onnx_graphs(stored.load(vectors), quantized=task in bundled.QUANTIZED_TASKS)


def write_graph(stored: StoredModel, vectors: Vectors) -> None:
    for name, graph in graphs_of(stored, vectors).items():
        storage.write_bytes(f"{stored.folder}/{name}", graph)
    if stored.description()["model"]["name"] == "accurate":
        storage.write_bytes(f"{stored.folder}/{bundled.ENCODER_GRAPH}", encoder_layer_graph())


def bundled_models() -> Iterator[tuple[StoredModel, Vectors]]:
    for description in sorted(bundled.ROOT.glob("*/*/model.json")):
        stored = StoredModel(str(description.parent))
        task = stored.description()["settings"]["task"]
        yield stored, Vectors(str(bundled.vectors(bundled.pieces_of(description.parts[-3], task))))


if __name__ == "__main__":
    for model, its_vectors in bundled_models():
        write_graph(model, its_vectors)
        print(f"{model.folder}/{bundled.GRAPH}")
    for network, its_graph in titler_graphs().items():
        graph_path(network).write_bytes(its_graph)
        print(graph_path(network))
