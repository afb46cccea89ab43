"""python -m tests.benchmarks [NAME...] runs the benchmarks, or those named, and prints figures."""

import importlib
import os
import platform
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
NAMES = sorted(
    path.stem for path in FOLDER.glob("[!_]*.py") if "\ndef measure(" in path.read_text()
)


def main(names):
    if unknown := set(names) - set(NAMES):
        sys.exit(f"there is no benchmark {min(unknown)}: use {', '.join(NAMES)}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in names or NAMES:
        print(f"\n{name}", flush=True)
        for label, figure in importlib.import_module(f"tests.benchmarks.{name}").measure().items():
            print(f"  {label}: {figure}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
