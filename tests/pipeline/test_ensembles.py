"""Training that keeps the networks that it started from."""

import numpy as np

from storyseam import bundled
from storyseam.components.artifacts import Vectors
from storyseam.components.packaging.stored_model import StoredModel
from storyseam.components.training.ensembles import toward_start, with_start
from storyseam.keras_models import fast


def test_weights_move_back_toward_the_start_and_new_ones_stay():
    start = StoredModel(str(bundled.folder("fast", "stories")))
    key, before = next(iter(start.weights().items()))
    trained = {key: before.astype("float32") + 1, "new/0": np.ones(2, "float32")}
    weights = toward_start(trained, start, 0.25)
    np.testing.assert_allclose(weights[key] - before, 0.75, atol=1e-5)
    assert weights["new/0"].tolist() == [1, 1]


def test_the_ensemble_has_the_trained_network_and_the_one_it_started_from():
    start = StoredModel(str(bundled.folder("fast", "stories")))
    before = start.weights()
    trained = {key: value + 1 for key, value in before.items()}
    settings = fast.Settings(**start.description()["model"])
    settings, weights = with_start(settings, trained, start, Vectors(str(bundled.VECTORS)))
    assert (settings.members, len(weights)) == (2, 2 * len(before))
    for key, value in before.items():
        np.testing.assert_array_equal(weights[key], trained[key])
        np.testing.assert_array_equal(weights[key.replace("member_0", "member_1")], value)
