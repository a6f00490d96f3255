"""Shipped sets beside the C++ passes of mlir-opt that do the same job, as whole commands."""

import re
from functools import partial
from statistics import geometric_mean

from tests.benchmarks.measure import MLIR_OPT, command, one_core, race
from tests.benchmarks.table import attempt, bench, blank_row, require, timed_row
from tests.support import ROOT

OPS = 120_000
# What each pass is there to remove, as a pattern on the generic form. We must leave no more of it than the peer.
# mlir-opt verifies both outputs, which is what shows that tosa's ranks agree.
UNDONE = {
    "tosa_make_broadcastable": r'"tosa\.reshape"',
    "detensorize": r'"linalg\.generic"',
    "arith_simplify": r'"arith\.',
    "cse": r'"arith\.',
    "scf_to_cf": r'"scf\.',
    "licm": r'(?m)^ {6,}%\S+ = "arith\.',
    "linalg_to_loops": r'"linalg\.',
}


def census(path, name):
    """How many ops a valid output has, and how many of them the pass should have removed."""
    generic = path.with_suffix(".generic")
    command(MLIR_OPT, path, "--mlir-print-op-generic", "-o", generic)
    text = generic.read_text()
    return len(re.findall(r'"\w+\.[\w.]+"\(', text)), len(re.findall(UNDONE[name], text))


def compare(options, name, speeds, work):
    if not (ROOT / "patterns" / f"{name}.rwr").exists():
        yield blank_row(work, "missing: there is no such set")
        return
    path, theirs = options.folder / "input.mlir", options.folder / "theirs.mlir"
    path.write_text(bench("passes")["text"](name, int(OPS * options.scale), options.seed))
    outputs = {build: options.folder / f"ours{index}.mlir" for index, build in enumerate(options.builds)}
    for build in options.builds:
        build.warm(name)
    racing = partial(
        race,
        options,
        lambda: command(MLIR_OPT, *bench("passes")["PASSES"][name][1], path, "-o", theirs).seconds,
        lambda build: build.rwr("apply", "-r", name, path, "-o", outputs[build]).seconds,
    )
    with one_core():
        alone = racing(repeat=1)
    seconds = racing()
    require(len({output.read_text() for output in outputs.values()}) == 1, "the two builds print different text")
    (ops, undone), (their_ops, their_undone) = census(outputs[options.builds[0]], name), census(theirs, name)
    require(undone <= their_undone, f"we leave {undone:,} of the ops in question, and the peer {their_undone:,}")
    require(ops >= their_ops / 2, f"we leave only {ops:,} ops, and the peer {their_ops:,}")
    speeds.append([times[0] / ours for times in (seconds, alone) for ours in times[1:]])
    yield timed_row(work, "`mlir-opt`, C++ pass", seconds, "1x", f"{ops:,} ops left, the peer {their_ops:,}")


def rows(options):
    speeds = []
    for name in UNDONE:
        work = f"`rwr apply -r {name}`, {int(OPS * options.scale):,} ops"
        yield from attempt(options, work, partial(compare, options, name, speeds))
    if len(speeds) > 1:
        means = [f"{geometric_mean(column):.2f}x" for column in zip(*speeds, strict=True)]
        yield f"Geometric mean of these {len(speeds)}", "", "", "", means[0], "", means[1], "2x", ""
        spread = f"Compiled, from {min(each[2] for each in speeds):.2f}x to {max(each[2] for each in speeds):.2f}x"
        yield "The same with one core for each side", "", "", "", means[2], "", means[3], "", spread
