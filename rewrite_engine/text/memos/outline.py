"""Ops and regions as plain data, by which the memos of the reader and printer tell which ops are alike."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, TypeAlias

from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.ops import NO_TYPE, Block, Op, Region, Value
from rewrite_engine.ir.trails import Trail
from rewrite_engine.ir.types import Type

# An op's name, attributes, result type if any, and operands by order of definition.
Step: TypeAlias = "tuple[str, OpAttributes, Type, tuple[int, ...]]"
# A block's argument types and ops.
Outline: TypeAlias = "tuple[tuple[Type, ...], tuple[Step, ...]]"
_MAX_OPS: Final = 16
_MAX_BLOCKS: Final = 16


def with_boundary(trail: Trail, region: Region) -> Trail | None:
    """Add all that an op's syntax and verifier see of a region, unless it has too many blocks.

    That is the types of each block's arguments, and its last op's name, attributes and operand types.
    """
    if len(region.blocks) > _MAX_BLOCKS:
        return None
    for block in region.blocks:
        trail = trail.then(True)
        for argument in block.arguments:
            trail = trail.then(argument.type)
        last = block.end.prev
        trail = trail.then(last.name).then(last.attrs)
        for value in last.operands:
            trail = trail.then(value.type)
    return trail.then(False)


def with_form(trail: Trail, op: Op) -> Trail | None:
    """Add the op's name, attributes and all that `with_types` does."""
    return with_types(trail.then(op.name).then(op.attrs), op)


def with_types(trail: Trail, op: Op) -> Trail | None:
    """Add the op's types, count of successors, and the boundaries of its regions, if they have them."""
    trail = trail.then(op.type)
    for value in op.operands:
        trail = trail.then(value.type)
    outputs = op.outputs
    if (outputs is None or len(outputs) == 0) and len(op.successors) == 0 and len(op.regions) == 0:
        return trail
    trail = trail.then(None)
    for _ in op.successors:
        trail = trail.then(None)
    if outputs is not None:
        for result in outputs:
            trail = trail.then(result.type)
    for region in op.regions:
        further = with_boundary(trail, region)
        if further is None:
            return None
        trail = further
    return trail


def outline(op: Op, located: bool) -> Outline | None:
    """The op's region, if it has just one: a short block that uses no outer value.

    If it is to be `located`, all in it must have the op's own location.
    """
    if len(op.regions) != 1 or len(op.regions[0].blocks) != 1:
        return None
    block = op.regions[0].blocks[0]
    places: dict[Value, int] = {}
    for argument in block.arguments:
        if located and argument.loc != op.loc:
            return None
        places[argument] = len(places)
    steps: list[Step] = []
    inner = block.end.next
    while inner is not block.end:
        if inner.regions or inner.successors or inner.outputs or len(steps) == _MAX_OPS:
            return None
        operands = tuple([places.get(value, -1) for value in inner.operands])
        if -1 in operands or (located and inner.loc != op.loc):
            return None
        steps.append((inner.name, inner.attrs, inner.type, operands))
        places[inner] = len(places)
        inner = inner.next
    return tuple([argument.type for argument in block.arguments]), tuple(steps)


def outlined_region(outline: Outline, labels: Iterator[str], pos: int) -> Region:
    block, region = Block(), Region()
    region.append(block)
    values: list[Value] = [block.add_argument(type, next(labels), pos) for type in outline[0]]
    for name, attrs, type, places in outline[1]:
        op = Op(name, [values[place] for place in places], attrs, type, "" if type is NO_TYPE else next(labels), pos)
        if type is NO_TYPE:
            op.outputs = ()
        block.append(op)
        values.append(op)
    return region
