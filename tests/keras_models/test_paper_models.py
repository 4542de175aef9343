"""What the pipeline needs of the papers' models, checked on each."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from tests.keras_models import toys

MODELS = {
    "stories": ("hierarchical_rnn", {"units": 8}),
    "stories-lstm": (
        "hierarchical_rnn",
        {"units": 8, "word_layer": "lstm", "pooling": "attention", "sentence_layer": "birnn"},
    ),
    "dnn-hmm": ("dnn_hmm", {"units": 8, "context": 4}),
    "static": ("context_rnn", {"units": 8, "context": 2}),
    "dynamic": ("context_rnn", {"units": 8, "context": 1, "attention": "dynamic"}),
    "flat": ("flat_rnn", {"units": 8, "context": 1}),
    "cnn": ("sentence_cnn", {"units": 8}),
    "logistic": ("ngrams", {"buckets": 16}),
    "dnn": ("ngrams", {"buckets": 16, "classifier": "dnn", "units": 8}),
    "random": ("random_guess", {}),
}


def build(case):
    name, settings = MODELS[case]
    keras.utils.set_random_seed(0)
    return toys.build(name, **settings)


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return toys.scramble(build(request.param))


def test_padding_changes_no_output_in_a_graph_of_any_shape(model):
    """Among other things, this catches Keras 3.16.0, which drops masks after an RNN."""
    run = toys.in_graph(model, model)
    transcripts = [toys.OTHER, [], toys.TRANSCRIPT, [[], []], [[4]]]
    together = run(toys.batch(*transcripts, spare=3)).numpy()
    assert together.shape == (5, len(toys.TRANSCRIPT) + 3, 2)
    np.testing.assert_allclose(together.sum(axis=-1), 1, atol=1e-5)
    for row, transcript in zip(together, transcripts, strict=True):
        alone = run(toys.batch(transcript)).numpy()[0]
        np.testing.assert_allclose(row[: len(transcript)], alone[: len(transcript)], atol=1e-5)


def test_save_and_load(model, tmp_path):
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_array_equal(toys.predict(loaded, toys.OTHER), toys.predict(model, toys.OTHER))


@pytest.mark.parametrize("policy", ["mixed_float16", "mixed_bfloat16"])
@pytest.mark.parametrize("case", ["stories-lstm", "dynamic", "cnn", "logistic", "random"])
def test_mixed_precision_gives_float32_and_finite_gradients(case, policy):
    keras.config.set_dtype_policy(policy)
    try:
        model = toys.scramble(build(case))
    finally:
        keras.config.set_dtype_policy("float32")
    with tf.GradientTape() as tape:
        outputs = model(toys.batch([[], *toys.OTHER], [], spare=1), training=True)
        loss = tf.reduce_sum(outputs[..., 1])
    assert outputs.dtype == "float32"
    for gradient in tape.gradient(loss, model.trainable_weights):
        assert np.isfinite(tf.convert_to_tensor(gradient)).all()


@pytest.mark.parametrize("case", ["stories", "static", "cnn", "logistic", "dnn"])
@pytest.mark.slow
def test_learns_what_the_sentence_before_says(case):
    random = np.random.default_rng(0)

    def examples(count):
        labels = random.integers(2, size=count)
        words = [[*random.integers(3, 12, random.integers(3)), 1 + label] for label in labels]
        return toys.batch(words), np.roll(labels, 1)[None]

    model = build(case)
    model.compile(keras.optimizers.Adam(0.03), "sparse_categorical_crossentropy", jit_compile=False)
    inputs, labels = examples(200)
    step = toys.in_graph(model, lambda x: model.train_step((x, tf.constant(labels))))
    for _ in range(60):
        step(inputs)
    inputs, labels = examples(60)
    assert np.mean(np.argmax(model(inputs), axis=-1) == labels) > 0.9
