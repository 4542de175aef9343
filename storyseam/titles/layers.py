"""The titler's layers, in NumPy."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

#: A network's weights, by name.
Arrays = Mapping[str, NDArray]


def dense(weights: Arrays, name: str, inputs: NDArray) -> NDArray:
    outputs = inputs @ weights[f"{name}/kernel"]
    outputs += weights[f"{name}/bias"]
    return outputs


def relu(values: NDArray) -> NDArray:
    return np.maximum(values, 0, out=values)


def sigmoid(values: NDArray) -> NDArray:
    return 0.5 + 0.5 * np.tanh(0.5 * values)
