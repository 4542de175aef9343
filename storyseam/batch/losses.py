"""The results that a run would delete with none in their place."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from storyseam.batch.folder import Folder
from storyseam.batch.pieces import Piece
from storyseam.batch.plan import Parts
from storyseam.beam.rows import storable
from storyseam.errors import InputError
from storyseam.writers.wording import counted


class Losses:
    """Results are counted by their file, and follow it when it moves."""

    def __init__(self, folder: Folder, published: Parts, surveyed: Sequence[Piece]) -> None:
        self._folder = folder
        self._before = folder.results_by_source(published)
        pieces = [piece for receipt in published.values() for piece in receipt.pieces]
        self._now_at = _whereabouts(pieces, surveyed)

    def certain(self) -> dict[str, int]:
        """Those of the files that are gone. It takes no work to know them."""
        return {name: count for name, count in self._before.items() if name not in self._now_at}

    def given(self, parts: Parts) -> dict[str, int]:
        """If the folder were to hold these parts."""
        after = self._folder.results_by_source(parts)
        moved = {name: after[now] for name, now in self._now_at.items() if now != name}
        return dict(self._before - after - Counter(moved))

    def check(self, lost: Mapping[str, int]) -> None:
        count, total = sum(lost.values()), self._before.total()
        if count > total / 2:
            first = min(lost)
            advice = (
                f"{first} is gone. To keep the results, add --append."
                if first not in self._now_at
                else f"{first} no longer gives its results. Check it, and the options, such as "
                "--input-format."
            )
            raise InputError(
                f"{self._folder.path} would lose {count:,} of its {total:,} results, so nothing "
                f"was deleted. {advice} To delete them, add --prune."
            )

    def reports(self, lost: Mapping[str, int]) -> Iterator[str]:
        for name, count in sorted(lost.items()):
            cause = "no longer gives them" if name in self._now_at else "is no longer an input"
            yield f"Deleted {counted(count, 'result', 'results')} of {name}, which {cause}."


def _whereabouts(before: Sequence[Piece], now: Sequence[Piece]) -> dict[str, str]:
    """Where each earlier file is now. One that is gone has moved to a new one of its content."""
    old, new = {piece.source for piece in before}, {piece.source for piece in now}
    found = {source: source for source in old & new}
    claimed = set(found)
    # Files of one content are told apart by their names, where those have stayed.
    for likeness in (lambda p: (p.digest, p.name), lambda p: p.digest):
        arrivals = defaultdict(list)
        for piece in reversed(now):
            if piece.digest and piece.source not in claimed:
                arrivals[likeness(piece)].append(piece.source)
        for piece in before:
            candidates = arrivals[likeness(piece)]
            while candidates and piece.source not in found:
                if (source := candidates.pop()) not in claimed:
                    found[piece.source] = source
                    claimed.add(source)
    return {storable(earlier): storable(source) for earlier, source in found.items()}
