"""Scores each gap directly, from pretrained piece vectors. It does both tasks, at two sizes."""

from typing import Any

import keras
from keras import layers
from pydantic import Field, PositiveInt

from storyseam.keras_models.base import DataShape, ModelSettings, Tensor, transcript_inputs
from storyseam.keras_models.layers.cohesion import Length, PausesAndTurns, Repeats, WindowCosines
from storyseam.keras_models.layers.context import Committee, Project, SentenceMixer, TokenMixer
from storyseam.keras_models.layers.stream import CommonPieces, FrozenTable, SentenceSummary
from storyseam.scoring import TASKS, Task

#: The pretrained tables, by layer name, and their widths. Topic vectors add up to what a passage
#: is about; lexical vectors say what kind of word a piece is.
TABLES = {"topic_vectors": 128, "lexical_vectors": 64}

_RECIPES: dict[Task, dict[str, Any]] = {
    "stories": {
        "examples": {
            "whole_share": 0.6,
            "story_sentences": 8,
            "window_tokens": 1536,
            "bare_share": 0.25,
        },
        "training": {"soft_targets": 0.1, "token_noise": 0.05},
    },
    "speakers": {
        "model": {
            "token_units": 96,
            "token_distances": [1, 2],
            "common_pieces": 12_000,
            "units": 128,
            "distances": [1, 1, 2, 4, 8, 1],
            "wording_dropout": 0.1,
        },
        "examples": {"window_tokens": 1024, "bare_share": 0.03},
        "training": {},
    },
}


class Settings(ModelSettings):
    tasks = TASKS
    text = "pieces"
    target = "gaps"

    name: str = "fast"
    members: int = Field(1, ge=1, description="Networks that learn apart and are averaged.")
    token_units: int = Field(32, ge=1, description="Width of the layers that read the wording.")
    token_distances: list[PositiveInt] = Field([1], description="A layer for each, over tokens.")
    common_pieces: int = Field(4000, ge=1, description="Pieces that get a trained vector too.")
    units: int = Field(64, ge=1, description="Width of the layers over sentences.")
    distances: list[PositiveInt] = Field(
        [1, 2, 4, 8, 1], description="A layer for each, over sentences."
    )
    dropout: float = Field(0.1, ge=0, lt=1, description="Of those layers, and of trained vectors.")
    wording_dropout: float = Field(0.3, ge=0, lt=1, description="Of what is made of the wording.")

    @classmethod
    def recipe(cls, task: Task) -> dict[str, Any]:
        training = {"optimizer": "muon", "learning_rate": 0.004, "weight_decay": 0.05}
        return _RECIPES[task] | {"training": training | _RECIPES[task]["training"]}

    def can_start_from(self, stored: dict[str, Any]) -> bool:
        sizes = ("members", "token_units", "token_distances", "common_pieces", "units", "distances")
        return stored["name"] in ("fast", self.name) and all(
            getattr(self, size) == stored[size] for size in sizes
        )

    def build(self, shape: DataShape) -> keras.Model:
        inputs = transcript_inputs()
        ids, sizes = inputs["ids"], inputs["sizes"]
        topic, lexical = (
            FrozenTable(shape.vocabulary, width, name=name)(ids) for name, width in TABLES.items()
        )
        measures = [WindowCosines()(topic, sizes), Repeats()(ids, topic, sizes), Length()(sizes)]
        extras = self._extras(inputs)
        logits = [
            self._member(f"member_{index}", inputs, lexical, measures, extras)
            for index in range(self.members)
        ]
        return keras.Model(inputs, Committee(name="scores")(logits), name=self.name)

    def _extras(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        """Further features by name, which change nothing until training finds a use for them."""
        return {"evidence": PausesAndTurns()(inputs["evidence"])}

    def _member(
        self,
        name: str,
        inputs: dict[str, Tensor],
        lexical: Tensor,
        measures: list[Tensor],
        extras: dict[str, Tensor],
    ) -> Tensor:
        ids, sizes = inputs["ids"], inputs["sizes"]
        common = CommonPieces(
            self.common_pieces, self.token_units, self.dropout, name=f"{name}_common"
        )
        tokens = Project(self.token_units, name=f"{name}_lexical")(lexical) + common(ids)
        for index, distance in enumerate(self.token_distances):
            tokens = TokenMixer(distance, name=f"{name}_tokens_{index}")(tokens, ids)
        wording = layers.Dropout(self.wording_dropout)(SentenceSummary()(tokens, sizes))

        rows = Project(self.units, name=f"{name}_input")(layers.Concatenate()([wording, *measures]))
        for kind, features in extras.items():
            rows += Project(self.units, silent=True, name=f"{name}_{kind}")(features)
        for index, distance in enumerate(self.distances):
            rows = SentenceMixer(distance, self.dropout, name=f"{name}_sentences_{index}")(
                rows, sizes
            )
        return layers.Dense(2, kernel_initializer="zeros", name=f"{name}_output")(rows)
