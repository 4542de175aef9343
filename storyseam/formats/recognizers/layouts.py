"""Where each service's JSON keeps its words, times and speakers. ``paths`` explains the notation.

To read another service, add its ``Layout``.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from storyseam.formats.recognizers import google


@dataclass(frozen=True)
class Layout:
    """The speech is a list of items, which are segments or single words."""

    name: str
    #: From the document to its items. The other paths start at an item, or at one of its words.
    items: str
    #: A path that leads somewhere in one of this service's items, and in no earlier layout's.
    sign: str
    text: str = "text"
    start: str = "start"
    end: str = "end"
    duration: str = ""
    #: Also looked up in the item that holds this one, as ``channel`` is.
    speaker: str = "speaker"
    channel: str = ""
    #: The name of a voice that the service cannot place.
    no_speaker: str | None = None
    #: The words of a segment, for their times.
    words: str = "words.*"
    #: From the document, or else from an item.
    language: str = "language | language_code"
    #: From the document to all its speech in one string, which the words are checked against.
    #: None where there may be speech anywhere in the file.
    whole_text: str | None = ""
    #: Of a number whose key names none. None where files differ, so that ``--time-unit`` decides.
    unit: str | None = "s"
    #: Each item is a word or a punctuation mark.
    is_words: bool = False
    #: Items with no text are silences, and are no fault.
    has_silences: bool = False
    #: A segment may end inside a word.
    cuts_words: bool = False
    #: A speaker is named only where the speaker changes.
    speaker_holds: bool = False
    #: Picks or completes the items, for what no path can say.
    revise: Callable[[list[Any]], list[Any]] | None = None


def _finished_phrases(items: list[Any]) -> list[Any]:
    """Azure's SDK gives a guess at an unfinished phrase no status. A batch may be out of order."""
    phrases = [item for item in items if "recognitionstatus" in item] or items
    if all(type(phrase.get("offsetinticks")) in (int, float) for phrase in phrases):
        return sorted(phrases, key=lambda phrase: phrase["offsetinticks"])
    return phrases


def _last_of_each_turn(items: list[Any]) -> list[Any]:
    """AssemblyAI's stream sends a turn again as it grows, and once more with punctuation."""
    runs = groupby(items, key=lambda item: item.get("turnorder"))
    return [list(messages)[-1] for turn, messages in runs if turn is not None]


_DEEPGRAM = Layout(
    "deepgram",
    items="results.utterances.*",
    sign="transcript",
    text="transcript | punctuated_word | word",
    channel="channel",
    language="results.channels.0.detected_language | language",
    whole_text="results.channels.0.alternatives.0.transcript",
)
_GOOGLE = Layout(
    "google",
    items="""results.*.inline_result.transcript.results.* | results.*.transcript.results.*
        | response.results.*.inline_result.transcript.results.*
        | response.results.*.transcript.results.* | results.* | response.results.*
        | annotation_results.*.speech_transcriptions.* | $""",
    sign="alternatives.0.transcript | alternatives.0.words",
    text="alternatives.0.transcript | word",
    start="start_time | start_offset",
    end="end_time | end_offset | result_end_time | result_end_offset",
    speaker="speaker_label | speaker_tag",
    channel="channel_tag",
    words="alternatives.0.words.*",
    language="results.0.language_code | response.results.0.language_code | language_code",
    has_silences=True,
    revise=google.spoken_once,
)
_AZURE = Layout(
    "azure",
    items="recognizedPhrases.* | phrases.* | audioFileResults.*.segmentResults.* | $",
    sign="recognitionStatus | nBest | displayText | offsetMilliseconds",
    text="displayText | nBest.0.display | nBest.0.lexical | text | word",
    start="offsetInTicks | offsetMilliseconds | offset",
    end="",
    duration="durationInTicks | durationMilliseconds | duration",
    speaker="speaker | speakerId",
    no_speaker="Unknown",
    channel="channel | channelNumber",
    whole_text="combinedRecognizedPhrases.0.display | combinedPhrases.0.text",
    words="nBest.0.displayWords.* | nBest.0.words.* | words.*",
    language="locale | primaryLanguage.language",
    unit="ticks",
    has_silences=True,
    revise=_finished_phrases,
)
_AWS = Layout(
    "aws",
    items="results.channel_labels.channels.*.items.* | results.items.*",
    sign="alternatives",
    text="alternatives.0.content",
    start="start_time",
    end="end_time",
    speaker="speaker_label",
    channel="channel_label",
    language="results.language_code | language_code",
    whole_text="results.transcripts.0.transcript",
    is_words=True,
)
#: Whisper's layout, under every name that other tools give its keys.
SEGMENTS = Layout(
    "whisper",
    items="segments.*",
    sign="text | transcript | content | sentence | utterance | caption | word",
    text="text | transcript | content | sentence | utterance | caption | punctuated_word | word",
    start="""start | start_time | start_ms | start_time_ms | start_seconds | start_sec | begin
        | begin_time | start_timestamp.relative | start_timestamp | start_offset | offset
        | offset_ms | timestamp.0 | timestamp | time | from | t0 | start_millis
        | begin_offset_millis | instances.0.start""",
    end="""end | end_time | end_ms | end_time_ms | end_seconds | end_sec | stop | stop_time
        | end_timestamp.relative | end_timestamp | end_offset | timestamp.1 | to | t1
        | end_millis | end_offset_millis | instances.0.end""",
    duration="duration | duration_ms | dur",
    speaker="""speaker.name | speaker.display_name | speaker_name | speaker_display_name | speaker
        | speaker_label | speaker_id | participant.name | participant | participant_role
        | words.0.speaker | words.0.speaker_id""",
    whole_text=None,
    unit=None,
)

#: The first whose items show its sign reads the document.
LAYOUTS = (
    Layout(
        "whisper-cpp",
        items="transcription.*",
        sign="offsets | timestamps",
        start="offsets.from | timestamps.from",
        end="offsets.to | timestamps.to",
        no_speaker="?",
        words="tokens.*",
        language="result.language",
        unit="ms",
        cuts_words=True,
    ),
    _AWS,
    Layout(
        "speechmatics",
        items="results.*",
        sign="alternatives.0.content",
        text="alternatives.0.content",
        start="start_time",
        end="end_time",
        speaker="alternatives.0.speaker",
        no_speaker="UU",
        channel="channel",
        language="alternatives.0.language | metadata.transcription_config.language",
        is_words=True,
        has_silences=True,
    ),
    _DEEPGRAM,
    replace(
        _DEEPGRAM, items="results.channels.*.alternatives.0.words.*", sign="word", is_words=True
    ),
    replace(_DEEPGRAM, items="results.channels.*.alternatives.0"),
    # The messages of a stream.
    replace(_DEEPGRAM, items="channel.alternatives.0.words.*", sign="word", is_words=True),
    Layout(
        "assemblyai",
        items="$",
        sign="turn_order",
        text="transcript | text",
        speaker="speaker_label",
        no_speaker="UNKNOWN",
        unit="ms",
        revise=_last_of_each_turn,
    ),
    _GOOGLE,
    _AZURE,
    Layout(
        "rev",
        items="monologues.*.elements.* | elements.*",
        sign="value",
        text="value",
        start="ts | timestamp",
        end="end_ts | end_timestamp",
        speaker="speaker_info.display_name | speaker_name | speaker | speaker_id",
        is_words=True,
    ),
    Layout(
        "podcast",
        items="segments.* | $",
        sign="body",
        text="body",
        start="startTime",
        end="endTime",
        speaker_holds=True,
        whole_text=None,
        unit=None,
    ),
    replace(SEGMENTS, name="huggingface", items="speakers.* | chunks.*", sign="timestamp"),
    SEGMENTS,
)

#: These share their keys with other layouts, so the document itself must show whose it is.
LAYOUTS_BY_DOCUMENT = {
    "audio_duration | audio_url | acoustic_model": Layout(
        "assemblyai",
        items="utterances.* | sentences.* | paragraphs.* | words.*",
        sign="confidence",
        whole_text="text",
        channel="channel",
        unit="ms",
    ),
    "language_probability | transcripts.0.language_probability": Layout(
        "elevenlabs",
        items="words.* | transcripts.*.words.*",
        sign="type",
        whole_text="text",
        speaker="speaker_id",
        channel="channel_index",
        language="language_code | transcripts.0.language_code",
        is_words=True,
    ),
}
