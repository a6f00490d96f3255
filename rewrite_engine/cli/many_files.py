"""`rwr apply` on several files: each goes to the output folder, and a bad one does not stop the rest."""

from __future__ import annotations

import argparse
import gc
import os
from collections import Counter
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial

from rewrite_engine.cli.apply import Job, print_counts, print_timing
from rewrite_engine.cli.terminal import progress, report
from rewrite_engine.diagnostics import Error, counted


def rewrite_files(arguments: argparse.Namespace) -> int:
    """Outputs keep their paths below the inputs' common folder, so that equal names do not clash."""
    files = list(dict.fromkeys(arguments.files))
    if arguments.output in (None, "-") or "-" in files:
        arguments.usage_error("several files need -o FOLDER, and a folder needs named files")
    common = os.path.commonpath([os.path.dirname(os.path.abspath(path)) for path in files])
    task = partial(_rewrite, Job(arguments), common)
    failed, seconds, counts = 0, Counter[str](), Counter[str]()
    with ExitStack() as stack:
        parallel = arguments.jobs != 1 and len(files) > 1
        mapper = stack.enter_context(ProcessPoolExecutor(arguments.jobs or None)).map if parallel else map
        try:
            for done, (path, (errors, taken, fired)) in enumerate(zip(files, mapper(task, files), strict=True), 1):
                progress("")
                failed += max(map(report, errors), default=0)
                seconds.update(taken)
                counts.update(fired)
                progress(f"[{done}/{len(files)}] {path}")
        except BrokenExecutor:
            raise Error("a worker process was killed, perhaps for lack of memory; try a smaller -j") from None
    progress("")
    if arguments.stats:
        print_counts(counts)
    if arguments.timing:
        print_timing(dict(seconds))
    return report(Error(f"{failed} of {counted(len(files), 'file')} failed")) if failed else 0


def _rewrite(job: Job, common: str, path: str) -> tuple[list[Error], dict[str, float], Counter[str]]:
    relative = os.path.relpath(path, common)
    output = os.path.join(job.arguments.output, relative)
    trace = job.arguments.trace and os.path.join(job.arguments.trace, f"{relative}.jsonl")
    job.seconds, job.counts = {}, Counter()
    try:
        for target in filter(None, (output, trace)):
            os.makedirs(os.path.dirname(target), exist_ok=True)
        errors = job.rewrite(path, output, trace)
    except Error as error:
        errors = [error]
    except OSError as error:
        errors = [Error(f"{error.filename}: {error.strerror}")]
    for failure in errors:
        failure.trace = None
    gc.collect()
    return errors, job.seconds, job.counts
