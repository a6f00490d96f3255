"""Runs one kernel, carrying poison and free signs from its operands to its results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from rewrite_engine.numerics.calls import Call, Hazard, Kernel, Undefined
from rewrite_engine.numerics.extents import compatible
from rewrite_engine.numerics.formats import Array, Shape, Unsupported
from rewrite_engine.numerics.marks import FIRST_CAUSE, FREE_SIGN, MARK, alike, join, settled, split


def apply(kernel: Kernel, call: Call, operands: Sequence[Array], judge: Callable[[Hazard], int]) -> list[Array]:
    """The results of a kernel. `judge` gives the mark for a hazard's elements, or raises."""
    for operand in operands:
        if operand.dtype.names:
            return _apply_marked(kernel, call, operands, judge)
    if "nsz" in call.flags:
        return _apply_marked(kernel, call, operands, judge)
    results = _run(kernel, call, operands)
    return _mark(results, call.hazards, np.zeros((), MARK), judge) if call.hazards else results


def check_shapes(kernel: Kernel, call: Call, operands: Sequence[Shape], results: Sequence[Shape]) -> None:
    """Check at run time what dynamic sizes hid from the verifier."""
    if kernel.elementwise and not kernel.broadcasts:
        shapes = list(dict.fromkeys(shape for shape in operands if shape))
        if len(shapes) > 1:
            raise Undefined(f"its operands have different shapes, {list(shapes[0])} and {list(shapes[1])}")
    for shape, declared in zip(results, call.shapes, strict=True):
        if shape != declared and not compatible(shape, declared):
            raise Undefined(f"its result has the shape {list(shape)}, which its type rules out")


def _run(kernel: Kernel, call: Call, operands: Sequence[Array]) -> list[Array]:
    call.hazards = []
    # Arithmetic on 0-d arrays of Python integers gives bare integers, so those run as vectors.
    vectors = call.wide and kernel.elementwise
    lifted = vectors and not any(operand.ndim for operand in operands)
    try:
        found = kernel.run(call, *(map(np.atleast_1d, operands) if vectors else operands))
    except TypeError:
        # Verifiers let some ops through on element types that NumPy, like their specification, has no meaning for.
        raise Unsupported("it has no meaning for these element types") from None
    results = [np.asarray(result) for result in found] if type(found) is tuple else [np.asarray(found)]
    if lifted:
        call.hazards = [hazard._replace(where=hazard.where.reshape(())) for hazard in call.hazards]
        return [result.reshape(()) for result in results]
    return results


def _apply_marked(kernel: Kernel, call: Call, operands: Sequence[Array], judge: Callable[[Hazard], int]) -> list[Array]:
    data = [split(operand)[0] for operand in operands]
    marks = [split(operand)[1] for operand in operands]
    if kernel.moved:
        data[kernel.moved] = alike(operands[kernel.moved])
        del marks[kernel.moved]
    elif kernel.measures or kernel.overwrites:
        del marks[0 if kernel.measures else -1]
    inherited = [mark if kernel.elementwise else mark.max(initial=0) for mark in marks if mark is not None]
    mark = reduce(np.maximum, inherited, np.zeros((), MARK))
    results = _run(kernel, call, data)
    hazards = call.hazards
    if kernel.elementwise and not kernel.moved:
        free = _free_signs(kernel, call, data, marks, results[0])
        mark = np.where(mark >= FIRST_CAUSE, mark, free.astype(MARK))
    return _mark(results, hazards, mark, judge)


def _free_signs(
    kernel: Kernel, call: Call, data: Sequence[Array], marks: Sequence[Array | None], result: Array
) -> Array:
    """Where the result depends on the sign of a zero that `nsz`, here or earlier, has left open."""
    nsz = "nsz" in call.flags
    free = np.asarray(result == 0 if nsz and call.output.kind == "float" else False)
    for index, (operand, mark) in enumerate(zip(data, marks, strict=True)):
        if call.inputs[index].kind != "float":
            continue
        unsigned = (mark == FREE_SIGN) | (nsz & (operand == 0))
        if unsigned.any():
            other = _run(kernel, call, [*data[:index], np.where(unsigned, -operand, operand), *data[index + 1 :]])[0]
            free = free | ((other != result) & (result == result))
            if call.output.kind == "float":
                free = free | (np.signbit(other) != np.signbit(result))
    return free


def _mark(results: list[Array], hazards: list[Hazard], mark: Array, judge: Callable[[Hazard], int]) -> list[Array]:
    for hazard in hazards:
        where = hazard.where & (mark < FIRST_CAUSE)
        if where.any():
            mark = np.maximum(mark, where * MARK.type(judge(hazard._replace(where=where))))
    if not mark.any():
        return [settled(result) for result in results]
    return [join(data, mark if own is None else np.maximum(mark, own)) for data, own in map(split, results)]
