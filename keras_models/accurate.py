"""``fast``'s story model, given a pretrained encoder's vector for each sentence too."""

from typing import Any

from keras import layers
from pydantic import Field

from storyseam.bundled.encoder import LAYERS
from storyseam.keras_models import fast
from storyseam.keras_models.base import SENTENCE_ENCODER, Tensor
from storyseam.keras_models.layers.adapter import Contrast, SentenceCosines
from storyseam.keras_models.layers.cohesion import WindowCosines
from storyseam.keras_models.layers.context import Project, SentenceMixer
from storyseam.keras_models.layers.sentence_encoder import SentenceEncoder, SpreadOverPieces

_COSINE_WIDTH = 64


class Settings(fast.Settings):
    tasks = ("stories",)

    name: str = "accurate"
    encoder_layers: int = Field(
        LAYERS, ge=1, le=LAYERS, description="How many of the encoder's layers are run."
    )
    adapter_units: int = Field(
        0, ge=0, description="Width of layers that read its vectors across sentences. 0: none."
    )

    def can_start_from(self, stored: dict[str, Any]) -> bool:
        if stored["name"] == "fast":
            stored = stored | self.model_dump(include={"encoder_layers", "adapter_units"})
        return super().can_start_from(stored)

    def _extras(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        ids, sizes = inputs["ids"], inputs["sizes"]
        vectors = SentenceEncoder(self.encoder_layers, name=SENTENCE_ENCODER)(ids, sizes)
        if self.adapter_units:
            return super()._extras(inputs) | self._adapted(vectors, sizes)
        vectors = layers.UnitNormalization(dtype="float32")(vectors)
        return super()._extras(inputs) | {
            "cosines": WindowCosines()(SpreadOverPieces()(vectors, ids, sizes), sizes),
            "meaning": layers.Dropout(self.wording_dropout)(vectors),
        }

    def _adapted(self, vectors: Tensor, sizes: Tensor) -> dict[str, Tensor]:
        contrast = layers.Dropout(self.wording_dropout)(Contrast()(vectors, sizes))
        rows = Project(self.adapter_units, name="adapter_input")(contrast)
        rows = SentenceMixer(1, self.dropout, name="adapter_sentences")(rows, sizes)
        subjects = Project(_COSINE_WIDTH, name="adapter_subjects")(contrast)
        return {"meaning": rows, "cosines": SentenceCosines()(subjects, sizes)}
