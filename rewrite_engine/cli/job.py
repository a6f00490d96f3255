"""The work of `rwr apply` on one file: read it, rewrite it, and write its output and trace."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from rewrite_engine import engine
from rewrite_engine.cli.files import Files, writing
from rewrite_engine.cli.options import load_rules
from rewrite_engine.cli.validating import showing_doubts, validation_of
from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.engine.loading import read_source
from rewrite_engine.output import is_written_directly, replacing
from rewrite_engine.rules.shipped import path_of
from rewrite_engine.text.reader import split_source


class Task(NamedTuple):
    """One input, and where its output and trace go."""

    path: str
    output: str | None
    trace: str | None


class Job:
    """Rewrites files as the command line says, and adds up the time of each phase and the firings of each rule."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = argparse.Namespace(**{k: v for k, v in vars(arguments).items() if not callable(v)})
        self.seconds: dict[str, float] = {}
        self.counts = Counter[str]()
        self.validation = validation_of(arguments)
        with self.phase("load rules"):
            self.rulesets = load_rules(arguments.rules, arguments)

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name] = self.seconds.get(name, 0) + time.perf_counter() - start

    def rewrite(self, task: Task) -> list[Error]:
        """A file is written only if every part succeeds. Standard output gets the parts that do."""
        arguments = self.arguments
        runs: list[engine.Trace | Error] = []
        try:
            modules, errors = self._rewrite_parts(task.path, runs)
        except (Error, KeyboardInterrupt) as error:
            save_runs([*runs, run_ended_by(error)], task.trace, arguments)
            raise
        for each in runs if arguments.stats else ():
            self.counts.update({} if isinstance(each, Error) else each.counts())
        if task.trace:
            try:
                with self.phase("save trace"):
                    save_runs(runs, task.trace, arguments)
            except KeyboardInterrupt:
                # Only a second request gives the trace up, unless part of it has already gone down a stream.
                save_runs(runs, None if is_written_directly(task.trace) else task.trace, arguments)
                raise
        if task.output is None or not errors:
            with self.phase("print"), writing(task.output) as file:
                for index, module in enumerate(modules):
                    file.write("\n// -----\n" if index else "")
                    if arguments.dot:
                        file.write(engine.to_dot(module))
                    else:
                        module.write(file, generic=arguments.generic, locations=arguments.locations)
        return errors

    def _rewrite_parts(self, path: str, runs: list[engine.Trace | Error]) -> tuple[list[engine.Module], list[Error]]:
        """The parts that succeed, and the errors of the others. Each part adds to `runs` as it ends."""
        arguments = self.arguments
        modules, errors = [], []
        disable = [name for names in arguments.disable for name in names.split(",")]
        options = {"max_firings": arguments.max_firings, "disable": disable, "budget": arguments.budget}
        with self.phase("read"):
            source = Source.read(path)
        for part in split_source(source) if arguments.split_input_file else [source]:
            try:
                with self.phase("read"):
                    module = read_source(part, self.rulesets, arguments.opt)
                with self.phase("apply"), showing_doubts():
                    runs.append(engine.apply(module, self.rulesets, validate=self.validation, **options).trace)
                modules.append(module)
            except Error as error:
                errors.append(error)
                runs.append(run_ended_by(error))
        return modules, errors


def run_ended_by(error: Error | KeyboardInterrupt) -> engine.Trace | Error:
    """The trace of the run that this ended, or the reason why none began."""
    trace: engine.Trace | None = getattr(error, "trace", None)
    if trace is not None:
        return trace
    return error if isinstance(error, Error) else Error("interrupted")


def save_runs(runs: Sequence[engine.Trace | Error], path: str | None, arguments: argparse.Namespace) -> None:
    """A run that never began is saved as its error, so that no earlier trace passes for this one."""
    if not path:
        return
    from rewrite_engine.trace.records import not_started

    printed = {"generic": arguments.generic, "locations": arguments.locations}
    printed |= {"opt": True} if arguments.opt and not arguments.generic else {}
    with replacing(path) as file:
        for each in runs:
            (not_started(each) if isinstance(each, Error) else each.log.records).write(file, **printed)


def start(arguments: argparse.Namespace, tasks: Sequence[Task]) -> Job:
    """Load the rules, and refuse tasks that would write over anything that the command needs."""
    _refuse_clashes(arguments, tasks, arguments.rules)
    job = Job(arguments)
    _refuse_clashes(arguments, tasks, [path_of(each.name) for ruleset in job.rulesets for each in ruleset.sources])
    return job


def _refuse_clashes(arguments: argparse.Namespace, tasks: Sequence[Task], rule_files: Iterable[str]) -> None:
    files = Files(arguments)
    for path in filter(os.path.exists, rule_files):
        files.reads(path, "the rule file")
    for path in filter(os.path.isfile, arguments.input):
        files.reads(path, "the arguments in")
    for task in tasks:
        files.reads(task.path, "the input")
    for task in tasks:
        files.writes(task.output or "-", f"the output for {task.path}", instead_of=task.path)
        files.writes(task.trace, f"the trace for {task.path}")


def print_counts(counts: Mapping[str, int]) -> None:
    from rewrite_engine.trace.listing import counts_text

    sys.stdout.flush()
    sys.stderr.write(counts_text(counts))


def print_timing(seconds: dict[str, float]) -> None:
    for name, taken in [*seconds.items(), ("total", sum(seconds.values()))]:
        print(f"{taken:9.4f} s  {name}", file=sys.stderr)
