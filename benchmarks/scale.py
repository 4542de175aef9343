"""How preparation and `batch` grow with ten times the words. docs/batch.md has the figures."""

import argparse
import gzip
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.cold import cost_of
from benchmarks.speed.common import WORDS_AN_HOUR, Target

TIMES = 10
#: The stages before training, for a config of the paper's story model.
_PREPARE = """if True:
    import json, sys
    from storyseam.components.data.sources import find_sources
    from storyseam.pipelines.config import parse_config
    from storyseam.pipelines.run import prepare, read_corpus
    from storyseam.pipelines.runner import Runner
    config = parse_config(json.loads(sys.argv[1]), "the benchmark's config")
    runner = Runner(config.root)
    prepare(runner, config, read_corpus(runner, config, find_sources(config.data)))
"""


def write_copies(sources: list[Path], archive: Path, copies: int) -> int:
    """Each copy has ids of its own, and no speakers, so that turns must be found. Returns words."""
    words = 0
    for source in sources:
        with gzip.open(source) as lines:
            records = list(map(json.loads, lines))
        for sentence in (sentence for record in records for sentence in record["sentences"]):
            sentence.pop("speaker", None)
        words += copies * sum(len(s["text"].split()) for r in records for s in r["sentences"])
        (archive / source.parent.name).mkdir(parents=True)
        for copy in range(copies):
            text = "".join(json.dumps(r | {"id": f"{r['id']}-{copy}"}) + "\n" for r in records)
            path = archive / source.parent.name / f"{copy}.jsonl.gz"
            path.write_bytes(gzip.compress(text.encode(), 1))
    return words


def measure(sources: list[Path], copies: int, job: str) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        words = write_copies(sources, Path(folder, "archive"), copies)
        if job == "batch":
            command = ["-m", "storyseam", "batch", f"{folder}/archive", "-o", f"{folder}/output"]
        else:
            config = {
                "task": "stories",
                "root": f"{folder}/run",
                "data": {"train": f"{folder}/archive/*/*"},
                "model": {"name": "hierarchical_rnn"},
                "examples": {"shuffles": 1},
            }
            command = ["-c", _PREPARE, json.dumps(config)]
        _, seconds, megabytes = cost_of(*command)
    hours = 1e6 * WORDS_AN_HOUR / words * seconds / 3600
    print(f"{job}: {words:,} words, {seconds:.0f} core-seconds, {megabytes:.0f} MB;", end=" ")
    print(f"{hours:.0f} core-hours for a million hours", flush=True)
    return seconds, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds stories/NAME/train.jsonl.gz")
    parser.add_argument("--corpora", nargs="+", default=["*"])
    options = parser.parse_args()
    patterns = (f"stories/{name}/train.jsonl.gz" for name in options.corpora)
    sources = sorted(path for pattern in patterns for path in options.data.glob(pattern))
    (once, _), (tenfold, _) = (measure(sources, copies, "preparation") for copies in (1, TIMES))
    (_, small), (_, large) = (measure(sources, copies, "batch") for copies in (1, TIMES))
    targets = [
        Target("preparation's time, at ten times the words", tenfold / once, most=12),
        Target("batch's memory, at ten times the words", large / small, most=1.2),
    ]
    print(*targets, sep="\n")
    raise SystemExit(not all(target.met for target in targets))


if __name__ == "__main__":
    main()
