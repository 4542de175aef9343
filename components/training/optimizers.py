"""The optimizer that a config's ``training`` section describes."""

from typing import Any

import keras
import tensorflow as tf

from storyseam.components.settings.training import Training
from storyseam.keras_models.base import WORD_RNN

_MOST_WARM_UP_STEPS = 50


def make_optimizer(training: Training, steps: int) -> keras.optimizers.Optimizer:
    rate: Any = training.learning_rate
    if training.schedule == "cosine":
        warm_up = min(_MOST_WARM_UP_STEPS, steps // 10)
        rate = keras.optimizers.schedules.CosineDecay(
            0.0, steps - warm_up, alpha=0.02, warmup_target=rate, warmup_steps=warm_up
        )
    decay = training.weight_decay or None
    options: dict[str, Any] = {"weight_decay": decay}
    if training.optimizer == "muon":
        # Orthogonal steps suit hidden matrices. These other layers get AdamW.
        options |= {"exclude_layers": ["output", "evidence", "voice"], "adam_lr_ratio": 3}
        options |= {"adam_weight_decay": decay}
    base = {
        "muon": keras.optimizers.Muon,
        "adam": keras.optimizers.Adam,
        "sgd": keras.optimizers.SGD,
    }[training.optimizer]

    class Optimizer(base):  # type: ignore[misc, valid-type]
        def apply(self, grads: Any, trainable_variables: Any = None) -> Any:
            if training.optimizer == "muon":  # It has no sparse update.
                grads = [tf.convert_to_tensor(gradient) for gradient in grads]
            if training.word_rnn_clip:
                grads = clip_word_rnn(grads, trainable_variables, training.word_rnn_clip)
            return super().apply(grads, trainable_variables)

    return Optimizer(rate, **options)


def clip_word_rnn(gradients: Any, variables: Any, norm: float) -> list[Any]:
    """Scale the word RNN's gradients down together, and leave the others as they are."""
    chosen = [index for index, variable in enumerate(variables) if WORD_RNN in variable.path]
    clipped, _ = tf.clip_by_global_norm([gradients[index] for index in chosen], norm)
    replaced = dict(zip(chosen, clipped, strict=True))
    return [replaced.get(index, gradient) for index, gradient in enumerate(gradients)]
