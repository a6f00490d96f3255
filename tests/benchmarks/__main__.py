"""Times us beside mlir-opt, xDSL and jaxlib, and prints the tables of docs/performance.md.

python -m tests.benchmarks                 everything
python -m tests.benchmarks identities jax  some groups
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from tests.benchmarks import peers, scaling

GROUPS = {**peers.GROUPS, "scaling": scaling.rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--repeat", type=int, default=5, help="runs of each side, of which the fastest counts")
    parser.add_argument("--ops", type=int, default=100_000, help="the size of the workloads")
    parser.add_argument("--upstream-python", help="a Python with jaxlib 0.5.0, which has upstream's simplifier")
    parser.add_argument("--export", type=Path, help="a folder that holds the output of jax_models.py --layers 96")
    parser.add_argument("--only", default="", help="in the scaling group, the rows whose name holds this text")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        os.environ["RWR_CACHE_DIR"] = f"{folder}/cache"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        header = None
        for group in options.groups or GROUPS:
            if header != (header := scaling.HEADER if group == "scaling" else peers.HEADER):
                print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
            for row in GROUPS[group](options):
                print(f"| {' | '.join(row)} |", flush=True)


main()
