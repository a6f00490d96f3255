"""`rwr run`."""

from __future__ import annotations

import argparse
from typing import Any

import numpy as np

from rewrite_engine import engine
from rewrite_engine.cli.arrays import SUFFIXES, read_arrays
from rewrite_engine.cli.files import Files
from rewrite_engine.cli.options import add_opt, allow_intermixed
from rewrite_engine.diagnostics import Error, counted
from rewrite_engine.interpreter.machine import Limits
from rewrite_engine.interpreter.run import DEFAULT_LIMITS, Interpreter
from rewrite_engine.output import replacing

EXAMPLE = """\
rwr run model.mlir weights.npy tokens.npy -o logits.npy
rwr run kernels.mlir --entry softmax inputs.npz -o results.npz
rwr run gcd.mlir 12 18"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="MLIR text (default: standard input)")
    add("arguments", nargs="*", metavar="ARG", help="a .npy file, a .npz file of several, or JSON such as 3 or [1.5,2]")
    add("--entry", metavar="NAME", help="the function to run (default: main, or the only one)")
    add("-o", "--output", metavar="OUT", help="a .npy or .npz file for the results (default: print them)")
    for option, default, what in (
        ("--max-steps", DEFAULT_LIMITS.steps, "steps in the run"),
        ("--max-elements", DEFAULT_LIMITS.elements, "elements in one array"),
    ):
        add(option, type=int, default=default, metavar="N", help=f"the limit on {what} (default: %(default)s)")
    add_opt(parser)
    allow_intermixed(parser)


def _save(path: str, arrays: dict[str, Any]) -> None:
    if path.endswith(".npy") and len(arrays) != 1:
        raise Error(f"a .npy file holds one array, but the run gives {counted(len(arrays), 'array')}; use .npz")
    if any(array.dtype.hasobject for array in arrays.values()):
        raise Error("NumPy's files cannot hold integers of more than 64 bits")
    with replacing(path, "wb") as file:
        if path.endswith(".npy"):
            np.save(file, *arrays.values())
        else:
            np.savez(file, **arrays)


def run(arguments: argparse.Namespace) -> int:
    if arguments.output is not None and not arguments.output.endswith(SUFFIXES):
        arguments.usage_error("OUT must end in .npy or .npz")
    files = Files(arguments)
    files.reads(arguments.file, "the input")
    files.writes(arguments.output, "the output")
    inputs = read_arrays(arguments.arguments)
    module = engine.load_module(arguments.file, opt=arguments.opt)
    interpreter = Interpreter(module, Limits(arguments.max_steps, arguments.max_elements))
    results, written = interpreter.run(arguments.entry, inputs)
    if arguments.output is not None:
        named = {f"arr_{index}": array for index, array in enumerate(results)}
        _save(arguments.output, named | {f"arg_{index}": array for index, array in written.items()})
        return 0
    labelled = [("", array) for array in results] + [(f"argument {i} = ", array) for i, array in written.items()]
    for label, array in labelled:
        print(label + np.array2string(array, separator=", ", prefix=label, floatmode="unique", threshold=array.size))
    return 0
