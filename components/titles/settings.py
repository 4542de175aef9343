"""The sections of a titler's config. docs/titles.md lists them."""

from pydantic import Field

from storyseam.components.settings import Section


class Style(Section):
    epochs: int = Field(8, ge=1, description="Most passes over the titles.")
    learning_rate: float = Field(0.002, gt=0, description="At its highest.")
    stories: int = Field(2_500, ge=1, description="Most titled stories to take from each corpus.")
    weights: dict[str, float] = Field(
        {}, description="By corpus: how much each of its titles counts, if not 1."
    )


class Grammar(Section):
    train: list[str] = Field(
        [], description="English text to distil a new grammar on. Without any, the bundled one."
    )
    parser: str = Field("en_core_web_md", description="The spaCy model that teaches, or its path.")
    sentences: int = Field(4_000, ge=1, description="Most sentences to parse from each corpus.")
    words: int = Field(20_000, ge=1, le=60_000, description="In the lexicon.")
    width: int = Field(48, ge=1, description="Of the network.")
    epochs: int = Field(8, ge=1, description="Passes over the parsed sentences.")
