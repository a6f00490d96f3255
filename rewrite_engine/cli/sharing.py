"""Rewrites the functions of one large file on several cores, a share of them in each process.

The promise: the output is that of one process. At the first fault of any kind, or sign that a rule looks beyond its
function, the attempt is dropped. The file is then rewritten as a whole, which also gives any error its true place.
"""

from __future__ import annotations

import gc
import marshal
import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from mmap import PROT_READ, mmap
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, TextIO, TypeAlias, cast

from rewrite_engine.cli.files import writing
from rewrite_engine.cli.process import stop_at_once
from rewrite_engine.diagnostics import Error
from rewrite_engine.dialects import REGISTRY
from rewrite_engine.drivers.apply import with_declarations
from rewrite_engine.ir.ops import Op
from rewrite_engine.rules.runtime.symbols import own_name
from rewrite_engine.text.shares import Layout, Share, joined

if TYPE_CHECKING:
    from rewrite_engine.cli.phases import Phases

# The symbols that a share defines, and how often each rule fired in it.
Outcome: TypeAlias = tuple[list[str], dict[str, int]]


def rewrite_in_shares(phases: Phases, layout: Layout, shares: list[Share], output: str | None, processes: int) -> bool:
    """Says whether that could be done."""
    # Where children are reaped unseen, their numbers may pass to other processes.
    if signal.getsignal(signal.SIGCHLD) == signal.SIG_IGN:
        return False
    with ExitStack() as stack:
        try:
            files = [
                stack.enter_context(TemporaryFile("w", encoding="utf-8", errors="surrogateescape")) for _ in shares
            ]
            tasks = [partial(_rewrite, phases, layout, *pair) for pair in zip(shares, files, strict=True)]
            # A share beyond an equal number for each process comes before any fork.
            done = [tasks.pop(0)()] if len(tasks) > processes and len(tasks) % processes == 1 else []
            own, *theirs = [partial(_in_turn, tasks[index::processes]) for index in range(min(processes, len(tasks)))]
            others = [stack.enter_context(_forked(work)) for work in theirs]
            done += own()
            start = time.perf_counter()
            done += [outcome for wait in others for outcome in wait()]
            pieces = joined([memoryview(mmap(file.fileno(), 0, prot=PROT_READ)) for file in files])
        except (Error, OSError, EOFError):
            return False
        symbols = [name for names, _ in done for name in names]
        if len(set(symbols)) < len(symbols):
            return False
        phases.seconds["wait for other cores"] = time.perf_counter() - start
        with phases.timing("print"), writing(output) as out:
            cast(TextIO, out).buffer.writelines(pieces)
    for _, counts in done:
        phases.counts.update(counts)
    return True


def _in_turn(tasks: Sequence[Callable[[], Outcome]]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for task in tasks:
        if outcomes:
            gc.collect()
        outcomes.append(task())
    return outcomes


def _rewrite(phases: Phases, layout: Layout, share: Share, file: IO[str]) -> Outcome:
    with phases.timing("read"):
        module = layout.read(share, with_declarations(REGISTRY, *phases.rulesets))
    before = _outline(module.op)
    trace = phases.apply(module)
    if _outline(module.op) != before or module.labels.floor:
        module.need_whole()
    phases.print(module, file)
    file.flush()
    symbols = [name for op in module.op.children() if (name := own_name(op.attrs))]
    return symbols, trace.counts() if phases.arguments.stats else {}


def _outline(top: Op) -> list[tuple[object, ...]]:
    """What other shares may count on of the ops in this one."""
    if any(op.results for op in top.children()):
        raise Error("its ops may use each other's results")
    return [(op, op.name, op.attrs) for op in top.children()]


@contextmanager
def _forked(task: Callable[[], list[Outcome]]) -> Iterator[Callable[[], list[Outcome]]]:
    """Gives a function that waits for the outcome, and raises `EOFError` if there is none.

    Importing `multiprocessing` would take as long as rewriting a small share.
    """
    ends = os.pipe()
    with open(ends[0], "rb") as inlet, open(ends[1], "wb") as outlet:
        pid = os.fork()
        if not pid:
            try:
                stop_at_once()
                inlet.close()
                outlet.write(marshal.dumps(task()))
                outlet.close()
            finally:
                os._exit(0)
        try:
            outlet.close()
            yield lambda: marshal.loads(inlet.read())
        finally:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
