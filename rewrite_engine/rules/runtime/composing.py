"""Works out the attributes and types of an op that a rule builds."""

from __future__ import annotations

from collections.abc import Mapping

from rewrite_engine.diagnostics import counted
from rewrite_engine.ir.attributes import Attribute, OpAttributes
from rewrite_engine.ir.definitions import SEGMENT_SIZES, AttributeKind, Invalid, OpDef, group_sizes
from rewrite_engine.ir.ops import Op, Value
from rewrite_engine.ir.trails import NOTHING
from rewrite_engine.ir.types import Type
from rewrite_engine.opdef.kinds import UNIT_KIND
from rewrite_engine.rules.runtime.coercing import spread
from rewrite_engine.rules.runtime.reading import Reader
from rewrite_engine.rules.runtime.values import Data, describe, encode, encode_like


def encoded(read: Reader, definition: OpDef, name: str, value: Data) -> Attribute | None:
    """The attribute for a plain value. None drops it."""
    if value is None:
        return None
    declared = definition.attributes.get(name)
    kind = declared.kind if declared else _example(read.root, definition, name)
    key = read.key_for(kind, value)
    if key.note is NOTHING:
        if value is False and kind is UNIT_KIND:
            return None
        try:
            key.note = encode(kind, value) if isinstance(kind, AttributeKind) else encode_like(kind, value)
        except Invalid as error:
            raise Invalid(f"attribute '{name}': {error}") from None
    attribute: Attribute = key.note
    return attribute


def _example(root: Op, definition: OpDef, name: str) -> Attribute | None:
    """What shows the form of an undeclared attribute: the root's, if the two ops are of one dialect."""
    related = "." in name or definition.name.partition(".")[0] == root.dialect
    return root.attrs.all.get(name) if related else None


def attributes_for(
    read: Reader, definition: OpDef, given: Mapping[str, Attribute | None], old: Op | None
) -> OpAttributes:
    """The given attributes, over those that carry over from the op being replaced."""
    merged: dict[str, Attribute | None] = {}
    if old is not None and old.name is definition.name:
        declared = definition.attributes
        merged = {n: a for n, a in old.attrs.all.items() if n not in declared or not declared[n].promise}
    elif old is not None:
        merged = {name: attribute for name, attribute in old.attrs.discardable.items() if "." in name}
    merged.update(given)
    present = {name: attribute for name, attribute in merged.items() if attribute is not None}
    if old is None:
        return definition.attributes_from(present)
    if definition.open and definition.closed is None:
        own = {name: present.pop(name) for name in old.attrs.properties if name in present}
        return read.types.attributes(definition.name, OpAttributes(own, present))
    return read.types.attributes(definition.name, definition.attributes_from(present))


def flattened(definition: OpDef, items: list[Data], given: dict[str, Attribute | None], old: Op | None) -> list[Value]:
    """Operands, or groups of them, as one list. Where the op records the sizes of its groups, they go into `given`."""
    groups = [spread(item) if item is None or isinstance(item, tuple) else (item,) for item in items]
    operands: list[Value] = []
    for group in groups:
        for value in group:
            if not isinstance(value, Value):
                hint = "; const(...) makes a number one" if isinstance(value, (int, float)) else ""
                raise Invalid(f"an operand must be a value, not {describe(value)}{hint}")
            if isinstance(value, Op) and value.outputs is not None:
                raise Invalid(
                    f"its operand {value.name} has {counted(len(value.outputs), 'result')}; pick one with '#'"
                )
            operands.append(value)
    if SEGMENT_SIZES in definition.attributes:
        grouped = len(groups) == len(definition.operands) and not all(isinstance(item, Value) for item in items)
        sizes = [len(group) for group in groups] if grouped else _group_sizes(definition, len(operands), given, old)
        given[SEGMENT_SIZES] = definition.attributes[SEGMENT_SIZES].kind.encode(tuple(sizes))
    return operands


def _group_sizes(definition: OpDef, count: int, given: dict[str, Attribute | None], old: Op | None) -> list[int]:
    """The sizes that the rule gave or the old op had if they add up, or else the only ones that can."""
    same = old is not None and old.name is definition.name
    kept = given.get(SEGMENT_SIZES, old.attrs.all.get(SEGMENT_SIZES) if old is not None and same else None)
    sizes = [] if kept is None else list(definition.attributes[SEGMENT_SIZES].kind.decode(kept))
    if sizes and sum(sizes) == count:
        return sizes
    slots = definition.operands
    single = len([slot for slot in slots if slot.arity == "one"])
    if count not in (single, len(slots)) and len(slots) - single > 1:
        raise Invalid(f"give its operands in groups: ({', '.join([f'[{slot.name}]' for slot in slots])})")
    return group_sizes(slots, count)


def as_types(types: Data) -> tuple[Type, ...]:
    found = tuple(types) if isinstance(types, tuple) else (types,)
    for type in found:
        if not isinstance(type, Type):
            raise Invalid(f"expected a type, not {describe(type)}")
    return found


def inferred(definition: OpDef, operands: list[Type], attrs: OpAttributes) -> tuple[Type, ...]:
    for name, declared in definition.attributes.items():
        if not declared.optional and declared.default is None and name not in attrs.all:
            raise Invalid(f"it needs the attribute '{name}'")
    if definition.terminator or not (definition.open or definition.results):
        return ()
    types = definition.infer(operands, definition.plain(attrs)) if definition.infer else None
    if types is None:
        raise Invalid("its type cannot be inferred; add ': type' after it")
    return tuple(types)
