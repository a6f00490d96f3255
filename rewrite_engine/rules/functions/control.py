"""Stopping a rule or a run, and what conversions ask."""

from __future__ import annotations

from typing import NoReturn

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Value
from rewrite_engine.ir.types import Type
from rewrite_engine.rules.functions.types import Typed, type_of
from rewrite_engine.rules.runtime.coercing import as_op
from rewrite_engine.rules.runtime.questions import INSIDE, OP, ROOT, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Declined, Refused, describe, joined


def decline(*reason: Data) -> NoReturn:
    """The rule does not fire here. `why-not` shows the parts of the reason, joined."""
    raise Declined(joined(reason) or "the rule declined")


def error(*message: Data) -> NoReturn:
    """Stops the run with an error at the op being matched. The parts of the message are joined."""
    raise Refused(joined(message))


def converted_type(read: Reader, value: Typed) -> Type | tuple[Type, ...]:
    """What this conversion's type rules make of a type: one, or a list."""
    return read.types.converted(type_of(value))


def _given_types(given: Data) -> Type | tuple[Type, ...]:
    """What a type rule gives passes through here, so that a fault is that rule's."""
    for item in given if isinstance(given, tuple) else (given,):
        if not isinstance(item, Type):
            raise Invalid(f"a type rule gives a type or a list of types, not {describe(given)}")
    types: Type | tuple[Type, ...] = tuple(given) if isinstance(given, tuple) else given
    return types


@reads(OP | INSIDE)
def has_legal_types(read: Reader, op: Value) -> bool:
    """Whether this conversion's type rules leave the op's operands, results, block arguments and attributes alone."""
    return read.types.leaves_alone(as_op(op))


@reads(ROOT)
def whole_type(read: Reader) -> Type:
    """In a type rule, the type being converted, of which the rule may be looking at a part."""
    if read.types.whole is None:
        raise Declined("no type is being converted")
    return read.types.whole
