"""The work of `rwr apply` on one file: read it, rewrite it, and write its output and trace."""

import argparse
import gc
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rewrite_engine import engine
from rewrite_engine.cli.files import Files, writing
from rewrite_engine.cli.phases import Phases
from rewrite_engine.diagnostics import Error, Source
from rewrite_engine.engine.loading import read_source
from rewrite_engine.output import is_written_directly, replacing
from rewrite_engine.rules.shipped import path_of
from rewrite_engine.text.reader import split_source

# Below so many characters, a file is not looked at for shares.
_LARGE = 200_000


class Task(NamedTuple):
    """One input, and where its output and trace go."""

    path: str
    output: str | None
    trace: str | None


class Job(Phases):
    """Rewrites files as the command line says."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__(arguments)
        # How many may work on one file. Only Linux forks safely, so no other system shares a file.
        self.processes = (arguments.jobs or len(os.sched_getaffinity(0))) if sys.platform == "linux" else 0

    def rewrite(self, task: Task) -> list[Error]:
        """A file is written only if every part succeeds. Standard output gets the parts that do."""
        arguments = self.arguments
        runs: list[engine.Trace | Error] = []
        try:
            with self.timing("read"):
                source = Source.read(task.path)
            if self._may_share(source) and self._rewrite_in_shares(source, task.output):
                return []
            modules, errors = self._rewrite_parts(source, runs)
        except (Error, KeyboardInterrupt) as error:
            save_runs([*runs, run_ended_by(error)], task.trace, arguments)
            raise
        for each in runs if arguments.stats else ():
            self.counts.update({} if isinstance(each, Error) else each.counts())
        if task.trace:
            try:
                with self.timing("save trace"):
                    save_runs(runs, task.trace, arguments)
            except KeyboardInterrupt:
                # Only a second request gives the trace up, unless part of it has already gone down a stream.
                save_runs(runs, None if is_written_directly(task.trace) else task.trace, arguments)
                raise
        if task.output is None or not errors:
            with writing(task.output) as file:
                for index, module in enumerate(modules):
                    file.write("\n// -----\n" if index else "")
                    self.print(module, file)
        return errors

    def _may_share(self, source: Source) -> bool:
        given = self.arguments
        whole = given.trace or given.dot or given.locations or given.opt or given.split_input_file or given.helpers
        if whole or self.validation or given.max_firings is not None or not self.processes:
            return False
        return len(source.text) > _LARGE and not any(s.follows_symbols for rules in self.rulesets for s in rules.stages)

    def _rewrite_in_shares(self, source: Source, output: str | None) -> bool:
        from rewrite_engine.text.shares import Layout, shares_wanted

        with self.timing("read"):
            wanted = shares_wanted(source.text, self.processes)
            if wanted < 2 or not (shares := (layout := Layout(source)).shares(wanted)):
                return False
        from rewrite_engine.cli.sharing import rewrite_in_shares

        done = rewrite_in_shares(self, layout, shares, output, min(wanted, self.processes))
        if not done:
            gc.collect()
        return done

    def _rewrite_parts(
        self, source: Source, runs: list[engine.Trace | Error]
    ) -> tuple[list[engine.Module], list[Error]]:
        """The parts that succeed, and the errors of the others. Each part adds to `runs` as it ends."""
        arguments = self.arguments
        modules, errors = [], []
        for part in split_source(source) if arguments.split_input_file else [source]:
            try:
                with self.timing("read"):
                    module = read_source(part, self.rulesets, arguments.opt)
                runs.append(self.apply(module))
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
