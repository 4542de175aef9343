"""What no path can say about the results of Google's Speech-to-Text."""

from typing import Any

from storyseam.formats.recognizers.paths import Item, get, walk

_WORDS = "alternatives.0.words.*"
_START = "start_time | start_offset"


def spoken_once(results: list[Any]) -> list[Item]:
    """The results or, where speakers are told apart, their words.

    Version 1 then repeats every word so far in a later result, and only there has speakers.
    """
    by_channel: dict[str, list[Item]] = {}
    ends: dict[str, Any] = {}
    for result in results:
        channel = str(result.get("channeltag"))
        words = [word for word, _ in walk([result], _WORDS) if isinstance(word, dict)]
        for word in words:
            # Protobuf leaves out a time of zero, and may write zero for no speaker.
            if get(word, _START) is None and get(word, "end_time | end_offset") is not None:
                word["starttime"] = 0
            word["speakertag"] = word.get("speakertag") or None
            word["speakerlabel"] = word.get("speakerlabel") or None
            word["channeltag"] = result.get("channeltag")
            word["languagecode"] = result.get("languagecode")
        # A result states only its end.
        if end := get(result, "result_end_time | result_end_offset"):
            result["starttime"], ends[channel] = ends.get(channel, 0), end
        if words and get(words[0], _START) is not None:
            result["starttime"] = get(words[0], _START)
        if any(get(word, "speaker_label | speaker_tag") for word in words):
            earlier = by_channel.setdefault(channel, [])
            if earlier and _is_same(earlier[0], words[0]) and len(words) >= len(earlier):
                earlier.clear()
            earlier += words
    return [word for words in by_channel.values() for word in words] or results


def _is_same(first: Item, second: Item) -> bool:
    return all(get(first, path) == get(second, path) for path in ("word", _START))
