"""What to read, and how to prepare and mix it."""

from typing import Any, Literal

from pydantic import Field, field_validator

from storyseam.bundled import Pieces
from storyseam.components.settings import Section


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
    pieces: Pieces | None = Field(
        None, description="english or multilingual. null: start_from's, or as the data needs."
    )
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
    clause_share: float = Field(
        0.0, ge=0, le=1, description="For speakers: share of the other records cut into clauses."
    )
    cut_short_share: float = Field(
        0.0,
        ge=0,
        le=1,
        description="Share of records that stop within a sentence, as live text does.",
    )
    swapped_share: float = Field(
        0.0, ge=0, le=1, description="Share of records whose pieces become others of like meaning."
    )
    framed_share: float = Field(
        0.0, ge=0, le=1, description="Share of pseudo-programmes given an opening and a closing."
    )
    spoken_headlines: float = Field(
        0.0, ge=0, le=1, description="Share of those whose headlines are sentences, not titles."
    )
    conversations: list[str] = Field(
        [], description="Corpora of talk, which stay whole. If any are named, the rest are news."
    )
    offsets: dict[str, float] = Field(
        {}, description="By conversation corpus: log odds added in training, so it is cut less."
    )
    interviews: list[str] = Field(
        [], description="Corpora whose excerpts go into pseudo-programmes, each as one story."
    )
    untitled_stories: list[str] = Field(
        [], description="Corpora in which a null title does not mark an opening, break or closing."
    )
    teacher: Literal["fast", "accurate"] | None = Field(
        None, description="For stories: also learn this bundled model's scores on conversations."
    )
    unlabelled: list[str] = Field(
        [], description="Files of further transcripts, for the teacher alone to label."
    )
    articles: list[str] = Field(
        [], description="For speakers: files of written news, to be made into read scripts."
    )

    @field_validator("weights")
    @classmethod
    def _refuse_negative(cls, weights: dict[str, float]) -> dict[str, float]:
        if min(weights.values(), default=0) < 0:
            raise ValueError("a weight must be 0 or more")
        return weights
