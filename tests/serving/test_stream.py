"""A stream whose scores come from a server."""

import pickle
from functools import partial

import storyseam
from storyseam.serving.combined_scorer import CombinedScorer
from tests.live.feeds import all_events, of_kind, programme_captions, pushed


def test_a_stream_on_a_server_is_pickled_and_gives_the_events_of_its_model(url, direct):
    captions = programme_captions()[:24]
    local = storyseam.Segmenter(CombinedScorer(partial(list, [direct[2]])))
    expected = all_events(local.stream(max_words=100), captions)
    with storyseam.connect(url) as segmenter:
        stream = segmenter.stream(max_words=100)
        events, stored = pushed(stream, captions[:12]), pickle.dumps(stream)
    assert events + all_events(pickle.loads(stored), captions[12:]) == expected
    assert of_kind(expected, "boundary")
