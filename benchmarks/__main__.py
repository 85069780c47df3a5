"""Runs the suites that are named, or all of them."""

import argparse
import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

from . import suites
from .harness import Bench, CannotRun

names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
parser = argparse.ArgumentParser(prog="make bench ARGS=")
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of: {', '.join(names)}")
parser.add_argument("--data", type=Path, help="the folder of benchmark data sets")
parser.add_argument("--repos", type=Path, help="a folder of git checkouts: django-5.2.20 and those of the data sets")
parser.add_argument("--model", help="the embedding model, for Backstay and peers alike")
parser.add_argument(
    "--peers", type=Path, default=Path.home() / ".cache/backstay-peers", help="where peers are installed"
)
options = parser.parse_args()
if unknown := set(options.suites) - set(names):
    parser.error(f"there is no suite {min(unknown)}; choose from {', '.join(names)}")

skipped = False
for name in options.suites or names:
    print(f"\n## {name}\n\n| Measure | Backstay | Peer | Target | Met |\n|---|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch, Bench(options, Path(scratch)) as bench:
        try:
            importlib.import_module(f"{suites.__name__}.{name}").run(bench)
        except CannotRun as reason:
            print(f"Not run: {reason}")
            skipped = True
sys.exit(skipped)
