"""What the Beam stages share: the runner, and randomness that no worker count can change."""

import hashlib
import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import apache_beam as beam
import numpy as np
from apache_beam.options.pipeline_options import PipelineOptions

#: Beam's command-line options. They say where a stage runs, so they are no part of its cache key.
BeamOptions = Sequence[str]


@contextmanager
def pipeline(options: BeamOptions) -> Iterator[beam.Pipeline]:
    logging.getLogger("apache_beam").setLevel(logging.ERROR)
    # DirectRunner would download Prism. Of two --runner options, the later one counts.
    with beam.Pipeline(options=PipelineOptions(["--runner=FnApiRunner", *options])) as running:
        yield running


def stable_hash(*parts: object) -> int:
    """63 bits that are the same in every process."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()) >> 1


def random_for(*parts: object) -> np.random.Generator:
    return np.random.default_rng(stable_hash(*parts))


@beam.ptransform_fn
def ReadRecords(root: Any, pattern: str) -> Any:
    return root | beam.io.ReadFromText(pattern, validate=False) | beam.Map(json.loads)


@beam.ptransform_fn
def WriteRecords(records: Any, prefix: str) -> Any:
    return records | beam.Map(json.dumps) | beam.io.WriteToText(prefix, ".jsonl.gz")


@beam.ptransform_fn
def Sample(keyed: Any, size: int) -> Any:
    """(hash, value) pairs -> one list of the ``size`` values with the largest hashes."""
    top = keyed | beam.combiners.Top.Of(size, key=lambda pair: pair[0])
    return top | beam.Map(lambda pairs: [value for _, value in pairs])
