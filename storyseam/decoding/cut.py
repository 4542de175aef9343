"""What every decoder returns."""

from collections.abc import Sequence
from dataclasses import dataclass

from storyseam.scorer import Floats
from storyseam.transcript import Kind

#: A story boundary is right when it lies within this many words of a true one (the TDT2 rule).
TOLERANCE_WORDS = 50


@dataclass(frozen=True)
class Cut:
    #: The sentences, after the first, that begin a span; ascending.
    starts: list[int]
    #: One for each start.
    confidences: list[float]
    #: For each sentence, the probability that a span begins exactly there; 1 for the first.
    probabilities: Floats
    #: One for each span, or none if the model tells no kinds.
    kinds: Sequence[Kind] = ()
