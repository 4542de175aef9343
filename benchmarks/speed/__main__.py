import argparse
from importlib import import_module
from pathlib import Path

#: These give the main targets, in a few minutes.
QUICK = ["throughput", "archive", "cold", "odd_text", "profile"]
PARTS = [*QUICK, "peers", "served", "training", "limits"]

parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
parser.add_argument("data", type=Path, help="holds stories/ and speakers/")
chosen = parser.add_mutually_exclusive_group()
chosen.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
chosen.add_argument("--quick", dest="only", action="store_const", const=QUICK, help=" ".join(QUICK))
options = parser.parse_args()
targets = []
for name in options.only:
    targets += import_module(f"benchmarks.speed.{name}").run(options.data)
print(f"\n{'':<62}{'measured':>10}{'target':>12}")
for target in targets:
    print(target)
raise SystemExit(not all(target.met for target in targets))
