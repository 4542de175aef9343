# ruff: noqa: RUF001
"""The same talk, in the many ways that tools and people write its names and times."""

import json
from html import escape

import pytest

from storyseam import formats
from storyseam.errors import InputError
from storyseam.text.speaker_marks import has_all_turns
from tests.formats.makers import MAKERS, random_script
from tests.formats.makers.captions import srt
from tests.formats.makers.script import clock, hms, ms, short, time_code
from tests.formats.samples import read, speakers, texts

SCRIPT = random_script(3, lines=8)
TEXTS, NAMES = [line.text for line in SCRIPT], [line.name for line in SCRIPT]
STARTS = [line.start for line in SCRIPT]


def written(template):
    return "".join(
        template.format(
            name=x.name,
            text=x.text,
            time=hms(x.start),
            short=short(x.start),
            codes=(time_code(x.start), time_code(x.end)),
            line=x,
        )
        for x in SCRIPT
    )


def starts(transcript):
    return [sentence.start for sentence in transcript.sentences]


def assert_whole(transcript, names=NAMES, times=STARTS):
    assert (texts(transcript), speakers(transcript), transcript.warnings) == (TEXTS, names, ())
    assert starts(transcript) == pytest.approx(times, abs=1)


@pytest.mark.parametrize(
    "template",
    [
        "**{name}** _{short}_\n{text}\n\n",
        "**{name}** *[{short}]*: {text}\n\n",
        "**{name}** `{short}` {text}\n\n",
        "**[{time}] {name}:** {text}\n\n",
        "> __{name}__ ({short}): {text}\n\n",
        "1. **{name}** ({short}): {text}\n",
        "*{name}* ({short}): {text}\n",
        "[{short}](https://example.org/v?t=1) **{name}:** {text}\n\n",
        "### {name}\n[{time}] {text}\n\n",
        "{name}: {time} {text}\n",
        "{name} {time}: {text}\n",
        "{name} @ {short}: {text}\n",
        "{name}   {short}{text}\n\n",
        "{name}\n{short}\n{text}\n\n",
        "{name}:\n[{time}] {text}\n\n",
        "[{name} {time}] {text}\n",
        "[{time} - {name}] {text}\n",
        "[{time}] [{name}] {text}\n",
        "{time}\t{name}\t{text}\n",
        "@{short} - {name}\n{text}\n\n",
        "[{line.start:.2f} - {line.end:.2f}] {name}: {text}\n",
        "{line.start:.2f} --> {line.end:.2f} {name}: {text}\n",
        "{codes[0]} {codes[1]}\n{name}: {text}\n\n",
        "{codes[0]} , {codes[1]} , {name}: {text}\n",
        "1\n{codes[0]} --> {codes[1]}\n{name}: {text}\n\n",
    ],
)
def test_names_and_times_in_lines(template):
    assert_whole(read(written(template)))


def test_the_headings_of_notes_are_not_speech():
    notes = written("**{name} ({short}):** {text}\n\n").replace("\n\n", "\n\n## The bridge\n\n", 1)
    assert_whole(read(f"---\ntitle: Planning\ntags:\n  - a\n---\n\n# Planning\n\n{notes}"))


def test_stars_in_speech_stay():
    speech = "Oh, s**t, *laughs* d**n."
    assert texts(read(f"[0:01] {speech}\n[0:04] No.")) == [speech, "No."]


def test_verses_are_no_stamps():
    prose = "John 3:16 is well known.\nLuke 4:18 is too.\nMark 5:41 is less so.\n"
    assert read(prose) == read(prose, input_format="text")


@pytest.mark.parametrize("label", ["- {}: ", "– [{}] ", "- ({}) ", "[{}] ", "[{}]\n", ">> [{}] "])
def test_labels_in_captions(label):
    assert_whole(read(srt((x.start, x.end, label.format(x.name) + x.text) for x in SCRIPT)))


@pytest.mark.parametrize("sounds", [("Musik", "Applaus"), ("Bell Dings", "Door Opens")])
def test_sounds_that_take_turns_are_no_speakers(sounds):
    cues = ((x.start, x.end, f"[{sounds[n % 2]}] {x.text}") for n, x in enumerate(SCRIPT))
    assert set(speakers(read(srt(cues)))) == {None}


@pytest.mark.parametrize("mark", ["MAN: ", ">> "])
def test_stray_marks_stay_and_do_not_stand_for_all_turns(mark):
    cues = [(n, n + 1, mark * (n in (300, 600)) + f"Line {n} here.") for n in range(900)]
    transcript = read(srt(cues))
    marked = [n for n, s in enumerate(transcript.sentences) if s.speaker or s.turn_mark]
    assert (marked, has_all_turns(transcript)) == ([300, 600], False)


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (lambda x: f"[{x.name}] {hms(32_400 + x.start)[1:]} ", NAMES),
        (lambda x: f"[{x.name}] {hms(3600 + x.start)[1:]} PM\n", NAMES),
        (lambda x: f"{hms(50_400 + x.start)} ", [None] * len(NAMES)),
        (lambda x: f"\n{hms(50_400 + x.start)} --> {hms(50_400 + x.end)}\n{x.name}: ", NAMES),
    ],
)
def test_zooms_times_of_day(header, names):
    transcript = read("".join(f"{header(x)}{x.text}\n" for x in SCRIPT))
    assert_whole(transcript, names, [start - STARTS[0] for start in STARTS])


def test_meetings_saved_in_another_language():
    meet = written("{name}: {text}\n")
    meet = f"Planung - Transkript\n00:00:00\n\n{meet}\nTranskription nach 00:09:00 beendet\n\nEnde."
    assert (texts(read(meet)), speakers(read(meet))) == (TEXTS, NAMES)
    teams = written("{name}   {short}\n{text}\n\n")
    title = "Planung-20250303_180000-Besprechungsaufzeichnung"
    assert_whole(read(f"{title}\n\n{teams}Ben Li Transkription beendet\n"))


@pytest.mark.parametrize(
    "content",
    [
        written("{short}{text}\n"),
        written("[{time}.000 --> {time}.900]   {text}\n") + "whisper_print_timings: 113.81 ms\n",
        "Transcript\n" + MAKERS["youtube_panel"].write(SCRIPT) + "Sync to video time\n",
        "".join(f"[{hms(x.start)[3:]}:{ms(x.start) % 1000 // 10:02}]{x.text}\n" for x in SCRIPT),
        "".join(
            "".join(f"[{clock(word.start)[3:-1]}]{word.text} " for word in x.words) + "\n"
            for x in SCRIPT
        ),
        "<tt><body>{}</body></tt>".format(
            "".join(
                f'<p begin="{x.start}s" end="{x.end}s">'
                + "".join(f'<span begin="{w.start}s">{escape(w.text)}</span>' for w in x.words)
                + "</p>"
                for x in SCRIPT
            )
        ),
        json.dumps([{"offset": x.start, "text": escape(escape(x.text))} for x in SCRIPT]),
    ],
    ids=["glued", "log", "panel", "hundredths", "lrc words", "spans", "escaped twice"],
)
def test_times_with_no_names(content):
    assert_whole(read(content), [None] * len(NAMES))


def test_rev_times_the_paragraphs_of_a_turn():
    transcript = read("Ana (00:01):\nOne.\n\n(00:05)\nTwo.\n\nBen (00:09):\nThree.\n")
    assert (texts(transcript), starts(transcript)) == (["One.", "Two.", "Three."], [1, 5, 9])


@pytest.mark.parametrize(
    "tags", [("<i>", "</i>"), ('<span class="a">', "</span>"), ("{\\u1}", "{\\u0}")]
)
def test_other_ways_to_light_a_word(tags):
    content = MAKERS["highlighted_words"].write(SCRIPT)
    assert read(content.replace("<u>", tags[0]).replace("</u>", tags[1])) == read(content)


def test_a_change_of_colour_in_teletext_is_a_space():
    data = MAKERS["ebu_stl"].write(SCRIPT)
    coloured = data[:1024] + b"".join(
        data[at : at + 16] + data[at + 16 : at + 128].replace(b" ", b" \x06", 1)[:112]
        for at in range(1024, len(data), 128)
    )
    assert coloured != data
    assert texts(formats.parse(coloured, "a")[0]) == TEXTS


@pytest.mark.parametrize("name", ["azure_fast", "google_v1", "speechmatics", "rev", "deepgram"])
def test_a_services_document_inside_another(name):
    content = MAKERS[name].write(SCRIPT)
    assert read(json.dumps({"job": "a", "output": json.loads(content)})) == read(content)


def test_googles_results_saved_as_a_list():
    document = json.loads(MAKERS["google_v1"].write(SCRIPT))
    results = document.get("response", document)["results"]
    assert read(json.dumps(results)).sentences == read(json.dumps(document)).sentences


def _speechmatics_messages(x):
    for message, words in [("AddPartialTranscript", x.words[:2]), ("AddTranscript", x.words)]:
        results = [
            {"start_time": a, "end_time": b, "alternatives": [{"content": text}]}
            for text, a, b in words
        ]
        yield {"message": message, "results": results}


def _assemblyai_messages(x):
    words = [{"text": text, "start": ms(a), "end": ms(b)} for text, a, b in x.words]
    for text in (x.words[0].text.lower(), x.text.lower()[:-1], x.text):
        yield {
            "turn_order": SCRIPT.index(x),
            "transcript": text,
            "words": words[: len(text.split())],
        }


@pytest.mark.parametrize("messages", [_speechmatics_messages, _assemblyai_messages])
def test_a_streams_interim_messages_are_passed_over(messages):
    log = [{"type": "Begin"}, *(message for x in SCRIPT for message in messages(x))]
    assert_whole(read("\n".join(map(json.dumps, log))), [None] * len(NAMES))


def test_openais_words_take_their_punctuation_from_its_text():
    words = [
        {"word": text.strip(".,?"), "start": a, "end": b} for x in SCRIPT for text, a, b in x.words
    ]
    assert_whole(read(json.dumps({"text": " ".join(TEXTS), "words": words})), [None] * len(NAMES))


def test_revs_transcripts_by_people_have_clock_times():
    def elements(x):
        for text, a, b in x.words:
            times = {"timestamp": clock(a, ","), "end_timestamp": clock(b, ",")}
            yield {"type": "text", "value": text.rstrip(".?"), **times}
            yield {"type": "text", "value": text[-1] if text[-1] in ".?" else " "}

    monologues = [{"speaker_name": x.name, "elements": list(elements(x))} for x in SCRIPT]
    assert_whole(read(json.dumps({"monologues": monologues})))


@pytest.mark.parametrize(
    "voice", [lambda n: {"speaker": float(n)}, lambda n: {"words": [{"speaker": n}]}]
)
def test_speakers_as_floats_or_in_the_words_alone(voice):
    segments = [{"start": x.start, "end": x.end, "text": x.text, **voice(x.voice)} for x in SCRIPT]
    assert_whole(read(json.dumps(segments)), [str(x.voice) for x in SCRIPT])


@pytest.mark.parametrize(("label", "name"), [("SPEAKER: S{}\n", "S{}"), ("[Speaker:{}] ", "{}")])
def test_numbered_speakers_in_a_recognizers_text(label, name):
    transcript = read("".join(f"{label.format(x.voice)}{x.text}\n" for x in SCRIPT))
    assert texts(transcript) == TEXTS
    assert speakers(transcript) == [name.format(x.voice) for x in SCRIPT]


def test_ass_with_fields_of_its_own():
    events = "".join(
        f"Dialogue: {clock(x.start)[1:-1]},{clock(x.end)[1:-1]},{x.name},{x.text}\n" for x in SCRIPT
    )
    assert_whole(read(f"[Script Info]\n[Events]\nFormat: Start, End, Actor, Text\n{events}"))


def test_speech_in_teams_panel_may_end_in_a_length_of_time():
    content = MAKERS["teams_panel"].write(SCRIPT).replace(TEXTS[-1], "Give me 5 minutes")
    assert texts(read(content)) == [*TEXTS[:-1], "Give me 5 minutes"]


def test_azures_phrases_out_of_order():
    document = json.loads(content := MAKERS["azure_batch_channels"].write(SCRIPT))
    document["recognizedPhrases"].reverse()
    assert read(json.dumps(document)) == read(content)


def test_a_services_summary_is_not_missed():
    document = json.loads(MAKERS["assemblyai"].write(SCRIPT))
    document["summary"] = "They spoke at length about the weather and the boats. " * 20
    assert read(json.dumps(document)).warnings == ()


def test_times_that_lie_deeper_than_a_layout_looks():
    results = [{"alternatives": [{"transcript": x, "timestamps": [["a", 0, 1]]}]} for x in TEXTS]
    assert "'timestamps' is not read" in read(json.dumps({"results": results})).warnings[0]


@pytest.mark.parametrize("template", ["{text} // {short}\n", "{name} says~{short}~{text}\n"])
def test_times_that_count_up_are_stamps_however_they_are_written(template):
    with pytest.raises(InputError, match="full of time stamps"):
        read(written(template))
