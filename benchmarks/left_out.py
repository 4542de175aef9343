"""Train a config without some corpora, and score it on their test splits.

python benchmarks/left_out.py pipelines/configs/fast-stories.yaml bbc_global_news inside_view
"""

import argparse
from pathlib import Path
from typing import Any

from storyseam.pipelines.config import Tree, read_tree
from storyseam.pipelines.run import run_pipeline


def without(tree: Tree, corpora: list[str]) -> Tree:
    def kept(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: each for name, each in value.items() if name not in corpora}
        if isinstance(value, list):
            return [each for each in value if {each, Path(each).parent.name}.isdisjoint(corpora)]
        return value

    paths = {Path(path).parent.name: Path(path) for path in tree["data"]["train"]}
    tests = [str(paths[corpus].with_name("test.jsonl.gz")) for corpus in corpora]
    root = f"{tree['root']}-left-out"
    return tree | {
        "root": root,
        "bundle": f"{root}/bundled",
        "data": {split: kept(value) for split, value in tree["data"].items()} | {"test": tests},
        "examples": {key: kept(value) for key, value in tree["examples"].items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config")
    parser.add_argument("corpora", nargs="+", help="folders, as the config spells them")
    parser.add_argument("--set", action="append", default=[], help="as for storyseam run")
    options = parser.parse_args()
    tree = without(read_tree(options.config, options.set), options.corpora)
    for name, scores in run_pipeline(tree, options.config)["scores"]["test"].items():
        keys = ("f1", "f1_low", "f1_high", "exact_f1", "count_ratio")
        print(name, *(f"{key} {scores[key]:.3f}" for key in keys if key in scores))


if __name__ == "__main__":
    main()
