"""How fast XLA runs programs after `stablehlo_optimize` and after `enzyme-ad`, and what the narrow sets cost in error.

    python -m tests.benchmarks.xla [--enzyme-python PYTHON] [--repeat N]

Both optimisers get the same text, and the same XLA runs what they give back.
"""

import argparse
import json
import statistics
import subprocess
import timeit

import jax
import numpy as np

from rewrite_engine import engine
from rewrite_engine.jax import rewrite, to_exported
from tests.benchmarks import naive
from tests.benchmarks.table import bench

# The passes that `enzyme_jax_ir` runs by default, on each text of a JSON list.
ENZYME = """
import json, sys
from enzyme_ad.jax import enzyme_call, full_optimization_pass_pipeline

passes = full_optimization_pass_pipeline() + ",tensor-empty-raise,drop-unsupported-attributes"
json.dump([enzyme_call.run_pass_pipeline([], text, passes)[1] for text in json.load(sys.stdin)], sys.stdout)
"""


def table(header, rows):
    for row in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("|", " | ".join(row), "|")
    print(flush=True)


def flattened(function, arguments):
    """The function on a flat list of arrays, so that every side pays alike for its call."""
    leaves, tree = jax.tree.flatten(arguments)
    return lambda *leaves: jax.tree.leaves(function(*tree.unflatten(leaves))), leaves


def fastest(functions, arguments, repeat):
    """The best time of each, taking turns."""
    runs = [lambda function=function: jax.block_until_ready(function(*arguments)) for function in functions]
    return np.min([[timeit.timeit(run, number=3) / 3 for run in runs] for _ in range(repeat)], axis=0)


def difference(found, expected):
    """The largest, as a share of the largest element."""
    found, expected = (np.concatenate([np.ravel(each) for each in side]) for side in (found, expected))
    return np.abs(found - expected).max() / np.abs(expected).max()


def after_enzyme(texts, python):
    done = subprocess.run(
        [python, "-c", ENZYME], input=json.dumps(texts), stdout=subprocess.PIPE, text=True, check=True
    )
    return [engine.parse_module(text) for text in json.loads(done.stdout)]


def compared(programs, options):
    """For each program: its name, the seconds and the ops of each side, and how far our results moved."""
    programs = [(name, *flattened(function, arguments)) for name, function, arguments in programs]
    texts = [jax.jit(function, keep_unused=True).lower(*arguments).as_text() for _, function, arguments in programs]
    peers = after_enzyme(texts, options.enzyme_python) if options.enzyme_python else [None] * len(texts)
    for (name, function, arguments), text, peer in zip(programs, texts, peers, strict=True):
        sides = [jax.jit(function), rewrite(function, "stablehlo_optimize")]
        modules = [engine.parse_module(text), engine.apply(engine.parse_module(text), "stablehlo_optimize").module]
        if peer:
            sides.append(jax.jit(to_exported(peer).call))
            modules.append(peer)
        expected, *found = (side(*arguments) for side in sides)
        errors = [difference(each, expected) for each in found]
        assert max(errors) < 1e-4, (name, errors)
        ops = [sum(1 for _ in module.walk()) for module in modules]
        yield f"`{name}`", fastest(sides, arguments, options.repeat), ops, errors[0]


def timed(seconds):
    return [f"{seconds[0] * 1000:.2f} ms", *(f"{seconds[0] / each:.2f}x" for each in seconds[1:])]


def speeds(programs, options, sides):
    results = list(compared(programs, options))
    plain, *others = map(statistics.geometric_mean, zip(*(result[1] for result in results), strict=True))
    rows = [[name, *timed(seconds)] for name, seconds, _, _ in results]
    table(["Program", "XLA", *sides], [*rows, ["**Geometric mean**", "", *(f"**{plain / x:.2f}x**" for x in others)]])


def models(networks, options, sides):
    results = list(compared(networks, options))
    table(["Model", "XLA", *sides], [[name, *timed(seconds)] for name, seconds, _, _ in results])
    rows = [[name, *(f"{count:,}" for count in ops), f"{error:.1g}"] for name, _, ops, error in results]
    table(["Model", "Ops", *sides, "Our difference"], rows)


def narrowed(networks):
    """The weights are constants here. They are random, so that none has an exact narrow form."""
    x, *layers = (np.float32(np.random.default_rng(seed).standard_normal((256, 256)) / 16) for seed in range(5))

    def dense(layers, x):
        for weights in layers:
            x = jax.nn.gelu(x @ weights)
        return x

    rows = []
    for name, function, (weights, inputs) in [("dense", dense, (layers, x)), *networks]:

        def model(x, function=function, weights=weights):
            return function(weights, x)

        sides = [jax.jit(model), rewrite(model, "stablehlo_bf16"), rewrite(model, "stablehlo_int8")]
        size, *sizes = (len(jax.export.export(side)(inputs).serialize()) for side in sides)
        expected, *found = (side(inputs) for side in sides)
        errors = [np.linalg.norm(each - expected) / np.linalg.norm(expected) for each in found]
        cells = [
            cell for new, error in zip(sizes, errors, strict=True) for cell in (f"{new / size:.0%}", f"{error:.2%}")
        ]
        rows.append([f"`{name}`", f"{size / 1000:,.0f} kB", *cells])
    table(["Model", "Size", "Size in bf16", "Error", "Size in int8", "Error"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--enzyme-python", help="a Python with enzyme-ad 0.0.16; without it, that column is left out")
    parser.add_argument("--repeat", type=int, default=50, help="how many turns each side gets")
    options = parser.parse_args()
    sides = ["`stablehlo_optimize`"] + ["`enzyme-ad`"] * bool(options.enzyme_python)
    networks = [each for each in bench("jax_models")["models"]() if each[0].startswith(("transformer", "resnet"))]
    speeds(bench("naive_programs")["programs"](), options, sides)
    speeds(naive.programs(), options, sides)
    models(networks, options, sides)
    narrowed([each for each in networks if not each[0].endswith("_train")])


if __name__ == "__main__":
    main()
