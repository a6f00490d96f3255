"""Draws an op from nothing but its definition: its signature, type inference and verifier."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from rewrite_engine.ir.attributes import Attribute
from rewrite_engine.ir.definitions import SEGMENT_SIZES, AttributeDef, AttributeKind, Invalid, OpDef, Registry, Slot
from rewrite_engine.ir.ops import Value
from rewrite_engine.ir.types import I1, INDEX, MemRefType, ShapedType, TensorType, Type, VectorType, element_type
from rewrite_engine.ir.verifier import check_attributes, verify_op
from rewrite_engine.sampling.domains import ELEMENTS, domain_of
from rewrite_engine.sampling.draws import Draws, Hints, Shape
from rewrite_engine.sampling.sketch import Sampler, Sketch, with_element

# What drawing an op may raise when the guesses, or the values that a rule asks for, do not go together.
MISFITS = (Invalid, IndexError, TypeError, ValueError)

_CONTAINERS: dict[str, Callable[[Shape, Type], Type]] = {
    "scalar": lambda shape, element: element,
    "tensor": TensorType,
    "vector": lambda shape, element: VectorType([size or 1 for size in shape[:4]] or [2], element),
    "memref": MemRefType,
}
_WEIGHTED = ("scalar", "scalar", "scalar", "scalar", "tensor", "vector")


def _accepts(slot: Slot, type: Type) -> bool:
    return type is slot.fixed if slot.fixed else slot.accepts is None or slot.accepts(type)


def elements_of(s: Sketch) -> tuple[Type, ...]:
    return domain_of(s.registry, s.definition.name).elements(tuple(map(element_type, s.draws.hints.types)))


def result_type(registry: Registry, definition: OpDef, draws: Draws) -> Type:
    """A type that the op may well be able to give."""
    shaped = [type for type in draws.hints.types if isinstance(type, ShapedType) and type.size is not None]
    options = _result_options(registry, definition, tuple(map(element_type, draws.hints.types)))
    element = draws.element(list(options))
    container = _CONTAINERS[draws.pick(options[element])]
    if shaped and draws.chance(0.2):
        return draws.pick(shaped)
    fixed = definition.results[0].fixed if definition.results else None
    return fixed or container(draws.shape(), element)


@lru_cache(maxsize=4096)
def _result_options(registry: Registry, definition: OpDef, extra: tuple[Type, ...]) -> dict[Type, list[str]]:
    """The containers that each element type may come in."""
    slot = definition.results[0] if definition.results else Slot("")
    domain = domain_of(registry, definition.name)
    elements = domain.elements(extra)
    options: dict[Type, list[str]] = {}
    proven = {}
    for element in dict.fromkeys((*elements, I1)):
        fitting = [name for name, make in _CONTAINERS.items() if _accepts(slot, make((2,), element))]
        usual = ("tensor",) if domain.tensors_only else _WEIGHTED
        fitting = [name for name in usual if name in fitting] or fitting
        if fitting and element in elements:
            options[element] = fitting
        if fitting and source_elements(registry, definition, _CONTAINERS[fitting[0]]((2,), element), 0, elements):
            proven[element] = fitting
    return proven or options or {ELEMENTS[0]: ["tensor"]}


def _suited(slot: Slot, type: Type) -> Type:
    """The nearest type to this one that the slot takes."""
    element = element_type(type)
    near = (type, with_element(type, I1), element, TensorType((2,), element), MemRefType((2,), element), INDEX)
    return slot.fixed or next((other for other in near if _accepts(slot, other)), type)


@lru_cache(maxsize=65536)
def source_elements(
    registry: Registry, definition: OpDef, result: Type, position: int, candidates: tuple[Type, ...]
) -> tuple[Type, ...]:
    """The element types from which the op gives `result`, when its operands have that shape. Found by trying each."""
    if definition.open or definition.regions or any(slot.arity != "one" for slot in definition.operands):
        return ()
    plain: dict[str, object] = {}
    fill_attributes(definition, Draws(None, {}, Hints()), plain, lambda name: False)
    found = []
    for element in candidates:
        types = [_suited(slot, with_element(result, element)) for slot in definition.operands]
        try:
            attributes = encoded(definition, plain)
            inferred = inferred_types(definition, types, attributes)
            results = inferred or [result] * len(definition.results)
            verify_op(definition.build([Value(type, "") for type in types], results, attributes, str, 0), registry)
        except MISFITS:
            continue
        if result in results[position : position + 1] and element in map(element_type, types or [result]):
            found.append(element)
    return tuple(found)


def inferred_types(
    definition: OpDef, types: Sequence[Type], attributes: Mapping[str, Attribute]
) -> Sequence[Type] | None:
    attrs = definition.attributes_from(attributes)
    check_attributes(attrs, definition)
    return definition.infer(types, definition.plain(attrs)) if definition.infer else None


def _source_element(s: Sketch, converting: bool) -> Type:
    """An element type for the operands of an op that keeps their shape."""
    small = s.like((2,)) if isinstance(s.result, ShapedType) else s.result
    found = source_elements(s.registry, s.definition, small, s.position, elements_of(s))
    if s.element in found and not converting:
        return s.element
    if len(found) > 1:
        return s.draws.element(found)
    return found[0] if found else s.draws.element(elements_of(s)) if s.draws.chance(0.2) else s.element


def _drawn_for(s: Sketch, slot: Slot, usual: Type) -> Type:
    """An operand that cannot be like the others, such as an integer exponent, has an element type of its own."""
    if _accepts(slot, usual):
        return usual
    fitting = [element for element in elements_of(s) if _accepts(slot, with_element(usual, element))]
    return with_element(usual, s.draws.element(fitting)) if len(fitting) > 1 else _suited(slot, usual)


def from_signature(s: Sketch, converting: bool = False) -> None:
    """Only an op that is elementwise or `converting` gets operands of another element type when its own would do."""
    definition = s.definition
    if definition.open:
        s.operands([s.result] * s.count(1, 2))
        return
    usual = with_element(s.result, _source_element(s, converting or definition.elementwise))
    bound: dict[str, Type] = {}
    for slot in definition.operands:
        count = 1 if slot.arity == "one" else s.count(0, 1 if slot.arity == "optional" else 2)
        type = slot.expected(bound) or _drawn_for(s, slot, usual)
        made = s.operands([type] * count)
        if made and slot.variable and not slot.derive:
            bound.setdefault(slot.variable, made[0])
        if made and type is usual:
            usual = made[0]
    if definition.elementwise and isinstance(usual, ShapedType) and isinstance(s.result, ShapedType):
        s.result = s.like(usual.shape or ())
    s.results = [slot.expected(bound) or _suited(slot, s.result) for slot in definition.results]
    for slot in definition.regions:
        s.region([], slot.terminator, s.results)


def encoded(definition: OpDef, plain: Mapping[str, object]) -> dict[str, Attribute]:
    kinds = {name: definition.attributes.get(name, AttributeDef()).kind for name in plain}
    return {name: kinds[name].encode(value) for name, value in plain.items() if value is not None}


def fill_attributes(
    definition: OpDef, draws: Draws, plain: dict[str, object], mentioned: Callable[[str], bool]
) -> None:
    """Draw the attributes that `plain` lacks: those that are required or mentioned, and enums and flags."""
    for name, declared in definition.attributes.items():
        kind = declared.kind
        if name in plain or name == SEGMENT_SIZES:
            continue
        if kind.choices and _takes(kind, ()):
            plain[name] = draws.flags(kind.choices)
        elif declared.promise:
            plain[name] = any_value(kind, draws) if draws.flags([name]) else None
        elif not declared.optional or (
            (mentioned(name) or kind.choices) and draws.chance(0.5 if mentioned(name) else 0.2)
        ):
            plain[name] = any_value(kind, draws)


def any_value(kind: AttributeKind, draws: Draws) -> object:
    """A plain value that the kind takes, or None if no simple one will do."""
    if kind.choices:
        return draws.pick(kind.choices)
    hints = draws.hints
    number = draws.pick((1, 0, 2, 3, -1, *[n + step for n in hints.numbers for step in (0, 1, -1)]))
    guesses = [
        number,
        True,
        draws.pick(("a", "b", *hints.strings)),
        draws.pick(((0,), (1, 0), (0, 1), ())),
        ELEMENTS[0],
    ]
    return next((guess for guess in guesses if _takes(kind, guess)), None)


def _takes(kind: AttributeKind, value: object) -> bool:
    try:
        kind.encode(value)
    except Invalid:
        return False
    return True


def by_name(samplers: Mapping[str, Sampler]) -> dict[str, Sampler]:
    """A table with one op in each key, from one whose keys list ops separated by spaces."""
    return {name: sampler for names, sampler in samplers.items() for name in names.split()}
