"""Annotations: the attributes with a dot in their name, such as `mhlo.sharding`, that any op may carry."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rewrite_engine.ir.attributes import Attribute, OpAttributes
from rewrite_engine.ir.copying import Copier
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.rules.functions.ops import has_one_use, is_pure
from rewrite_engine.rules.runtime.matching import as_op
from rewrite_engine.rules.runtime.values import Declined

if TYPE_CHECKING:
    from rewrite_engine.rules.runtime.run import Run


def _annotations(op: Op) -> dict[str, Attribute]:
    return {name: attribute for name, attribute in op.attrs.discardable.items() if "." in name}


def is_annotated(run: Run, op: Any) -> bool:
    """Whether the op has an annotation."""
    found = as_op(op)
    return run.watch(found) and bool(_annotations(found))


def annotated(run: Run, value: Any) -> Any:
    """The value with the root's annotations, for a rule that replaces the root by a value that is already there.

    Its op takes them, if it is pure, has no other user and holds none that disagree. Otherwise this declines.
    """
    wanted = run.root.attrs.discardable and _annotations(run.root)
    if not wanted or not isinstance(value, Value):
        return value
    if isinstance(value, Op) and run.watch(value):
        own = value.attrs.discardable
        if wanted.items() <= own.items():
            return value
        if own | wanted == wanted | own and has_one_use(run, value) and is_pure(run, value):
            copier = Copier({}, run.labels)
            copy = copier.op(value)
            copier.finish()
            copy.attrs = OpAttributes(value.attrs.properties, own | wanted)
            run.pending[copy] = None
            return copy
    raise Declined("{} cannot take over the attributes {}", value, tuple(wanted))
