"""What happens after each epoch: keep the best weights, checkpoint, and perhaps stop."""

import json
from collections.abc import Callable
from itertools import pairwise
from tempfile import TemporaryDirectory
from typing import Any

import keras
import tensorflow as tf

from storyseam import storage
from storyseam.components.settings.training import Training
from storyseam.errors import InputError

#: Receives each epoch's figures, with its number under ``epoch``.
OnEpoch = Callable[[dict[str, float]], None]


class Checkpoints(keras.callbacks.Callback):
    """One checkpoint holds the weights, the best weights, the optimizer and the curves.

    TensorFlow commits it atomically, so a killed run resumes from a whole epoch.
    """

    def __init__(
        self, model: keras.Model, folder: str, training: Training, report: OnEpoch
    ) -> None:
        super().__init__()
        self.set_model(model)
        self._training, self._report = training, report
        self._history = tf.Variable("[]")
        self._best = [tf.Variable(weight.numpy()) for weight in model.trainable_weights]
        state = [*model.trainable_weights, *model.optimizer.variables]
        checkpoint = tf.train.Checkpoint(
            state=[variable.value for variable in state], best=self._best, history=self._history
        )
        self._url = folder if storage.is_url(folder) else None
        if self._url:  # TensorFlow's own files have no S3.
            self._copy = TemporaryDirectory(prefix="storyseam-")
            folder = self._copy.name
            if storage.exists(self._url):
                storage.copy_tree(self._url, folder)
        self._manager = tf.train.CheckpointManager(checkpoint, folder, max_to_keep=1)
        self._manager.restore_or_initialize()
        self.history: list[dict[str, float]] = json.loads(self._history.numpy())

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.record(epoch + 1, logs)
        self.model.stop_training = self.finished()

    def record(self, epoch: int, logs: dict[str, float]) -> None:
        optimizer = self.model.optimizer
        figures = {name: float(value) for name, value in logs.items()}
        figures |= {"epoch": epoch, "learning_rate": float(optimizer.learning_rate)}
        if not figures["val_loss"] < float("inf"):
            raise InputError(f"Training diverged in epoch {epoch}. Lower training.learning_rate.")
        self.history.append(figures)
        if self._epochs_since_best() == 0:
            for best, weight in zip(self._best, self.model.trainable_weights, strict=True):
                best.assign(weight.numpy())
        rose = any(b["val_loss"] > a["val_loss"] for a, b in pairwise(self.history[-2:]))
        if rose and self._training.schedule == "halve":
            optimizer.learning_rate = figures["learning_rate"] / 2
        self._history.assign(json.dumps(self.history))
        self._manager.save()
        if self._url:
            _upload(self._manager.directory, self._url)
        self._report(figures)

    def finished(self) -> bool:
        return bool(self.history) and self._epochs_since_best() >= self._training.patience

    def restore_best(self) -> None:
        for best, weight in zip(self._best, self.model.trainable_weights, strict=True):
            weight.assign(best.numpy())

    def _epochs_since_best(self) -> int:
        losses = [figures["val_loss"] for figures in reversed(self.history)]
        return losses.index(min(losses))


def _upload(folder: str, url: str) -> None:
    """The file ``checkpoint`` names the others, so it goes last, and the old ones after it."""
    names = sorted(storage.children(folder), key=lambda name: name == "checkpoint")
    for name in names:
        storage.copy(f"{folder}/{name}", f"{url}/{name}")
    for name in set(storage.children(url)).difference(names):
        storage.remove(f"{url}/{name}")
