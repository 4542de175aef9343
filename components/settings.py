"""The sections of a config. docs/config.md lists them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Data(Section):
    train: list[str] = Field(
        min_length=1,
        description="Labelled transcripts: paths, globs or bucket URLs. A folder is one corpus.",
    )
    validation: list[str] = Field([], description="Chooses the epoch, decoder and served version.")
    test: list[str] = Field([], description="Only reported.")
    validation_share: float = Field(
        0.1, gt=0, lt=1, description="Without validation files, this share of train is set aside."
    )
    max_rejects: float = Field(
        0.05, ge=0, le=1, description="The run stops when a larger share of records is bad."
    )

    @field_validator("train", "validation", "test", mode="before")
    @classmethod
    def _allow_one_path(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


class Text(Section):
    vocabulary: int = Field(30_000, ge=2, description="Most stems or words to keep.")
    min_count: int = Field(2, ge=1, description="Fewest uses of a stem or word that is kept.")
    cluster_sample: int = Field(20_000, ge=2, description="Most stories that topics are fitted on.")


class Distillation(Section):
    train: list[str] = Field(
        [], description="Transcripts to distil new piece vectors on. Without any, the bundled ones."
    )
    passages: int = Field(8_000, ge=1, description="Most passages to take from each corpus.")
    sentences: int = Field(100_000, ge=1, description="Sentences for the encoder to teach with.")
    steps: int = Field(1_000, ge=1, description="Training steps.")


class Mixing(Section):
    shuffles: int = Field(4, ge=1, description="Different shuffles; each is one epoch's records.")
    shards: int = Field(4, ge=1, description="TFRecord files for each split.")
    weights: dict[str, float] = Field(
        {}, description="By corpus: how often it appears in a shuffle, if not once. 0.1 is a tenth."
    )
    programme_words: int | None = Field(
        None, ge=1, description="Length of a pseudo-programme. null: the average real programme's."
    )
    whole_share: float = Field(
        0.0, ge=0, le=1, description="Share of real programmes left whole, not shuffled by story."
    )
    solo_share: float = Field(
        0.0, ge=0, le=1, description="Share of the other stories that stand alone, uncut."
    )
    story_sentences: int | None = Field(
        None, ge=1, description="Cut loose stories to random lengths around this median."
    )
    window_tokens: int | None = Field(None, ge=16, description="Cut records to about this length.")
    bare_share: float = Field(
        0.0, ge=0, le=1, description="Share of records that lose their punctuation and sentences."
    )

    @field_validator("weights")
    @classmethod
    def _refuse_negative(cls, weights: dict[str, float]) -> dict[str, float]:
        if min(weights.values(), default=0) < 0:
            raise ValueError("a weight must be 0 or more")
        return weights


class Training(Section):
    epochs: int = Field(10, ge=1, description="Most epochs.")
    patience: int = Field(3, ge=1, description="Stop after this many epochs without a better loss.")
    batch_size: int = Field(8, ge=1, description="Records in a step, over all devices.")
    optimizer: Literal["muon", "adam", "sgd"] = Field("adam", description="muon, adam or sgd.")
    learning_rate: float = Field(0.003, gt=0, description="At its highest.")
    schedule: Literal["cosine", "halve", "constant"] = Field(
        "cosine", description="cosine, constant, or halve whenever the validation loss rises."
    )
    weight_decay: float = Field(0.0, ge=0, description="Decoupled from the gradient.")
    word_rnn_clip: float | None = Field(
        None, gt=0, description="Largest norm of the word RNN's gradients."
    )
    soft_targets: float = Field(
        0.0, ge=0, le=0.25, description="Share of a boundary's target that each neighbour gets."
    )
    token_noise: float = Field(0.0, ge=0, le=0.5, description="Share of tokens hidden at random.")
    precision: Literal["auto", "float32", "mixed_float16", "mixed_bfloat16"] = Field(
        "auto", description="auto: mixed_float16 on a GPU, float32 on a CPU."
    )


class Decoding(Section):
    stay: float = Field(0.8, gt=0, lt=1, description="The topic HMM's probability of staying.")
    scales: list[Annotated[float, Field(gt=0)]] = Field(
        [1.0],
        min_length=1,
        description="Powers of the topic HMM's likelihoods, to choose from. The paper has 1.",
    )
    adaptations: list[Annotated[float, Field(ge=0, lt=1)]] = Field(
        [0.0],
        min_length=1,
        description="Shares of the priors taken from the transcript itself. The paper has 0.",
    )
    threshold: float | None = Field(
        None, gt=0, lt=1, description="For a model of gaps. null: the best on validation."
    )


class Gate(Section):
    tolerance: float = Field(
        0.01, ge=0, description="Most validation F1 that a candidate may lose on any one corpus."
    )
    drift: float = Field(
        0.25, gt=0, description="Flag a corpus whose statistics change by more than this share."
    )
