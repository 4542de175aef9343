"""What makes two exports one model: their weights and their decoder, whatever code wrote them."""

import hashlib
from dataclasses import dataclass
from typing import Any, Self

import tensorflow as tf

from storyseam import storage


@dataclass(frozen=True)
class Identity:
    #: A digest of each, sorted, since an export's names and order for them may change.
    weights: list[str]
    decoder: dict[str, Any]

    @classmethod
    def of(cls, saved_model: str) -> Self:
        with storage.local_copy(f"{saved_model}/variables") as variables:
            reader = tf.train.load_checkpoint(f"{variables}/variables")
            types = reader.get_variable_to_dtype_map()
            tensors = (reader.get_tensor(name) for name in types if types[name].is_floating)
            weights = sorted(hashlib.sha256(tensor.tobytes()).hexdigest() for tensor in tensors)
        settings = storage.read_json(f"{saved_model}/assets.extra/storyseam.json")
        return cls(weights, settings["decoder"])

    def matches(self, saved_model: str) -> bool:
        """A setting that decoders have gained since that export makes no other model."""
        try:
            earlier = self.of(saved_model)
        except (OSError, ValueError, LookupError, tf.errors.OpError):
            return False  # A version may have been rolled back because it is damaged.
        return earlier.weights == self.weights and earlier.decoder.items() <= self.decoder.items()
