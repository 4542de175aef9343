"""The ``tf.data`` input of training: records in, (inputs, targets, weights) out."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from storyseam.components.artifacts import Examples
from storyseam.components.data import records
from storyseam.components.data.passage import Side
from storyseam.components.settings.training import Training
from storyseam.components.training.objectives import BIAS, CORPUS, TAUGHT
from storyseam.keras_models.base import TURNS, VOICES
from storyseam.keras_models.buckets import LONGEST
from storyseam.scorer import KIND_SCORES, NEWS_SCORES, SCORES
from storyseam.text.tokenizer import TextPreparation
from storyseam.transcript import KINDS

Batch = dict[str, Any]

_SHUFFLED_RECORDS = 512
#: Bulletins are few, and their kinds are labelled with most care.
_NEWS_KIND_WEIGHT = 4.0


class Batches:
    def __init__(
        self, examples: Examples, gaps: bool, preparation: TextPreparation, training: Training
    ) -> None:
        self._examples, self._gaps, self._training = examples, gaps, training
        self._classes = examples.summary()["classes"]
        self._unknown, self._separator = preparation.unknown, preparation.separator
        #: Adds inputs to a batch, before any noise.
        self.extend: Callable[[Batch], Batch] = dict
        #: The outputs that need targets, and the side labels that the model takes as inputs.
        self.outputs = [SCORES]
        self.side_inputs: list[str] = []

    def steps(self) -> int:
        """In an epoch."""
        summary, tokens = self._examples.summary(), self._training.batch_tokens
        if tokens:
            return -(-summary["tokens"] // tokens)
        return -(-summary["epoch"] // self._training.batch_size)

    def train(self, seed: int, first_step: int) -> tf.data.Dataset:
        """Endless, and the same from ``first_step`` on however often training is resumed."""
        passages = records.read_records(self._examples.shards("train")).repeat()
        passages = passages.shuffle(_SHUFFLED_RECORDS, seed)
        if tokens := self._training.batch_tokens:
            batches = records.batch_by_length(passages, tokens)
        else:
            batches = records.batch(passages, self._training.batch_size)

        def prepare(step: Any, batch: Batch) -> tuple[Batch, Batch, Batch]:
            inputs, targets, weights = self._split(batch, soften=True)
            return self._hide_tokens(inputs, tf.stack([seed, step])), targets, weights

        return batches.enumerate().skip(first_step).map(prepare).prefetch(2)

    def validation(self) -> tf.data.Dataset:
        passages = records.read_records(self._examples.shards("validation"))
        count = tf.data.experimental.assert_cardinality(self._examples.summary()["validation"])
        batches = records.batch(passages.apply(count), self._training.batch_size)
        return batches.map(self._split).prefetch(2)

    def _split(self, batch: Batch, soften: bool = False) -> tuple[Batch, Batch, Batch]:
        batch = self.extend(records.pad_to_bucket(batch) if self._training.static_shapes else batch)
        labels, voices, side = batch.pop("labels"), batch.pop("voices"), batch.pop("side")
        counted = tf.sequence_mask(batch["lengths"], tf.shape(labels)[1], tf.int32)
        if self._gaps:  # No gap lies before the first sentence.
            counted *= tf.cast(tf.range(tf.shape(labels)[1]) > 0, tf.int32)
        scores = tf.one_hot(labels * counted, self._classes)
        scores = self._soften(scores) if soften else scores
        corpus = tf.cast(side[..., Side.CORPUS], tf.int32)
        scores *= tf.cast(corpus >= 0, tf.float32)[..., None]
        targets = {SCORES: scores, VOICES: voices} | _side_targets(scores, side, batch["evidence"])
        targets = {name: targets[name] for name in self.outputs}
        known = {CORPUS: tf.maximum(corpus, 0), BIAS: side[..., Side.BIAS]}
        known[LONGEST] = batch.pop(LONGEST, None)
        batch |= {name: known[name] for name in self.side_inputs}
        return batch, targets, dict.fromkeys(targets, tf.cast(counted, tf.float32))

    def _soften(self, targets: Any) -> Any:
        """Labellers, too, disagree by a sentence on where a hand-over ends."""
        share = self._training.soft_targets
        if not (share and self._gaps):
            return targets
        padded = tf.pad(targets[..., 1], [[0, 0], [1, 1]])
        soft = (1 - 2 * share) * padded[:, 1:-1] + share * (padded[:, :-2] + padded[:, 2:])
        return tf.stack([1 - soft, soft], axis=-1)

    def _hide_tokens(self, inputs: Batch, seed: Any) -> Batch:
        if not self._training.token_noise or self._unknown is None:
            return inputs
        ids = inputs["ids"]
        draws = tf.random.stateless_uniform(tf.add(tf.shape(ids), [0, 1]), seed)
        # Each transcript has its own rate, from none to twice the mean.
        hidden = draws[:, 1:] < 2 * self._training.token_noise * draws[:, :1]
        hidden &= (ids > 0) & (ids != (self._separator or 0))
        return inputs | {"ids": tf.where(hidden, self._unknown, ids)}


def _side_targets(scores: Any, side: Any, evidence: Any) -> Batch:
    """Zeros where there is nothing to learn."""
    kind, news, turn = (side[..., column] for column in (Side.KIND, Side.NEWS, Side.TURN))
    begins = scores[..., -1] * news
    hidden = tf.cast(evidence[..., 1:] < 0, tf.float32)
    kind_weight = tf.where(news > 0, _NEWS_KIND_WEIGHT, 1.0)[..., None]
    changes, of_news = side[..., Side.TAUGHT], side[..., Side.TAUGHT_NEWS]
    taught = tf.stack([1 - changes, changes - of_news, of_news], -1)
    return {
        TAUGHT: taught * tf.cast(changes >= 0, tf.float32)[..., None],
        NEWS_SCORES: tf.stack([1 - begins, begins], -1) * tf.cast(news >= 0, tf.float32)[..., None],
        KIND_SCORES: tf.one_hot(tf.cast(kind, tf.int32), len(KINDS)) * kind_weight,
        TURNS: tf.one_hot(tf.cast(turn, tf.int32), 2) * hidden,
    }
