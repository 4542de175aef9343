"""Write a random transcript as each tool does, so that a test can ask for it back."""

from tests.formats.makers import captions, documents, recognizers  # noqa: F401
from tests.formats.makers.script import MAKERS, Line, random_script

__all__ = ["MAKERS", "Line", "random_script"]
