"""A title and keywords for each story, taken from its own words."""

from collections import Counter
from collections.abc import Sequence
from textwrap import shorten


def describe(stories: Sequence[Sequence[str]]) -> list[tuple[str, tuple[str, ...]]]:
    """Each story's title and keywords, from its sentences."""
    descriptions = []
    for sentences in stories:
        text = " ".join(sentences)
        words = Counter(word for word in text.lower().split() if len(word) > 5 and word.isalpha())
        title = shorten(text[:200], 60, placeholder="") or text[:60].strip() or "Untitled"
        descriptions.append((title, tuple(word for word, _ in words.most_common(5))))
    return descriptions
