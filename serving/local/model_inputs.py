"""One transcript as the inputs of a Keras model, or of the ONNX graphs made from one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyseam.scorer import EVIDENCE_CHANNELS, UNKNOWN, Floats
from storyseam.text.tokenizer import Tokenizer


def text_inputs(tokenizer: Tokenizer, sentences: Sequence[str]) -> dict[str, NDArray]:
    ids, sizes = tokenizer.encode(sentences)
    return {
        "ids": ids[None] if len(ids) else np.zeros((1, 1), np.int32),
        "sizes": sizes[None],
        "lengths": np.array([len(sentences)], np.int32),
    }


def evidence_input(evidence: Floats | None, sentences: int) -> NDArray:
    if evidence is None:
        evidence = np.full((sentences, EVIDENCE_CHANNELS), UNKNOWN)
    return evidence[None].astype(np.float32)
