import json

from tests.formats.samples import read, speakers, texts


def spans(transcript):
    return [(s.start, s.end, s.time_estimated) for s in transcript.sentences]


def test_word_times_are_used_and_missing_ones_estimated():
    words = [
        {"word": "Hi.", "start": 1, "end": 2},
        {"word": "Yes.", "start": 3, "end": 4},
        {"word": "42"},
        {"word": "left.", "start": 6, "end": 7},
    ]
    segment = {"start": 0, "end": 9, "text": " Hi. Yes. 42 left.", "words": words}
    first, second, third = spans(read(json.dumps({"segments": [segment]})))
    assert (first, second, third[1:]) == ((1, 2, False), (3, 4, False), (7, True))
    assert 4 <= third[0] < 6


def test_words_listed_beside_the_segments():
    words = [{"word": "Hi", "start": 1, "end": 2}, {"word": "Yes", "start": 7, "end": 8}]
    document = {"words": words, "segments": [{"start": 0, "end": 9, "text": "Hi. Yes."}]}
    assert spans(read(json.dumps(document))) == [(1, 2, False), (7, 8, False)]


def test_whisper_cpp_tokens_are_not_words():
    pieces = [("[_BEG_]", 0), (" Hel", 100), ("lo", 200), (".", 300), (" Go", 700)]
    tokens = [{"text": text, "offsets": {"from": at, "to": at + 100}} for text, at in pieces]
    segment = {
        "offsets": {"from": 0, "to": 900},
        "text": " Hello. Go.",
        "tokens": [*tokens, {"text": "."}],
    }
    transcript = read(json.dumps({"transcription": [segment]}))
    assert texts(transcript) == ["Hello.", "Go."]
    assert spans(transcript) == [(0.1, 0.4, False), (0.7, 0.8, False)]


def test_aws_speakers_in_the_older_layout():
    items = [
        {"start_time": at, "end_time": at, "alternatives": [{"content": "hi"}]} for at in "123"
    ]
    turns = [{"start_time": "1", "speaker_label": "a"}, {"start_time": "3", "speaker_label": "b"}]
    transcript = read(
        json.dumps({"results": {"items": items, "speaker_labels": {"segments": turns}}})
    )
    assert (texts(transcript), speakers(transcript)) == (["hi hi", "hi"], ["a", "b"])


def test_unpunctuated_words_are_cut_at_their_pauses():
    starts = [index * 0.2 + 0.5 * (index >= 8) for index in range(20)]
    segments = [
        {"speaker": "A", "startTime": at, "endTime": at + 0.2, "body": "so"} for at in starts
    ]
    assert [s.word_count for s in read(json.dumps({"segments": segments})).sentences] == [8, 12]


def test_damaged_segments_are_reported():
    transcript = read('{"segments": [{"text": "Hi \\ud800.", "start": NaN}, {"start": 1}, 7]}')
    assert texts(transcript) == ["Hi \ufffd."]
    assert len(transcript.warnings) == 3


def test_otter_invents_no_time_after_its_last_header():
    transcript = read("Weekly sync\n\nAna Ruiz  0:10\nOne. Two.\n\nBen  1:00:00\nThree. Four.\n")
    assert speakers(transcript) == ["Ana Ruiz", "Ana Ruiz", "Ben", "Ben"]
    assert [s.start for s in transcript.sentences[::2]] == [10, 3600]
    assert spans(transcript)[-1] == (3600, 3600, True)
    assert "Weekly sync" in transcript.warnings[0]


def test_a_cnn_page():
    transcript = read(
        '<html><p class="cnnTransSubHead">Floods</p>'
        '<P class="cnnBodyText">Aired May 1, 2020 - 08:00 ET</P>'
        '<P class="cnnBodyText">THIS IS A RUSH TRANSCRIPT. THIS COPY MAY BE UPDATED.</P>'
        '<P class="cnnBodyText">[08:00:18] ANA VAN DYKE, CNN ANCHOR (voice-over): '
        "One thing: rain.<br>"
        "(BEGIN VIDEO CLIP)<br>SEN. BO McKAY (R-TX), CHAIR: Wet.<br>"
        "(END VIDEO CLIP)<br>(LAUGHTER)<br>"
        "Indeed.  McKAY: Very.<br>(COMMERCIAL BREAK) [08:30:58] VAN DYKE: Back.<br>"
        "TO ORDER A VIDEO OF THIS TRANSCRIPT, PLEASE CALL</P></html>"
    )
    assert texts(transcript) == [
        "One thing: rain.",
        "Wet.",
        "(LAUGHTER)",
        "Indeed.",
        "Very.",
        "Back.",
    ]
    ana, bo = "ANA VAN DYKE", "SEN. BO McKAY"
    assert speakers(transcript) == [ana, bo, bo, ana, bo, ana]


def test_tdt2_documents_are_stories():
    transcript = read(
        "<DOC>\n<DOCNO> A1 </DOCNO>\n<DOCTYPE> NEWS STORY </DOCTYPE>\n<BODY><TEXT>\n"
        "&UR; Rain &amp; hail\n"
        "<TURN>\n<ANNOTATION> Reporter: </ANNOTATION> Yes\n</TEXT></BODY></DOC>\n"
        "<DOC>\n<DOCTYPE> MISCELLANEOUS TEXT </DOCTYPE><BODY><TEXT> Buy soap. </TEXT></BODY></DOC>"
    )
    assert texts(transcript) == ["Rain & hail", "Yes", "Buy soap."]
    assert (transcript.turn_starts(), transcript.story_starts()) == ([1], [2])
    assert transcript.titles == ("A1", None)


def test_quotation_marks_in_whispers_tsv_are_speech():
    transcript = read('start\tend\ttext\n0\t900\t"Go\n900\t2000\thome."\n')
    assert (texts(transcript), spans(transcript)) == (['"Go home."'], [(0, 2, False)])


def test_whole_seconds_in_a_table_stay_seconds():
    assert spans(read("start\tend\ttext\n3600\t3603\tGo home.\n")) == [(3600, 3603, False)]


def test_a_table_with_stories_quotes_and_bare_commas():
    transcript = read('story,text\nrain,"Wet,\n""very"" wet."\n,\nsport,We won, again.\n')
    assert texts(transcript) == ['Wet, "very" wet.', "We won, again."]
    assert transcript.story_starts() == [1]
