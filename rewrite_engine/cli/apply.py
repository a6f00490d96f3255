"""`rwr apply`."""

from __future__ import annotations

import argparse
import os
from contextlib import suppress

from rewrite_engine.cli.files import is_standard_output
from rewrite_engine.cli.job import Task, print_counts, print_timing, run_ended_by, save_runs, start
from rewrite_engine.cli.options import add_helpers, add_opt, whole_number
from rewrite_engine.cli.terminal import report
from rewrite_engine.cli.validating import add_validation
from rewrite_engine.diagnostics import Error
from rewrite_engine.drivers.apply import BUDGET

EXAMPLE = """\
rwr apply -r mine.rwr -r stablehlo_simplify model.mlir -o out.mlir --trace run.jsonl
mlir-opt --inline in.mlir | rwr apply -r arith_simplify | FileCheck in.mlir
rwr apply -r mine.rwr --helpers mine.py --opt iree-opt flow.mlir
rwr apply -r detensorize kernels/*.mlir -o lowered/ -j 4"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", default=["-"], metavar="FILE", help="MLIR text (default: standard input)")
    add(
        "-r", "--rules", action="append", default=[], help="a .rwr file or a shipped set; repeat to run several in turn"
    )
    add("-o", "--output", metavar="OUT", help="the file to write, or the folder for several (default: standard output)")
    add("-j", "--jobs", type=whole_number, metavar="N", help="use N processes, or with 0 one for each core")
    add("--generic", action="store_true", help="print every op in generic form")
    add("--locations", action="store_true", help="print locations")
    add("--dot", action="store_true", help="print the dataflow graph for Graphviz instead")
    add("--split-input-file", action="store_true", help="treat the parts between '// -----' lines separately")
    add("--trace", metavar="T.jsonl", help="save the trace, even if the run fails; a folder for several files")
    add("--stats", action="store_true", help="print how often each rule fired")
    add("--timing", action="store_true", help="print the time that each phase took")
    add("--max-firings", type=whole_number, metavar="N", help="stop after N firings")
    add("--disable", action="append", default=[], metavar="RULE", help="switch rules off; separate names by commas")
    add(
        "--budget",
        type=whole_number,
        default=BUDGET,
        metavar="N",
        help="edits that may follow from one op (default: %(default)s)",
    )
    add_opt(parser)
    add_helpers(parser)
    add_validation(parser)


def _may_hold_a_trace(path: str) -> bool:
    """When rules do not load, we do not know what they import. So only a trace, or nothing, gives way to the error."""
    from rewrite_engine.trace.records import FORMAT

    if not os.path.isfile(path):
        return True
    with suppress(OSError), open(path, "rb") as file:
        return (opening := file.read(40)) == b"" or opening.startswith(f'{{"kind":"{FORMAT}"'.encode())
    return False


def run(arguments: argparse.Namespace) -> int:
    if len(arguments.files) > 1 and (misplaced := [path for path in arguments.files if path.endswith(".rwr")]):
        arguments.usage_error(f"rules go after -r, as in '-r {misplaced[0]}'")
    output = None if is_standard_output(arguments.output) else arguments.output
    if len(arguments.files) > 1 or (output and (os.path.isdir(output) or output.endswith(os.sep))):
        from rewrite_engine.cli.many_files import rewrite_files

        return rewrite_files(arguments)
    if arguments.trace == "-":
        arguments.usage_error("--trace needs a file of its own")
    task = Task(arguments.files[0], output, arguments.trace)
    try:
        job = start(arguments, [task])
    except (Error, KeyboardInterrupt) as error:
        if task.trace and _may_hold_a_trace(task.trace):
            save_runs([run_ended_by(error)], task.trace, arguments)
        raise
    errors = job.rewrite(task)
    if arguments.stats:
        print_counts(job.counts)
    if arguments.timing:
        print_timing(job.seconds)
    return max(map(report, errors), default=0)
