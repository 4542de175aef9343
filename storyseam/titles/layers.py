"""The titler's layers, in NumPy."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

#: A network's weights, by name.
Arrays = Mapping[str, NDArray]
#: In multiplications. OpenBLAS shares a larger product among threads, which then spin for a tenth
#: of a second, on the cores that the next transcript's networks need.
_ON_ONE_THREAD = 1 << 18
#: It has a lower limit for a product with one column.
_MOST_ROWS = 128


def product(inputs: NDArray, kernel: NDArray) -> NDArray:
    """``inputs @ kernel``, a few rows at a time."""
    rows = max(min(_ON_ONE_THREAD // kernel.size, _MOST_ROWS) // 8 * 8, 1)
    whole, (given, made) = len(inputs) // rows * rows, kernel.shape
    outputs = np.empty((len(inputs), made), np.float32)
    np.matmul(
        inputs[:whole].reshape(-1, rows, given), kernel, outputs[:whole].reshape(-1, rows, made)
    )
    np.matmul(inputs[whole:], kernel, outputs[whole:])
    return outputs


def dense(weights: Arrays, name: str, inputs: NDArray) -> NDArray:
    outputs = product(inputs, weights[f"{name}/kernel"])
    outputs += weights[f"{name}/bias"]
    return outputs


def relu(values: NDArray) -> NDArray:
    # Against the number 0, it takes NumPy four times as long.
    return np.maximum(values, np.zeros(values.shape, np.float32), out=values)


def sigmoid(values: NDArray) -> NDArray:
    return 0.5 + 0.5 * np.tanh(0.5 * values)
