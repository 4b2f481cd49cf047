"""Runs the named benchmarks, or the quick ones: make bench BENCH="sampling quality"."""

import importlib
import sys

from tests.support.harness import NoDataError

QUICK = ["sampling", "evaluation", "loading"]

for name in sys.argv[1:] or QUICK:
    print(f"## {name}\n", flush=True)
    try:
        importlib.import_module(f"tests.benchmarks.{name}").run()
    except NoDataError as reason:
        print(f"Skipped: {reason}\n")
