"""Ops and their uses. A function that takes an op also takes one of its results."""

from __future__ import annotations

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Argument, Op, Region, Value
from rewrite_engine.ir.types import Type
from rewrite_engine.rules.runtime.coercing import as_op, spread
from rewrite_engine.rules.runtime.questions import (
    ANYTHING,
    CONSTANTS,
    FEW_USES,
    INSIDE,
    LINKS,
    OP,
    ROOT,
    USES,
    reads,
)  # fmt: skip
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, describe


def _results(value: Value) -> tuple[Value, ...]:
    if not isinstance(value, Value):
        raise Invalid(f"expected a value, not {describe(value)}")
    return spread(value)


def _uses(value: Value) -> int:
    count = 0
    for result in _results(value):
        count += result.uses
    return count


@reads(FEW_USES)
def has_one_use(read: Reader, value: Value) -> bool:
    """Whether exactly one operand holds the value."""
    return _uses(value) == 1


@reads(FEW_USES)
def is_unused(read: Reader, value: Value) -> bool:
    """Whether nothing uses the value, or any result of the op."""
    return _uses(value) == 0


@reads(USES)
def use_count(read: Reader, value: Value) -> int:
    """How many operands hold the value."""
    return _uses(value)


@reads(USES)
def users(read: Reader, value: Value) -> tuple[Op, ...]:
    """The ops that use the value, each once."""
    return tuple(dict.fromkeys(user for result in _results(value) for user in result.users()))


@reads(OP)
def name_of(read: Reader, value: Value) -> str | None:
    """The op's name, to compare with one such as `arith.addi`. A block argument gives none."""
    return None if isinstance(value, Argument) else as_op(value).name


@reads(OP)
def dialect_of(read: Reader, op: Value) -> str:
    """The part of the op's name before the first dot."""
    return as_op(op).dialect


@reads(OP)
def short_name(read: Reader, op: Value) -> str:
    """The op's name without its dialect, as a string."""
    return as_op(op).name.partition(".")[2]


@reads(OP)
def operands(read: Reader, op: Value) -> tuple[Value, ...]:
    """The op's operands."""
    return tuple(as_op(op).operands)


@reads(OP)
def results(read: Reader, op: Value) -> tuple[Value, ...]:
    """The op's results."""
    return as_op(op).results


@reads(OP)
def result_types(read: Reader, op: Value) -> tuple[Type, ...]:
    """The types of the op's results."""
    return as_op(op).result_types


@reads(OP)
def regions(read: Reader, op: Value) -> tuple[Region, ...]:
    """The op's regions."""
    return as_op(op).regions


@reads(OP)
def attribute(read: Reader, op: Value, name: str) -> Data:
    """The op's attribute of this name, or its default, or none."""
    return read.attribute(as_op(op), name)


@reads(OP | LINKS)
def parent(read: Reader, op: Value) -> Op | None:
    """The op whose region holds this one."""
    return as_op(op).parent


@reads(LINKS)
def argument_of(read: Reader, value: Data) -> tuple[Op, int] | None:
    """For an argument of the first block of a region, the op that holds it and its position. Otherwise none."""
    if isinstance(value, Argument) and value.block is value.block.region.blocks[0]:
        return value.block.region.parent, value.index
    return None


@reads(OP | INSIDE)
def has_no_effects(read: Reader, op: Value) -> bool:
    """Whether the op may go when it is unused, and merge with an equal one. A division may, but a terminator not."""
    return read.rewriter.is_erasable(as_op(op))


@reads(OP | INSIDE | CONSTANTS)
def is_pure(read: Reader, op: Value) -> bool:
    """Whether it has no effects, and may also run where it would not have. A division needs a safe constant divisor."""
    return read.rewriter.is_erasable(as_op(op)) and read.effects.is_speculatable(as_op(op))


@reads(OP)
def is_elementwise(read: Reader, value: Data) -> bool:
    """Whether the value comes from an op that computes each element from its operands' elements at that place."""
    op = value.producer if isinstance(value, Value) else None
    definition = read.registry.get(op.name) if op else None
    return bool(definition and definition.elementwise)


@reads(ROOT, sieve=Reader.earlier_twin)
def earlier_twin(read: Reader, op: Value) -> Op | None:
    """An equal op that is sure to run first, or none. It looks among the ops that it has been asked about.

    An op that holds an elided constant, `dense_resource<__elided__>`, equals no other.
    """
    return read.earlier_twin(op if isinstance(op, Op) else as_op(op))


@reads(ANYTHING)
def branch_names(read: Reader, op: Value) -> tuple[str, ...]:
    """The names of the ops that branch within the region that holds this op."""
    found = as_op(op)
    return () if found.parent is None else read.branches.names(found.block.region)
