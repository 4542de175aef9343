"""A random transcript, written as each tool writes it, comes back."""

import gzip
import random

import pytest

from storyseam import formats
from storyseam.errors import InputError
from storyseam.formats import ReadOptions
from tests.formats.makers import MAKERS, random_script
from tests.formats.samples import speakers, texts


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def parse(content, **options):
    (transcript,) = formats.parse(as_bytes(content), "misnamed.doc", ReadOptions(**options))
    return transcript


@pytest.mark.parametrize("name", MAKERS)
def test_words_speakers_and_times_come_back(name):
    maker = MAKERS[name]
    for seed in range(12):
        script = random_script(seed)
        transcript = parse(maker.write(script))
        assert texts(transcript) == [line.text for line in script]
        assert speakers(transcript) == [maker.speaker and maker.speaker(line) for line in script]
        assert (transcript.warnings, transcript.language) == ((), maker.language)
        if maker.slack is not None:
            starts, ends = zip(*((s.start, s.end) for s in transcript.sentences), strict=True)
            assert starts == pytest.approx([line.start for line in script], abs=maker.slack)
            if maker.has_ends:
                assert ends == pytest.approx([line.end for line in script], abs=maker.slack)


@pytest.mark.parametrize("name", MAKERS)
def test_naming_the_format_packing_or_another_encoding_changes_nothing(name):
    content = MAKERS[name].write(random_script(0))
    expected = parse(content)
    assert parse(content, input_format=MAKERS[name].input_format) == expected
    assert parse(gzip.compress(as_bytes(content))) == expected
    if isinstance(content, str):
        assert parse(content.replace("\n", "\r\n").encode("utf-16")) == expected
        assert parse(content.replace("\n", "\r").encode("cp1252")) == expected
        assert parse(content.encode("utf-8-sig")) == expected


@pytest.mark.parametrize("name", ["zoom_saved_captions_past_midnight", "dated_entries"])
def test_times_of_day_count_from_the_first(name):
    script = random_script(1, lines=30)
    starts = [sentence.start for sentence in parse(MAKERS[name].write(script)).sentences]
    assert starts == pytest.approx([line.start - script[0].start for line in script], abs=1)


@pytest.mark.parametrize("name", ["meet", "meet_as_markdown", "meet_of_old"])
def test_meet_has_a_time_now_and_then_and_its_end(name):
    script = random_script(2)
    sentences = parse(MAKERS[name].write(script)).sentences
    assert (sentences[3].start, sentences[-1].end) == (int(script[3].start), int(script[-1].end))


FILLERS = [b"", b"\n", b"\n\n", b"-", b"9", b'"', b":", b"|", b">>", b"null", b"[]", b"<", b"\xff"]


@pytest.mark.parametrize("name", MAKERS)
def test_a_damaged_file_or_a_wrong_format_is_read_or_refused(name):
    generator = random.Random(name)
    content = as_bytes(MAKERS[name].write(random_script(0, lines=3)))
    for _ in range(25):
        at = generator.randrange(len(content))
        rest = content[at + generator.choice([0, 1, 5, 40, 9999]) :]
        forced = generator.choice([None, None, generator.choice(formats.INPUT_FORMATS)])
        try:
            transcript = parse(content[:at] + generator.choice(FILLERS) + rest, input_format=forced)
        except InputError as error:
            assert str(error).startswith("misnamed.doc: ")
        else:
            assert all(s.start is None or 0 <= s.start <= s.end for s in transcript.sentences)
