"""whisper.cpp can write a token a cue. Only a leading space then opens a new word."""

from collections.abc import Sequence

from storyseam.formats.cues import PAUSE_SECONDS, Cue


def joined(cues: Sequence[Cue], cuts_words: bool = False) -> list[Cue]:
    """The cues with their pieces of words put together, if the file is made of tokens.

    If its maker ``cuts_words``, a cue of many words may also begin inside a word.
    """
    spoken = [cue for cue in cues if cue.text.strip()]
    opening = sum(cue.text.startswith(" ") for cue in spoken)
    if not len(spoken) / 3 <= opening < len(spoken):
        return list(cues)
    are_tokens = sum(" " not in cue.text.strip() for cue in spoken) > 0.9 * len(spoken)
    if not (are_tokens or cuts_words):
        return list(cues)
    runs: list[list[Cue]] = []
    for cue in spoken:
        if runs and _goes_on(runs[-1][-1], cue):
            runs[-1].append(cue)
        else:
            runs.append([cue])
    return [
        run[0]._replace(
            text="".join(piece.text for piece in run),
            end=run[-1].end,
            words=[word for piece in run for word in piece.words],
            inline=are_tokens,
        )
        for run in runs
    ]


def _goes_on(before: Cue, cue: Cue) -> bool:
    pause = (cue.start or 0) - (before.end or cue.start or 0)
    opens_sentence = before.text.endswith((".", "?", "!")) and cue.text[:2].istitle()
    is_apart = pause >= PAUSE_SECONDS or (opens_sentence and len(cue.text) > 1)
    return not cue.text.startswith((" ", ">>")) and not (is_apart and cue.text[0].isalnum())
