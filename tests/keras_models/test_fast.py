import keras
import numpy as np
import pytest

from storyseam.keras_models.base import served_outputs
from storyseam.keras_models.layers import cohesion
from storyseam.keras_models.layers.context import Ensemble
from storyseam.keras_models.layers.label_noise import LabelNoise
from tests.keras_models import toys

#: Word pieces close every sentence with a separator, so none is empty.
TRANSCRIPT, OTHER = ([[*s, 11] for s in rows] for rows in (toys.TRANSCRIPT, toys.OTHER))
SMALL = {"members": 2, "token_units": 4, "units": 6, "common_pieces": 8, "distances": [1, 2]}
SMALL |= {"voices": True}


@pytest.fixture(scope="module")
def model():
    return scrambled()


def scrambled():
    model = toys.scramble(toys.build("fast", **SMALL))
    model.set_weights([weight / 3 for weight in model.get_weights()])
    return model


def random_stream(tokens=900, vocabulary=300):
    random = np.random.default_rng(0)
    ends = np.sort(random.choice(np.arange(1, tokens), 40, replace=False))
    ids = random.integers(1, vocabulary, tokens)
    table = random.normal(size=(vocabulary, 5)).astype("float32")
    return ids, np.diff([0, *ends, tokens]).astype("int32"), table[ids]


def test_padding_and_other_rows_change_no_output(model):
    run = toys.in_graph(model, model)
    together = run(toys.batch(OTHER, [], TRANSCRIPT, [[11]], spare=3)).numpy()
    assert np.isfinite(together).all()
    assert together[2, : len(TRANSCRIPT), 1].std() > 1e-3
    for row, transcript in ((0, OTHER), (2, TRANSCRIPT), (3, [[11]])):
        alone = toys.predict(model, transcript)
        np.testing.assert_allclose(together[row, : len(transcript)], alone, atol=1e-5)


def test_it_survives_saving(model, tmp_path):
    model.save(tmp_path / "fast.keras")
    loaded = keras.saving.load_model(tmp_path / "fast.keras")
    np.testing.assert_allclose(toys.predict(loaded, OTHER), toys.predict(model, OTHER), atol=1e-6)


def test_evidence_that_training_never_saw_is_ignored():
    model = toys.build("fast", **SMALL)
    output = model.get_layer("member_0_output").kernel
    output.assign(np.random.default_rng(0).normal(size=output.shape))
    inputs = toys.batch(TRANSCRIPT)
    inputs["evidence"] -= 1
    model.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy")
    model.train_on_batch(inputs, np.arange(len(TRANSCRIPT))[None] % 2)
    np.testing.assert_array_equal(model(inputs), model(inputs | {"evidence": -inputs["evidence"]}))


def test_window_cosines_match_plain_sums():
    _, sizes, vectors = random_stream()
    found = cohesion.WindowCosines()(vectors[None], sizes[None]).numpy()[0]
    for sentence in (1, 20, len(sizes) - 1):
        at = sizes[:sentence].sum()
        lefts = [
            vectors[max(at - w, 0) : at].sum(0) for w in (sizes[sentence - 1], *cohesion.WIDTHS)
        ]
        rights = [vectors[at : at + w].sum(0) for w in (sizes[sentence], *cohesion.WIDTHS)]
        cosines = [a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a in lefts for b in rights]
        np.testing.assert_allclose(found[sentence, :36] / 3, cosines, atol=5e-3)


def test_repeats_count_the_weight_that_crosses_each_gap():
    ids, sizes, vectors = random_stream()
    found = cohesion.Repeats()(ids[None], vectors[None], sizes[None]).numpy()[0]
    links = [
        (first, second)
        for piece in set(ids)
        for uses in [np.flatnonzero(ids == piece)]
        for first, second in zip(uses, uses[1:], strict=False)  # noqa: RUF007
    ]
    for sentence, at in enumerate(np.cumsum(sizes) - sizes):
        crossing = [
            sum(np.linalg.norm(vectors[a]) for a, b in links if a < at <= b and b - a <= distance)
            for distance in cohesion.REPEAT_DISTANCES
        ]
        np.testing.assert_allclose(found[sentence, -4:], np.log1p(crossing), atol=1e-3)


def test_an_ensemble_trains_each_member_on_its_own_loss():
    logits = list(np.random.default_rng(0).normal(size=(3, 1, 4, 2)).astype("float32"))
    members = toys.softmax(np.array(logits))
    np.testing.assert_allclose(Ensemble()(logits), members.mean(0), atol=1e-6)
    trained = np.log(Ensemble()(logits, training=True))
    np.testing.assert_allclose(trained, np.log(members).mean(0), atol=1e-6)


def test_every_served_output_ignores_padding():
    wide = SMALL | {"members": 1, "surroundings": [1], "kinds": True, "news": True, "turns": True}
    model = toys.scramble(toys.build("fast", **wide))
    model.set_weights([weight / 3 for weight in model.get_weights()])
    padded, arrays = toys.batch(OTHER, TRANSCRIPT, spare=3), toys.batch(TRANSCRIPT)
    padded["evidence"][1, [2, 5], 1] = arrays["evidence"][0, [2, 5], 1] = 1
    together = served_outputs(model(padded))
    arrays = served_outputs(model(arrays))
    assert list(together) == ["scores", "kinds", "news"]
    for name, rows in together.items():
        assert np.std(arrays[name][0], axis=0).min() > 1e-4
        np.testing.assert_allclose(arrays[name][0], rows[1, : len(TRANSCRIPT)], atol=1e-5)


def test_label_noise_moves_a_boundary_but_keeps_its_probability():
    change = np.zeros((1, 21), "float32")
    change[0, 10] = 0.5
    scores, ones = np.stack([1 - change, change], -1), np.ones((1, 21), "int32")
    noise = LabelNoise(corpora=2, reach=3)
    labelled = noise(scores, ones, ones, 0 * change).numpy()[0, :, 1]
    assert np.flatnonzero(labelled).tolist() == [*range(7, 14)]
    assert (labelled.argmax(), labelled.sum()) == (10, pytest.approx(0.5))
    raised = noise(scores, ones, ones, 0 * change + np.log(3)).numpy()[0, :, 1]
    assert raised.sum() == pytest.approx(0.75)
