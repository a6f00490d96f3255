"""More exact types for results, as shape inference needs."""

from __future__ import annotations

from typing import TypeAlias

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.types import DYNAMIC, MemRefType, ShapedType, TensorType, Type
from rewrite_engine.rules.runtime.coercing import as_op, spread
from rewrite_engine.rules.runtime.drafting import Draft
from rewrite_engine.rules.runtime.questions import OP, reads
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.refining import Refinement, accepts
from rewrite_engine.rules.runtime.stages import Site
from rewrite_engine.rules.runtime.support import op_name
from rewrite_engine.rules.runtime.values import Data, Declined, Items, describe

Refined: TypeAlias = Items | Value | Type

_SITE = Site(None)


@reads(OP)
def inferred_types(read: Reader, op: Value) -> tuple[Type, ...]:
    """The result types that follow from the op's operands and attributes. It declines if they do not settle them."""
    found = as_op(op)
    definition = read.registry.get(found.name)
    if definition is not None and definition.infer is not None:
        try:
            types = definition.infer([value.type for value in found.operands], definition.plain(found.attrs))
        except Invalid as error:
            raise Declined("the types of {} cannot be inferred: {}", found, str(error)) from None
        if types is not None:
            return tuple(types)
    raise Declined("the types of {} cannot be inferred", found)


def refine(new: Draft, result: Refined, cast: str | None = None) -> Data:
    """As a rule's result: replaces the root by values of more exact types or, given types, makes those its own.

    Users that need the old type get it from the op `cast`, by default `tensor.cast` or `memref.cast`. It declines
    unless some type is more exact, and none is less.
    """
    read, root = new.read, new.read.root
    if new.converting:
        raise Invalid("refine is for stages other than conversions, whose results may have any type")
    read.spoil()
    items = (result,) if isinstance(result, Type) else spread(result)
    types = tuple([item.type if isinstance(item, Value) else item for item in items])
    if len(types) != len(root.results) or not all(isinstance(type, Type) for type in types):
        raise Invalid(f"refine takes a type or a value for each result of the root, not {describe(result)}")
    changes = [(type, old) for type, old in zip(types, root.result_types, strict=True) if type is not old]
    if not changes or not all(_may_refine(type, old, cast is not None) for type, old in changes):
        raise Declined("{} is no more exact than {}", types, root.result_types)
    casts = {(type, old): _model_cast(new, cast, type, old) for type, old in changes}
    if all(isinstance(item, Type) for item in items):
        result = new.op(_SITE, root.name, list(root.operands), root.attrs.all, types, top=True)
    elif list(items) == root.operands and any(model.name is root.name for model in casts.values()):
        read.watchers.watch_all()
        if not any(accepts(user, root, types[0], read.registry) for user in root.users()):
            raise Declined("every user of {} needs its type", root)
    return Refinement(result, casts)


def _may_refine(type: Type, old: Type, has_cast: bool) -> bool:
    """Of a dialect's own types, the rule that names a cast is the judge."""
    if not isinstance(type, ShapedType) or not isinstance(old, ShapedType):
        return has_cast
    if type.__class__ is not old.__class__ or type.element is not old.element:
        return False
    if old.shape is None or type.shape is None:
        return old.shape is None
    pairs = zip(type.shape, old.shape, strict=False)
    if len(type.shape) != len(old.shape) or not all(before in (DYNAMIC, size) for size, before in pairs):
        return False
    return not isinstance(old, TensorType) or type.with_shape(old.shape) is old


def _model_cast(new: Draft, name: str | None, type: Type, old: Type) -> Op:
    default = "memref.cast" if isinstance(old, MemRefType) else "tensor.cast"
    model = new.op(_SITE, op_name(name or default), [Value(type, "")], None, old)
    del new.pending[model]
    return model
