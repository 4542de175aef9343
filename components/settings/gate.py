"""What a candidate must pass to be served."""

from typing import Literal

from pydantic import Field

from storyseam.components.settings import Section


class Gate(Section):
    tolerance: float = Field(
        0.01, ge=0, description="Most validation F1 that a candidate may lose on any one corpus."
    )
    drift: float = Field(
        0.25, gt=0, description="Flag a corpus whose statistics change by more than this share."
    )
    approve: Literal["auto", "manual"] = Field(
        "auto", description="manual: register the candidate, and leave the push to models promote."
    )
