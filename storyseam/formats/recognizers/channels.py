"""A recording with a channel for each speaker comes as one transcript for each channel."""

from collections.abc import Mapping, Sequence

from storyseam.formats.cues import Cue

#: Another channel may come in at a pause this long, or at the end of a sentence.
_PAUSE_SECONDS = 1.0


def interleaved(channels: Mapping[str, Sequence[Cue]]) -> list[Cue]:
    """In order of time, but phrase by phrase, so that crosstalk does not shuffle the words.

    Where the speakers' names do not tell the channels apart, the channels' names do.
    """
    distinct: dict[tuple[str, ...], tuple[str, Sequence[Cue]]] = {}
    for name, cues in channels.items():
        # Mono sound in a stereo file is recognized twice.
        distinct.setdefault(tuple(cue.text for cue in cues), (name, cues))
    if len(distinct) == 1:
        return list(next(iter(channels.values())))
    voices = [{cue.speaker for cue in cues} for _, cues in distinct.values()]
    are_shared = sum(map(len, voices)) > len(set().union(*voices))
    phrases: list[list[Cue]] = []
    for (name, cues), own in zip(distinct.values(), voices, strict=True):
        for index, cue in enumerate(cues):
            if cue.speaker is None or are_shared:
                cue = cue._replace(speaker=f"{name}-{cue.speaker}" if len(own) > 1 else name)
            if index and _goes_on(phrases[-1][-1], cue):
                phrases[-1].append(cue)
            else:
                phrases.append([cue])
    phrases.sort(key=lambda phrase: phrase[0].start or 0)
    return [cue for phrase in phrases for cue in phrase]


def _goes_on(before: Cue, cue: Cue) -> bool:
    if cue.start is None or before.end is None:
        return True
    is_finished = before.text.rstrip().endswith((".", "?", "!", "。"))
    return cue.inline and not is_finished and cue.start - before.end < _PAUSE_SECONDS
