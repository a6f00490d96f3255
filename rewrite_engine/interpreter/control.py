"""Calls, branches and structured control flow."""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Sequence

import numpy as np

from rewrite_engine.interpreter.buffers import MemRef, allocate
from rewrite_engine.interpreter.errors import CheckFailed
from rewrite_engine.interpreter.machine import Attrs, Frame, Handler, Values
from rewrite_engine.ir.dense import DenseAttr
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.types import MemRefType
from rewrite_engine.semantics.arrays import declared_shape, format_of
from rewrite_engine.semantics.formats import Unsupported, read, wrap
from rewrite_engine.semantics.kernels.calls import TooLarge, Undefined
from rewrite_engine.semantics.kernels.layout import mixed
from rewrite_engine.semantics.kernels.tensor import write_slice
from rewrite_engine.semantics.marks import alike, join, settled, split
from rewrite_engine.semantics.types.extents import compatible

# Python frames that one call may take, with a few regions open around it.
FRAMES_PER_CALL = 24


def call(frame: Frame, user: Op, name: str, arguments: Values) -> Values:
    machine = frame.machine
    function = machine.symbol(user, name)
    if not (function.regions and function.regions[0].blocks):
        raise Unsupported(f"@{name} has no body")
    if machine.depth >= machine.limits.calls:
        raise TooLarge(f"calls are nested past the limit of {machine.limits.calls:,}")
    machine.depth += 1
    python_limit = sys.getrecursionlimit()
    deep = machine.depth > 8
    if deep:
        sys.setrecursionlimit(python_limit + FRAMES_PER_CALL)
    try:
        return Frame(machine, frame.in_lanes).run(function.regions[0], arguments)
    finally:
        machine.depth -= 1
        if deep:
            sys.setrecursionlimit(python_limit)


def _cast(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    """An unrealized cast keeps the bits. It may change signedness, or go between a tensor and a memref."""
    if len(values) != 1 or op.outputs is not None:
        raise Unsupported("it must cast one value to one value")
    value, source, target = values[0], format_of(op.operands[0].type), format_of(op.type)
    if source != target and not (source.integral and target.integral and source.width == target.width):
        raise Unsupported(f"{op.operands[0].type} and {op.type} have different elements")
    if not compatible(value.shape, declared_shape(op.type)):
        raise Undefined(f"a value of shape {list(value.shape)} is not a {op.type}")
    if isinstance(value, MemRef) and isinstance(op.type, MemRefType):
        return [value.retyped(target)]
    data, marks = split(value.read() if isinstance(value, MemRef) else value)
    array = join(data if source == target else wrap(data, target), marks)
    return [allocate(frame.machine, op.type, array) if isinstance(op.type, MemRefType) else array]


def _assert(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    if not frame.definite(values[0]):
        raise CheckFailed(f"'{op.name}' failed: {attrs['msg']}", frame.machine.span(op))
    return ()


def _branch_on(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    count = len(op.successors[0].arguments)
    if frame.definite(values[0]):
        return op.successors[0], values[1 : 1 + count]
    return op.successors[1], values[1 + count :]


def _switch(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    cases = op.attrs.all.get("case_values")
    matches = frame.machine.constant(cases) == frame.definite(values[0]) if isinstance(cases, DenseAttr) else []
    chosen = next((position + 1 for position, match in enumerate(matches) if match), 0)
    start = 1 + sum(len(block.arguments) for block in op.successors[:chosen])
    return op.successors[chosen], values[start:]


def run_if(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    region = op.regions[0 if frame.definite(values[0]).item() else 1]
    return frame.run(region, values[1:]) if region.blocks else ()


def run_while(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    """The loop of StableHLO and TOSA, whose first region yields only the condition."""
    while frame.definite(frame.run(op.regions[0], values)[0]).item():
        values = frame.run(op.regions[1], values)
    return values


def _scf_while(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    while True:
        condition, *values = frame.run(op.regions[0], values)
        if not frame.definite(condition):
            return values
        values = frame.run(op.regions[1], values)


def _ranges(frame: Frame, starts: Sequence[int], stops: Sequence[int], steps: Sequence[int]) -> list[range]:
    if min(steps, default=1) <= 0:
        raise Undefined("the step is not positive")
    bounds = list(zip(starts, stops, steps, strict=True))
    count = math.prod(max(-((start - stop) // step), 0) for start, stop, step in bounds)
    frame.machine.foresee(count)
    return [range(*bound) for bound in bounds] if count else [range(0)]


def _for(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    format, signed = format_of(op.operands[0].type), not attrs.get("unsignedCmp")
    bounds = [[int(read(frame.definite(bound), format, signed))] for bound in values[:3]]
    carried = values[3:]
    for index in _ranges(frame, *bounds)[0]:
        carried = frame.run(op.regions[0], [wrap(index, format), *carried])
    return carried


def _index_switch(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    (key,), cases = frame.integers(values), attrs["cases"]
    return frame.run(op.regions[cases.index(key) + 1 if key in cases else 0])


def _terminator(op: Op) -> Op:
    last = op.regions[0].blocks[0].last
    assert last
    return last


def _parallel(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    rank = len(op.regions[0].blocks[0].arguments)
    bounds, totals = frame.integers(values[: 3 * rank]), values[3 * rank :]
    for point in itertools.product(*_ranges(frame, bounds[:rank], bounds[rank : 2 * rank], bounds[2 * rank :])):
        terms = frame.run(op.regions[0], [np.int64(index) for index in point])
        reductions = zip(_terminator(op).regions, totals, terms, strict=True)
        totals = [frame.run(region, [total, term])[0] for region, total, term in reductions]
    return totals


def _forall(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    count = len(values) - len(op.results)
    dynamic = iter(frame.integers(values[:count]))
    bounds = [mixed(attrs[name], dynamic) for name in ("staticLowerBound", "staticUpperBound", "staticStep")]
    shared = op.regions[0].blocks[0].arguments[len(bounds[0]) :]
    outputs = {argument: np.array(value) for argument, value in zip(shared, values[count:], strict=True)}
    for point in itertools.product(*_ranges(frame, *bounds)):
        frame.run(op.regions[0], [*map(np.int64, point), *values[count:]])
        for insert in _terminator(op).children():
            source, _, *rest = (frame.values[value] for value in insert.operands)
            target = insert.operands[1]
            source, outputs[target] = alike([source, outputs[target]])  # type: ignore[index]
            write_slice(frame.machine.attrs(insert), source, outputs[target], frame.integers(rest))  # type: ignore[index]
    return [settled(output) for output in outputs.values()]


def run_region(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    return frame.run(op.regions[0])


HANDLERS: dict[str, Handler] = {
    "builtin.unrealized_conversion_cast": _cast,
    "cf.assert": _assert,
    "cf.br": lambda frame, op, attrs, values: (op.successors[0], values),
    "cf.cond_br": _branch_on,
    "cf.switch": _switch,
    "func.call": lambda frame, op, attrs, values: call(frame, op, attrs["callee"], values),
    "func.call_indirect": lambda frame, op, attrs, values: call(frame, op, values[0], values[1:]),
    "func.constant": lambda frame, op, attrs, values: [attrs["value"]],
    "scf.execute_region": run_region,
    "scf.for": _for,
    "scf.forall": _forall,
    "scf.if": run_if,
    "scf.index_switch": _index_switch,
    "scf.parallel": _parallel,
    "scf.while": _scf_while,
    "tosa.cond_if": run_if,
    "tosa.while_loop": run_while,
}
