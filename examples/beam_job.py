"""A Beam job of your own: segment transcripts, and keep their long stories as Parquet.

python examples/beam_job.py 'examples/*.vtt' long-stories --runner=FnApiRunner
"""

import json
import sys
from collections.abc import Iterator
from typing import NamedTuple

import apache_beam as beam
from apache_beam.io import fileio

from storyseam.beam import ResultRow, Segment


class LongStory(NamedTuple):
    source: str
    title: str
    text: str


# A remote worker cannot pickle a class of this script.
beam.coders.registry.register_coder(LongStory, beam.coders.RowCoder)


def long_stories(result: ResultRow) -> Iterator[LongStory]:
    for story in result.stories:
        if story.kind == "story" and len((text := result.text(story)).split()) >= 100:
            yield LongStory(result.source, story.title, text)


def main(pattern: str, output: str, *beam_options: str) -> None:
    with beam.Pipeline(argv=list(beam_options)) as pipeline:
        segmented = pipeline | fileio.MatchFiles(pattern) | beam.Reshuffle() | Segment(turns=False)
        _ = (
            segmented.results
            | beam.FlatMap(long_stories)
            | beam.io.WriteToParquet(f"{output}/stories", file_name_suffix=".parquet")
        )
        _ = (
            segmented.rejects
            | beam.Map(lambda reject: json.dumps(reject._asdict()))
            | beam.io.WriteToText(f"{output}/rejects", file_name_suffix=".jsonl")
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
