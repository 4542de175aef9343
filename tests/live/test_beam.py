"""``SegmentStream`` on Beam's own runners, with a ``TestStream`` for event time."""

import json

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.testing.test_stream import TestStream as Feed
from apache_beam.transforms.window import TimestampedValue

import storyseam
from storyseam.beam import SegmentStream, segment_stream
from tests.live.feeds import (
    FILLER,
    PROGRAMME,
    WordScorer,
    all_events,
    of_kind,
    story_words,
    word_stream,
)

DOUBTFUL = "Perhaps a ship has run aground off the northern coast."
WORDS = storyseam.Segmenter(WordScorer())


def run(source, transform, folder):
    """Each channel's events, each with its timestamp, and the counters."""
    is_streaming = isinstance(source, Feed)
    runner = "BundleBasedDirectRunner" if is_streaming else "FnApiRunner"
    pipeline = beam.Pipeline(runner, PipelineOptions([], streaming=is_streaming))

    def keep(pair, timestamp=beam.DoFn.TimestampParam):
        with (folder / f"{pair[0]}.jsonl").open("a") as file:
            print(json.dumps([timestamp.micros / 1e6, pair[1]]), file=file)

    _ = pipeline | source | transform | beam.Map(keep)
    result = pipeline.run()
    result.wait_until_finish()
    counters = {c.key.metric.name: c.committed for c in result.metrics().query()["counters"]}
    lines = {path.stem: path.read_text().splitlines() for path in folder.glob("*.jsonl")}
    return {name: list(map(json.loads, each)) for name, each in lines.items()}, counters


def timed(texts, first=0):
    return [(text, first + 4 * at, first + 4 * at + 4) for at, text in enumerate(texts)]


def element(channel, caption):
    fields = dict(zip(("text", "start", "end"), caption, strict=True))
    return TimestampedValue((channel, fields), caption[1])


def events(timestamped):
    return [event for _, event in timestamped]


def test_channels_stay_apart_and_disorder_and_repeats_change_nothing(tmp_path):
    channels = {
        name: timed([FILLER] * before + ["Elsewhere it rained."] + [FILLER] * (15 - before))
        for name, before in (("one", 4), ("two", 9))
    }
    feed = Feed()
    for first in range(0, 16, 4):
        batch = [element(n, c) for n, each in channels.items() for c in each[first : first + 4]]
        again = [element("one", channels["one"][0]), batch[1]]
        feed.add_elements(batch[::-1] + again).advance_watermark_to(4 * first + 16)
    found, _ = run(feed.advance_watermark_to_infinity(), SegmentStream(WORDS), tmp_path)
    for name, captions in channels.items():
        assert events(found[name]) == all_events(word_stream(), captions)


def test_a_timer_announces_the_boundary_during_a_silence(tmp_path):
    before, after = timed([FILLER] * 5 + [DOUBTFUL]), timed([FILLER] * 3, 300)
    feed = Feed().add_elements([element("one", caption) for caption in before])
    feed.advance_watermark_to(25).advance_watermark_to(60).advance_watermark_to(299)
    feed.add_elements([element("one", caption) for caption in after])
    found, _ = run(feed.advance_watermark_to_infinity(), SegmentStream(WORDS), tmp_path)
    assert events(found["one"]) == all_events(word_stream(), before + after)
    time, boundary = found["one"][0]
    # The last caption's end, the silence, and the wait for stragglers.
    assert (boundary["event"], time) == ("boundary", pytest.approx(24 + 8 + 2))


def test_a_late_caption_is_heard_where_it_arrives_and_a_broken_one_is_skipped(tmp_path, caplog):
    first, slow, third, late, fifth, last = (
        element("one", caption) for caption in timed(["A.", "B.", "C.", "D.", "E.", "F."])
    )
    feed = Feed().add_elements([first, third]).advance_watermark_to(9).add_elements([slow, fifth])
    feed.advance_watermark_to(19).add_elements([late, TimestampedValue(("one", {}), 19)])
    feed.advance_watermark_to(20).add_elements([last]).advance_watermark_to_infinity()
    found, _ = run(feed, SegmentStream(WORDS), tmp_path)
    assert story_words(events(found["one"])) == ["A.", "B.", "C.", "E.", "D.", "F."]
    assert "one: a caption is skipped" in caplog.text


def test_a_replay_from_before_the_remembered_captions_is_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(segment_stream, "REMEMBERED_CAPTIONS", 2)
    captions = [element("one", caption) for caption in timed(["A.", "B.", "C.", "D."])]
    feed = Feed().add_elements(captions).advance_watermark_to(20).add_elements(captions)
    found, _ = run(feed.advance_watermark_to_infinity(), SegmentStream(WORDS), tmp_path)
    assert story_words(events(found["one"])) == ["A.", "B.", "C.", "D."]


def test_a_backlog_is_not_read_again_for_each_caption(tmp_path, monkeypatch):
    wakes, next_due = [], segment_stream._next_due
    monkeypatch.setattr(segment_stream, "_next_due", lambda *a: wakes.append(a) or next_due(*a))
    captions = timed([FILLER] * 200)
    feed = Feed().add_elements([element("one", caption) for caption in captions])
    feed.advance_watermark_to(900).advance_watermark_to_infinity()
    found, _ = run(feed, SegmentStream(WORDS), tmp_path)
    assert events(found["one"]) == all_events(word_stream(), captions)
    assert 0 < sum(len(waiting) for waiting, _ in wakes) < 10 * len(captions)


def test_a_bounded_collection_is_ordered_by_the_captions_own_times(tmp_path):
    sentences = storyseam.read(PROGRAMME).sentences[:40]
    source = beam.Create([("one", sentence) for sentence in sentences[::-1] + sentences[:3]])
    found, counters = run(source, SegmentStream(delay_words=30), tmp_path)
    captions = [(sentence.text, sentence.start, sentence.end) for sentence in sentences]
    assert events(found["one"]) == all_events(storyseam.load().stream(delay_words=30), captions)
    assert of_kind(events(found["one"]), "boundary")
    assert (counters["captions_heard"], counters["captions_repeated"]) == (40, 3)


@pytest.mark.parametrize("options", [{"delay": 3}, {"delay_words": 0}, {"wait_seconds": -1}])
def test_a_wrong_option_is_refused_before_the_job_starts(options):
    with pytest.raises(storyseam.InputError):
        SegmentStream(**options)
