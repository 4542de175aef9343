"""Inputs that follow public bug reports, against the values that come with them."""

import json
from itertools import groupby

import pytest

from storyseam import formats
from tests.formats.samples import speakers, texts
from tests.shared_data import SHARED, needs_shared

pytestmark = needs_shared

FOLDER = SHARED / "formats/reported"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes()) if FOLDER.is_dir() else {}


@pytest.mark.parametrize("name", EXPECTED)
def test_words_times_and_speakers(name):
    expected = EXPECTED[name]
    options = formats.ReadOptions(time_unit="cs" if expected.get("may_refuse") else None)
    (transcript,) = formats.read_all(FOLDER / name, options)
    text = " ".join(texts(transcript))
    for allowed in expected.get("words_may_include", []):
        text = text.replace(allowed, "")
    assert (text.split(), transcript.warnings) == (expected["words"].split(), ())
    span = transcript.sentences[0].start, transcript.sentences[-1].end
    assert span == pytest.approx(
        (expected["first_start"], expected["last_end"]), abs=expected["slack"]
    )
    if isinstance(expected["speakers"], int):
        assert len(transcript.turn_starts()) + 1 == expected["speakers"]
    else:
        assert [name for name, _ in groupby(speakers(transcript))] == (
            expected["speakers"] or [None]
        )
