"""What training asks of a model: its scores, and whatever side tasks it has outputs for."""

from collections.abc import Callable

import keras
from keras import ops

from storyseam.keras_models.base import TURNS, VOICES, Tensor, named_outputs
from storyseam.keras_models.layers.label_noise import LabelNoise
from storyseam.keras_models.layers.voices import voice_loss
from storyseam.scorer import KIND_SCORES, NEWS_SCORES, SCORES

#: Further inputs of the model in training, with a value for each sentence.
CORPUS, BIAS = "corpus", "bias"
#: A further output: no boundary, a chapter of talk or a story of news, as a teacher has them.
TAUGHT = "taught"
_WEIGHTS = {SCORES: 1, TAUGHT: 1, VOICES: 1, NEWS_SCORES: 0.5, KIND_SCORES: 0.05, TURNS: 0.3}


def for_training(
    model: keras.Model, corpora: int, label_blur: int, taught: bool = False
) -> keras.Model:
    """The model with an output for each loss. Layers are shared."""
    inputs, outputs = dict(model.input), named_outputs(model.output)
    outputs |= {layer.name: layer.output for layer in model.layers if layer.name == VOICES}
    if taught:
        same, changes = outputs[SCORES][..., 0], outputs[SCORES][..., 1]
        sorts = outputs[NEWS_SCORES] if NEWS_SCORES in outputs else ops.ones_like(outputs[SCORES])
        outputs[TAUGHT] = ops.stack([same, changes * sorts[..., 0], changes * sorts[..., 1]], -1)
    if NEWS_SCORES in outputs:
        both = outputs[SCORES][..., 1] * outputs[NEWS_SCORES][..., 1]
        outputs[NEWS_SCORES] = ops.stack([1 - both, both], axis=-1)
    if label_blur or NEWS_SCORES in outputs:
        inputs[CORPUS] = keras.Input((None,), dtype="int32", name=CORPUS)
        inputs[BIAS] = keras.Input((None,), name=BIAS)
        noise = LabelNoise(corpora + 1, label_blur)
        outputs[SCORES] = noise(outputs[SCORES], inputs["sizes"], inputs[CORPUS], inputs[BIAS])
    return keras.Model(inputs, outputs)


def loss(output: str) -> keras.losses.Loss:
    return _MeanOverSentences(voice_loss if output == VOICES else _cross_entropy, _WEIGHTS[output])


def _cross_entropy(targets: Tensor, scores: Tensor) -> Tensor:
    """Unlike Keras's, it leaves an ensemble's scores unnormalized. Zero targets cost nothing."""
    return -ops.sum(targets * ops.log(scores + 1e-12), axis=-1)


class _MeanOverSentences(keras.losses.Loss):
    def __init__(self, loss: Callable[[Tensor, Tensor], Tensor], weight: float) -> None:
        super().__init__(reduction="mean_with_sample_weight", dtype="float32")
        self._loss, self._weight = loss, weight

    def call(self, targets: Tensor, outputs: Tensor) -> Tensor:
        return self._weight * self._loss(targets, outputs)
