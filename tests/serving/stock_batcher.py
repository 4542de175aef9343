"""A check, for any export, that the stock server's batcher changes no result."""

import numpy as np

from storyseam.serving.local.saved_model import SavedModel
from storyseam.serving.protocol.signature import request_for

TRANSCRIPTS = [
    ["Floods have closed the valley road.", "Now to sport."],
    ["Markets fell again.", "Why?", "", "Rates rose.", "In other news, a whale was seen."] * 3,
    ["Good night."],
]


def assert_batching_changes_nothing(version_dir, tolerance=1e-4):
    model, generator = SavedModel(str(version_dir)), np.random.default_rng(0)
    evidence = [generator.integers(0, 2, (len(sentences), 2)) for sentences in TRANSCRIPTS]
    for extra in ([None] * len(TRANSCRIPTS), evidence):
        signatures, requests = zip(*map(request_for, TRANSCRIPTS, extra), strict=True)
        batch = {name: _joined([inputs[name] for inputs in requests]) for name in requests[0]}
        together = model.run(signatures[0], batch)
        assert {len(output) for output in together.values()} == {len(requests)}
        for row, inputs in enumerate(requests):
            for name, (alone,) in model.run(signatures[0], inputs).items():
                if name != "settings":
                    batched = together[name][row, : len(alone)]
                    np.testing.assert_allclose(batched, alone, atol=tolerance)


def _joined(tensors):
    """Each tensor is padded with its own first element, not with zeros."""
    shape = np.max([tensor.shape for tensor in tensors], axis=0)
    padded = [np.full(shape, tensor.flat[0], tensor.dtype) for tensor in tensors]
    for target, tensor in zip(padded, tensors, strict=True):
        target[tuple(map(slice, tensor.shape))] = tensor
    return np.concatenate(padded)
