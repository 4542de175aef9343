"""The words on one side of each gap, as if they were one long sentence."""

import keras
from keras import ops

from storyseam.keras_models.base import Tensor
from storyseam.keras_models.layers.pooling import token_sentences
from storyseam.keras_models.layers.windows import Side


@keras.saving.register_keras_serializable("storyseam")
class Passages(keras.layers.Layer):
    """Takes ``ids`` and ``sizes``, and gives new ones whose sentence i is a passage.

    It holds the words of the ``sentences`` sentences on one side of the gap before sentence i,
    ending at the gap: a passage after the gap runs backwards. With ``static_width``, the new ids
    are as wide as they could ever need to be.
    """

    def __init__(
        self, sentences: int, side: Side, static_width: bool = False, **kwargs: object
    ) -> None:
        super().__init__(**kwargs)
        self.sentences, self.side, self.static_width = sentences, side, static_width

    def compute_output_spec(self, ids: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
        return keras.KerasTensor(ids.shape, ids.dtype), keras.KerasTensor(sizes.shape, sizes.dtype)

    def call(self, ids: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
        transcripts, count = ops.shape(sizes)
        edges = ops.cumsum(ops.pad(sizes, ((0, 0), (1, 0))), axis=1)
        edges += ops.shape(ids)[1] * ops.arange(transcripts)[:, None]
        reach = -self.sentences if self.side == "before" else self.sentences
        far = ops.take(edges, ops.clip(ops.arange(count) + reach, 0, count), axis=1)
        new_sizes = ops.abs(far - edges[:, :-1])

        if self.static_width:
            tokens = ops.shape(ids)[1] * self.sentences
        else:
            tokens = ops.maximum(ops.max(ops.sum(new_sizes, axis=1)), 1)
        passage = token_sentences(new_sizes, tokens)
        step = ops.arange(tokens) - ops.take(ops.cumsum(new_sizes, axis=1) - new_sizes, passage)
        first = ops.take(far, passage)
        place = first + step if self.side == "before" else first - 1 - step
        return ops.where(passage < 0, 0, ops.take(ids, ops.where(passage < 0, 0, place))), new_sizes

    def get_config(self) -> dict:
        settings = {"sentences": self.sentences, "side": self.side}
        return super().get_config() | settings | {"static_width": self.static_width}
