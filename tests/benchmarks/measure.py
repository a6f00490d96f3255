"""Runs each side of a comparison in a fresh process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

RWR = str(Path(sys.executable).with_name("rwr"))
WORKER = str(Path(__file__).with_name("worker.py"))


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


def command(*words):
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, words)), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = status
        log.seek(0)
        printed = log.read()
    assert status == 0, f"{words} failed:\n{printed[-2000:]}"
    return Measured(seconds, usage.ru_maxrss / 1024, printed)


def worker(task, *arguments, python=sys.executable):
    """What a function of worker.py returns."""
    return json.loads(command(python, WORKER, task, *arguments).printed.splitlines()[-1])


def fastest(repeat, *sides):
    """The least of each side's results. The sides take turns, so that a busy moment hits them alike."""
    rounds = [[side() for side in sides] for _ in range(repeat)]
    return [min(results) for results in zip(*rounds, strict=True)]
