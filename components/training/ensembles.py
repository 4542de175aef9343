"""Two ways to keep what the starting model knew: in the weights, or beside them."""

import re

from numpy.typing import NDArray

from storyseam.components.artifacts import Vocabulary
from storyseam.components.packaging.stored_model import (
    StoredModel,
    assign,
    build_model,
    learned_weights,
)
from storyseam.keras_models.base import DataShape, ModelSettings

Arrays = dict[str, NDArray]


def toward_start(trained: Arrays, start: StoredModel, share: float) -> Arrays:
    before = start.weights()
    return {
        key: (1 - share) * value + share * before.get(key, value).astype(value.dtype)
        for key, value in trained.items()
    }


def with_start(
    settings: ModelSettings, trained: Arrays, start: StoredModel, vocabulary: Vocabulary
) -> tuple[ModelSettings, Arrays]:
    """An ensemble of twice the members. The kept ones ignore any features that they never had."""
    members = settings.model_dump()["members"]
    kept = {
        re.sub(r"(?<=^member_)\d+", lambda number: str(int(number[0]) + members), key): value
        for key, value in start.weights().items()
    }
    doubled = settings.model_copy(update={"members": 2 * members})
    model = build_model(doubled, DataShape(**start.description()["shape"]), vocabulary)
    assign(model, kept | trained)
    return doubled, learned_weights(model)
