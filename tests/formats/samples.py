# ruff: noqa: RUF001
"""One short exchange, written in every format that has times."""

import json

from storyseam import formats

SENTENCES = ["The café’s roof fell in.", "Nobody was hurt.", "When will it open?"]
CUES = [
    (1.0, 2.0, "Ana", "The café’s roof"),
    (2.0, 4.5, "Ana", "fell in. Nobody was hurt."),
    (5.0, 6.25, "Ben", "When will it open?"),
]


def read(text, name="show.txt", **options):
    (transcript,) = formats.parse(text.encode(), name, formats.ReadOptions(**options))
    return transcript


def texts(transcript):
    return [sentence.text for sentence in transcript.sentences]


def words(transcript):
    return " ".join(texts(transcript)).split()


def speakers(transcript):
    return [sentence.speaker for sentence in transcript.sentences]


def clock(seconds):
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def vtt(cues):
    blocks = (f"{clock(start)} --> {clock(end)}\n{text}\n" for start, end, text in cues)
    return "\n".join(["WEBVTT\n", *blocks])


def _each(template):
    return "".join(
        template.format(
            n=n, a=a, b=b, ms=round(a * 1000), me=round(b * 1000), A=clock(a), B=clock(b),
            Ac=clock(a).replace(".", ","), Bc=clock(b).replace(".", ","), who=who, text=text,
        )
        for n, (a, b, who, text) in enumerate(CUES, start=1)
    )  # fmt: skip


def _json(document):
    return json.dumps(document, ensure_ascii=False, indent=1)


def _aws_items():
    for start, end, who, text in CUES:
        step = (end - start) / len(text.split())
        for index, word in enumerate(text.split()):
            yield {
                "type": "pronunciation",
                "start_time": str(start + index * step),
                "end_time": str(start + (index + 1) * step),
                "speaker_label": who,
                "alternatives": [{"content": word.rstrip(".?")}],
            }
            if word[-1] in ".?":
                yield {"type": "punctuation", "alternatives": [{"content": word[-1]}]}


_STAMP = "202401010000{a:06.3f}|202401010000{b:06.3f}"
_SEGMENTS = [{"start": a, "end": b, "text": f" {text}", "speaker": who} for a, b, who, text in CUES]

#: By file name: the format, and the content. These name their speakers.
NAMED = {
    "voices.vtt": ("vtt", "WEBVTT\n\n" + _each("id-{n}\n{A} --> {B}\n<v {who}>{text}</v>\n\n")),
    "zoom.vtt": ("vtt", "WEBVTT\n\n" + _each("{n}\n{A} --> {B}\n{who}: {text}\n\n")),
    "teams.vtt": ("vtt", "WEBVTT\n\n" + _each("0:0:{a} --> 0:0:{b}\n<v {who}>{text}</v>\n\n")),
    "bare.vtt": ("vtt", "WEBVTT\n\n" + _each("{a:.3f} --> {b:.3f}\n<v {who}>{text}\n\n")),
    "agents.xml": (
        "ttml",
        '<?xml version="1.0" encoding="UTF-8"?>\n<tt xmlns="http://www.w3.org/ns/ttml" '
        'xmlns:m="http://www.w3.org/ns/ttml#metadata"><body><div>\n'
        + _each('<p begin="{A}" end="{me}ms" m:agent="{who}">{text}</p>\n')
        + "</div></body></tt>\n",
    ),
    "whisperx.json": ("whisper", _json({"segments": _SEGMENTS})),
    "segments.jsonl": ("whisper", "\n".join(json.dumps(each) for each in _SEGMENTS)),
    "aws.json": ("aws", _json({"results": {"items": list(_aws_items())}})),
    "podcast.json": (
        "podcast",
        _json(
            {
                "version": "1.0.0",
                "segments": [
                    {"speaker": who, "startTime": a, "endTime": b, "body": text}
                    for a, b, who, text in CUES
                ],
            }
        ),
    ),
    "table.csv": ("csv", "start,end,speaker,text\n" + _each("{a},{b},{who},{text}\n")),
    "excel.csv": (
        "csv",
        "Morning show\n\nSpeaker;Text;Start Time;End Time\n" + _each('{who};"{text}";{Ac};{Bc}\n'),
    ),
}
TIMED = NAMED | {
    "show.srt": ("srt", _each("{n}\n{Ac} --> {Bc}\n<i>{text}</i>\n\n")),
    "tight.srt": ("srt", _each("{n}\n{Ac} --> {Bc}\n{{\\an8}}{text}\n")),
    "spaced.srt": ("srt", _each("{n}\n\n{Ac} --> {Bc}\n\n{text}\n\n\n\n")),
    "whisper.tsv": ("csv", "start\tend\ttext\n" + _each("{ms}\t{me}\t{text}\n")),
    "cpp.json": (
        "whisper-cpp",
        _json(
            {
                "transcription": [
                    {"offsets": {"from": int(a * 1000), "to": int(b * 1000)}, "text": text}
                    for a, b, _, text in CUES
                ]
            }
        ),
    ),
    "console.txt": ("timed-lines", _each("[{A} --> {B}]  {text}\n")),
    "notes.md": ("timed-lines", _each("*{A}- {B}* :  {text}\n")),
    "youtube.sbv": ("timed-lines", _each("{A},{B}\n{text}\n\n")),
    "redhen.seg": ("newsscape", "TOP|20240101000000|show\n" + _each(_STAMP + "|CC1|{text}\n")),
}
_FIRST_TURN = " ".join(SENTENCES[:2])
SAMPLES = TIMED | {
    "typed.txt": ("text", f"Ana: {_FIRST_TURN}\nBen: {SENTENCES[2]}\n"),
    "otter.txt": (
        "otter",
        f"Ana  0:01  \n{_FIRST_TURN}\n\nBen  0:05  \n{SENTENCES[2]}\n\n"
        "Transcribed by https://otter.ai\n",
    ),
    "cnn.html": (
        "cnn",
        f'<html>\n<p class="cnnBodyText">ANA RUIZ, CNN ANCHOR: {_FIRST_TURN}<br>\n'
        f"BEN: {SENTENCES[2]}</p></html>\n",
    ),
    "tdt2.sgm": (
        "tdt2",
        f"<DOC>\n<BODY><TEXT>\n{_FIRST_TURN}\n<TURN>\n{SENTENCES[2]}\n</TEXT></BODY></DOC>\n",
    ),
    "corpus.jsonl": (
        "corpus",
        json.dumps({"id": "a", "sentences": [{"text": s} for s in SENTENCES]}, ensure_ascii=False),
    ),
}
