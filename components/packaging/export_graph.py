"""What lets an export run anywhere: memory that follows the text, and no op that needs a GPU."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import keras
import tensorflow as tf

from storyseam.scorer import EVIDENCE_CHANNELS
from storyseam.serving.protocol.signature import GROUP_BYTES

_INPUTS = [
    tf.TensorSpec([None, None], tf.string),
    tf.TensorSpec([None], tf.int32),
    tf.TensorSpec([None, None, EVIDENCE_CHANNELS]),
]


def in_groups(score: Callable[..., Any], sentences: Any, lengths: Any, evidence: Any) -> Any:
    """``score(sentences, lengths, evidence)``, a few transcripts at a time, longest first.

    A model pads each transcript to the longest beside it, and a server's batcher joins those of
    strangers. ``score`` gives a tensor or a dict of them, each [transcripts, sentences, classes].
    """
    traced = tf.function(score, input_signature=_INPUTS, autograph=False).get_concrete_function()
    transcripts, width = tf.unstack(tf.shape(sentences))
    lengths = tf.clip_by_value(tf.ensure_shape(lengths, [None]), 0, width)
    real = tf.sequence_mask(lengths, width, tf.int32)
    sizes = tf.reduce_sum((tf.strings.length(sentences) + 1) * real, axis=1) + 1
    longest_first = tf.argsort(sizes, direction="DESCENDING")

    def score_next(done: Any, wholes: Any) -> tuple[Any, Any]:
        count = tf.maximum(GROUP_BYTES // sizes[longest_first[done]], 1)
        rows = longest_first[done : done + count]
        own_lengths = tf.gather(lengths, rows)
        used = tf.reduce_max(own_lengths)
        parts = traced(
            tf.gather(sentences, rows)[:, :used], own_lengths, tf.gather(evidence, rows)[:, :used]
        )

        def place(whole: Any, part: Any) -> Any:
            part = tf.pad(part, [[0, 0], [0, width - used], [0, 0]])
            return tf.tensor_scatter_nd_update(whole, rows[:, None], part)

        return done + count, tf.nest.map_structure(place, wholes, parts)

    zeros = tf.nest.map_structure(
        lambda output: tf.zeros([transcripts, width, output.shape[-1]], output.dtype),
        traced.structured_outputs,
    )
    _, wholes = tf.while_loop(
        lambda done, _: done < transcripts, score_next, (0, zeros), parallel_iterations=1
    )
    return wholes


@contextmanager
def without_cudnn(model: keras.Model) -> Iterator[None]:
    """Wherever it sees a GPU, Keras traces an LSTM or a GRU as an op that no CPU can run."""
    layers = [layer for layer in model._flatten_layers() if hasattr(layer, "use_cudnn")]
    before = [layer.use_cudnn for layer in layers]
    for layer in layers:
        layer.use_cudnn = False
    try:
        yield
    finally:
        for layer, setting in zip(layers, before, strict=True):
            layer.use_cudnn = setting
