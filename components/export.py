"""Write a SavedModel that takes strings, and that stock TF Serving can load and warm up."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import keras
import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from storyseam import storage
from storyseam.components.artifacts import Decoder, Export, Vocabulary, Weights
from storyseam.components.data.tf_tokenizer import GraphTokenizer
from storyseam.components.packaging.export_graph import in_groups, without_cudnn
from storyseam.components.packaging.stored_model import StoredModel
from storyseam.keras_models.base import served_outputs
from storyseam.scorer import (
    DEFAULT_SIGNATURE,
    EVIDENCE_CHANNELS,
    EVIDENCE_SIGNATURE,
    SETTINGS_FORMAT_VERSION,
    UNKNOWN,
    Task,
)
from storyseam.serving.protocol.signature import request_for
from storyseam.text.languages import ENGLISH
from storyseam.text.tokenizer import TextPreparation

_WARM_UP = ("Good evening.", "The river road is closed tonight.", "Now to sport.")
_SENTENCES = tf.TensorSpec([None, None], tf.string, "sentences")
_LENGTHS = tf.TensorSpec([None], tf.int32, "lengths")
_EVIDENCE = tf.TensorSpec([None, None, EVIDENCE_CHANNELS], tf.float32, "evidence")


def export(
    output: Export,
    weights: Weights,
    vocabulary: Vocabulary,
    decoder: Decoder,
    task: Task,
    name: str,
    languages: Sequence[str],
) -> None:
    model = StoredModel(weights.uri).load(vocabulary)
    settings = served_settings(name, task, decoder, languages)
    with storage.local_draft(output.saved_model(task)) as folder:
        write_saved_model(folder, model, vocabulary.preparation(), settings)


def served_settings(
    name: str, task: Task, decoder: Decoder, languages: Sequence[str] = (ENGLISH,)
) -> dict[str, Any]:
    return {
        "format_version": SETTINGS_FORMAT_VERSION,
        "name": name,
        "task": task,
        "languages": list(languages),
        "decoder": decoder.settings(),
    }


def write_saved_model(
    folder: str, model: keras.Model, preparation: TextPreparation, settings: dict[str, Any]
) -> None:
    module = tf.Module()
    module.tokenizer = GraphTokenizer(preparation)
    module.weights = [weight.value for weight in model.weights]

    @tf.function(input_signature=[_SENTENCES, _LENGTHS, _EVIDENCE], autograph=False)
    def with_evidence(sentences: Any, lengths: Any, evidence: Any) -> dict[str, Any]:
        score = partial(_scores, model, module.tokenizer)
        return {
            **in_groups(score, sentences, lengths, evidence),
            "settings": tf.fill(tf.shape(lengths), json.dumps(settings)),
        }

    @tf.function(input_signature=[_SENTENCES, _LENGTHS], autograph=False)
    def default(sentences: Any, lengths: Any) -> dict[str, Any]:
        shape = tf.concat([tf.shape(sentences), [EVIDENCE_CHANNELS]], axis=0)
        return with_evidence(sentences, lengths, tf.fill(shape, UNKNOWN))

    signatures = {DEFAULT_SIGNATURE: default, EVIDENCE_SIGNATURE: with_evidence}
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    with without_cudnn(model):
        tf.saved_model.save(module, folder, signatures, options)
    storage.write_json(f"{folder}/assets.extra/storyseam.json", settings)
    with tf.io.TFRecordWriter(f"{folder}/assets.extra/tf_serving_warmup_requests") as writer:
        for evidence in (None, tf.zeros([len(_WARM_UP), EVIDENCE_CHANNELS]).numpy()):
            log = prediction_log_pb2.PredictionLog()
            request = log.predict_log.request
            request.model_spec.name = settings["task"]
            request.model_spec.signature_name, inputs = request_for(_WARM_UP, evidence)
            for key, value in inputs.items():
                request.inputs[key].CopyFrom(tf.make_tensor_proto(value))
            writer.write(log.SerializeToString())


def _scores(
    model: keras.Model, tokenizer: GraphTokenizer, sentences: Any, lengths: Any, evidence: Any
) -> dict[str, Any]:
    """Only ``lengths`` says what is real, since a server's batcher pads with copies."""
    width = tf.shape(sentences)[1]
    lengths = tf.clip_by_value(lengths, 0, width)
    real = tf.sequence_mask(lengths, width)
    ids, sizes = tokenizer(tf.boolean_mask(sentences, real))
    sizes = tf.scatter_nd(tf.where(real), sizes, tf.shape(sentences, tf.int64))
    ids = tf.RaggedTensor.from_row_lengths(ids, tf.reduce_sum(sizes, axis=1)).to_tensor()
    evidence = tf.where(real[..., None], evidence, UNKNOWN)
    # One more column of padding, because the models need at least one.
    inputs = {
        "ids": tf.pad(ids, [[0, 0], [0, 1]]),
        "sizes": tf.pad(sizes, [[0, 0], [0, 1]]),
        "lengths": lengths,
        "evidence": tf.pad(evidence, [[0, 0], [0, 1], [0, 0]], constant_values=UNKNOWN),
    }
    outputs = served_outputs(model(inputs, training=False))
    return {name: tf.where(real[..., None], rows[:, :-1], 0.0) for name, rows in outputs.items()}
