"""Files at the limits on input: the whole command, with its address space capped at 4 GB."""

import json
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.cold import cost_of
from benchmarks.speed.common import WORDS_AN_HOUR, Target, talk
from storyseam.formats.source import MAX_BYTES
from storyseam.text.size_limit import most_words

_CAP = 4 * 10**9
_CAPPED = f"""if True:
    import resource
    resource.setrlimit(resource.RLIMIT_AS, ({_CAP}, {_CAP}))
    from storyseam.cli import main
    main()
"""


def _plain(words: Iterator[str]) -> Iterator[str]:
    return (f"{word} " for word in words)


def _captions(words: Iterator[str]) -> Iterator[str]:
    def clock(seconds: int) -> str:
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.000"

    yield "WEBVTT\n"
    for start in count(0, 3):
        if not (line := " ".join(islice(words, 8))):
            return
        yield f"\n{clock(start)} --> {clock(start + 3)}\n{line}\n"


def _timed_words(words: Iterator[str]) -> Iterator[str]:
    """Whisper's segments, one a line."""
    for start in count(0, 4):
        timed = [
            {"word": f" {word}", "start": start + at / 3, "end": start + (at + 1) / 3}
            for at, word in enumerate(islice(words, 12))
        ]
        if not timed:
            return
        text = "".join(each["word"] for each in timed)
        yield json.dumps({"start": start, "end": start + 4, "text": text, "words": timed}) + "\n"


def _corpus(sentences: list[str]) -> Iterator[str]:
    for number in count():
        yield json.dumps({"id": number, "sentences": [{"text": each} for each in sentences]}) + "\n"


def run(data: Path, most_bytes: int = MAX_BYTES) -> Iterator[Target]:
    """Each file grows until it meets the limit on bytes, or the one on words."""
    words = " ".join(talk(data, 1_000_000)).split()
    files = {
        "text": _plain(islice(cycle(words), most_words())),
        "captions": _captions(islice(cycle(words), most_words())),
        # With their times, these reach the limit sooner.
        "timed words": _timed_words(islice(cycle(words), int(0.55 * most_words()))),
        "a corpus": _corpus(talk(data, WORDS_AN_HOUR)),
    }
    print("\nAt the limits:")
    with TemporaryDirectory() as folder:
        for name, parts in files.items():
            path, size = Path(folder, "input"), 0
            with path.open("wb") as file:
                for part in map(str.encode, parts):
                    if size + len(part) > most_bytes:
                        break
                    size += file.write(part)
            cost = cost_of("-c", _CAPPED, "segment", path, "-o", f"{folder}/out.json")
            print(f"  {name}, {size >> 20} MB: {cost.seconds:.0f} s, {cost.megabytes:.0f} MB")
            yield Target(f"{name} at the limit, MB", cost.megabytes, most=_CAP / 1e6)
