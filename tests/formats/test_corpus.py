import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyseam import formats
from storyseam.errors import InputError
from storyseam.formats.corpus import from_record, to_record
from storyseam.transcript import Sentence, Transcript

SECONDS = st.none() | st.floats(0, 1e6)
TEXT = st.text("ab .\n\u2028é>:", max_size=8)
SENTENCES = st.builds(
    Sentence, TEXT, SECONDS, SECONDS, st.none() | TEXT, st.none() | st.integers(0, 3) | TEXT,
    st.booleans(), st.none() | st.just((0, 4)), st.booleans(), st.booleans(),
)  # fmt: skip
TRANSCRIPTS = st.builds(
    Transcript,
    st.just("show"),
    st.lists(SENTENCES, min_size=1, max_size=3).map(tuple),
    st.lists(st.none() | TEXT, max_size=2).map(tuple),
)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(TRANSCRIPTS, min_size=1, max_size=2))
def test_records_round_trip_through_a_file(transcripts):
    lines = "\n".join(json.dumps(to_record(each), ensure_ascii=False) for each in transcripts)
    assert formats.parse(lines.encode(), "corpus.jsonl") == transcripts


def test_nulls_count_as_absent():
    sentence = {"text": "Hi.", "start": None, "speaker": None, "turn_mark": None}
    record = {"id": "a", "format_version": None, "titles": None, "sentences": [sentence]}
    assert from_record(record) == Transcript("a", (Sentence("Hi."),))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format_version": 2}, "Upgrade storyseam"),
        ({"id": None}, "id must be"),
        ({"sentences": []}, "at least one sentence"),
        ({"sentences": ["Hi."]}, "sentences[0] must be an object"),
        ({"sentences": [{"text": "a"}, {}]}, "sentences[1].text"),
        ({"sentences": [{"text": "\ud800"}]}, "valid Unicode"),
        ({"sentences": [{"text": "a", "start": float("nan")}]}, "sentences[0].start"),
        ({"sentences": [{"text": "a", "story": [1]}]}, "sentences[0].story"),
        ({"titles": "Floods"}, "titles must be"),
    ],
)
def test_a_bad_record_gets_a_precise_reason(change, reason):
    with pytest.raises(InputError, match=re.escape(reason)):
        from_record({"id": "a", "sentences": [{"text": "Hi."}]} | change)
