"""Stopping a rule or a run, and what conversions ask."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rewrite_engine.rules.functions.types import type_of
from rewrite_engine.rules.runtime.matching import as_op
from rewrite_engine.rules.runtime.values import Declined, Refused, describe

if TYPE_CHECKING:
    from rewrite_engine.ir.types import Type
    from rewrite_engine.rules.runtime.run import Run


def _message(parts: tuple[Any, ...]) -> str:
    return "".join(part if isinstance(part, str) else describe(part) for part in parts)


def decline(*reason: Any) -> Any:
    """The rule does not fire here. `why-not` shows the parts of the reason, joined."""
    raise Declined(_message(reason) or "the rule declined")


def error(*message: Any) -> Any:
    """Stops the run with an error at the op being matched. The parts of the message are joined."""
    raise Refused(_message(message))


def converted_type(run: Run, value: Any) -> Type:
    """What this conversion's type rules make of a type."""
    return run.converted_type(type_of(value))


def has_legal_types(run: Run, op: Any) -> bool:
    """Whether this conversion's type rules leave the op's operands, results, block arguments and attributes alone."""
    found = as_op(op)
    arguments = [value for block in found.blocks() for value in block.arguments]
    if any(run.converted_type(value.type) is not value.type for value in (*found.operands, *found.results, *arguments)):
        return False
    try:
        return run.converted_attributes(found.name, found.attrs) is found.attrs
    except Declined:
        return False
