"""Encodings of ops that compute each element from those at the same place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any, Literal, TypeAlias

import z3

from rewrite_engine.ir.ops import Block, Op
from rewrite_engine.ir.types import ComplexType, FloatType, TensorType, Type
from rewrite_engine.symbolic import floats, integers
from rewrite_engine.symbolic.sites import Encoding, Site
from rewrite_engine.symbolic.tensors import Element, Tensor, chosen, parts, width_of
from rewrite_engine.symbolic.terms import Term, Terms, all_of, any_of, both, either, equal, when

Function: TypeAlias = Callable[..., Any]
# exact       the types of the operands and results spell one shape
# compatible  they have one shape, whatever is dynamic
# stretching  they have one rank, and a size of 1 is repeated
Shapes: TypeAlias = Literal["exact", "compatible", "stretching"]


class Step:
    """The computing of one element. A function adds to `poison` and `undefined` the conditions that cause them."""

    def __init__(self, site: Site, operands: Sequence[Element]) -> None:
        self.site, self.path = site, site.path
        self.operands = operands
        self.inputs = [operand.type.element.pick() for operand in site.operands]
        # A condition comes first, and a parameter last.
        self.input = self.inputs[min(1, len(operands) - 1)]
        self.output = site.result.type.element.pick()
        self.signed = integers.is_signed(self.input)
        self.poison = [operand.poison for operand in operands]
        self.undefined: list[Term] = []

    @property
    def width(self) -> int:
        return width_of(self.output)

    def unspecified(self, *operands: Term) -> Term:
        """A result that the implementation picks, in the same way wherever this op has these operands."""
        name = f"{self.site.definition.meaning} {self.input} {self.output}"
        return z3.Function(name, *[x.sort() for x in operands], z3.BitVecSort(self.width))(*operands)

    def divides(self, a: Term, b: Term, overflows: bool) -> None:
        """Poison may be any number, so it may be one that makes a division undefined."""
        dividend, divisor = self.operands
        self.undefined += divisor.poison, b == 0
        if overflows:
            self.undefined.append(both(b == -1, either(dividend.poison, integers.is_least(a))))


def plain(function: Function) -> Function:
    return lambda step, *operands: function(*operands)


def on_floats(function: Function) -> Function:
    """A function that needs numbers, and not their bits."""
    return lambda step, *xs: function(step, *map(floats.as_float, xs, step.inputs))


def opaque(step: Step, *operands: Term | list[Term]) -> Term | list[Term]:
    """A total function of which the solver knows only that equal operands give equal results."""
    definition, type = step.site.definition, step.output
    step.site.world.opaque = definition.name
    numbers = [x for operand in operands for x in (operand if isinstance(operand, list) else [operand])]

    def unknown(part: str, result: Type) -> Term:
        sort = floats.sort_of(result) if isinstance(result, FloatType) else z3.BitVecSort(step.width)
        name = f"{definition.meaning} {step.input} {type} {part}"
        return z3.Function(name, *[x.sort() for x in numbers], sort)(*numbers)

    if isinstance(type, ComplexType):
        return [unknown(part, type.element) for part in ("real", "imaginary")]
    return unknown("whole", type)


def by_kind(integer: Function = opaque, real: Function = opaque, complex: Function = opaque) -> Function:
    """One function for each kind of operand. That for complex numbers takes and gives pairs of floats."""

    def compute(step: Step, *operands: Term) -> Term:
        type = step.input
        function = complex if isinstance(type, ComplexType) else real if isinstance(type, FloatType) else integer
        if not isinstance(type, ComplexType):
            return (on_floats(function) if isinstance(type, FloatType) else function)(step, *operands)
        found = function(step, *[[floats.as_float(x, type.element) for x in parts(z, type)] for z in operands])
        return joined(step, *found) if isinstance(found, list) else found

    return compute


def joined(step: Step, real: Term, imaginary: Term) -> Term:
    return z3.Concat(floats.as_bits(step.path, real), floats.as_bits(step.path, imaginary))


def select(step: Step, condition: Term, *_: Term) -> Term:
    found = chosen(condition == 1, step.operands[1], step.operands[2], step.site.result.type.element)
    step.poison[1:] = [found.poison]
    return found.value


def rounding(mode: Callable[[], Term]) -> Function:
    return by_kind(real=lambda step, x: z3.fpRoundToIntegral(mode(), x))


def add(step: Step, a: Term, b: Term) -> Term:
    return floats.add(step.path, a, b)


def subtract(step: Step, a: Term, b: Term) -> Term:
    return floats.add(step.path, a, -b)


def multiply(step: Step, a: Term, b: Term) -> Term:
    return floats.multiply(step.path, a, b)


def fused(step: Step, a: Term, b: Term, c: Term) -> Term:
    return z3.fpFMA(z3.RNE(), a, b, c)


def pointwise(function: Function, types: str, shapes: Shapes, scalars: Sequence[int] = ()) -> Encoding:
    """`types` has a letter for each operand and result. Equal letters mean equal element types, and B is a boolean.

    The operands at the positions in `scalars` may hold one element that serves every place.
    """

    def apply(site: Site) -> None:
        _pick_elements(site, types)
        places = _stretch(site, scalars) if shapes == "stretching" else _align(site, shapes == "exact", scalars)
        computed: dict[int, tuple[Terms, list[Element]]] = {}

        def compute(index: Terms) -> list[Element]:
            if id(index) not in computed or not site.world.complete:
                operands = [operand.at(place(index)) for operand, place in zip(site.operands, places, strict=True)]
                computed[id(index)] = index, _results(site, function, operands)
            return computed[id(index)][1]

        for number, result in enumerate(site.results):
            result.compute = _nth(compute, number)

    return Encoding(apply, pointwise=shapes != "stretching")


def _nth(compute: Callable[[Terms], list[Element]], number: int) -> Callable[[Terms], Element]:
    return lambda index: compute(index)[number]


def _results(site: Site, function: Function, operands: Sequence[Element]) -> list[Element]:
    step = Step(site, operands)
    found = function(step, *[operand.value for operand in operands])
    site.discharge()
    site.world.builds_undefined |= site.built and any_of(step.undefined) is not False
    poison, undefined = any_of(step.poison), any_of([*step.undefined, *[operand.undefined for operand in operands]])
    return [Element(value, poison, undefined, step) for value in (found if isinstance(found, tuple) else [found])]


def _align(site: Site, exactly: bool, scalars: Sequence[int]) -> list[Callable[[Terms], Terms]]:
    whole = [operand for position, operand in enumerate(site.operands) if position not in scalars]
    model = whole[0] if site.built else next(result for result in site.results if result.type.sizes is not None)
    site.require(not (model.type.scalar and site.domain.tensors_only))
    for value in (*whole, *site.results):
        site.alike(value, model, exactly)
    for operand in (site.operands[position] for position in scalars):
        if operand.type.sizes is None and not model.type.scalar and site.path.choose([False, True]):
            operand.lay_out((), scalar=exactly)
        if operand.type.sizes != () or operand.type.scalar != exactly:
            site.alike(operand, model, exactly)
        elif model.shape:
            site.world.builds_movement |= site.built
    return [(lambda index: index) if operand.shape else (lambda index: ()) for operand in site.operands]


def _stretch(site: Site, scalars: Sequence[int]) -> list[Callable[[Terms], Terms]]:
    rank = len(site.shape(site.operands[0] if site.built else site.result))
    shapes = [site.shape(operand, rank) for position, operand in enumerate(site.operands) if position not in scalars]
    for position in scalars:
        site.has_shape(site.operands[position], [1])
    sizes = []
    for column in zip(*shapes, strict=True):
        size = column[0]
        for other in column[1:]:
            size = when(equal(size, 1), other, size)
        site.require(size > 0, all_of(either(equal(other, 1), equal(other, size)) for other in column))
        sizes.append(size)
    for result in site.results:
        site.has_shape(result, sizes)

    def place(operand: Tensor) -> Callable[[Terms], Terms]:
        return lambda index: tuple([when(equal(size, 1), 0, at) for size, at in zip(operand.shape, index, strict=True)])

    return [(lambda index: (0,)) if n in scalars else place(operand) for n, operand in enumerate(site.operands)]


def _pick_elements(site: Site, letters: str) -> None:
    """The op's own verifier says which element types go together."""
    values = (*site.operands, *site.results)
    site.require(len(values) == len(letters))
    groups = {letter: [v for v, own in zip(values, letters, strict=True) if own == letter] for letter in letters}
    for letter, (first, *others) in groups.items():
        if letter != "B":
            site.same_elements(first, *others)
    elements = [group[0].type.element for group in groups.values()]
    given = [site.built and group[0].type.sizes is not None for group in groups.values()]
    for element, is_given in zip(elements, given, strict=True):
        if is_given:
            element.pick()
    fitting = [
        types
        for types in product(*[element.options for element in elements])
        if site.world.accepts((site.definition, types), partial(_example, site, letters, types))
    ]
    site.require(bool(fitting))
    for position in reversed(range(len(elements))):
        elements[position].narrow([types[position] for types in fitting].__contains__)
        picked = elements[position].pick()
        fitting = [types for types in fitting if types[position] is picked]


def _example(site: Site, letters: str, elements: tuple[Type, ...]) -> Op:
    definition, by_letter = site.definition, dict(zip(dict.fromkeys(letters), elements, strict=True))
    types = [TensorType([1], by_letter[each]) if site.domain.tensors_only else by_letter[each] for each in letters]
    count, block = len(site.operands), Block()
    operands = [block.add_argument(type, "%x", 0) for type in types[:count]]
    attributes = {
        name: declared.kind.encode((declared.kind.choices or [False])[0])
        for name, declared in definition.attributes.items()
        if not declared.optional and declared.default is None
    }
    return definition.build(operands, types[count:], attributes, lambda: "%y", 0)
