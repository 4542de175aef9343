"""The keys follow each service's SDK or API reference."""

import json
from datetime import UTC, datetime, timedelta

from tests.formats.makers.script import by_name, clock, maker, ms


def dump(document):
    return json.dumps(document, ensure_ascii=False)


def each_word(script):
    return [(line, word) for line in script for word in line.words]


def whole(script):
    return " ".join(line.text for line in script)


def bare(word):
    return word.text.rstrip(".,?")


def mark(word):
    return word.text[len(bare(word)) :]


def by_number(line):
    return str(line.voice)


def by_letter(line):
    return "ABC"[line.voice]


def on_channel(script, channel):
    return [line for line in script if line.voice == channel]


def _assemblyai_item(timed, line):
    times = {"start": ms(timed.start), "end": ms(timed.end)}
    return {"text": timed.text, **times, "confidence": 0.9, "speaker": by_letter(line)}


def _assemblyai_segments(script):
    return [
        _assemblyai_item(line, line) | {"words": [_assemblyai_item(w, line) for w in line.words]}
        for line in script
    ]


@maker("assemblyai", speaker=by_letter, language="en")
def assemblyai(script, utterances=True):
    return dump(
        {
            "audio_duration": 900,
            "language_code": "en_us",
            "text": whole(script),
            "words": [_assemblyai_item(word, line) for line, word in each_word(script)],
            "utterances": _assemblyai_segments(script) if utterances else None,
            "chapters": None,
        }
    )


@maker("assemblyai", speaker=by_letter, language="en")
def assemblyai_words(script):
    return assemblyai(script, utterances=False)


@maker("assemblyai", speaker=by_letter)
def assemblyai_sentences(script):
    return dump({"id": "a", "audio_duration": 900, "sentences": _assemblyai_segments(script)})


@maker("whisper", speaker=by_letter)
def assemblyai_list(script):
    return dump(_assemblyai_segments(script))


def _deepgram_words(script, diarized=True):
    return [
        {"word": bare(w).lower(), "punctuated_word": w.text, "start": w.start, "end": w.end}
        | ({"speaker": line.voice} if diarized else {})
        for line, w in each_word(script)
    ]


def _deepgram_channel(script, diarized=True):
    best = {"transcript": whole(script), "words": _deepgram_words(script, diarized)}
    return {"alternatives": [best], "detected_language": "de"}


@maker("deepgram", speaker=by_number, language="de")
def deepgram(script):
    return dump({"metadata": {}, "results": {"channels": [_deepgram_channel(script)]}})


@maker("deepgram", speaker=by_number, language="de")
def deepgram_utterances(script):
    utterances = [
        {"start": line.start, "end": line.end, "channel": 0, "speaker": line.voice}
        | {"transcript": line.text, "words": _deepgram_words([line])}
        for line in script
    ]
    return dump({"results": {"channels": [_deepgram_channel(script)], "utterances": utterances}})


@maker("deepgram", speaker=by_number, language="de")
def deepgram_channels(script):
    channels = [_deepgram_channel(on_channel(script, n), diarized=False) for n in range(3)]
    return dump({"results": {"channels": channels}})


@maker("deepgram", speaker=by_number)
def deepgram_stream(script):
    messages = [
        {"type": "Results", "is_final": is_final, "channel": _deepgram_channel([line])}
        for line in script
        for is_final in (False, True)
    ]
    return "\n".join(map(dump, [*messages, {"type": "Metadata"}]))


def _google_results(script, word):
    return [
        {
            "alternatives": [
                {"transcript": f" {line.text}", "words": [word(line, w) for w in line.words]},
                {"transcript": "Something else"},
            ],
            "languageCode": "fr-fr",
        }
        for line in script
    ]


def _google_v1_word(_, word):
    return {"word": word.text, "startTime": f"{word.start}s", "endTime": f"{word.end}s"}


@maker("google", speaker=lambda line: str(line.voice + 1), language="fr")
def google_v1(script):
    again = [
        _google_v1_word(line, w) | {"speakerTag": line.voice + 1} for line, w in each_word(script)
    ]
    results = [*_google_results(script, _google_v1_word), {"alternatives": [{"words": again}]}]
    return dump({"name": "1", "done": True, "response": {"results": results}})


@maker("google", speaker=by_number, language="fr")
def google_v2(script):
    def word(line, word):
        times = {"startOffset": f"{word.start}s", "endOffset": f"{word.end}s"}
        return {"word": word.text, "speakerLabel": by_number(line), **times}

    transcript = {"results": [{}, *_google_results(script, word)]}
    return dump({"results": {"gs://a/b.wav": {"inlineResult": {"transcript": transcript}}}})


@maker("google", language="fr")
def google_protobuf(script):
    def duration(time):
        return {"seconds": str(int(time)), "nanos": ms(time) % 1000 * 10**6}

    def word(_, word):
        times = {"start_time": duration(word.start), "end_time": duration(word.end)}
        return {"word": word.text, "speaker_tag": 0, "speaker_label": "", **times}

    return dump({"results": _google_results(script, word)})


def _ticks(timed, offset, duration):
    return {offset: ms(timed.start) * 10**4, duration: (ms(timed.end) - ms(timed.start)) * 10**4}


def _azure_phrase(line, channel):
    def times(timed):
        iso = {"offset": f"PT{timed.start // 60:.0f}M{timed.start % 60:.1f}S", "duration": "PT1S"}
        return iso | _ticks(timed, "offsetInTicks", "durationInTicks")

    words = [{"word": bare(word).lower(), **times(word)} for word in line.words]
    best = {"lexical": line.text.lower(), "display": line.text, "words": words}
    return {"recognitionStatus": "Success", "channel": channel, **times(line), "nBest": [best]}


@maker("azure", speaker=by_number, language="en")
def azure_batch_of_mono_in_stereo(script):
    phrases = [
        _azure_phrase(line, channel) | {"speaker": line.voice, "locale": "en-GB"}
        for channel in (0, 1)
        for line in script
    ]
    combined = [{"channel": 0, "display": whole(script)}]
    return dump({"combinedRecognizedPhrases": combined, "recognizedPhrases": phrases})


@maker("azure", speaker=by_number)
def azure_batch_channels(script):
    phrases = [_azure_phrase(line, n) for n in range(3) for line in on_channel(script, n)]
    return dump({"recognizedPhrases": phrases})


@maker("azure", speaker=by_number)
def azure_fast(script):
    def item(timed):
        length = ms(timed.end) - ms(timed.start)
        return {
            "text": timed.text,
            "offsetMilliseconds": ms(timed.start),
            "durationMilliseconds": length,
        }

    phrases = [item(x) | {"speaker": x.voice, "words": list(map(item, x.words))} for x in script]
    return dump({"combinedPhrases": [{"text": whole(script)}], "phrases": phrases})


@maker("azure", speaker=lambda line: f"Guest-{line.voice}")
def azure_sdk(script):
    results = []
    for line in script:
        times = _ticks(line, "Offset", "Duration")
        results.append({"Text": line.words[0].text, **times})
        said = {"DisplayText": line.text, "SpeakerId": f"Guest-{line.voice}"}
        results.append({"RecognitionStatus": "Success", **said, **times})
    return "\n".join(map(dump, [*results, {"RecognitionStatus": "EndOfDictation", "Offset": 0}]))


@maker("rev", speaker=by_number)
def rev(script):
    def elements(line):
        for word in line.words:
            yield {"type": "text", "value": bare(word), "ts": word.start, "end_ts": word.end}
            yield from ({"type": "punct", "value": value} for value in f"{mark(word)} ")

    return dump({"monologues": [{"speaker": x.voice, "elements": [*elements(x)]} for x in script]})


@maker("speechmatics", speaker=lambda line: f"S{line.voice}", language="es")
def speechmatics(script):
    results = [
        {"type": kind, "start_time": start, "end_time": word.end}
        | {"alternatives": [{"content": content, "speaker": f"S{line.voice}", "language": "es"}]}
        for line, word in each_word(script)
        for kind, content, start in [
            ("word", bare(word), word.start),
            ("punctuation", mark(word), word.end),
        ]
        if content
    ]
    return dump({"format": "2.9", "metadata": {}, "results": results})


def _elevenlabs(script, **more):
    words = [
        {"text": text, "type": kind, "start": word.start, "end": word.end, **more}
        | ({} if more else {"speaker_id": f"speaker_{line.voice}"})
        for line, word in each_word(script)
        for kind, text in [("word", word.text), ("spacing", " ")]
    ]
    return {
        "language_code": "fin",
        "language_probability": 1,
        "text": whole(script),
        "words": words,
    }


@maker("elevenlabs", speaker=lambda line: f"speaker_{line.voice}", language="fi")
def elevenlabs(script):
    return dump(_elevenlabs(script))


@maker("elevenlabs", speaker=by_number, language="fi")
def elevenlabs_channels(script):
    channels = [_elevenlabs(on_channel(script, n), channel_index=n) for n in range(3)]
    return dump({"transcripts": channels})


def _aws_items(script):
    for _, word in each_word(script):
        times = {"start_time": str(word.start), "end_time": str(word.end)}
        yield {"type": "pronunciation", "alternatives": [{"content": bare(word)}], **times}
        if mark(word):
            yield {"type": "punctuation", "alternatives": [{"content": mark(word)}]}


@maker("aws", speaker=lambda line: f"ch_{line.voice}")
def aws_channels(script):
    channels = [
        {"channel_label": f"ch_{n}", "items": [*_aws_items(on_channel(script, n))]}
        for n in range(3)
    ]
    results = {"transcripts": [{"transcript": whole(script)}], "items": [*_aws_items(script)]}
    return dump({"results": results | {"channel_labels": {"channels": channels}}})


@maker("huggingface")
def huggingface(script):
    chunks = [{"timestamp": [line.start, line.end], "text": f" {line.text}"} for line in script]
    return dump({"text": whole(script), "chunks": chunks})


@maker("huggingface")
def huggingface_words(script):
    return huggingface([word for _, word in each_word(script)])


def tokens(script):
    """Each word in up to three pieces, of which the first has a leading space."""
    for _, word in each_word(script):
        for piece in filter(None, [f" {bare(word)[:3]}", bare(word)[3:], mark(word)]):
            yield word._replace(text=piece)


@maker("whisper-cpp", language="en")
def whisper_cpp_tokens(script):
    segments = [
        {"offsets": {"from": ms(token.start), "to": ms(token.end)}, "text": token.text}
        for token in tokens(script)
    ]
    return dump({"result": {"language": "en"}, "transcription": segments})


@maker("srt")
def whisper_cpp_tokens_srt(script):
    return "".join(
        f"{number}\n{clock(token.start, ',')} --> {clock(token.end, ',')}\n{token.text}\n\n"
        for number, token in enumerate(tokens(script), start=1)
    )


@maker("timed-lines")
def whisper_cpp_tokens_console(script):
    return "".join(f"[{clock(t.start)} --> {clock(t.end)}]  {t.text}\n" for t in tokens(script))


@maker("whisper", language="de")
def openai_verbose(script):
    segments = [{"start": line.start, "end": line.end, "text": line.text} for line in script]
    return dump({"language": "german", "text": whole(script), "segments": segments})


@maker("whisper")
def youtube_transcript_api(script):
    return dump([{"text": x.text, "start": x.start, "duration": x.end - x.start} for x in script])


@maker("whisper", speaker=by_name)
def meeting_list(script):
    return dump(
        [
            {"speaker": x.name, "text": x.text, "start_time": x.start, "end_time": x.end}
            for x in script
        ]
    )


@maker("whisper", speaker=by_name)
def unknown_service(script):
    entries = [
        {"speaker": {"name": x.name}, "content": x.text, "startMs": ms(x.start), "endMs": ms(x.end)}
        for x in script
    ]
    return dump({"data": {"guests": [{"text": "Ana"}], "meeting": {"entries": entries}}})


@maker("whisper", speaker=by_name)
def sentences_of_a_meeting_service(script):
    sentences = [
        {"speaker_name": x.name, "text": x.text, "start_time": x.start, "end_time": x.end}
        for x in script
    ]
    return dump({"id": "a", "sentences": sentences})


@maker("whisper", speaker=by_name, slack=None)
def dated_entries(script):
    def date(time):
        return (datetime(2025, 3, 3, tzinfo=UTC) + timedelta(seconds=time)).isoformat()

    entries = [
        {"participant": x.name, "text": x.text, "startTime": date(x.start), "endTime": date(x.end)}
        for x in script
    ]
    return dump({"transcriptEntries": entries})


@maker("ctm", speaker=by_letter)
def ctm(script):
    return ";; by channel\n" + "".join(
        f"call {by_letter(line)} {word.start:.2f} {word.end - word.start:.2f} {word.text} 0.9\n"
        for line, word in each_word(sorted(script, key=by_letter))
    )
