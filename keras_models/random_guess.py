"""The random guess, the floor in Meng, Mou and Jin (2017)."""

import keras

from storyseam.keras_models.base import DataShape, ModelSettings, transcript_inputs
from storyseam.keras_models.layers.bernoulli import HashedBernoulli


class Settings(ModelSettings):
    """Guesses changes at the rate of the training data. Decode it at a threshold of 0.5."""

    tasks = ("speakers",)
    text = "words"
    target = "gaps"

    name: str = "random_guess"

    def build(self, shape: DataShape) -> keras.Model:
        inputs = transcript_inputs()
        change = HashedBernoulli(dtype="float32", name="change")(inputs["ids"], inputs["sizes"])
        return keras.Model(inputs, change, name=self.name)
