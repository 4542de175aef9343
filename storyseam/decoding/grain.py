"""Publishers give a long programme longer chapters, rather than many more of them."""

import numpy as np

#: A model's scores are those for a programme of the usual length, an hour.
_SHORTEST_WORDS, USUAL_WORDS, _LONGEST_WORDS = 3_000, 10_000, 30_000
#: Fitted on validation splits, this is 0.9. Less is safer for shows of other habits.
_POWER = 0.75


def length_bias(words: int) -> float:
    """What a conversation's length adds to the log odds of a chapter at each gap."""
    return -_POWER * float(np.log(np.clip(words, _SHORTEST_WORDS, _LONGEST_WORDS) / USUAL_WORDS))
