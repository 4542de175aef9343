"""Train a bundled model's config without one corpus, and score it on that corpus's test split.

python benchmarks/left_out.py pipelines/configs/fast-stories.yaml bbc_global_news voa_newscasts
"""

import argparse
from pathlib import Path

from storyseam.pipelines.config import read_tree
from storyseam.pipelines.run import run_pipeline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config")
    parser.add_argument("corpora", nargs="+", help="folders, as the config spells them")
    options = parser.parse_args()
    for corpus in options.corpora:
        # One network, where a bundled model may average several, takes a fraction of the time.
        tree = read_tree(options.config, ["model.members=1"])
        (left_out,) = (path for path in tree["data"]["train"] if Path(path).parent.name == corpus)
        data = {
            split: [path for path in paths if Path(path).parent.name != corpus]
            for split, paths in tree["data"].items()
        }
        data["test"] = [str(Path(left_out).with_name("test.jsonl.gz"))]
        tree["examples"]["weights"].pop(corpus, None)
        root = f"{tree['root']}-without-{corpus.strip('_*')}"
        changes = {"root": root, "data": data, "bundle": f"{root}/bundled"}
        report = run_pipeline(tree | changes, options.config)
        for name, scores in report["scores"]["test"].items():
            print(name, *(f"{scores[key]:.3f}" for key in ("f1", "f1_low", "f1_high")), flush=True)


if __name__ == "__main__":
    main()
