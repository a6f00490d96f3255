"""Names, branches and other parts of a program's structure."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rewrite_engine.ir.ops import Region
from rewrite_engine.ir.types import Type
from rewrite_engine.rules.functions.ops import name_of
from rewrite_engine.rules.runtime.matching import as_op
from rewrite_engine.rules.runtime.values import Declined

if TYPE_CHECKING:
    from rewrite_engine.rules.runtime.run import Run


def short_name(run: Run, op: Any) -> str:
    """The op's name without its dialect, as a string."""
    return str(name_of(run, as_op(op))).partition(".")[2]


def _branch_table(run: Run) -> dict[Region, tuple[str, ...]]:
    return {}


def branch_names(run: Run, op: Any) -> tuple[str, ...]:
    """The names of the ops that branch within the region that holds this op. It is searched once in each stage."""
    table, found = run.state(_branch_table), as_op(op)
    if found.parent is None:
        return ()
    region = found.block.region
    if region not in table:
        ends = [block.last for block in region.blocks]
        table[region] = tuple(dict.fromkeys(end.name for end in ends if end and end.successors))
    return table[region]


def whole_type(run: Run) -> Type:
    """In a type rule, the type being converted, of which the rule may be looking at a part."""
    found: Type | None = getattr(run, "whole_type", None)
    if found is None:
        raise Declined("no type is being converted")
    return found


def empty_region() -> Region:
    """A new region without blocks."""
    return Region()
