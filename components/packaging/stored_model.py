"""A Keras model as plain data: ``model.json`` and ``weights.npz``. Loading runs no stored code."""

from dataclasses import asdict, dataclass
from typing import Any

import keras
from numpy.typing import NDArray

from storyseam import bundled, storage
from storyseam.components.artifacts import Vectors, Vocabulary
from storyseam.keras_models.base import DataShape, ModelSettings
from storyseam.keras_models.registry import model_classes


def named_weights(model: keras.Model) -> dict[str, keras.Variable]:
    """Each weight under its layer's name and its place in that layer."""
    return {
        f"{layer.name}/{index}": weight
        for layer in model.layers
        for index, weight in enumerate(layer.weights)
    }


def learned_weights(model: keras.Model) -> dict[str, NDArray]:
    """Pretrained tables and encoders are stored elsewhere, once."""
    return {key: weight.numpy() for key, weight in named_weights(model).items() if weight.trainable}


def build_model(settings: ModelSettings, shape: DataShape, vocabulary: Vocabulary) -> keras.Model:
    model = settings.build(shape)
    if isinstance(vocabulary, Vectors):
        assign(model, bundled.unpack_tables(storage.read_arrays(vocabulary / "tables.npz")))
    return model


def assign(model: keras.Model, values: dict[str, NDArray]) -> None:
    weights = named_weights(model)
    for key, value in values.items():
        weights[key].assign(value.astype(weights[key].dtype))


@dataclass(frozen=True)
class StoredModel:
    folder: str

    def write(self, settings: ModelSettings, shape: DataShape, weights: dict[str, NDArray]) -> None:
        storage.write_arrays(f"{self.folder}/weights.npz", weights)
        self.describe({"model": settings.model_dump(mode="json"), "shape": asdict(shape)})

    def describe(self, description: dict[str, Any]) -> None:
        versioned = {"format_version": bundled.MODEL_FORMAT_VERSION} | description
        storage.write_json(f"{self.folder}/model.json", versioned)

    def description(self) -> dict[str, Any]:
        return bundled.parse_description(
            storage.read_bytes(f"{self.folder}/model.json"), self.folder
        )

    def weights(self) -> dict[str, NDArray]:
        return storage.read_arrays(f"{self.folder}/weights.npz")

    def load(self, vocabulary: Vocabulary) -> keras.Model:
        description = self.description()
        settings = model_classes()[description["model"]["name"]](**description["model"])
        model = build_model(settings, DataShape(**description["shape"]), vocabulary)
        assign(model, self.weights())
        return model
