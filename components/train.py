"""Train a model on the records, on every GPU that there is."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import keras
import tensorflow as tf
from tqdm import tqdm

from storyseam import storage
from storyseam.components.artifacts import Bundle, Examples, Vocabulary, Weights
from storyseam.components.data.batches import Batches
from storyseam.components.packaging.stored_model import (
    StoredModel,
    assign,
    build_model,
    learned_weights,
)
from storyseam.components.settings.training import Training
from storyseam.components.training import objectives
from storyseam.components.training.checkpoints import Checkpoints, OnEpoch
from storyseam.components.training.devices import distribution_strategy, shared_out
from storyseam.components.training.ensembles import toward_start, with_start
from storyseam.components.training.optimizers import make_optimizer
from storyseam.components.training.sentence_cache import without_encoder
from storyseam.errors import InputError
from storyseam.keras_models.base import BucketedShape, DataShape, ModelSettings
from storyseam.keras_models.buckets import LONGEST, allow_xla
from storyseam.scorer import SCORES


def train(
    output: Weights,
    examples: Examples,
    vocabulary: Vocabulary,
    start: Bundle | None,
    settings: ModelSettings,
    training: Training,
    seed: int,
    on_epoch: OnEpoch,
) -> None:
    preparation, summary = vocabulary.preparation(), examples.summary()
    shape_kind = BucketedShape if training.static_shapes else DataShape
    shape = shape_kind(preparation.vocabulary_size, summary["classes"])
    batches = Batches(examples, settings.target == "gaps", preparation, training)
    steps = batches.steps()

    keras.utils.set_random_seed(seed)
    with _precision(training), distribution_strategy().scope():
        model = build_model(settings, shape, vocabulary)
        if start:
            assign(model, StoredModel(start.uri).weights())
        head = objectives.for_training(
            without_encoder(model, examples, batches),
            summary.get("corpora", 0),
            training.label_blur,
            bool(summary.get("taught")),
        )
        batches.side_inputs = [
            name for name in (objectives.CORPUS, objectives.BIAS, LONGEST) if name in head.input
        ]
        batches.outputs = list(head.output)
        if training.static_shapes:
            _prepare_for_xla(head)
        head.compile(
            make_optimizer(training, steps * training.epochs),
            {name: objectives.loss(name) for name in head.output},
            weighted_metrics={SCORES: [keras.metrics.CategoricalAccuracy("accuracy")]},
            jit_compile=training.static_shapes,
        )
        head.optimizer.build(head.trainable_variables)
    checkpoints = Checkpoints(head, output / "checkpoints", training, on_epoch)

    # Keras cannot tell where batches that are shared out end, so it is given their number.
    validation = shared_out(batches.validation().repeat(), head.distribute_strategy)
    validation_steps = -(-summary["validation"] // training.batch_size)
    if start and not checkpoints.history:
        # The starting weights compete too, so that fine-tuning never ends on a worse loss.
        before = head.evaluate(validation, steps=validation_steps, verbose=0, return_dict=True)
        checkpoints.record(0, {f"val_{name}": value for name, value in before.items()})
    done = int(checkpoints.history[-1]["epoch"]) if checkpoints.history else 0
    if done:
        print(f"  resuming after epoch {done}", file=sys.stderr)
    if not checkpoints.finished():
        head.fit(
            shared_out(batches.train(seed, done * steps), head.distribute_strategy),
            epochs=training.epochs,
            initial_epoch=done,
            steps_per_epoch=steps,
            validation_data=validation,
            validation_steps=validation_steps,
            callbacks=[_Progress(), checkpoints],
            shuffle=False,
            verbose=0,
        )
    checkpoints.restore_best()
    weights = learned_weights(model)
    if start and training.start_share:
        weights = toward_start(weights, StoredModel(start.uri), training.start_share)
    if start and training.keep_start:
        settings, weights = with_start(settings, weights, StoredModel(start.uri), vocabulary)
    StoredModel(output.uri).write(settings, shape, weights)
    storage.write_json(output / "history.json", checkpoints.history)


def _prepare_for_xla(model: keras.Model) -> None:
    if model.distribute_strategy.num_replicas_in_sync > 1:
        raise InputError(
            "training.static_shapes needs one device, since Keras compiles no step that spans "
            "several. Choose one with CUDA_VISIBLE_DEVICES=0, or leave the key out."
        )
    allow_xla(model)


@contextmanager
def _precision(training: Training) -> Iterator[None]:
    """Only for the model in training: an export must run on any CPU."""
    policy: str = training.precision
    if policy == "auto":
        policy = "mixed_float16" if tf.config.list_logical_devices("GPU") else "float32"
    keras.config.set_dtype_policy(policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy("float32")


class _Progress(keras.callbacks.Callback):
    """A bar on a terminal, and a line for each epoch anywhere."""

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._title = f"  epoch {epoch + 1}/{self.params['epochs']}"
        self._bar = tqdm(
            desc=self._title, total=self.params["steps"], unit="step", leave=False, disable=None
        )

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self._bar.update(batch + 1 - self._bar.n)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._bar.close()
        losses = f"loss {logs['loss']:.4f}, validation {logs['val_loss']:.4f}"
        print(f"{self._title}: {losses}", file=sys.stderr)
