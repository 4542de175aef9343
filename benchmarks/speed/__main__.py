import argparse
from pathlib import Path

from benchmarks.speed import archive, cold, profile, served, throughput, training

PARTS = {
    module.__name__.rpartition(".")[2]: module
    for module in (throughput, archive, cold, served, training, profile)
}

parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
parser.add_argument("data", type=Path, help="holds stories/ and speakers/")
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
options = parser.parse_args()
targets = [target for name in options.only for target in PARTS[name].run(options.data)]
print(f"\n{'':<62}{'measured':>10}{'target':>12}")
for target in targets:
    print(target)
raise SystemExit(not all(target.met for target in targets))
