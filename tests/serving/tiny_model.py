"""A SavedModel with the signatures of an export, small enough to build in a second."""

import json

from storyseam.serving.tensorflow_import import import_tensorflow

CLASSES = 3
REACH = 50
SENTENCES = ["Floods close the valley road.", "", "Zoë said “né”\x00 😀", "Now sport."]


def settings(mark):
    hmm = {"kind": "topics", "priors": [1 / 3] * 3, "stay": 0.5, "scale": 1, "adaptation": 0}
    return {"format_version": 1, "name": "tiny", "task": "stories", "decoder": hmm | {"mark": mark}}


def export(folder, mark=1):
    """Scores depend on ``mark``, which the settings repeat, and on the neighbouring sentences."""
    tf = import_tensorflow()
    import tensorflow_text

    module = tf.Module()
    weights = tf.random.stateless_normal([64, CLASSES], seed=[mark, 0])
    module.weights = tf.Variable(weights)

    def score(sentences, lengths, shift):
        words = tensorflow_text.regex_split(sentences, r"\s+")
        ids = tf.strings.to_hash_bucket_fast(words.flat_values, 64)
        logits = tf.reduce_sum(words.with_flat_values(tf.gather(module.weights, ids)), axis=2)
        # Transposed as booleans, as in an RNN, which oneDNN has something to say about.
        mask = tf.range(tf.shape(sentences)[1])[:, None] < lengths
        real = tf.cast(tf.transpose(mask), tf.float32)[..., None]
        logits = (logits.to_tensor() + shift * [1.0, 0.0, -1.0]) * real
        kernel = tf.tile(tf.eye(CLASSES)[None], [2 * REACH + 1, 1, 1]) / REACH
        return {
            "scores": tf.nn.softmax(logits + tf.nn.conv1d(logits, kernel, 1, "SAME")),
            "settings": tf.fill(tf.shape(lengths), json.dumps(settings(mark))),
        }

    inputs = [tf.TensorSpec([None, None], tf.string), tf.TensorSpec([None], tf.int32)]

    @tf.function(input_signature=inputs, autograph=False)
    def serving_default(sentences, lengths):
        return score(sentences, lengths, tf.zeros([1]))

    @tf.function(input_signature=[*inputs, tf.TensorSpec([None, None, 2])], autograph=False)
    def with_evidence(sentences, lengths, evidence):
        return score(sentences, lengths, tf.reduce_sum(evidence, -1, keepdims=True))

    @tf.function(input_signature=[tf.TensorSpec([1], tf.string)], autograph=False)
    def wait_for(path):
        """Keeps a request running until the test creates a file."""
        (found,) = tf.while_loop(
            lambda found: found == 0,
            lambda _: [tf.size(tf.io.matching_files(path))],
            [tf.constant(0)],
        )
        return {"found": found[None]}

    @tf.function(input_signature=[tf.TensorSpec([None])], autograph=False)
    def double(x):
        return {"y": 2 * x}

    signatures = {f.__name__: f for f in (serving_default, with_evidence, wait_for, double)}
    tf.saved_model.save(module, str(folder), signatures)
    (folder / "assets.extra").mkdir()
    (folder / "assets.extra" / "storyseam.json").write_text(json.dumps(settings(mark)))
    write_warmup(folder, "serving_default")


def write_warmup(folder, signature, records=1):
    tf = import_tensorflow()
    from tensorflow_serving.apis import prediction_log_pb2

    log = prediction_log_pb2.PredictionLog()
    request = log.predict_log.request
    request.model_spec.signature_name = signature
    request.inputs["sentences"].CopyFrom(tf.make_tensor_proto([["Good evening."]]))
    request.inputs["lengths"].CopyFrom(tf.make_tensor_proto([1], tf.int32))
    with tf.io.TFRecordWriter(str(folder / "assets.extra" / "tf_serving_warmup_requests")) as file:
        for _ in range(records):
            file.write(log.SerializeToString())
