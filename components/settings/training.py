"""How to train a model, and how to choose its decoder."""

from typing import Annotated, Literal

from pydantic import Field

from storyseam.components.settings import Section


class Training(Section):
    epochs: int = Field(10, ge=1, description="Most epochs.")
    patience: int = Field(3, ge=1, description="Stop after this many epochs without a better loss.")
    batch_size: int = Field(8, ge=1, description="Records in a step, over all devices.")
    batch_tokens: int | None = Field(
        None, ge=1, description="Instead, records of like length, to about this many tokens."
    )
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
    label_blur: int = Field(
        0, ge=0, le=50, description="Learn how each corpus's labels stray, up to so many sentences."
    )
    token_noise: float = Field(0.0, ge=0, le=0.5, description="Share of tokens hidden at random.")
    start_share: float = Field(
        0.0, ge=0, lt=1, description="With start_from: its share in each weight that is stored."
    )
    keep_start: bool = Field(
        False, description="With start_from fast, for stories: average with it, for twice the cost."
    )
    precision: Literal["auto", "float32", "mixed_float16", "mixed_bfloat16"] = Field(
        "auto", description="auto: mixed_float16 on a GPU, float32 on a CPU."
    )
    static_shapes: bool = Field(
        False, description="Pad batches to a few shapes, and compile them with XLA. One device."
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
    thresholds: dict[Literal["news", "talk"], Annotated[float, Field(gt=0, lt=1)]] = Field(
        {}, description="For a model that tells news from talk: a threshold for either."
    )
