"""A title, keywords and a summary for each story. docs/titles.md describes how they are made."""

from storyseam.titles.describer import Describer, Description
from storyseam.titles.protocol import Titler, TitlerWarning

__all__ = ["Describer", "Description", "Titler", "TitlerWarning"]
