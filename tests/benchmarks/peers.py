"""The comparisons on JAX exports, and on rules that are also written in PDL. Each checks that the work was the same."""

import itertools
import random
import re
import shutil
import sys
from functools import partial

from tests.benchmarks import shapes
from tests.benchmarks.measure import MLIR_OPT, command, race, worker
from tests.benchmarks.table import attempt, bench, blank_row, require, timed_row
from tests.support import ROOT, SHARED

OPS = 100_000


def export(options, name):
    """The path of a JAX export, which is made unless an earlier run has left it."""
    folder = (options.inputs or options.folder) / f"jax-{options.scale}-{options.seed}"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    if not path.exists() and name == "model.mlir":
        ops = int(70_000 * options.scale)
        command(sys.executable, "-m", "tests.benchmarks.model", path, ops, options.seed, PYTHONPATH=ROOT)
    elif not path.exists() and name == "simulator.mlir":
        worker("export_simulator", path, python=options.upstream_python)
    elif not path.exists():
        command(sys.executable, SHARED / "bench" / "jax_models.py", folder, "--layers", int(96 * options.scale) or 1)
    return path


def simplify(options, name, target, work):
    if not options.upstream_python:
        yield blank_row(work, "missing: give --upstream-python")
        return
    path = export(options, name)
    outputs = {build: options.folder / f"ours{index}.mlir" for index, build in enumerate(options.builds)}
    for build in options.builds:
        build.warm("stablehlo_simplify")
    results = race(
        options,
        lambda: worker("upstream_simplify", path, python=options.upstream_python),
        lambda build: build.worker("simplify", "stablehlo_simplify", path, outputs[build]),
    )
    require(len({output.read_text() for output in outputs.values()}) == 1, "the two builds print different text")
    _, ops = worker("jaxlib_round_trip", outputs[options.builds[0]])
    evidence = f"{ops:,} ops left, the peer {results[0][1]:,}"
    require(ops <= results[0][1], evidence)
    yield timed_row(work, "jaxlib 0.5.0, simplifier and `cse`", [result[0] for result in results], target, evidence)


def model(options):
    work = f"Read, simplify and print a model of about {int(70_000 * options.scale):,} ops"
    yield from attempt(options, work, partial(simplify, options, "model.mlir", "1x"))
    work = "The same for a physics simulator, in which few ops are alike"
    yield from attempt(options, work, partial(simplify, options, "simulator.mlir", ""))


def round_trip(options, name, work):
    path = export(options, name)
    results = race(options, lambda: worker("jaxlib_round_trip", path), lambda build: build.worker("round_trip", path))
    seconds, counts = zip(*results, strict=True)
    require(len(set(counts)) == 1, f"the sides read {counts} ops")
    yield timed_row(work, "jaxlib", seconds, "2x", f"{counts[0]:,} ops each")


def no_two_alike(options, work):
    path, output = options.folder / "input.mlir", options.folder / "output.mlir"
    path.write_text(shapes.no_two_types_alike(int(20_000 * options.scale)))

    def checked(measured):
        require(output.read_text().count(" = ") == path.read_text().count(" = "), "ops were lost")
        return measured.seconds

    seconds = race(
        options,
        lambda: checked(command(MLIR_OPT, path, "-o", output)),
        lambda build: checked(build.rwr("apply", path, "-o", output)),
    )
    yield timed_row(work, "`mlir-opt`", seconds, "", f"{path.read_text().count(' = '):,} results each")


def text(options):
    for title, name in (
        ("a JAX export", "transformer_train.mlir"),
        ("that export with locations", "transformer_train.loc.mlir"),
        ("the model", "model.mlir"),
    ):
        yield from attempt(options, f"Read and print {title}", partial(round_trip, options, name))
    yield from attempt(options, "`rwr apply`, no rules, no two ops of one form", partial(no_two_alike, options))


def random_rules(seed):
    """Thirty rules of several shapes. Roots, inner ops and results are apart, so each source fires exactly one."""
    rng, names = random.Random(seed), bench("workloads")["ORDERED"]
    roots, inner = names[:4], names[4:]
    results = ["x", ("minui", "x", "z"), ("maxui", ("minui", "x", "y"), "z"), ("minsi", "y", ("maxsi", "x", "z"))]
    rules = {}
    for a, b, c in rng.sample(list(itertools.product(roots, inner, inner)), 30):
        left = rng.choice([(b, "x", "y"), (b, "y", "x"), (b, (rng.choice(inner), "x", "y"), "z")])
        rules[f"{a}_{b}_{c}"] = (a, left, rng.choice([(c, "x", "z"), (c, "z", "y")])), rng.choice(results)
    return rules


class Workload:
    """An input with its rules in both languages, and the number of arith ops that must remain."""

    def __init__(self, options, name, ops, functions=1):
        rules = random_rules(options.seed) if name == "random" else bench("workloads")["WORKLOADS"][name]
        self.folder = options.folder / f"{name}-{ops}-{functions}"
        self.rules, self.input, self.output = (self.folder / x for x in ("rules.rwr", "input.mlir", "output.mlir"))
        self.left = bench("workloads")["write"](self.folder, rules, ops, options.seed, functions)
        self.evidence = f"{self.left:,} ops left by each"
        for build in options.builds:
            build.warm(self.rules)

    def checked(self, result, found=None):
        found = self.output.read_text().count(" = arith.") if found is None else found
        require(found == self.left, f"one side left {found:,} ops, not {self.left:,}")
        return result

    def ours(self, build, watched=False):
        return self.checked(build.rwr("apply", "-r", self.rules, self.input, "-o", self.output, watched=watched))

    def our_pass(self, build):
        return self.checked(*build.worker("apply", self.rules, self.input))

    def theirs(self):
        flags = "--test-pdl-bytecode-pass", "--verify-each=0", "--mlir-timing"
        return self.checked(command(MLIR_OPT, self.folder / "peer.mlir", *flags, "-o", self.output))

    def their_pass(self):
        timing = r"([\d.]+) \([ \d.]+%\)  \S+ namespace\)::TestPDLByteCodePass"
        return float(re.search(timing, self.theirs().printed)[1])


def in_process(options, arguments, work):
    load = Workload(options, *arguments)
    yield timed_row(work, "`mlir-opt`, PDL pass", race(options, load.their_pass, load.our_pass), "2x", load.evidence)


def whole(options, arguments, work):
    load = Workload(options, *arguments)
    seconds = [result.seconds for result in race(options, load.theirs, load.ours)]
    yield timed_row(work, "`mlir-opt`", seconds, "2x", load.evidence)


def workloads(options):
    ops = int(OPS * options.scale)
    for name, rules, functions in (
        ("identities", "10 identities", 1),
        ("identities", "10 identities", ops // 100),
        ("random", "30 random rules", ops // 1000 or 1),
        ("many_rules", "1,000 rules", 1),
    ):
        size = f"{rules}, {ops:,} ops in {functions:,} function{'s' * (functions > 1)}"
        yield from attempt(options, f"`engine.apply`, {size}", partial(in_process, options, (name, ops, functions)))
        yield from attempt(options, f"`rwr apply`, {size}", partial(whole, options, (name, ops, functions)))


def peak(options, arguments, work):
    load = Workload(options, *arguments)
    results = race(options, load.theirs, load.ours, repeat=1)
    theirs, ours = results[0], [load.ours(build, watched=True) for build in options.builds]
    cells = [x for each in ours for x in (f"{each.megabytes:.0f} MB", f"{each.megabytes / theirs.megabytes:.2f} of it")]
    yield work, "`mlir-opt`", f"{theirs.megabytes:.0f} MB", *cells, "1 of it", load.evidence
    yield timed_row("The time of that run", "`mlir-opt`", [each.seconds for each in results], "2x", load.evidence)


def memory(options):
    ops = int(10 * OPS * options.scale)
    for functions in 1, ops // 100:
        work = f"Peak memory, {ops:,} ops in {functions:,} function{'s' * (functions > 1)}"
        yield from attempt(options, work, partial(peak, options, ("identities", ops, functions)))


def start_up(options, work):
    load = Workload(options, "identities", 100)

    def cold(build):
        shutil.rmtree(build.cache)
        return load.ours(build)

    for title, ours, target in (work, load.ours, "45 ms"), ("The same, after editing the rules", cold, ""):
        seconds = [result.seconds for result in race(options, load.theirs, ours, 5 * options.repeat)]
        yield timed_row(title, "`mlir-opt`", seconds, target, load.evidence)


def small(options):
    yield from attempt(options, "`rwr apply`, 100 ops", partial(start_up, options))


def xdsl(options):
    load = Workload(options, "identities", int(OPS * options.scale))
    their_pass, found, their_whole = worker("xdsl", load.folder / "rules.pdl.mlir", load.input)
    load.checked(None, found)
    yield timed_row("`engine.apply`", "xDSL, `apply-pdl`", race(options, lambda: their_pass, load.our_pass), "", "")
    seconds = race(options, lambda: their_whole, lambda build: load.ours(build).seconds)
    yield timed_row("`rwr apply`", "xDSL, read to print", seconds, "", "")


GROUPS = {group.__name__: group for group in (model, text, workloads, memory, small)}
