"""Training that keeps the networks that it started from."""

import numpy as np

from storyseam import bundled
from storyseam.components.artifacts import Vectors
from storyseam.components.packaging.stored_model import StoredModel
from storyseam.components.training.ensembles import with_start
from storyseam.keras_models import fast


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
