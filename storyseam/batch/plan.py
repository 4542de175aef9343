"""Which finished parts stay, and which pieces are still to do."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from storyseam.batch.folder import Receipt
from storyseam.batch.ids import FreeIds, key_in
from storyseam.batch.pieces import Piece
from storyseam.batch.settings import Settings

Parts = Mapping[str, Receipt]


@dataclass(frozen=True)
class Plan:
    kept: Parts
    #: With their inputs' ids.
    pieces: list[Piece]
    #: By an input's id, an outdated part from which its results can be copied.
    origins: Mapping[str, str]


def mirror(surveyed: Sequence[Piece], published: Parts, staged: Parts, settings: Settings) -> Plan:
    """Keep the parts whose every piece is still an input."""
    waiting = dict.fromkeys(surveyed)
    kept: dict[str, Receipt] = {}
    taken: set[str] = set()
    for name, receipt in (*published.items(), *staged.items()):
        pieces = [piece.as_surveyed() for piece in receipt.pieces]
        current = receipt.is_current(settings) and taken.isdisjoint(receipt.ids())
        if current and all(piece in waiting for piece in pieces):
            kept[name] = receipt
            taken.update(receipt.ids())
            for piece in pieces:
                del waiting[piece]
    outdated = {name: receipt for name, receipt in published.items() if name not in kept}
    origins = {
        input_id: name
        for name, receipt in outdated.items()
        if receipt.is_current(settings)
        for input_id in receipt.ids()
    }
    return Plan(kept, _with_ids([*waiting], FreeIds(taken), outdated), origins)


def append(surveyed: Sequence[Piece], published: Parts, settings: Settings) -> Plan:
    """Keep every part. An input is new unless its file has had that content before."""
    kept = {name: receipt for name, receipt in published.items() if not receipt.changed}
    done: Counter[tuple[str, str]] = Counter()
    # Those that cannot be read, and those from before inputs had ids.
    bare: set[Piece] = set()
    for receipt in kept.values():
        bare.update(piece for piece in receipt.pieces if not piece.ids)
        # Other options may mend a reject.
        retry = set() if receipt.settings == settings else set(receipt.rejected)
        done.update(place for place, input_id in _places(receipt) if input_id not in retry)

    def if_new(source: str, key: str) -> str:
        done[source, key] -= 1
        return key if done[source, key] < 0 else ""

    waiting = [
        replace(piece, ids=tuple(if_new(piece.source, key) for key in piece.ids))
        for piece in surveyed
        if replace(piece, ids=()) not in bare
    ]
    waiting = [piece for piece in waiting if piece.fault or any(piece.ids)]
    taken = (i for receipt in kept.values() for i in receipt.ids() - set(receipt.rejected))
    return Plan(kept, _with_ids(waiting, FreeIds(taken), {}), {})


def _with_ids(pieces: Sequence[Piece], free: FreeIds, earlier: Parts) -> list[Piece]:
    """An input that had an id keeps it, whatever became of its copies."""
    had = defaultdict(list)
    for receipt in earlier.values():
        for place, input_id in _places(receipt):
            had[place].append(input_id)

    def former(source: str, key: str) -> str | None:
        ids = had.get((source, key), [])
        return input_id if ids and free.take(input_id := ids.pop(0)) else None

    formers = [[former(piece.source, key) for key in piece.ids] for piece in pieces]
    return [
        replace(
            piece,
            ids=tuple(
                key and (input_id or free.next_for(key))
                for key, input_id in zip(piece.ids, ids, strict=True)
            ),
        )
        for piece, ids in zip(pieces, formers, strict=True)
    ]


def _places(receipt: Receipt) -> Iterator[tuple[tuple[str, str], str]]:
    """Each input's file and key, and its id."""
    for piece in receipt.pieces:
        yield from (((piece.source, key_in(i)), i) for i in piece.ids if i)
