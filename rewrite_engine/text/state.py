"""What custom syntax has said about an op, and what follows from that and the op's definition."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final

from rewrite_engine.diagnostics import counted
from rewrite_engine.ir.attributes import Attribute, OpAttributes
from rewrite_engine.ir.definitions import SEGMENT_SIZES, Invalid, OpDef, Slot, group_sizes, split
from rewrite_engine.ir.ops import Block, Region
from rewrite_engine.ir.types import Type
from rewrite_engine.ir.verifier import check_attributes

# In place of a slot's name, these stand for all operands, results, regions or successors in one flat list.
OPERANDS: Final = "*operands"
RESULTS: Final = "*results"
REGIONS: Final = "*regions"
SUCCESSORS: Final = "*successors"
# MLIR still reads this name.
FORMER_SEGMENT_SIZES: Final = "operand_segment_sizes"
_MAX_KEPT: Final = 16


class Use:
    """A value's label where it is written as an operand, or a block's as a successor."""

    __slots__ = ("label", "pos")

    def __init__(self, label: str, pos: int) -> None:
        self.label = label
        self.pos = pos


class Parameter:
    """A block argument that is written ahead of its region. `loc` is a location, its text, or an offset."""

    def __init__(self, label: str, type: Type, pos: int) -> None:
        self.label = label
        self.type = type
        self.pos = pos
        self.loc: Any = pos
        self.loc_pos = pos
        self.attributes: dict[str, Attribute] = {}


def canonical_attributes(definition: OpDef, named: Mapping[str, Attribute]) -> OpAttributes:
    """An op's attributes from those written. One of the wrong kind is kept for the verifier to report."""
    named = dict(named)
    if FORMER_SEGMENT_SIZES in named and SEGMENT_SIZES in definition.attributes:
        named.setdefault(SEGMENT_SIZES, named.pop(FORMER_SEGMENT_SIZES))
    for name, attribute in named.items():
        declared = definition.attributes.get(name)
        if declared and declared.kind.accepts(attribute):
            named[name] = declared.kind.canonical(attribute)
    return definition.attributes_from(named)


class State:
    """The parts of one op, by the names of its slots. A slot that is left out is empty."""

    def __init__(self, definition: OpDef, pos: int, encoded: dict[tuple[object, str], Attribute] | None = None) -> None:
        """`encoded` keeps the attributes that have been made from plain values, for other ops."""
        self.encoded = {} if encoded is None else encoded
        self.definition = definition
        self.pos = pos
        self.operands: dict[str, list[Use]] = {}
        self.types: dict[str, list[Type]] = {}
        self.attributes: dict[str, Attribute] = {}
        self.regions: dict[str, list[Region]] = {}
        self.successors: dict[str, list[Block]] = {}

    def set(self, name: str, value: Any) -> None:
        """Set a declared attribute from a plain value."""
        kind = self.definition.attributes[name].kind
        if not isinstance(value, (list, dict)) or len(value) > _MAX_KEPT:
            self.attributes[name] = kind.encode(value)
            return
        # The text tells apart what equality does not, such as 1 and 1.0.
        key = kind, repr(value)
        attribute = self.encoded.get(key)
        if attribute is None:
            attribute = self.encoded[key] = kind.encode(value)
        self.attributes[name] = attribute

    def flat_uses(self) -> list[Use]:
        """All operands in order. This also records the sizes of their groups, where the op keeps them."""
        if OPERANDS in self.operands:
            return self.operands[OPERANDS]
        groups = [self.operands.get(slot.name, ()) for slot in self.definition.operands]
        if SEGMENT_SIZES in self.definition.attributes:
            self.set(SEGMENT_SIZES, [len(group) for group in groups])
        return [use for group in groups for use in group]

    def _slots(self, count: int) -> list[tuple[Slot, int]]:
        """Each operand slot with the number of operands in it."""
        slots = self.definition.operands
        if OPERANDS not in self.operands:
            return [(slot, len(self.operands.get(slot.name, ()))) for slot in slots]
        declared, segments = self.definition.attributes.get(SEGMENT_SIZES), self.attributes.get(SEGMENT_SIZES)
        written = declared and segments and declared.kind.accepts(segments) and segments.plain()
        sizes = written or group_sizes(slots, count)
        if len(sizes) != len(slots) or sum(sizes) != count or min(sizes, default=0) < 0:
            return [(Slot(OPERANDS), count)]
        return list(zip(slots, sizes, strict=True))

    def bound_variables(self, operand_types: Sequence[Type] = ()) -> dict[str, Type]:
        """The type variables that are settled by the types and attributes written, or by `operand_types`."""
        definition, types = self.definition, self.types
        bound: dict[str, Any] = {}
        if _binds(definition.operands):
            if flat := types.get(OPERANDS) or operand_types:
                slots = self._slots(len(flat))
                types = types | _by_name([slot for slot, _ in slots], split(flat, [size for _, size in slots]))
            _bind(definition.operands, types, bound)
        if _binds(definition.results):
            if flat := types.get(RESULTS, ()):
                types = types | _by_name(definition.results, split(flat, group_sizes(definition.results, len(flat))))
            _bind(definition.results, types, bound)
        for name, attribute in self.attributes.items():
            if name in definition.attributes and definition.attributes[name].variable:
                bound.setdefault(definition.attributes[name].variable, getattr(attribute, "type", None))
        return bound

    def operand_types(self, count: int, bound: Mapping[str, Type]) -> Sequence[Type | None]:
        """The type of each operand, or None where only the value itself can tell."""
        if OPERANDS in self.types:
            return _matching(self.types[OPERANDS], count, "")
        types: list[Type | None] = []
        for slot, size in self._slots(count):
            written = self.types.get(slot.name)
            types += [slot.expected(bound)] * size if written is None else _matching(written, size, slot.name)
        return types

    def result_types(self, operands: Sequence[Type], attrs: OpAttributes, bound: Mapping[str, Type]) -> Sequence[Type]:
        """As written, else from the type variables, else from the op's type function."""
        if RESULTS in self.types:
            return self.types[RESULTS]
        definition = self.definition
        types = self._known_results(bound)
        if None in types:
            types = self._known_results(self.bound_variables(operands))
        unwritten = not types and any(slot.name not in self.types for slot in definition.results)
        if definition.infer and (None in types or unwritten):
            check_attributes(attrs, definition)
            types = list(definition.infer(operands, definition.plain(attrs)) or types)
        if None in types:
            raise Invalid("does not have enough written to tell its result types")
        return types

    def _known_results(self, bound: Mapping[str, Type]) -> list[Any]:
        types: list[Type | None] = []
        for slot in self.definition.results:
            if slot.name in self.types:
                types += self.types[slot.name]
            elif slot.arity == "one":
                types.append(slot.expected(bound))
        return types


def _binds(slots: tuple[Slot, ...]) -> bool:
    return any(slot.variable and not slot.derive for slot in slots)


def _bind(slots: tuple[Slot, ...], types: dict[str, list[Type]], bound: dict[str, Type]) -> None:
    for slot in slots:
        if slot.variable and not slot.derive and slot.variable not in bound and types.get(slot.name):
            bound[slot.variable] = types[slot.name][0]


def _by_name(slots: Sequence[Slot], groups: Sequence[list[Type]]) -> dict[str, list[Type]]:
    return {slot.name: groups[index] for index, slot in enumerate(slots)}


def _matching(types: list[Type], count: int, name: str) -> list[Type]:
    if len(types) != count:
        where = f" for '{name}'" if name else ""
        raise Invalid(f"has {counted(count, 'operand')} but {counted(len(types), 'type')}{where}")
    return types
