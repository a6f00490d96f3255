"""Runs a region of scalar code on whole arrays, where that gives the same as running it once for each element."""

from __future__ import annotations

import math

import numpy as np

from rewrite_engine.interpreter.machine import Frame, Machine, Values
from rewrite_engine.ir.ops import Op, Region, Value
from rewrite_engine.ir.types import MemRefType, TupleType
from rewrite_engine.numerics.arrays import declared_shape, dtype_of, format_of
from rewrite_engine.numerics.calls import find_kernel
from rewrite_engine.numerics.formats import Array, Shape
from rewrite_engine.numerics.marks import assigned


def is_lanewise(machine: Machine, region: Region, rank: int = 0) -> bool:
    """Whether the region's arguments, all of this rank, may have more dimensions in front."""
    key = (region, rank)
    if key not in machine.lanewise:
        # A function that calls itself finds this first answer.
        machine.lanewise[key] = False
        machine.lanewise[key] = len(region.blocks) == 1 and _check(machine, region, rank, set())
    return machine.lanewise[key]


def _has_rank(value: Value, rank: int) -> bool:
    shape = declared_shape(value.type)
    return shape is not None and len(shape) == rank and not isinstance(value.type, MemRefType | TupleType)


def _check(machine: Machine, region: Region, rank: int, varying: set[Value]) -> bool:
    for block in region.blocks:
        varying.update(block.arguments)
        if not all(_has_rank(argument, rank) for argument in block.arguments):
            return False
        for op in block:
            definition, kernel = machine.module.registry.get(op.name), find_kernel(machine.module.registry, op.name)
            if definition is None or definition.closed or op.successors:
                return False
            if definition.terminator or definition.constant:
                continue
            if kernel and op.outputs != () and varying.isdisjoint(op.operands):
                continue
            if not all(_has_rank(result, rank) for result in op.results):
                return False
            elementwise = kernel and kernel.elementwise and not machine.attrs(op).get("broadcast_dimensions")
            if not (elementwise or (rank == 0 and _is_scalar_code(machine, op, varying))):
                return False
            varying.update(op.results)
    return True


def _is_scalar_code(machine: Machine, op: Op, varying: set[Value]) -> bool:
    """Whether the op runs in lanes: its dialect's `handlers.py` names it in `LANEWISE`, and its code does too."""
    registry = machine.module.registry
    dialect, _, name = registry.meaning(op.name).partition(".")
    if name not in getattr(registry.part(dialect, "handlers"), "LANEWISE", ()):
        return False
    if callee := machine.attrs(op).get("callee"):
        return is_lanewise(machine, machine.symbol(op, callee).regions[0])
    return all(_check(machine, region, 0, varying) for region in op.regions)


def run_lanes(frame: Frame, region: Region, arguments: Values, lanes: int) -> list[Array]:
    """Run a lanewise region once. Its results broadcast to the shape of the lanes."""
    machine = frame.machine
    machine.spend_on(lanes * machine.plan(region.blocks[0]).cost)
    outer, frame.in_lanes = frame.in_lanes, True
    results = frame.run(region, arguments)
    frame.in_lanes = outer
    return results


def map_region(frame: Frame, region: Region, arguments: Values, shape: Shape) -> list[Array]:
    """What the region yields for each element of `arguments`, which broadcast to `shape`."""
    size = math.prod(shape)
    if size and is_lanewise(frame.machine, region):
        found = run_lanes(frame, region, arguments, size)
        return [x if x.shape == shape else np.broadcast_to(x, shape) for x in found]
    frame.machine.foresee(size)
    arguments = [np.broadcast_to(argument, shape) for argument in arguments]
    results = [np.zeros(shape, dtype_of(value.type)) for value in yielded(region)]
    for index in np.ndindex(shape):
        found = frame.run(region, [argument[(*index, ...)] for argument in arguments])
        results = [assigned(result, index, element) for result, element in zip(results, found, strict=True)]
    return results


def yielded(region: Region) -> list[Value]:
    return next((op.operands for block in region.blocks if (op := block.last) and not op.successors), [])


def accumulation(machine: Machine, region: Region, accumulator: Value, lane: int = 0) -> tuple[np.ufunc, Value] | None:
    """The ufunc and the term, when all that a region does with `accumulator` is to yield `ufunc(accumulator, term)`."""
    results = yielded(region)
    op = results[lane].producer if lane < len(results) else None
    if op is None or op.uses != 1 or accumulator.uses != 1 or accumulator not in op.operands:
        return None
    kernel, attrs, format = (
        find_kernel(machine.module.registry, op.name),
        machine.attrs(op),
        format_of(accumulator.type),
    )
    if kernel is None or kernel.reduces is None or format.kind == "complex":
        return None
    if {*(attrs.get("overflowFlags") or ()), *(attrs.get("fastmath") or ())} - {"none"}:
        return None
    bitwise = kernel.reduces in (np.bitwise_and, np.bitwise_or, np.bitwise_xor)
    if format.integral and not bitwise and format.width not in (8, 16, 32, 64):
        return None
    return kernel.reduces, op.operands[op.operands[0] is accumulator]
