"""Words as places in a text, so that NumPy looks them all up at once and makes no string."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

#: The bytes of a word that make its key. Only a shorter word has a key of its own.
_KEY_BYTES = 16
_MASKS = (255 * np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8)).view("<u8")
#: Stands for NUL, and for any character beyond ASCII that is no space.
_OTHER = 0x80
_LOWER_CASE = bytes([_OTHER, *range(1, 256)]).lower()
_SPACE, _WORD, _MARK = range(3)
_SLOT_BITS = 18
_ODD_NUMBERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


class Spans:
    """What ``str.split`` finds in some sentences, with each of ``marks`` as a span of its own."""

    def __init__(self, sentences: Sequence[str], marks: str = "") -> None:
        self.text = " ".join(["", *sentences, ""])
        narrow = self.text.encode() if self.text.isascii() else _narrowed(self.text)
        #: One byte for each character.
        self.characters = np.frombuffer(narrow, np.uint8)
        self._lower_case = narrow.translate(_LOWER_CASE) + bytes(_KEY_BYTES)
        kinds = np.frombuffer(narrow.translate(_kinds(marks)), np.uint8)
        is_edge = kinds[1:] != kinds[:-1]
        if marks:
            is_edge |= kinds[1:] == _MARK
        edges = is_edge.nonzero()[0] + 1
        filled = kinds.take(edges).nonzero()[0]
        self.starts, self.ends = edges.take(filled), edges.take(filled + 1)
        lengths = np.fromiter(map(len, sentences), np.intp, len(sentences))
        #: For each sentence, the number of spans up to its end.
        self.totals = self.starts.searchsorted((lengths + 1).cumsum())

    @property
    def counts(self) -> NDArray:
        """Of each sentence's spans."""
        return np.diff(self.totals, prepend=0)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> str:
        return self.text[self.starts.item(index) : self.ends.item(index)]

    def texts(self, chosen: NDArray) -> list[str]:
        text, starts, ends = self.text, self.starts[chosen].tolist(), self.ends[chosen].tolist()
        return [text[start:end] for start, end in zip(starts, ends, strict=True)]

    def keys(self, lengths: NDArray) -> NDArray:
        """[spans, 2]: so many characters of each, in lower case, as two numbers."""
        at_each = np.ndarray(len(self.text), f"V{_KEY_BYTES}", self._lower_case, strides=(1,))
        keys = at_each[self.starts].view("<u8").reshape(-1, 2)
        keys &= _MASKS.take(lengths, axis=0, mode="clip")
        return keys


class WordIndex:
    """Finds most words of a list, in any case. The caller needs a slower way for the rest.

    It lacks those that are long or not ASCII, and the later of two that fall in one slot.
    """

    def __init__(self, words: Sequence[str]) -> None:
        """None is empty or has a space."""
        spans = Spans(words)
        lengths = spans.ends - spans.starts
        keys = spans.keys(lengths)
        beyond_ascii = (keys[:, 0] | keys[:, 1]) & np.uint64(0x8080808080808080)
        places = ((lengths < _KEY_BYTES) & (beyond_ascii == 0)).nonzero()[0][::-1]
        self._places = np.full(1 << _SLOT_BITS, -1, np.int32)
        self._places[_slots(keys[places])] = places
        self._keys = np.concatenate([keys, _MASKS[:1]])

    def find(self, keys: NDArray) -> NDArray:
        """Each one's place in the list, or -1."""
        places = self._places.take(_slots(keys))
        unlike = self._keys.take(places, axis=0) ^ keys
        return np.where(unlike[:, 0] | unlike[:, 1], -1, places)


def _slots(keys: NDArray) -> NDArray:
    mixed = keys[:, 0] * _ODD_NUMBERS[0] + keys[:, 1] * _ODD_NUMBERS[1]
    return (mixed >> np.uint64(64 - _SLOT_BITS)).view(np.int64)


def _narrowed(text: str) -> bytes:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    return _narrow_codes().take(codes, mode="clip").tobytes()


@cache
def _narrow_codes() -> NDArray:
    """Up to the character after Unicode's last space."""
    wide = (ord(" ") if chr(code).isspace() else _OTHER for code in range(0x80, 0x3002))
    return np.array([*range(0x80), *wide], np.uint8)


@cache
def _kinds(marks: str) -> bytes:
    return bytes(
        _SPACE if each.isspace() else _MARK if each in marks else _WORD
        for each in map(chr, range(256))
    )
