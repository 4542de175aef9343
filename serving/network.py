"""One transcript as the inputs of a Keras model, or of the ONNX graph made from one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyseam.scoring import EVIDENCE_CHANNELS, UNKNOWN, Floats
from storyseam.text import Tokenizer


def network_inputs(
    tokenizer: Tokenizer, sentences: Sequence[str], evidence: Floats | None
) -> dict[str, NDArray]:
    ids, sizes = tokenizer.encode(sentences)
    if evidence is None:
        evidence = np.full((len(sentences), EVIDENCE_CHANNELS), UNKNOWN)
    return {
        "ids": ids[None] if len(ids) else np.zeros((1, 1), np.int32),
        "sizes": sizes[None],
        "lengths": np.array([len(sentences)], np.int32),
        "evidence": evidence[None].astype(np.float32),
    }
