"""Score with the trainer's own Keras model, before there is an export."""

from collections.abc import Sequence

import tensorflow as tf

from storyseam.components.artifacts import Vocabulary, Weights
from storyseam.components.packaging.stored_model import StoredModel
from storyseam.keras_models.base import named_outputs
from storyseam.scorer import Floats, Scores
from storyseam.serving.local.model_inputs import evidence_input, text_inputs
from storyseam.serving.windows import score_in_windows
from storyseam.text.tokenizer import Tokenizer


class TrainedScorer:
    """Its scores come with no settings, since the decoder may be yet to choose."""

    def __init__(self, weights: Weights, vocabulary: Vocabulary) -> None:
        model = StoredModel(weights.uri).load(vocabulary)
        signature = {name: tf.TensorSpec(t.shape, t.dtype) for name, t in model.input.items()}
        self._network = tf.function(model.__call__, input_signature=[signature], autograph=False)
        self._tokenizer = Tokenizer(vocabulary.preparation())

    def score(self, sentences: Sequence[str], evidence: Floats | None = None) -> Floats:
        return self.outputs(sentences, evidence).values

    def outputs(self, sentences: Sequence[str], evidence: Floats | None = None) -> Scores:
        return score_in_windows(self._score_window, sentences, evidence)

    def _score_window(self, sentences: Sequence[str], evidence: Floats | None) -> Scores:
        inputs = text_inputs(self._tokenizer, sentences)
        inputs["evidence"] = evidence_input(evidence, len(sentences))
        outputs = named_outputs(self._network(inputs))
        return Scores.of({name: values.numpy()[0] for name, values in outputs.items()}, {}, 0)
