"""Times us, compiled and uncompiled, beside mlir-opt and jaxlib, and prints the tables of docs/performance.md.

python -m tests.benchmarks                        the table against the peers, in about five minutes
python -m tests.benchmarks passes --only cse      some groups, or some of their rows
python -m tests.benchmarks xdsl scaling           the groups that run only when named
"""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import passes, peers, scaling, table
from tests.benchmarks.measure import Build, command
from tests.support import ROOT

DEFAULT = {"passes": passes.rows, **peers.GROUPS}
GROUPS = {**DEFAULT, "xdsl": peers.xdsl, "scaling": scaling.rows}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--only", default="", help="the rows whose name holds this text")
    parser.add_argument("--repeat", type=int, default=3, help="runs of each side, of which the fastest counts")
    parser.add_argument("--seed", type=int, default=0, help="for the inputs and the random rules")
    parser.add_argument("--scale", type=float, default=1, help="a factor on the size of every input")
    parser.add_argument("--upstream-python", help="a Python with jax 0.5.0, for its simplifier, and mujoco-mjx 3.2.7")
    parser.add_argument("--compiled", type=Path, help="a folder with a compiled package, to use in place of a new one")
    parser.add_argument("--inputs", type=Path, help="a folder in which to keep the JAX exports for the next run")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"unknown group: {', '.join(sorted(unknown))}")
    return options


def builds(options):
    """The package as `pip install .` leaves it, and the checkout."""
    compiled = options.compiled or options.folder / "site"
    if not options.compiled:
        installing = command(sys.executable, "-m", "pip", "install", "--no-deps", "--target", compiled, ROOT)
        print(f"`pip install .` took {installing.seconds:.0f} s.")
    both = Build(compiled.resolve(), options.folder / "cache-c"), Build(ROOT, options.folder / "cache-u")
    for build, kind in zip(both, ("(compiled)", "(uncompiled)"), strict=True):
        assert kind in build.rwr("--version").printed, f"the package in {build.folder} is not {kind}"
    return both


def main():
    options = parse_options()
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        options.builds = builds(options)
        header = None
        for group in options.groups or DEFAULT:
            if header != (header := scaling.HEADER if group == "scaling" else table.HEADER):
                print(f"\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
            for row in GROUPS[group](options):
                print(f"| {' | '.join(row)} |", flush=True)


main()
