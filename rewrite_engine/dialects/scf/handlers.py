"""Runs structured control flow."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Sequence

import numpy as np

from rewrite_engine.dialects.tensor.kernels import write_slice
from rewrite_engine.interpreter.control import run_if, run_region
from rewrite_engine.interpreter.machine import Attrs, Frame, Handler, Values
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.numerics.arrays import format_of
from rewrite_engine.numerics.calls import Undefined
from rewrite_engine.numerics.formats import Array, read, wrap
from rewrite_engine.numerics.layout import mixed
from rewrite_engine.numerics.marks import alike, settled


def _scf_while(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    while True:
        condition, *values = frame.run(op.regions[0], values)
        if not frame.definite(condition):
            return values
        values = frame.run(op.regions[1], values)


def ranges(frame: Frame, starts: Sequence[int], stops: Sequence[int], steps: Sequence[int]) -> list[range]:
    if min(steps, default=1) <= 0:
        raise Undefined("the step is not positive")
    bounds = list(zip(starts, stops, steps, strict=True))
    trips = [max(-((start - stop) // step), 0) for start, stop, step in bounds]
    counts = list(itertools.accumulate(trips, operator.mul, initial=1))
    if not counts[-1]:
        # Its cost is that of a nest of loops, whose outer ones run though an inner one is empty.
        frame.machine.spend(max(counts) - 1)
        return [range(0)]
    frame.machine.foresee(counts[-1])
    return [range(*bound) for bound in bounds]


def _for(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    format, signed = format_of(op.operands[0].type), not attrs.get("unsignedCmp")
    bounds = [[int(read(frame.definite(bound), format, signed))] for bound in values[:3]]
    indices, carried = ranges(frame, *bounds)[0], values[3:]
    if indices and (indices[-1] + indices.step) >> (format.width - signed) > 0:
        raise Undefined("the induction variable overflows at its last step")
    for index in indices:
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
    for point in itertools.product(*ranges(frame, bounds[:rank], bounds[rank : 2 * rank], bounds[2 * rank :])):
        terms = frame.run(op.regions[0], [np.int64(index) for index in point])
        reductions = zip(_terminator(op).regions, totals, terms, strict=True)
        totals = [frame.run(region, [total, term])[0] for region, total, term in reductions]
    return totals


def _forall(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    count = len(values) - len(op.results)
    dynamic = iter(frame.integers(values[:count]))
    bounds = [mixed(attrs[name], dynamic) for name in ("staticLowerBound", "staticUpperBound", "staticStep")]
    shared = op.regions[0].blocks[0].arguments[len(bounds[0]) :]
    outputs: dict[Value, Array] = {
        argument: np.array(value) for argument, value in zip(shared, values[count:], strict=True)
    }
    for point in itertools.product(*ranges(frame, *bounds)):
        frame.run(op.regions[0], [*map(np.int64, point), *values[count:]])
        for insert in _terminator(op).children():
            source, _, *rest = (frame.values[value] for value in insert.operands)
            target = insert.operands[1]
            source, outputs[target] = alike([source, outputs[target]])
            write_slice(frame.machine.attrs(insert), source, outputs[target], frame.integers(rest))
    return [settled(output) for output in outputs.values()]


HANDLERS: dict[str, Handler] = {
    "execute_region": run_region,
    "for": _for,
    "forall": _forall,
    "if": run_if,
    "index_switch": _index_switch,
    "parallel": _parallel,
    "while": _scf_while,
}
