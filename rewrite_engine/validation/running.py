"""Runs a function once, and names what it gives."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from rewrite_engine.interpreter.run import Elements, Interpreter
from rewrite_engine.ir.bulk import BulkWork
from rewrite_engine.numerics.formats import Array
from rewrite_engine.numerics.marks import FREE_SIGN
from rewrite_engine.validation.standins import Script, StandIn


class Run(NamedTuple):
    """In a batch, each array has a row for each run, and `undefined` says which are."""

    outputs: dict[str, Elements]
    undefined: Array | None


def run(interpreter: Interpreter, entry: str, inputs: Sequence[Array], batched: bool, script: Script) -> Run:
    """A NaN that an op computes may have any sign and payload. Whatever changes with those is marked as free."""
    machine = interpreter.machine
    machine.read_nan_bits = False
    found = _once(interpreter, entry, inputs, batched, script)
    try:
        for form in ("usual", "least", "greatest", "negated") if machine.read_nan_bits else ():
            machine.nan_form = form
            for name, other in _once(interpreter, entry, inputs, batched, script).outputs.items():
                if name in found.outputs and found.outputs[name].data.shape == other.data.shape:
                    found.outputs[name] = _either(found.outputs[name], other)
    finally:
        machine.nan_form = None
    return found


def _once(interpreter: Interpreter, entry: str, inputs: Sequence[Array], batched: bool, script: Script) -> Run:
    stand_in = StandIn(script)
    interpreter.machine.stand_in = None if batched else stand_in
    memory: dict[int, Elements] = {}
    undefined = None
    # A user's own function may be large.
    with BulkWork() if interpreter.machine.lenient else nullcontext():
        if batched:
            results, undefined = interpreter.evaluate_batch(entry, inputs)
        else:
            results, memory, _ = interpreter.evaluate(entry, inputs)
    outputs = stand_in.outputs() | {f"result {index}": elements for index, elements in enumerate(results)}
    return Run(outputs | {f"argument {index}": elements for index, elements in memory.items()}, undefined)


def _either(first: Elements, second: Elements) -> Elements:
    a, b = first.data, second.data
    with np.errstate(all="ignore"):
        differs = (a != b) | (a.dtype.kind in "fV" and np.signbit(a) != np.signbit(b))
        differs = differs & ((a == a) | (b == b))
        # A free zero can only be a zero, so the other value stands for both.
        data = np.where(differs & (a == 0), b, a)
    return Elements(data, np.maximum(np.maximum(first.marks, second.marks), differs * FREE_SIGN))
