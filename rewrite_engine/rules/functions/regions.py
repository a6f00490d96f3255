"""Regions, and following values back to what they are computed from."""

from __future__ import annotations

from itertools import islice
from typing import TypeAlias

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Argument, Block, Op, Region, Value
from rewrite_engine.rules.functions.types import type_of
from rewrite_engine.rules.runtime.dependence import inputs_of
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.questions import ANYTHING, FOUND, INSIDE, KEPT, LINKS, OP, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Declined, Items, as_op, describe, spread

# A list of values, one value, the results of an op, or none.
Values: TypeAlias = Items | Value | None


def _region(region: Region) -> Region:
    if not isinstance(region, Region):
        raise Invalid(f"expected a region, not {describe(region)}")
    return region


def _only_block(region: Region) -> tuple[Block, Op]:
    if len(_region(region).blocks) != 1 or (last := region.blocks[0].last) is None:
        raise Declined("the region does not have exactly one block")
    return region.blocks[0], last


@reads(LINKS)
def arguments(read: Reader, region: Region) -> tuple[Value, ...]:
    """The arguments of a region's first block."""
    return tuple(region.blocks[0].arguments) if _region(region).blocks else ()


@reads(OP)
def yielded(read: Reader, region: Region) -> tuple[Value, ...]:
    """The operands of the terminator of a one-block region."""
    return tuple(_only_block(region)[1].operands)


def inline(new: Draft, region: Region, arguments: Values, swaps: Items = ()) -> tuple[Value, ...]:
    """Copies the ops of a one-block region to here, with these arguments. Gives its terminator's operands.

    For each `[old, new]` in `swaps`, the copies use `new` in place of the result `old` of one of the region's ops.
    """
    for pair in swaps:
        if not isinstance(pair, tuple) or len(pair) != 2 or type_of(pair[0]) is not type_of(pair[1]):
            raise Invalid(f"a swap is two values of one type, not {describe(pair)}")
    return new.inline(_region(region), spread(arguments), dict(swaps))


@reads(OP | INSIDE)
def ops_named(read: Reader, op: Value, name: str) -> tuple[Op, ...]:
    """The ops of this name that are nested in an op, at any depth and in the order of the text."""
    return tuple([inner for inner in as_op(op).nested() if inner.name == name and inner is not op.producer])


def empty_region(new: Draft) -> Region:
    """A new region without blocks."""
    return Region()


@reads(FOUND | KEPT)
def ops_inside(read: Reader, op: Value, limit: int) -> tuple[Op, ...]:
    """The ops nested in an op, at any depth and in the order of the text, but no more than `limit`."""
    return tuple(islice(as_op(op).walk(), 1, max(limit, 0) + 1))


@reads(FOUND)
def ops_between(read: Reader, inputs: Values, value: Value) -> tuple[Op, ...]:
    """The ops that compute the value from these inputs, each after its operands.

    It declines if the value also depends on another block argument, or on an op that has effects.
    """
    stops = set(spread(inputs))
    done: dict[Op, None] = {}
    entered: set[Op] = set()
    stack = [value]
    while stack:
        op = None if stack[-1] in stops else as_op(stack[-1])
        if op is None or op in entered:
            stack.pop()
            done |= {op: None} if op else {}
            continue
        if read.registry.effect(op) != "pure":
            raise Declined("{} has effects", op)
        entered.add(op)
        stack += reversed(inputs_of(op))
    return tuple(done)


def recompute(new: Draft, value: Value, inputs: Values, replacements: Values) -> Value:
    """Builds the value again, by copying the `ops_between` the inputs and it, with other values for the inputs."""
    old, given = spread(inputs), spread(replacements)
    if [item.type for item in old] != [item.type for item in given]:
        raise Invalid(f"{describe(given)} do not have the types of {describe(old)}")
    new.read.spoil()
    ops = list(new.read.ask(ops_between, (old, value)))
    copy: Value = new.copy(ops, dict(zip(old, given, strict=True))).mapping[value]
    return copy


@reads(ANYTHING)
def arguments_read(read: Reader, region: Region, positions: Items, carried: Data = False) -> tuple[int, ...]:
    """Which arguments of a one-block region it needs for its effects and for what it yields at these positions.

    With `carried`, what it yields comes back as its arguments, as in a loop, so needing one means needing the other.
    Where there are more arguments, as in a reduction, the positions start again.
    """
    block, last = _only_block(region)
    stack = [last.operands[position] for position in positions]
    stack += [value for op in list(block)[:-1] if read.registry.effect(op) != "pure" for value in inputs_of(op)]
    needed: set[Value] = set()
    while stack:
        value = stack.pop()
        source = value.producer or value
        if source in needed or not isinstance(source, (Op, Argument)) or source.block is not block:
            continue
        needed.add(source)
        if isinstance(source, Op):
            stack += inputs_of(source)
        elif carried and last.operands:
            stack.append(last.operands[source.index % len(last.operands)])
    return tuple([argument.index for argument in block.arguments if argument in needed])


def named_after(new: Draft, values: Items, region: Region) -> Region:
    """A new region, whose arguments take the names of these arguments of the root's regions."""
    block, _ = _only_block(region)
    new.read.spoil()
    own = {argument for each in new.read.root.blocks() for argument in each.arguments}
    if hasattr(region, "parent") or len(values) != len(block.arguments) or not own.issuperset(values):
        raise Invalid("expected a new region, and an argument of the root's regions for each of its own")
    for argument, value in zip(block.arguments, values, strict=True):
        argument.label = value.label
    return region
