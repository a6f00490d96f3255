"""What regions hold, where values are defined, and what they are computed from."""

from __future__ import annotations

from itertools import islice

from rewrite_engine.ir.ops import Argument, Op, Region, Value
from rewrite_engine.rules.runtime.coercing import Values, as_op, as_placed, as_region, only_block, spread
from rewrite_engine.rules.runtime.dependence import inputs_of
from rewrite_engine.rules.runtime.placement import is_within
from rewrite_engine.rules.runtime.questions import ANYTHING, FOUND, INSIDE, KEPT, LINKS, OP, ROOT, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Declined, Items


@reads(LINKS)
def arguments(read: Reader, region: Region) -> tuple[Value, ...]:
    """The arguments of a region's first block."""
    return tuple(region.blocks[0].arguments) if as_region(region).blocks else ()


@reads(OP)
def yielded(read: Reader, region: Region) -> tuple[Value, ...]:
    """The operands of the terminator of a one-block region."""
    return tuple(only_block(region)[1].operands)


@reads(OP | INSIDE)
def ops_named(read: Reader, op: Value, name: str) -> tuple[Op, ...]:
    """The ops of this name that are nested in an op, at any depth and in the order of the text."""
    return tuple([inner for inner in as_op(op).nested() if inner.name == name and inner is not op.producer])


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
        if read.effects.of(op) != "pure":
            raise Declined("{} has effects", op)
        entered.add(op)
        stack += reversed(inputs_of(op))
    return tuple(done)


@reads(OP | INSIDE)
def arguments_read(read: Reader, region: Region, positions: Items, carried: Data = False) -> tuple[int, ...]:
    """Which arguments of a one-block region it needs for its effects and for what it yields at these positions.

    With `carried`, what it yields comes back as its arguments, as in a loop, so needing one means needing the other.
    Where there are more arguments, as in a reduction, the positions start again.
    """
    block, last = only_block(region)
    stack = [last.operands[position] for position in positions]
    stack += [value for op in block.ops()[:-1] if not read.rewriter.is_erasable(op) for value in inputs_of(op)]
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


@reads(OP | INSIDE)
def inputs(read: Reader, op: Value) -> tuple[Value, ...]:
    """The op's operands, and the values from outside that its regions use."""
    return tuple(inputs_of(as_op(op)))


@reads(ROOT)
def defined_outside(read: Reader, values: Values, op: Value) -> bool:
    """Whether none of the values is defined within the op's regions."""
    outer = as_op(op)
    for value in spread(values):
        read.watchers.watch_op(value)
        if is_within(value.block.region.parent if isinstance(value, Argument) else as_op(value).parent, outer):
            return False
    return True


@reads(ANYTHING)
def dominates(read: Reader, value: Value, op: Value) -> bool:
    """Whether the value, or an op, comes first on every path to this op, and where that could use it."""
    return read.branches.dominates(value, as_placed(op))
