"""Runs each side of a comparison in a fresh process."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

WORKER = Path(__file__).with_name("worker.py")
MLIR_OPT = "mlir-opt-22"
# What the `rwr` script holds.
SCRIPT = "from rewrite_engine.cli.main import main; main()"


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


class Failed(Exception):
    """A side of a comparison failed, or did other work than its peer."""


def _megabytes(pid):
    """Of a process and those that it has forked, with each shared page counted once."""
    total = 0
    with suppress(OSError, TypeError):
        total += int(re.search(r"Pss: *(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1024
        total += sum(map(_megabytes, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
    return total


def command(*words, watched=False, **variables):
    """The memory is that of its largest process, or if `watched`, which slows it, of all its processes together."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, words)), stdout=log, stderr=log, env=environment)
        together = 0
        while watched and not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            together = max(together, _megabytes(process.pid))
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = status
        log.seek(0)
        printed = log.read()
    if status:
        raise Failed(f"`{' '.join(map(str, words))}` failed: {' '.join(printed.split())[-500:]}")
    return Measured(seconds, max(usage.ru_maxrss / 1024, together), printed)


def worker(task, *arguments, python=sys.executable, **variables):
    """What a function of worker.py returns."""
    return json.loads(command(python, "-P", WORKER, task, *arguments, **variables).printed.splitlines()[-1])


class Build(NamedTuple):
    """The folder that holds one build of the package, and its cache of compiled rules."""

    folder: Path
    cache: Path

    def rwr(self, *words, watched=False):
        variables = {"PYTHONPATH": self.folder, "RWR_CACHE_DIR": self.cache}
        return command(sys.executable, "-P", "-c", SCRIPT, *words, watched=watched, **variables)

    def worker(self, task, *arguments):
        return worker(task, *arguments, PYTHONPATH=self.folder, RWR_CACHE_DIR=self.cache)

    def warm(self, rules):
        """Compile a rule set, so that no timed run does."""
        self.worker("load", rules)


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def fastest(repeat, *sides):
    """The least of each side's results. The sides take turns, so that a busy moment hits them alike."""
    rounds = [[side() for side in sides] for _ in range(repeat)]
    return [min(results) for results in zip(*rounds, strict=True)]


def race(options, peer, ours, repeat=None):
    """The best result of the peer, and then that of `ours(build)` for each build."""
    return fastest(repeat or options.repeat, peer, *[lambda build=build: ours(build) for build in options.builds])
