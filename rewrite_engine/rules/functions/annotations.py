"""Annotations: the attributes with a dot in their name, such as `mhlo.sharding`, that any op may carry."""

from __future__ import annotations

from functools import partial

from rewrite_engine.ir.attributes import Attribute, OpAttributes
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.rules.functions.ops import has_no_effects, has_one_use
from rewrite_engine.rules.runtime.coercing import as_op
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.questions import OP, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, Declined, Replacements


def _annotations(op: Op) -> dict[str, Attribute]:
    discardable = op.attrs.discardable
    return discardable and {name: attribute for name, attribute in discardable.items() if "." in name}


@reads(OP)
def is_annotated(read: Reader, op: Value) -> bool:
    """Whether the op has an annotation."""
    return bool(_annotations(as_op(op)))


def annotated(new: Draft, value: Data) -> Data:
    """A value that is already there, with the root's annotations. `keep annotations` applies this to every result.

    Its op takes them, if it has no effects and no other user, and holds none that disagree. Otherwise this declines.
    """
    read = new.read
    if isinstance(value, Replacements):
        return Replacements({op: new.rooted(op, partial(annotated, new, each)) for op, each in value.results.items()})
    wanted = _annotations(read.root)
    if not wanted or not isinstance(value, Value) or value.producer in new.pending:
        return value
    if read.opens(value, "") and isinstance(value, Op):
        own = value.attrs.discardable
        if wanted.items() <= own.items():
            return value
        if own | wanted == wanted | own and read.ask(has_one_use, (value,)) and read.ask(has_no_effects, (value,)):
            copy = new.copy([value], {}).copies[-1]
            copy.attrs = OpAttributes(value.attrs.properties, own | wanted)
            return copy
    raise Declined("{} cannot take over the attributes {}", value, tuple(wanted))
