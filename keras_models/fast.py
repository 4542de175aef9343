"""Scores each gap directly, from pretrained piece vectors. It does both tasks, at two sizes."""

from typing import Any

import keras
from keras import layers
from pydantic import Field, PositiveInt

from storyseam.keras_models.base import (
    TURNS,
    VOICES,
    DataShape,
    ModelSettings,
    Tensor,
    transcript_inputs,
)
from storyseam.keras_models.layers.cohesion import Length, PausesAndTurns, Repeats, WindowCosines
from storyseam.keras_models.layers.context import Ensemble, Project, SentenceMixer, TokenMixer
from storyseam.keras_models.layers.stream import CommonPieces, FrozenTable, SentenceSummary
from storyseam.keras_models.layers.surroundings import NearbyTurns, Surroundings
from storyseam.keras_models.layers.voices import VOICE_WIDTH, SameVoice
from storyseam.scorer import KIND_SCORES, NEWS_SCORES, SCORES, TASKS, Task
from storyseam.transcript import KINDS

#: The pretrained tables, by layer name, and their widths. Topic vectors add up to what a passage
#: is about; lexical vectors say what kind of word a piece is.
TABLES = {"topic_vectors": 128, "lexical_vectors": 64}

_RECIPES: dict[Task, dict[str, Any]] = {
    "stories": {
        "examples": {
            "whole_share": 0.6,
            "solo_share": 0.1,
            "story_sentences": 8,
            "window_tokens": 1536,
            "bare_share": 0.35,
        },
        "training": {"batch_size": 10, "soft_targets": 0.1, "token_noise": 0.05},
    },
    "speakers": {
        "model": {
            "token_units": 96,
            "token_distances": [1, 2, 1],
            "common_pieces": 12_000,
            "units": 144,
            "distances": [1, 1, 2, 4, 8, 1, 1],
            "voices": True,
            "dropout": 0.15,
            "wording_dropout": 0.1,
        },
        "examples": {"window_tokens": 1024, "bare_share": 0.03},
        "training": {"batch_size": 16, "token_noise": 0.02},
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
    surroundings: list[PositiveInt] = Field(
        [], description="After each of these layers, counted from 1, a summary of 160 sentences."
    )
    kinds: bool = Field(False, description="Also tell stories from openings, breaks and closings.")
    news: bool = Field(False, description="Also tell a bulletin's stories from chapters of talk.")
    turns: bool = Field(False, description="Also learn where turns begin, and read known ones.")
    voices: bool = Field(False, description="Also learn which sentences share a speaker.")
    dropout: float = Field(0.1, ge=0, lt=1, description="Of those layers, and of trained vectors.")
    wording_dropout: float = Field(0.3, ge=0, lt=1, description="Of what is made of the wording.")
    hidden_wording: float = Field(
        0.0, ge=0, lt=1, description="Share of records that are judged by their cohesion alone."
    )

    @classmethod
    def recipe(cls, task: Task) -> dict[str, Any]:
        training = {"optimizer": "muon", "learning_rate": 0.002, "weight_decay": 0.1}
        return _RECIPES[task] | {"training": training | _RECIPES[task]["training"]}

    def can_start_from(self, stored: dict[str, Any]) -> bool:
        free = {"name", "dropout", "wording_dropout", "hidden_wording"}
        # What was stored before a setting existed has its default.
        stored = type(self)().model_dump() | stored
        return stored["name"] in ("fast", self.name) and all(
            value == stored[key] for key, value in self.model_dump(exclude=free).items()
        )

    def build(self, shape: DataShape) -> keras.Model:
        inputs = transcript_inputs()
        ids, sizes = inputs["ids"], inputs["sizes"]
        topic, lexical = (
            FrozenTable(shape.vocabulary, width, name=name)(ids) for name, width in TABLES.items()
        )
        measures = [WindowCosines()(topic, sizes), Repeats()(ids, topic, sizes), Length()(sizes)]
        extras = self._extras(inputs)
        members = [
            self._member(f"member_{index}", inputs, lexical, measures, extras)
            for index in range(self.members)
        ]
        outputs = {
            name: Ensemble(name=name)([each[name] for each in members]) for name in members[0]
        }
        return keras.Model(inputs, outputs if len(outputs) > 1 else outputs[SCORES], name=self.name)

    def _extras(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        """Further features by name, which change nothing until training finds a use for them."""
        extras = {"evidence": PausesAndTurns()(inputs["evidence"])}
        if self.turns:
            extras["nearby_evidence"] = NearbyTurns()(inputs["evidence"])
        return extras

    def _member(
        self,
        name: str,
        inputs: dict[str, Tensor],
        lexical: Tensor,
        measures: list[Tensor],
        extras: dict[str, Tensor],
    ) -> dict[str, Tensor]:
        """One network's logits, by output."""
        ids, sizes = inputs["ids"], inputs["sizes"]
        common = CommonPieces(
            self.common_pieces, self.token_units, self.dropout, name=f"{name}_common"
        )
        tokens = Project(self.token_units, name=f"{name}_lexical")(lexical) + common(ids)
        for index, distance in enumerate(self.token_distances):
            tokens = TokenMixer(distance, name=f"{name}_tokens_{index}")(tokens, ids)
        wording = layers.Dropout(self.wording_dropout)(SentenceSummary()(tokens, sizes))
        if self.hidden_wording:
            wording = layers.Dropout(self.hidden_wording, noise_shape=(None, 1, 1))(wording)

        def head(part: str, classes: int, rows: Tensor) -> Tensor:
            return layers.Dense(classes, kernel_initializer="zeros", name=f"{name}_{part}")(rows)

        logits = {}
        rows = Project(self.units, name=f"{name}_input")(layers.Concatenate()([wording, *measures]))
        for kind, features in extras.items():
            rows += Project(self.units, silent=True, name=f"{name}_{kind}")(features)
        for index, distance in enumerate(self.distances):
            if self.voices and name == "member_0" and index == len(self.distances) - 1:
                scaled = layers.RMSNormalization(name="voices_norm")(rows)
                same = SameVoice()(layers.Dense(VOICE_WIDTH, name=VOICES)(scaled))
                rows += Project(self.units, name="voices_back")(same)
            rows = SentenceMixer(distance, self.dropout, name=f"{name}_sentences_{index}")(
                rows, sizes
            )
            if self.turns and index == len(self.distances) // 3:
                # Early, so that the later layers can use the turns that it infers.
                early = layers.RMSNormalization(name=f"{name}_turns_norm")(rows)
                logits[TURNS] = head("turns_output", 2, early)
            if index + 1 in self.surroundings:
                rows = Surroundings(self.dropout, name=f"{name}_surroundings_{index}")(rows, sizes)
        rows = layers.RMSNormalization(name=f"{name}_norm")(rows)
        if self.kinds:
            logits[KIND_SCORES] = head("kinds_output", len(KINDS), rows)
        if self.news:
            logits[NEWS_SCORES] = head("news_output", 2, rows)
        return logits | {SCORES: head("output", 2, rows)}
