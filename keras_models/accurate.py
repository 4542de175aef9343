"""``fast``'s story model, given a pretrained encoder's vector for each sentence too."""

from keras import layers

from storyseam.keras_models import fast
from storyseam.keras_models.base import SENTENCE_ENCODER, Tensor
from storyseam.keras_models.layers.cohesion import WindowCosines
from storyseam.keras_models.layers.sentence_encoder import SentenceEncoder, SpreadOverPieces


class Settings(fast.Settings):
    tasks = ("stories",)

    name: str = "accurate"

    def _extras(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        ids, sizes = inputs["ids"], inputs["sizes"]
        vectors = SentenceEncoder(name=SENTENCE_ENCODER)(ids, sizes)
        vectors = layers.UnitNormalization(dtype="float32")(vectors)
        return super()._extras(inputs) | {
            "cosines": WindowCosines()(SpreadOverPieces()(vectors, ids, sizes), sizes),
            "meaning": layers.Dropout(self.wording_dropout)(vectors),
        }
