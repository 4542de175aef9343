"""One transcript as the inputs of an export's signature, and its outputs as ``Scores``."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyseam.errors import ModelError
from storyseam.scorer import (
    DEFAULT_SIGNATURE,
    EVIDENCE_SIGNATURE,
    EXTRA_OUTPUTS,
    SCORES,
    Floats,
    Scores,
    parse_settings,
)

#: Strings are arrays of ``bytes`` objects.
Tensors = dict[str, NDArray[Any]]
#: Transcripts go through a model together while their number, times the longest, is within this.
GROUP_BYTES = 65_536


def request_for(sentences: Sequence[str], evidence: Floats | None) -> tuple[str, Tensors]:
    """The signature's name and its inputs."""
    inputs: Tensors = {
        "sentences": np.array([[text.encode(errors="replace") for text in sentences]], object),
        "lengths": np.array([len(sentences)], np.int32),
    }
    if evidence is None:
        return DEFAULT_SIGNATURE, inputs
    return EVIDENCE_SIGNATURE, inputs | {"evidence": np.asarray(evidence, np.float32)[None]}


def settings_request() -> tuple[str, Tensors]:
    """A transcript of no sentences, to which an export answers with its settings alone."""
    signature, inputs = request_for([""], None)
    return signature, inputs | {"lengths": np.zeros(1, np.int32)}


def scores_from(outputs: Mapping[str, Any], sentences: int, version: int, source: str) -> Scores:
    """Check the outputs for one transcript. ``source`` names the model in errors."""
    try:
        # The stock server's batcher leaves its padding in the reply.
        rows = {
            name: np.asarray(outputs[name], np.float32)[0, :sentences, :]
            for name in (SCORES, *filter(outputs.__contains__, EXTRA_OUTPUTS))
        }
        settings = outputs["settings"][0]
    except (LookupError, TypeError, ValueError):
        raise ModelError(f"{source}: its outputs are not those of a storyseam model.") from None
    if not all(v.ndim == 2 and len(v) == sentences and np.isfinite(v).all() for v in rows.values()):
        raise ModelError(
            f"{source}: version {version} did not give finite scores for each of {sentences} "
            "sentences. Use another version."
        )
    return Scores.of(rows, parse_settings(settings, source), version)
