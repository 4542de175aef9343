"""The few shapes that batches are padded to, so that XLA compiles each only once."""

from typing import NamedTuple

import keras
import numpy as np
from numpy.typing import NDArray

#: A further input, [transcripts, steps]. Only its width counts: no sentence has more tokens.
LONGEST = "longest"
#: The first of a word RNN's static stages needs a step.
_LEAST = 8


class Bucket(NamedTuple):
    """The widths of ``ids``, of ``sizes`` and of ``LONGEST``."""

    tokens: int
    sentences: int
    longest: int


def bucket_of(sizes: NDArray) -> Bucket:
    """For a batch with these ``sizes``, [transcripts, sentences]."""
    tokens, sentences = sizes.sum(axis=1).max(), sizes.shape[1]
    return Bucket(_half_octave(tokens), _half_octave(sentences), _octave(sizes.max(initial=0)))


def allow_xla(model: keras.Model) -> None:
    """On TensorFlow, Keras compiles no model whose LSTM might use cuDNN."""
    if keras.backend.backend() == "tensorflow":
        for layer in model._flatten_layers():
            if hasattr(layer, "use_cudnn"):
                layer.use_cudnn, layer.supports_jit = False, True


def _octave(size: int | np.integer) -> int:
    """The next of 8, 16, 32…"""
    return 1 << (max(int(size), _LEAST) - 1).bit_length()


def _half_octave(size: int | np.integer) -> int:
    """The next of 8, 12, 16, 24, 32…"""
    upper = _octave(size)
    return lower if max(int(size), _LEAST) <= (lower := upper * 3 // 4) else upper
