"""The text of one op. Custom syntax is written against the public methods of `OpPrinter`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Final

from mypy_extensions import mypyc_attr

from rewrite_engine.ir.attributes import WHOLE_PROPERTIES, Attribute, EmptyProperties, entries_text, quoted
from rewrite_engine.ir.definitions import SEGMENT_SIZES, OpDef, Registry, Slot, group_sizes, split
from rewrite_engine.ir.interned import Interned
from rewrite_engine.ir.ops import Argument, Block, Location, Op, Region, Value
from rewrite_engine.ir.types import Type, results_text
from rewrite_engine.ir.verifier import fits
from rewrite_engine.text.state import OPERANDS, REGIONS, RESULTS, SUCCESSORS

# Marks in an op's text for what is filled in later. No type or attribute has these characters in its text.
REGION_MARK: Final = "\1"
_ATTRIBUTES_MARK: Final = "\2"
_PROPERTIES_MARK: Final = "\3"
NEWLINE_MARK: Final = "\5"


class Inexpressible(Exception):
    """The op's custom syntax cannot say all about it, so it prints in generic form."""


@mypyc_attr(allow_interpreted_subclasses=True)
class OpPrinter:
    """Each method returns text. Regions are only marked in it, and listed in `regions` for the caller to print."""

    newline: ClassVar[str] = NEWLINE_MARK

    op: Op
    definition: OpDef
    registry: Registry

    def __init__(self, generic: bool = False, locations: bool = False) -> None:
        self.generic = generic
        self.locations = locations
        # Each region, whether it prints its entry block's label and arguments, and the terminator it leaves out.
        self.regions: list[tuple[Region, bool, str]] = []
        self.block_labels: dict[Block, str] = {}
        self._taken: set[str] = set()
        self._groups: dict[str, Sequence[Any]] = {}
        self._keyword = self._custom = False

    def show(self, item: Interned) -> str:
        """A type or attribute."""
        return str(item)

    def location(self, location: Location) -> str:
        """` loc(...)` when locations are printed."""
        return ""

    def types(self, types: Iterable[Type]) -> str:
        return ", ".join([self.show(type) for type in types])

    def result_types(self, types: Sequence[Type]) -> str:
        return results_text(types, self.show)

    def labels(self, values: Iterable[Value]) -> str:
        return ", ".join([value.label for value in values])

    def typed(self, values: Sequence[Value]) -> str:
        """`%a, %b : t, u`, or nothing."""
        return f"{self.labels(values)} : {self.types([value.type for value in values])}" if values else ""

    def functional(self, op: Op) -> str:
        return f"({self.types([value.type for value in op.operands])}) -> {self.result_types(op.result_types)}"

    def parameter(self, argument: Argument, attributes: str = "") -> str:
        text = f"{argument.label}: {self.show(argument.type)}{attributes}"
        return text + self.location(argument.loc) if self.locations else text

    def successor(self, block: Block) -> str:
        return self.block_labels.get(block, block.label) if self.block_labels else block.label

    def group(self, name: str) -> Sequence[Any]:
        """The operands, results, regions or successors in one slot."""
        op, groups = self.op, self._groups
        if name in (OPERANDS, RESULTS):
            return op.operands if name == OPERANDS else op.results
        if not groups:
            definition = self.definition
            groups.update({OPERANDS: op.operands, RESULTS: op.results, REGIONS: op.regions, SUCCESSORS: op.successors})
            self._name_groups(definition.operands, definition.operand_groups(op))
            for slots, whole in (
                (definition.results, RESULTS),
                (definition.regions, REGIONS),
                (definition.successors, SUCCESSORS),
            ):
                if len(slots) == 1:
                    groups[slots[0].name] = groups[whole]
                elif slots:
                    self._name_groups(slots, split(groups[whole], group_sizes(slots, len(groups[whole]))))
        return groups[name]

    def _name_groups(self, slots: Sequence[Slot], groups: Sequence[Sequence[Any]]) -> None:
        for index, slot in enumerate(slots):
            self._groups[slot.name] = groups[index]

    def take(self, name: str) -> Attribute | None:
        """An attribute that the caller prints, so that `attr_dict` leaves it out."""
        self._taken.add(name)
        return self.op.attrs.all.get(name)

    def plain(self, name: str) -> Any:
        """As `take`, but the plain value."""
        self._taken.add(name)
        return self.definition.plain(self.op.attrs).get(name)

    def declared(self, name: str) -> str:
        """As `take`, but the short form."""
        attribute, declared = self.take(name), self.definition.attributes[name]
        if attribute is None:
            raise Inexpressible
        text: str = declared.kind.print(self, attribute)  # type: ignore[attr-defined]
        return text

    def is_implied(self, name: str) -> bool:
        """Whether the op reads back the same if this attribute is not written."""
        attribute, declared = self.op.attrs.all.get(name), self.definition.attributes.get(name)
        return attribute is None or (declared is not None and declared.stored and attribute is declared.default)

    def attr_dict(self, keyword: bool = False) -> str:
        """` {...}`, with the attributes that are not taken by the end of the op."""
        self._keyword = keyword
        return _ATTRIBUTES_MARK

    def prop_dict(self) -> str:
        return _PROPERTIES_MARK

    def region(self, region: Region, arguments: bool = True) -> str:
        """Pass `arguments=False` after printing the entry block's arguments."""
        slot = Slot("")
        if self._custom:
            slot = next((slot for slot in self.definition.regions if region in self.group(slot.name)), slot)
        makes_block = bool(slot.terminator) or (slot.constraint == "block" and self.definition.no_terminator)
        if makes_block and not region.blocks:
            raise Inexpressible
        entry = region.blocks[0] if region.blocks else None
        header = arguments and entry is not None and bool(entry.arguments or not (entry.last or makes_block))
        self.regions.append((region, header, slot.terminator))
        return REGION_MARK

    def syntax(self, op: Op) -> Any:
        """The custom syntax in which to print an op, if any."""
        definition = None if self.generic else self.registry.get(op.name)
        return None if definition is None else definition.syntax

    def op_text(self, op: Op, default_dialect: str) -> tuple[str, bool]:
        """The text from the op's name up to its location, and whether that is its custom form."""
        definition = None if self.generic else self.registry.get(op.name)
        if definition and definition.syntax:
            try:
                return self._custom_text(op, definition, default_dialect), True
            except Inexpressible:
                pass
        self.regions, self._custom = [], False
        text = f"{quoted(op.name)}({self.labels(op.operands)})"
        if op.successors:
            text += f"[{', '.join([self.successor(block) for block in op.successors])}]"
        if WHOLE_PROPERTIES in op.attrs.properties:
            text += f" <{self.show(op.attrs.properties[WHOLE_PROPERTIES])}>"
        elif op.attrs.properties or isinstance(op.attrs, EmptyProperties):
            text += f" <{entries_text(op.attrs.properties, self.show)}>"
        if op.regions:
            text += f" ({', '.join([self.region(region) for region in op.regions])})"
        if op.attrs.discardable:
            text += f" {entries_text(op.attrs.discardable, self.show)}"
        return f"{text} : {self.functional(op)}", False

    def _custom_text(self, op: Op, definition: OpDef, default_dialect: str) -> str:
        if not op.attrs.properties.keys() <= definition.attributes.keys():
            raise Inexpressible
        # The op may be open, or have been read before it was declared.
        if op.name in self.registry.declared and not fits(op, definition, self.registry):
            raise Inexpressible
        if definition.mixes_types(op):
            raise Inexpressible
        self.op, self.definition, self._custom = op, definition, True
        self.regions, self._groups, self._taken = [], {}, set()
        dialect, _, short = op.name.partition(".")
        name = definition.syntax.spelled or (short if dialect == default_dialect and "." not in short else op.name)
        text: str = name + definition.syntax.print(self)
        if SEGMENT_SIZES in definition.attributes and not definition.syntax.has_flat_operands:
            self._taken.add(SEGMENT_SIZES)
        left = {key: item for key, item in op.attrs.all.items() if key not in self._taken and not self.is_implied(key)}
        if _PROPERTIES_MARK in text:
            own = {key: left.pop(key) for key in op.attrs.properties if key in left}
            text = text.replace(_PROPERTIES_MARK, f" <{entries_text(own, self.show)}>" if own else "")
        if not left:
            return text.replace(_ATTRIBUTES_MARK, "")
        if _ATTRIBUTES_MARK not in text:
            raise Inexpressible
        dictionary = entries_text(dict(sorted(left.items())), self.show)
        return text.replace(_ATTRIBUTES_MARK, f" attributes {dictionary}" if self._keyword else f" {dictionary}")
