"""`rwr apply` on several files: each goes to the output folder, and a bad one does not stop the rest."""

from __future__ import annotations

import argparse
import gc
import os
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from multiprocessing import active_children

from rewrite_engine.cli.files import is_standard_output
from rewrite_engine.cli.helpers import load_helpers
from rewrite_engine.cli.job import Job, Task, print_counts, print_timing, start
from rewrite_engine.cli.process import status_after, stop_at_once, stoppable
from rewrite_engine.cli.terminal import progress, report
from rewrite_engine.diagnostics import Error, counted

# One file's errors, the time of each phase, and the firings of each rule.
Outcome = tuple[list[Error], dict[str, float], Counter[str]]


def _tasks(arguments: argparse.Namespace) -> list[Task]:
    """Outputs keep their paths below the inputs' common folder, so that equal names do not clash."""
    if is_standard_output(arguments.output) or "-" in arguments.files:
        arguments.usage_error("several files need -o FOLDER, and a folder needs named files")
    common = os.path.commonpath([os.path.dirname(os.path.abspath(path)) for path in arguments.files])
    tasks: dict[tuple[str, str], Task] = {}
    for path in arguments.files:
        relative = os.path.relpath(path, common)
        trace = arguments.trace and os.path.join(arguments.trace, f"{relative}.jsonl")
        task = Task(path, os.path.join(arguments.output, relative), trace)
        tasks.setdefault((relative, os.path.realpath(path)), task)
    return list(tasks.values())


def rewrite_files(arguments: argparse.Namespace) -> int:
    tasks = _tasks(arguments)
    job = start(arguments, tasks)
    failed, seconds, counts = 0, Counter[str](), Counter[str]()
    parallel = arguments.jobs not in (None, 1) and len(tasks) > 1
    job.processes = 1 if parallel else job.processes
    with _workers(arguments) if parallel else nullcontext() as pool:
        outcomes = pool.map(partial(_in_worker, job), tasks) if pool else map(partial(_rewrite, job), tasks)
        for done, (task, (errors, taken, fired)) in enumerate(zip(tasks, outcomes, strict=True), 1):
            progress("")
            failed += max(map(report, errors), default=0)
            seconds.update(taken)
            counts.update(fired)
            progress(f"[{done}/{len(tasks)}] {task.path}")
    progress("")
    if arguments.stats:
        print_counts(counts)
    if arguments.timing:
        print_timing(dict(seconds))
    return report(Error(f"{failed} of {counted(len(tasks), 'file')} failed")) if failed else 0


@contextmanager
def _workers(arguments: argparse.Namespace) -> Iterator[ProcessPoolExecutor]:
    """When the command is stopped, so are they."""
    others = set(active_children())
    with ProcessPoolExecutor(arguments.jobs or None, initializer=_start_worker, initargs=(arguments.helpers,)) as pool:
        try:
            yield pool
        except BrokenExecutor:
            raise Error("a worker process was killed, perhaps for lack of memory; try a smaller -j") from None
        except BaseException:
            for worker in set(active_children()) - others:
                worker.terminate()
            raise


def _start_worker(helpers: list[str]) -> None:
    stop_at_once()
    load_helpers(helpers)


def _in_worker(job: Job, task: Task) -> Outcome:
    try:
        with stoppable():
            return _rewrite(job, task)
    except KeyboardInterrupt as interrupt:
        os._exit(status_after(interrupt))


def _rewrite(job: Job, task: Task) -> Outcome:
    job.seconds, job.counts = {}, Counter()
    try:
        for target in filter(None, (task.output, task.trace)):
            os.makedirs(os.path.dirname(target), exist_ok=True)
        errors = job.rewrite(task)
    except Error as error:
        errors = [error]
    except OSError as error:
        errors = [Error(f"{error.filename}: {error.strerror}")]
    for failure in errors:
        failure.trace = None
    gc.collect()
    return errors, job.seconds, job.counts
