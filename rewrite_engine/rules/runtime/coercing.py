"""Taking rules' data as the list, op or region that a function wants."""

from __future__ import annotations

from typing import TypeAlias

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Block, Op, Region, Value
from rewrite_engine.rules.runtime.values import Data, Declined, Items, describe

# A list of values, one value, the results of an op, or none.
Values: TypeAlias = Items | Value | None


def spread(value: Data) -> Items:
    """The items of a list, the results of an op, or nothing for none."""
    if isinstance(value, tuple):
        return value
    if isinstance(value, Op):
        return value.results
    if isinstance(value, Value):
        return (value,)
    if value is None:
        return ()
    raise Invalid(f"expected a list, not {describe(value)}")


def as_op(value: Data) -> Op:
    """The op that a rule means by a value: its producer."""
    if isinstance(value, Op):
        return value
    if not isinstance(value, Value):
        raise Invalid(f"expected an op or a value, not {describe(value)}")
    if value.producer is None:
        raise Declined("{} is a block argument, not an op", value)
    return value.producer


def as_placed(value: Data) -> Op:
    op = as_op(value)
    if not op.live or op.parent is None:
        raise Invalid(f"expected an op inside the module, not {describe(value)}")
    return op


def as_region(region: Data) -> Region:
    if not isinstance(region, Region):
        raise Invalid(f"expected a region, not {describe(region)}")
    return region


def only_block(region: Region) -> tuple[Block, Op]:
    if len(as_region(region).blocks) != 1 or (last := region.blocks[0].last) is None:
        raise Declined("the region does not have exactly one block")
    return region.blocks[0], last
