"""Checks of ops against their definitions, and of a module against the rules of MLIR."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, TypeVar

from mypy_extensions import mypyc_attr

from rewrite_engine.diagnostics import Diagnostic, Source, Span, VerifyError, counted, note
from rewrite_engine.ir.attributes import Attribute, DialectAttr, OpAttributes, StringAttr
from rewrite_engine.ir.definitions import SEGMENT_SIZES, Invalid, OpDef, Registry, Slot, group_sizes, split
from rewrite_engine.ir.dominance import misplaced_use
from rewrite_engine.ir.interned import Interned, memoized
from rewrite_engine.ir.names import split_name
from rewrite_engine.ir.ops import Op, Region
from rewrite_engine.ir.types import DialectType, Type

_Item = TypeVar("_Item")


@mypyc_attr(native_class=False)
class OpError(VerifyError):
    """A fault of one op."""

    def __init__(self, op: Op, message: str, source: Source, notes: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message, Span(source, op.pos), notes)
        self.op = op

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle without the op, which would bring its whole module along."""
        return VerifyError, (self.message, self.span, self.diagnostics[1:])


class Program(Protocol):
    """What verification needs of a module."""

    op: Op
    source: Source
    registry: Registry
    guests: list[Op] | None


def brief(item: object) -> str:
    """A type or attribute for a message."""
    text = "a large constant" if getattr(item, "bulky", False) else str(item)
    return text if len(text) <= 200 else f"{text[:200]}..."


def verify_op(op: Op, registry: Registry) -> None:
    """Check one op against its definition, wherever it stands. Raises `Invalid`."""
    definition = registry.get(op.name)
    if definition is not None and not definition.open:
        _verify_as(op, definition, registry)
    if registry.parametric:
        arguments = [value for region in op.regions for block in region.blocks for value in block.arguments]
        for item in (*op.attrs.all.values(), *[value.type for value in (*op.results, *arguments)]):
            verify_parameters(item, registry)


def verify_parameters(item: Interned, registry: Registry) -> None:
    """Check each declared type or attribute in this one, at any depth. Raises `Invalid`."""
    if not item.bulky:
        _verify_parameters(item, registry)


@memoized(4096)
def _verify_parameters(item: Interned, registry: Registry) -> None:
    if isinstance(item, (DialectType, DialectAttr)) and (declared := registry.parametric.get(split_name(item.text)[0])):
        declared.syntax.values(item.text, registry)

    def visit(inner: Interned) -> str:
        verify_parameters(inner, registry)
        return ""

    item.render(visit)


def fits(op: Op, definition: OpDef, registry: Registry | None = None) -> bool:
    """Whether the op meets the signature and checks that its definition has, or had before it was opened."""
    closed = definition.closed or definition
    try:
        if not closed.open:
            _verify_as(op, closed, registry)
    except Invalid:
        return False
    return True


def takes(definition: OpDef, types: Sequence[Type], sizes: Sequence[int] | None) -> bool:
    """Whether the signature allows operands of these types."""
    try:
        paired = _paired("operand", definition.operands, types, sizes)
    except Invalid:
        return False
    return all(slot.accepts is None or slot.accepts(type) for _, slot, type in paired)


def _verify_as(op: Op, definition: OpDef, registry: Registry | None) -> None:
    verify_signature(op, definition)
    if op.successors or definition.successors:
        _paired("successor", definition.successors, op.successors)
    if op.regions or definition.regions:
        for _, slot, region in _paired("region", definition.regions, op.regions):
            _check_region(region, slot, definition, registry)
    if definition.verify:
        definition.verify(op, definition.plain(op.attrs))


def verify_signature(op: Op, definition: OpDef) -> None:
    """Check attributes, operands and results against their declarations."""
    sizes, variables = (_settled.__wrapped__ if op.attrs.bulky else _settled)(op.attrs, definition)
    types = [value.type for value in op.operands]
    types.extend(op.result_types)
    _check_types(definition, _layout(definition, len(op.operands), len(op.results), sizes), types, variables)


@memoized(4096)
def _settled(attrs: OpAttributes, definition: OpDef) -> tuple[tuple[int, ...] | None, tuple[tuple[str, Type], ...]]:
    """What valid attributes settle: the sizes of the operand groups, and some type variables."""
    bound = check_attributes(attrs, definition)
    sizes = definition.plain(attrs)[SEGMENT_SIZES] if SEGMENT_SIZES in definition.attributes else None
    return sizes, tuple(bound.items())


def check_attributes(attrs: OpAttributes, definition: OpDef) -> dict[str, Type]:
    """Returns the type variables that the attributes bind."""
    bound = {}
    for name, declared in definition.attributes.items():
        attribute: Any = attrs.all.get(name)
        if attribute is None:
            if not declared.optional and declared.default is None:
                raise Invalid(f"needs the attribute '{name}'")
        elif not declared.kind.accepts(attribute):
            raise Invalid(f"attribute '{name}' must be {declared.kind.name}, not {brief(attribute)}")
        elif declared.variable:
            bound[declared.variable] = attribute.type
    return bound


def _paired(
    noun: str, slots: Sequence[Slot], items: Sequence[_Item], sizes: Sequence[int] | None = None
) -> list[tuple[str, Slot, _Item]]:
    """Each item with the slot it fills."""
    given = sizes is not None
    if sizes is None:
        sizes = group_sizes(slots, len(items))
    fits = len(sizes) == len(slots) and sum(sizes) == len(items)
    for slot, size in zip(slots, sizes, strict=False):
        fits = fits and (size == 1 or (slot.arity != "one" if size == 0 else slot.arity == "many" and size > 0))
    if fits:
        return [(noun, slot, item) for slot, group in zip(slots, split(items, sizes), strict=True) for item in group]
    if given:
        names = ", ".join(slot.name for slot in slots)
        raise Invalid(f"{SEGMENT_SIZES} {list(sizes)} does not share {counted(len(items), noun)} among {names}")
    least = sum(slot.arity == "one" for slot in slots)
    if least == len(slots):
        raise Invalid(f"takes {counted(least, noun)}, not {len(items)}")
    if len(items) < least:
        raise Invalid(f"takes at least {counted(least, noun)}, not {len(items)}")
    raise Invalid(f"cannot take {counted(len(items), noun)}")


class _Place:
    """The slot that one operand or result fills, and the types that have been found fit for it."""

    def __init__(self, noun: str, slot: Slot) -> None:
        self.noun = noun
        self.slot = slot
        self.fit: set[Type] = set()


@memoized(1024)
def _layout(definition: OpDef, operands: int, results: int, sizes: tuple[int, ...] | None) -> list[_Place]:
    """The place of each operand, and then of each result."""
    paired = _paired("operand", definition.operands, range(operands), sizes)
    paired += _paired("result", definition.results, range(results))
    places = {(noun, slot): _Place(noun, slot) for noun, slot, _ in paired}
    return [places[noun, slot] for noun, slot, _ in paired]


def _check_types(
    definition: OpDef, places: list[_Place], types: list[Type], variables: tuple[tuple[str, Type], ...]
) -> None:
    bound = dict(variables) if variables else {}
    for index, place in enumerate(places):
        slot, type = place.slot, types[index]
        if type not in place.fit:
            if slot.accepts and not slot.accepts(type):
                raise Invalid(f"{place.noun} '{slot.name}' must be {slot.constraint}, not {brief(type)}")
            if definition.verify_slot:
                definition.verify_slot(slot, type)
            place.fit.add(type)
        if slot.variable and not slot.derive:
            bound.setdefault(slot.variable, type)
    for index, place in enumerate(places):
        slot, type = place.slot, types[index]
        expected = slot.expected(bound) if slot.variable else None
        if expected is None or expected is type:
            continue
        if not (place.noun == "operand" and definition.stands_for and definition.stands_for(type, expected)):
            raise Invalid(f"{place.noun} '{slot.name}' must have type {brief(expected)}, not {brief(type)}")


def _check_region(region: Region, slot: Slot, definition: OpDef, registry: Registry | None) -> None:
    if slot.constraint == "block" and len(region.blocks) > 1:
        raise Invalid(f"region '{slot.name}' must have one block, not {len(region.blocks)}")
    for block in () if definition.no_terminator else region.blocks:
        last = block.last
        if last is None:
            raise Invalid(f"a block of region '{slot.name}' is empty, and needs a terminator")
        known = registry and registry.get(last.name)
        if slot.terminator and last.name != slot.terminator and not (registry and last.name in registry.declared):
            raise Invalid(f"region '{slot.name}' must end with '{slot.terminator}', not '{last.name}'")
        if known and not known.open and not known.terminator:
            raise Invalid(f"a block of region '{slot.name}' ends with '{last.name}', which is not a terminator")


def op_error(op: Op, source: Source, fault: Invalid) -> OpError:
    return OpError(op, f"'{op.name}' op {fault}", source)


def needs_context(op: Op, definition: OpDef | None) -> bool:
    """Whether `verify_placement` has anything to check for this op."""
    known = definition and (definition.terminator or definition.symbol_table or definition.verify_in_context)
    return bool(known or op.successors)


class _Symbols:
    """Symbol tables, each built when first searched."""

    user: Op

    def __init__(self, program: Program) -> None:
        self._program = program
        self._tables: dict[Op, dict[str, Op]] = {}

    def table(self, owner: Op, unique: bool = False) -> dict[str, Op]:
        if unique or owner not in self._tables:
            table = self._tables[owner] = {}
            for op in [*owner.children(), *((self._program.guests or ()) if owner.is_top else ())]:
                name: Attribute | None = op.attrs.all.get("sym_name")
                if isinstance(name, StringAttr) and table.setdefault(name.value, op) is not op and unique:
                    source = self._program.source
                    first = note("the first definition is here", Span(source, table[name.value].pos))
                    raise OpError(op, f"redefinition of symbol '@{name.value}'", source, [first])
        return self._tables[owner]

    def lookup(self, name: str) -> Op | None:
        """Search outward from `user` to the nearest symbol table. An undeclared op on the way may be one too."""
        owner = self.user.parent
        while owner is not None:
            definition = self._program.registry.get(owner.name)
            if definition is None or definition.open or definition.symbol_table:
                found = self.table(owner).get(name) or self._nested(owner, name)
                if found or (definition and definition.symbol_table):
                    return found
            owner = owner.parent
        return None

    def _nested(self, owner: Op, path: str) -> Op | None:
        found: Op | None = owner
        for name in path.split("::"):
            found = found and self.table(found).get(name)
        return found


def verify_placement(ops: Iterable[Op], program: Program) -> None:
    """Check what depends on these ops' surroundings: that terminators come last, and symbols and branches fit."""
    symbols = _Symbols(program)
    find, lookup = program.registry.get, symbols.lookup
    for op in ops:
        definition = find(op.name)
        try:
            if (op.successors or (definition and definition.terminator)) and op.next is not op.block.end:
                raise Invalid("must be the last op of its block")
            if op.successors and op.block.region.blocks[0] in op.successors:
                raise Invalid("cannot branch to the entry block of its region")
            if definition and definition.symbol_table:
                symbols.table(op, unique=True)
            if definition and definition.verify_in_context:
                symbols.user = op
                definition.verify_in_context(op, definition.plain(op.attrs), lookup)
        except Invalid as fault:
            raise op_error(op, program.source, fault) from None


def verify_dominance(root: Op, program: Program) -> None:
    """Check that every value used inside `root` is defined where its user can see it."""
    found = misplaced_use(root, program.registry)
    if found:
        user, value = found
        producer = value.producer
        notes = [note(f"'{value.label}' is defined here", Span(program.source, producer.pos))] if producer else []
        raise OpError(user, f"the definition of '{value.label}' does not dominate this use", program.source, notes)


def verify_placed(program: Program, ops: Iterable[Op]) -> None:
    """Check these ops of a module against their definitions and surroundings. Raises `OpError`."""
    placed = []
    for op in ops:
        try:
            verify_op(op, program.registry)
        except Invalid as fault:
            raise op_error(op, program.source, fault) from None
        if needs_context(op, program.registry.get(op.name)):
            placed.append(op)
    verify_placement(placed, program)


def verify_module(program: Program) -> None:
    """Check all that reading checks. Raises `OpError`."""
    verify_placed(program, program.op.walk())
    verify_dominance(program.op, program)
