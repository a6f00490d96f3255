"""Building with regions, and with copies of what computes a value."""

from __future__ import annotations

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Region, Value
from rewrite_engine.rules.functions.nesting import ops_between
from rewrite_engine.rules.functions.types import type_of
from rewrite_engine.rules.runtime.coercing import Values, as_region, only_block, spread
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.values import Items, describe


def inline(new: Draft, region: Region, arguments: Values, swaps: Items = ()) -> tuple[Value, ...]:
    """Copies the ops of a one-block region to here, with these arguments. Gives its terminator's operands.

    For each `[old, new]` in `swaps`, the copies use `new` in place of the result `old` of one of the region's ops.
    """
    for pair in swaps:
        if not isinstance(pair, tuple) or len(pair) != 2 or type_of(pair[0]) is not type_of(pair[1]):
            raise Invalid(f"a swap is two values of one type, not {describe(pair)}")
    return new.inline(as_region(region), spread(arguments), dict(swaps))


def empty_region(new: Draft) -> Region:
    """A new region without blocks."""
    return Region()


def recompute(new: Draft, value: Value, inputs: Values, replacements: Values) -> Value:
    """Builds the value again, by copying the `ops_between` the inputs and it, with other values for the inputs."""
    old, given = spread(inputs), spread(replacements)
    if [item.type for item in old] != [item.type for item in given]:
        raise Invalid(f"{describe(given)} do not have the types of {describe(old)}")
    new.read.spoil()
    ops = list(new.read.ask(ops_between, (old, value)))
    copy: Value = new.copy(ops, dict(zip(old, given, strict=True))).mapping[value]
    return copy


def named_after(new: Draft, values: Items, region: Region) -> Region:
    """A new region, whose arguments take the names of these arguments of the root's regions."""
    block, _ = only_block(region)
    new.read.spoil()
    own = {argument for each in new.read.root.blocks() for argument in each.arguments}
    if hasattr(region, "parent") or len(values) != len(block.arguments) or not own.issuperset(values):
        raise Invalid("expected a new region, and an argument of the root's regions for each of its own")
    for argument, value in zip(block.arguments, values, strict=True):
        argument.label = value.label
    return region
