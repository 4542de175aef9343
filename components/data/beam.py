"""What the Beam stages share: the runner, and randomness that no worker count can change."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import apache_beam as beam
import numpy as np

from storyseam.beam_job import run_to_end
from storyseam.beam_options import is_dask, pipeline_options
from storyseam.errors import InputError

#: Beam's command-line options. They say where a stage runs, so they are no part of its cache key.
BeamOptions = Sequence[str]


@contextmanager
def pipeline(options: BeamOptions) -> Iterator[beam.Pipeline]:
    parsed = pipeline_options(options)
    if is_dask(parsed):
        raise InputError(
            "DaskRunner gives wrong results for a graph with several outputs, as these stages "
            "have. Use it for storyseam batch only."
        )
    root = beam.Pipeline(options=parsed)
    yield root
    run_to_end(root)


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
