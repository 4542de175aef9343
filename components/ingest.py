"""Read and check the input files. Bad records go to ``rejects.jsonl``, each with its reason."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from storyseam import formats, storage
from storyseam.components.artifacts import SPLITS, WORDS_IN, Corpus, Split
from storyseam.components.data.beam import (
    BeamOptions,
    WriteLines,
    WriteRecords,
    pipeline,
    random_for,
    stable_hash,
)
from storyseam.components.data.sources import Source
from storyseam.errors import InputError
from storyseam.formats.corpus import from_record, to_record
from storyseam.scorer import Task
from storyseam.text.language_tags import language_code
from storyseam.text.languages import ENGLISH, detect_language
from storyseam.transcript import Sentence, Transcript

_REJECTS, _COUNTS = "rejects", "counts"
#: A transcript or the reason that there is none, with the file that it is from.
Parsed = tuple[Source, Transcript | dict[str, str]]
#: Split -> corpus -> counts.
Statistics = dict[str, dict[str, Counter[str]]]


def ingest(
    output: Corpus,
    sources: tuple[Source, ...],
    task: Task | None,
    validation_share: float,
    max_rejects: float,
    beam_options: BeamOptions,
    language: str | None = None,
) -> None:
    """With no task, any text will do. ``language`` is that of transcripts that state none."""
    split = partial(_split, output, sources, task, language)
    if any(source.split == "validation" for source in sources):
        validation_share = 0
    statistics = split(_HoldOut(share=validation_share), beam_options)
    if validation_share and not (statistics["train"] and statistics["validation"]):
        # Of a few transcripts, the draw may take none or all. Then exactly one is held out.
        splits: tuple[Split, ...] = ("train", "validation")
        kept = (record for s in splits for record in storage.read_json_lines(output.shards(s)))
        digests = {_digest(from_record(record)) for record in kept}
        for path in storage.match(output / "*.jsonl*"):
            storage.remove(path)
        only = min(digests) if len(digests) > 1 else None
        statistics = split(_HoldOut(only=only), beam_options)
    _check(statistics, task, max_rejects, output / "rejects.jsonl")
    storage.write_json(output / "statistics.json", statistics)


@dataclass(frozen=True)
class _HoldOut:
    """Which of the training transcripts go to validation."""

    share: float = 0
    only: int | None = None

    def takes(self, transcript: Transcript) -> bool:
        if self.only is not None:
            return _digest(transcript) == self.only
        return random_for("validation", transcript.id).random() < self.share


def _digest(transcript: Transcript) -> int:
    """Of the words, since files of one name in several folders share an id."""
    return stable_hash([sentence.text for sentence in transcript.sentences])


def _split(
    output: Corpus,
    sources: tuple[Source, ...],
    task: Task | None,
    language: str | None,
    hold_out: _HoldOut,
    beam_options: BeamOptions,
) -> Statistics:
    with pipeline(beam_options) as root:
        routed = _read(root, sources) | beam.FlatMap(_route, task, language, hold_out).with_outputs(
            *SPLITS, _REJECTS, _COUNTS
        )
        for split in SPLITS:
            _ = routed[split] | split >> WriteRecords(output / split)
        for name, records in (
            (_REJECTS, routed[_REJECTS]),
            (_COUNTS, routed[_COUNTS] | beam.CombinePerKey(sum)),
        ):
            lines = records | f"Encode {name}" >> beam.Map(json.dumps)
            _ = lines | name >> WriteLines(output / f"{name}.jsonl")

    statistics: Statistics = {split: {} for split in (*SPLITS, _REJECTS)}
    for line in sorted(storage.read_bytes(output / "counts.jsonl").splitlines()):
        (split, corpus, name), count = json.loads(line)
        statistics[split].setdefault(corpus, Counter())[name] = count
    storage.remove(output / "counts.jsonl")
    return statistics


def _read(root: Any, sources: tuple[Source, ...]) -> Any:
    """Corpus files are streamed by record; a file in any other format is one transcript."""
    by_path = {source.path: source for source in sources}
    lines = [path for path in by_path if path.removesuffix(".gz").endswith((".jsonl", ".ndjson"))]
    tables = [path for path in by_path if path.endswith(".parquet")]
    others = sorted(by_path.keys() - {*lines, *tables})
    read = []
    if lines:
        reader = beam.io.ReadAllFromText(coder=beam.coders.BytesCoder(), with_filename=True)
        records = root | "Line files" >> beam.Create(lines) | reader
        read.append(records | beam.FlatMapTuple(lambda path, line: _parse(by_path[path], line)))
    if tables:
        reader = beam.io.ReadAllFromParquet(with_filename=True)
        records = root | "Tables" >> beam.Create(tables) | reader
        read.append(records | beam.MapTuple(lambda path, row: _parse_row(by_path[path], row)))
    if others:
        paths = root | "Other files" >> beam.Create([by_path[path] for path in others])
        read.append(paths | beam.FlatMap(_parse_file))
    return read | beam.Flatten()


def _parse(source: Source, line: bytes) -> Iterator[Parsed]:
    if line.strip():
        try:
            yield _parse_row(source, json.loads(line))
        except (ValueError, RecursionError) as error:
            record = line.decode(errors="replace")
            yield source, {"reason": f"not JSON in UTF-8: {error}", "record": record}


def _parse_row(source: Source, record: Any) -> Parsed:
    try:
        return source, from_record(record)
    except InputError as error:
        return source, {"reason": str(error), "record": json.dumps(record, default=str)}


def _parse_file(source: Source) -> Iterator[Parsed]:
    try:
        transcripts = formats.parse(_content(source.path), source.path)
        if source.chapters:
            chapters = storage.read_bytes(source.chapters)
            transcripts = [
                formats.apply_chapters(t, chapters, source.chapters) for t in transcripts
            ]
    except InputError as error:
        yield source, {"reason": str(error)}
    else:
        yield from ((source, transcript) for transcript in transcripts)


def _content(path: str) -> bytes:
    """Beam unpacks more than the readers do, such as bzip2. They notice a truncated gzip."""
    packing = CompressionTypes.detect_compression_type(path)
    if packing in (CompressionTypes.UNCOMPRESSED, CompressionTypes.GZIP):
        return storage.read_bytes(path)
    with FileSystems.open(path) as file:
        return b"".join(iter(lambda: file.read(1 << 24), b""))


def _route(
    parsed: Parsed, task: Task | None, language: str | None, hold_out: _HoldOut
) -> Iterator[Any]:
    source, read = parsed
    tagged = beam.pvalue.TaggedOutput
    if isinstance(read, Transcript):
        read = _labelled(read, task)
    if isinstance(read, dict):
        yield tagged(_REJECTS, {"file": source.path} | read)
        yield tagged(_COUNTS, ((_REJECTS, source.corpus, "transcripts"), 1))
        return
    stated = language_code(read.language) or language
    read = replace(read, language=stated or detect_language([s.text for s in read.sentences]))
    split: Split = source.split
    if split == "train" and hold_out.takes(read):
        split = "validation"
    yield tagged(split, {"corpus": source.corpus} | to_record(read))
    for name, count in _counts(read, task).items():
        yield tagged(_COUNTS, ((split, source.corpus, name), count))
    if read.warnings:
        warning = {"file": source.path, "kept": True, "reason": "; ".join(read.warnings)}
        yield tagged(_REJECTS, warning)


def _labelled(transcript: Transcript, task: Task | None) -> Transcript | dict[str, str]:
    """The transcript with the task's label on every sentence, or why that cannot be."""
    sentences = transcript.sentences
    unlabelled = sum(sentence.story is None for sentence in sentences)
    reason = None
    if not any(sentence.text.strip() for sentence in sentences):
        reason = "it has no words"
    elif task == "stories" and unlabelled == len(sentences):
        reason = 'no sentence has a "story". Label it, or put a chapters file beside it'
    elif task == "stories" and unlabelled:
        reason = f'{unlabelled} of its {len(sentences)} sentences have no "story"'
    elif task == "speakers" and not any(s.speaker or s.turn_mark for s in sentences):
        reason = 'no sentence has a "speaker"'
    if reason:
        return {"reason": reason, "id": transcript.id}
    if task != "speakers":
        return transcript
    # Captions mark turns without naming them, so such a turn gets a name of its own.
    named: list[Sentence] = []
    for first, end in pairwise([0, *transcript.turn_starts(), len(sentences)]):
        name = sentences[first].speaker
        if name is None or (named and named[-1].speaker == name):
            name = f"turn at {first}"
        named += (replace(s, speaker=name, turn_mark=False) for s in sentences[first:end])
    return replace(transcript, sentences=tuple(named))


def _counts(transcript: Transcript, task: Task | None) -> dict[str, int]:
    words = sum(sentence.word_count for sentence in transcript.sentences)
    boundaries = len(transcript.turn_starts() if task == "speakers" else transcript.story_starts())
    return {
        "transcripts": 1,
        "sentences": len(transcript.sentences),
        "words": words,
        WORDS_IN + (transcript.language or ENGLISH): words,
        "punctuated": sum(not s.text[-1:].isalnum() for s in transcript.sentences),
        "spans": boundaries + 1,
        "programmes": int(boundaries > 0),
        "programme_words": words if boundaries else 0,
    }


def _check(statistics: Statistics, task: Task | None, limit: float, rejects: str) -> None:
    totals = {
        split: sum(counts["transcripts"] for counts in corpora.values())
        for split, corpora in statistics.items()
    }
    records = sum(totals.values())
    if totals[_REJECTS] > limit * records:
        lines = map(json.loads, storage.read_lines(rejects))
        first = next(line for line in lines if "kept" not in line)
        raise InputError(
            f"{totals[_REJECTS]} of {records} records are bad, more than data.max_rejects "
            f"({limit:g}) allows. One is in {first['file']}: {first['reason'].rstrip('.')}. "
            f"All are listed in {rejects}."
        )
    if not totals["train"]:
        raise InputError("data.train leaves no transcript to train on. Add more.")
    if task and not totals["validation"]:
        raise InputError(
            "No transcript is left for validation. Give at least two different ones in "
            "data.train, or one that can be used in data.validation."
        )
