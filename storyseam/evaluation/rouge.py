"""How near a title is to the real one."""

import re
from collections import Counter

#: Each Chinese character counts as a word.
_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")


def rouge_1(title: str, reference: str) -> float:
    """The F1 of the words that they share, in lower case and with no stemming."""
    ours, theirs = (Counter(_WORD.findall(text.lower())) for text in (title, reference))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)
