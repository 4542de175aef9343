"""Swap a record's pieces for others of like meaning, as a word-for-word translation would.

With the multilingual pieces, most such neighbours are of other languages. So a model sees the
wording of English bulletins as it will look in a language for which we have no programmes.
"""

from functools import lru_cache

import numpy as np
from sklearn.preprocessing import normalize

from storyseam import bundled, storage
from storyseam.components.artifacts import Vocabulary
from storyseam.text.tokenizer import Ids

#: Ids fall in frequency. So many are swapped, each for one of so many.
_SWAPPED, _CANDIDATES = 20_000, 60_000
_NEIGHBOURS = 8
_LEAST_COSINE = 0.55


class PieceSwaps:
    def __init__(self, vocabulary: Vocabulary) -> None:
        tables = bundled.unpack_tables(storage.read_arrays(vocabulary / "tables.npz"))
        vectors = normalize(
            np.hstack([normalize(table[:_CANDIDATES]) for table in tables.values()])
        )
        spellings = vocabulary.preparation().spellings()
        vectors[[not spellings[n].lstrip("#")[:1].isalpha() for n in range(len(vectors))]] = 0
        vectors = vectors[: len(vectors) // _NEIGHBOURS * _NEIGHBOURS]
        # The nearest in each of several groups, which is far quicker than sorting.
        groups = np.arange(len(vectors)).reshape(-1, _NEIGHBOURS).T
        candidates, parts = vectors[groups.ravel()].T, []
        for ids in np.array_split(np.arange(len(vectors))[:_SWAPPED], 64):
            cosines = (vectors[ids] @ candidates).reshape(len(ids), *groups.shape)
            nearest = groups[np.arange(_NEIGHBOURS), cosines.argmax(axis=2)]
            parts.append(np.where(cosines.max(axis=2) > _LEAST_COSINE, nearest, ids[:, None]))
        self.neighbours = np.concatenate(parts).astype(np.int32)

    def __call__(self, ids: Ids, random: np.random.Generator) -> Ids:
        """A piece is swapped alike throughout, so that its repeats stay repeats."""
        used, places = np.unique(ids, return_inverse=True)
        common = used[used < len(self.neighbours)]
        used[: len(common)] = self.neighbours[
            common, random.integers(_NEIGHBOURS, size=len(common))
        ]
        return used[places]


piece_swaps = lru_cache(1)(PieceSwaps)
