"""Publishers give a long programme longer chapters, rather than many more of them."""

from math import exp, log

#: A model's scores are those for a programme of the usual length, an hour.
_SHORTEST_WORDS, _USUAL_WORDS, _LONGEST_WORDS = 3_000, 10_000, 30_000
#: Fitted on validation splits, this is 0.9. Less is safer for shows of other habits.
_POWER = 0.75
#: In a programme of the usual length.
_USUAL_CHAPTERS = 16
#: How far the expected number moves toward the usual, as a power of their ratio; and the limits.
_PULL, _LEAST, _MOST = 0.35, 0.6, 1.8


def length_bias(words: int) -> float:
    """What a conversation's length adds to the log odds of a chapter at each gap."""
    return -_POWER * log(min(max(words, _SHORTEST_WORDS), _LONGEST_WORDS) / _USUAL_WORDS)


def count_bias(expected: float, words: int) -> float:
    """Log odds that pull a model's expected number of chapters toward the usual one.

    A model is too faint on shows that are new to it, and too keen on some that it knows.
    """
    usual = _USUAL_CHAPTERS * words / _USUAL_WORDS * exp(length_bias(words))
    return log(min(max((usual / max(float(expected), 1e-9)) ** _PULL, _LEAST), _MOST))
