"""What the pipeline needs of a model. A new model is a module here with a ``Settings`` class."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import keras
from pydantic import BaseModel, ConfigDict, Field

from storyseam.keras_models.buckets import LONGEST
from storyseam.scorer import EVIDENCE_CHANNELS, EXTRA_OUTPUTS, SCORES, Task

#: A ``KerasTensor`` or the backend's own tensor.
Tensor = Any
#: The paper's recipe clips the gradients of the layer with this name.
WORD_RNN = "word_rnn"
#: A frozen layer with this name maps ``ids`` and ``sizes`` to a vector for each sentence alone.
#: Training runs it once for each distinct sentence.
SENTENCE_ENCODER = "sentence_encoder"
#: A layer with this name gives a vector for each sentence's voice, and is trained on who speaks.
VOICES = "voices"
#: An output with this name is trained on where the speaker changes, and is not served.
TURNS = "turns"


@dataclass(frozen=True)
class DataShape:
    """What the prepared data decides about a model."""

    #: Ids run from 0 (padding) to ``vocabulary - 1``.
    vocabulary: int
    #: The number of topics, or 2 for a model of gaps.
    classes: int
    bucketed: ClassVar[bool] = False


class BucketedShape(DataShape):
    """For batches that are padded to a ``Bucket``: no shape in the model depends on their values.

    The weights and the outputs are the same. A word RNN then needs the input ``LONGEST``.
    """

    bucketed = True


class ModelSettings(BaseModel):
    """The ``model`` section of a config. ``name`` is the name of the model's module."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    tasks: ClassVar[tuple[Task, ...]]
    #: ``stems``: Porter stems without stop words. ``words``: every word and mark, in lower case.
    #: ``pieces``: the pretrained encoder's word pieces.
    text: ClassVar[Literal["stems", "words", "pieces"]]
    #: ``topics``: each sentence's cluster. ``gaps``: class 1 if a span begins at the sentence.
    target: ClassVar[Literal["topics", "gaps"]]

    name: str

    @classmethod
    def recipe(cls, task: Task) -> dict[str, Any]:
        """The config keys, by section, whose defaults differ for this model."""
        return {"examples": {"window_tokens": 1024}} if task == "speakers" else {}

    def can_start_from(self, stored: dict[str, Any]) -> bool:
        """Whether the weights of a model with those settings fit this one."""
        return False

    @abstractmethod
    def build(self, shape: DataShape) -> keras.Model:
        """A functional model from ``transcript_inputs`` to float32 probabilities.

        Their shape is [transcripts, sentences, classes], and padding changes none of them. A model
        with further outputs gives a dict, with these under ``scores``.
        """


class TopicModelSettings(ModelSettings):
    """A model of each sentence's topic, for the HMM to decode."""

    tasks = ("stories",)
    text = "stems"
    target = "topics"

    topics: int = Field(150, ge=2, le=10_000, description="Clusters of stories to tell apart.")

    @classmethod
    def recipe(cls, task: Task) -> dict[str, Any]:
        # After 100 steps on news, Muon's loss is 2.5, where Adam's is 4.5.
        return {"training": {"optimizer": "muon", "learning_rate": 0.01, "batch_size": 4}}


def named_outputs(outputs: Tensor | dict[str, Tensor]) -> dict[str, Tensor]:
    return dict(outputs) if isinstance(outputs, dict) else {SCORES: outputs}


def served_outputs(outputs: Tensor | dict[str, Tensor]) -> dict[str, Tensor]:
    named = named_outputs(outputs)
    return {name: named[name] for name in (SCORES, *EXTRA_OUTPUTS) if name in named}


def transcript_inputs(longest: bool = False) -> dict[str, Tensor]:
    """The inputs of every model. Each is padded on the right with zeros.

    - ``ids`` [transcripts, tokens]: all of a transcript's tokens, end to end; at least one column.
    - ``sizes`` [transcripts, sentences]: the tokens in each sentence, which may be none.
    - ``lengths`` [transcripts]: the sentences in each transcript.
    - ``evidence`` [transcripts, sentences, channels]: see ``scorer.evidence_of``.
    - ``longest``, if asked for: see ``buckets.LONGEST``.
    """
    inputs = {
        "ids": keras.Input((None,), dtype="int32", name="ids"),
        "sizes": keras.Input((None,), dtype="int32", name="sizes"),
        "lengths": keras.Input((), dtype="int32", name="lengths"),
        "evidence": keras.Input((None, EVIDENCE_CHANNELS), name="evidence"),
    }
    if longest:
        inputs[LONGEST] = keras.Input((None,), dtype="int32", name=LONGEST)
    return inputs
