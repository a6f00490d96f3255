"""Small regions as plain data, so that the memos of the reader and printer can cover ops whose syntax implies one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from rewrite_engine.ir.attributes import OpAttributes
from rewrite_engine.ir.ops import Block, Op, Region, Value
from rewrite_engine.ir.types import Type

# The argument types, then each op's name, attributes, result type if any, and operands by order of definition.
Outline: TypeAlias = "tuple[tuple[Type, ...], tuple[tuple[str, OpAttributes, Type | None, tuple[int, ...]], ...]]"
_MAX_OPS = 16


def outline(op: Op) -> Outline | None:
    """The op's region, if it has just one: a short block that uses no outer value and has no locations of its own."""
    if len(op.regions) != 1 or len(op.regions[0].blocks) != 1:
        return None
    block, pos = op.regions[0].blocks[0], op.pos
    places: dict[Value, int] = {a: place for place, a in enumerate(block.arguments) if a.loc == pos}
    if len(places) != len(block.arguments):
        return None
    steps = []
    inner = block.end.next
    while inner is not block.end:
        if inner.regions or inner.successors or inner.outputs or inner.loc != pos or len(steps) == _MAX_OPS:
            return None
        try:
            steps.append((inner.name, inner.attrs, inner.type, tuple([places[value] for value in inner.operands])))
        except KeyError:
            return None
        places[inner] = len(places)
        inner = inner.next
    return tuple([argument.type for argument in block.arguments]), tuple(steps)


def outlined_region(outline: Outline, labels: Iterator[str], pos: int) -> Region:
    block = Block()
    values: list[Value] = [block.add_argument(type, next(labels), pos) for type in outline[0]]
    for name, attrs, type, places in outline[1]:
        operands = [values[place] for place in places]
        op = (
            Op(name, operands, attrs, type, next(labels), pos)
            if type
            else Op.create(name, operands, attrs, (), (), pos)
        )
        block.append(op)
        values.append(op)
    return Region([block])
