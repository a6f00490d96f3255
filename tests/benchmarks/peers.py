"""The comparisons with other engines. Each checks that both sides did the same work."""

import os
import re
import shutil
import sys

from tests.benchmarks.measure import RWR, command, fastest, worker
from tests.support import SHARED

HEADER = ("Work", "Ours", "Peer", "Peer's", "Our speed", "Target")
MLIR_OPT = "mlir-opt-22"


def row(work, ours, peer, theirs, target):
    ratio = theirs / ours
    return work, f"{ours:.3f} s", peer, f"{theirs:.3f} s", f"{ratio:.{2 if ratio < 10 else 0}f}x", f"{target:g}x"


def workload(options, name, ops, functions=1):
    """The folder of a workload, and the number of arith ops that must remain."""
    folder = options.folder / f"{name}-{ops}-{functions}"
    made = command(sys.executable, SHARED / "bench" / "workloads.py", name, ops, folder, "--functions", functions)
    return folder, int(made.printed)


def checked(measured, output, left):
    assert output.read_text().count(" = arith.") == left, f"{output} does not have {left} arith ops"
    return measured


def ours(folder, left):
    output = folder / "ours.mlir"
    return checked(command(RWR, "apply", "-r", folder / "rules.rwr", folder / "input.mlir", "-o", output), output, left)


def pdl(folder, left):
    output = folder / "theirs.mlir"
    flags = "--test-pdl-bytecode-pass", "--verify-each=0", "--mlir-timing"
    return checked(command(MLIR_OPT, folder / "peer.mlir", *flags, "-o", output), output, left)


def pdl_pass(folder, left):
    return float(
        re.search(r"([\d.]+) \([ \d.]+%\)  \S+ namespace\)::TestPDLByteCodePass", pdl(folder, left).printed)[1]
    )


def in_process(task, folder, rules, left):
    seconds, found, *more = worker(task, folder / rules, folder / "input.mlir")
    assert found == left, f"{task} left {found} arith ops, not {left}"
    return seconds, *more


def identities_at(options, ops, functions):
    folder, left = workload(options, "identities", ops, functions)
    size = f"{ops:,} ops in {functions:,} function{'s' * (functions > 1)}"
    (api,), their_pass, mine, theirs = fastest(
        options.repeat,
        lambda: in_process("apply", folder, "rules.rwr", left),
        lambda: pdl_pass(folder, left),
        lambda: ours(folder, left),
        lambda: pdl(folder, left),
    )
    yield row(f"`engine.apply`, {size}", api, "`mlir-opt`, PDL pass", their_pass, 2)
    yield row(f"`rwr apply`, {size}", mine.seconds, "`mlir-opt`", theirs.seconds, 1)
    if ops > options.ops:
        share = f"{mine.megabytes / theirs.megabytes:.2f} of its memory"
        yield f"Peak memory, {size}", f"{mine.megabytes:.0f} MB", "`mlir-opt`", f"{theirs.megabytes:.0f} MB", share, "1"


def identities(options):
    for functions in (1, options.ops // 100):
        yield from identities_at(options, options.ops, functions)


def million(options):
    for functions in (1, options.ops // 10):
        yield from identities_at(options, 10 * options.ops, functions)


def xdsl(options):
    folder, left = workload(options, "identities", options.ops)
    their_pass, their_whole = in_process("xdsl", folder, "rules.pdl.mlir", left)
    (api,), mine = fastest(
        options.repeat, lambda: in_process("apply", folder, "rules.rwr", left), lambda: ours(folder, left)
    )
    yield row(f"`engine.apply`, {options.ops:,} ops", api, "xDSL, `apply-pdl`", their_pass, 50)
    yield row(f"`rwr apply`, {options.ops:,} ops", mine.seconds, "xDSL, read to print", their_whole, 50)


def cold(folder, left):
    shutil.rmtree(os.environ["RWR_CACHE_DIR"], ignore_errors=True)
    return ours(folder, left).seconds


def many_rules(options):
    folder, left = workload(options, "many_rules", options.ops)
    first, mine, theirs = fastest(
        options.repeat, lambda: cold(folder, left), lambda: ours(folder, left), lambda: pdl(folder, left)
    )
    yield row(f"`rwr apply`, 1,000 rules, {options.ops:,} ops", mine.seconds, "`mlir-opt`", theirs.seconds, 2)
    yield "Compiling those 1,000 rules", f"{first - mine.seconds:.3f} s", "", "", "", "under 2 s"


def small(options):
    folder, left = workload(options, "identities", 100)
    first, mine, theirs = fastest(
        4 * options.repeat, lambda: cold(folder, left), lambda: ours(folder, left), lambda: pdl(folder, left)
    )
    yield row("`rwr apply`, 100 ops", mine.seconds, "`mlir-opt`", theirs.seconds, 0.25)
    yield "The same, after editing the rules", f"{first:.3f} s", "", "", "", "under 0.3 s"


def jax(options):
    export = options.export or options.folder / "jax"
    if not options.export:
        command(sys.executable, SHARED / "bench" / "jax_models.py", export, "--layers", 96)
    for suffix, title in (("mlir", "Read and print the JAX export"), ("loc.mlir", "The same, with locations")):
        path = export / f"transformer_train.{suffix}"
        (mine,), (theirs,) = fastest(
            options.repeat, lambda p=path: worker("round_trip", p), lambda p=path: worker("jaxlib_round_trip", p)
        )
        yield row(title, mine, "jaxlib", theirs, 1)
    if options.upstream_python:
        path = export / "transformer_train.mlir"
        (mine, _), (theirs,) = fastest(
            options.repeat,
            lambda: worker("apply", "stablehlo_simplify", path),
            lambda: worker("upstream_simplify", path, python=options.upstream_python),
        )
        yield row("`stablehlo_simplify` on the export", mine, "jaxlib 0.5.0, simplifier and `cse`", theirs, 0.25)


def passes(options):
    from tests.benchmarks import pass_inputs

    flags = {
        "detensorize": ["--pass-pipeline=builtin.module(func.func(linalg-detensorize{aggressive-mode}))"],
        "tosa_make_broadcastable": ["--tosa-make-broadcastable", "--mlir-very-unsafe-disable-verifier-on-parsing"],
    }
    for name in flags:
        path, output = options.folder / f"{name}.mlir", options.folder / "out.mlir"
        path.write_text(getattr(pass_inputs, name)(options.ops))
        mine, theirs = fastest(
            options.repeat,
            lambda n=name, p=path, o=output: command(RWR, "apply", "-r", n, p, "-o", o),
            lambda n=name, p=path, o=output: command(MLIR_OPT, *flags[n], p, "-o", o),
        )
        yield row(
            f"`rwr apply -r {name}`, {options.ops:,} ops", mine.seconds, "`mlir-opt`, C++ pass", theirs.seconds, 0.5
        )


GROUPS = {group.__name__: group for group in (identities, million, xdsl, many_rules, small, jax, passes)}
