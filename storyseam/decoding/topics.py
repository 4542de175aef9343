"""The topic HMM of Tsunoo, Bell and Renals (2017): a story ends where the topic changes.

A topic stays with one probability, and every switch shares the rest equally. Each step therefore
needs only a sum or the two best scores, and the time is linear in sentences times topics.
"""

from collections.abc import Sequence

import numpy as np

from storyseam.decoding.cut import TOLERANCE_WORDS, Cut
from storyseam.errors import InputError
from storyseam.scorer import Floats

#: A posterior of zero makes a topic very unlikely, not impossible, so some path always remains.
SMALLEST_POSTERIOR = 1e-30


def decode_topics(
    posteriors: Floats,
    priors: Floats | Sequence[float],
    word_counts: Sequence[int],
    stay: float = 0.8,
    scale: float = 1.0,
) -> Cut:
    """Cut where the most probable sequence of topics changes.

    ``posteriors`` is [sentences, topics], and a sentence's likelihood under a topic is
    ``(posterior / prior) ** scale``. Any topic may come first; one whose prior is 0 is left out.
    A boundary's confidence is the probability of a change within ``TOLERANCE_WORDS`` of it.
    """
    if not 0 < stay < 1:
        raise InputError(f"stay is {stay}, but must be above 0 and below 1.")
    priors = np.asarray(priors, float)
    known = priors > 0
    sentences, topics = len(posteriors), int(known.sum())
    if topics < 2 or sentences < 2:
        return Cut([], [], (np.arange(sentences) == 0).astype(float))

    floored = np.maximum(np.asarray(posteriors, float)[:, known], SMALLEST_POSTERIOR)
    log_likelihoods = scale * np.log(floored / priors[known])
    log_likelihoods -= log_likelihoods.max(axis=1, keepdims=True)
    switch = (1 - stay) / (topics - 1)

    starts = _viterbi_changes(log_likelihoods, np.log(stay), np.log(switch))
    changes = _Changes(log_likelihoods, stay, switch)
    positions = np.cumsum([0, *word_counts[:-1]])
    firsts = np.searchsorted(positions, positions[starts] - TOLERANCE_WORDS).clip(min=1)
    lasts = np.searchsorted(positions, positions[starts] + TOLERANCE_WORDS, "right") - 1
    confidences = [changes.within(first, last) for first, last in zip(firsts, lasts, strict=True)]
    probabilities = [1.0] + [changes.within(index, index) for index in range(1, sentences)]
    return Cut(starts, confidences, np.array(probabilities))


def _viterbi_changes(log_likelihoods: Floats, log_stay: float, log_switch: float) -> list[int]:
    """The sentences at which the best path enters another topic."""
    origins = np.zeros(log_likelihoods.shape, np.int32)
    topics = np.arange(log_likelihoods.shape[1])
    scores = log_likelihoods[0]
    for index in range(1, len(log_likelihoods)):
        # The best topic cannot be reached by a switch from itself, only from the runner-up.
        runner_up, best = np.argpartition(scores, -2)[-2:]
        rivals = np.where(topics == best, runner_up, best)
        stayed, switched = scores + log_stay, scores[rivals] + log_switch
        origins[index] = np.where(stayed >= switched, topics, rivals)
        scores = np.maximum(stayed, switched) + log_likelihoods[index]

    starts = []
    topic = scores.argmax()
    for index in range(len(origins) - 1, 0, -1):
        if origins[index, topic] != topic:
            starts.append(index)
            topic = origins[index, topic]
    return starts[::-1]


class _Changes:
    """Forward-backward, arranged to answer for any run of sentences in one pass over topics."""

    def __init__(self, log_likelihoods: Floats, stay: float, switch: float) -> None:
        likelihoods = np.exp(log_likelihoods)

        def step(weights: Floats) -> Floats:
            return stay * weights + switch * (weights.sum() - weights)

        self._forward = np.empty_like(likelihoods)
        totals = np.empty(len(likelihoods))
        expected: Floats = np.ones(likelihoods.shape[1])
        for index, row in enumerate(likelihoods):
            totals[index] = expected @ row
            self._forward[index] = expected * row / totals[index]
            expected = step(self._forward[index])

        self._backward = np.ones_like(likelihoods)
        for index in range(len(likelihoods) - 1, 0, -1):
            ahead = likelihoods[index] * self._backward[index] / totals[index]
            self._backward[index - 1] = step(ahead)

        self._log_stays = np.cumsum(log_likelihoods + np.log(stay / totals)[:, None], axis=0)

    def within(self, first: int, last: int) -> float:
        """The probability that a new topic begins at any sentence from ``first`` to ``last``."""
        stays = np.exp(self._log_stays[last] - self._log_stays[first - 1])
        unchanged = (self._forward[first - 1] * stays) @ self._backward[last]
        return max(1 - float(unchanged), 0.0)
