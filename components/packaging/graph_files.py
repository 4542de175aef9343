"""Write the bundled models' ONNX graphs. Run this module after a change to how they are made."""

from storyseam import bundled, storage
from storyseam.components.artifacts import Vectors
from storyseam.components.packaging.onnx_encoder import encoder_layer_graph
from storyseam.components.packaging.onnx_graph import onnx_graph
from storyseam.components.packaging.stored_model import StoredModel

#: Stories stay in float32, so that a server and this process find the same ones.
QUANTIZED_TASKS = ("speakers",)


def graph_of(stored: StoredModel, vectors: Vectors) -> bytes:
    task = stored.description()["settings"]["task"]
    return onnx_graph(stored.load(vectors), quantized=task in QUANTIZED_TASKS)


def write_graph(stored: StoredModel, vectors: Vectors) -> None:
    storage.write_bytes(f"{stored.folder}/{bundled.GRAPH}", graph_of(stored, vectors))
    if stored.description()["model"]["name"] == "accurate":
        storage.write_bytes(f"{stored.folder}/{bundled.ENCODER_GRAPH}", encoder_layer_graph())


if __name__ == "__main__":
    for description in sorted(bundled.ROOT.glob("*/*/model.json")):
        folder = description.parent
        own = folder.parent / "vectors"
        write_graph(
            StoredModel(str(folder)), Vectors(str(own if own.exists() else bundled.VECTORS))
        )
        print(folder / bundled.GRAPH)
