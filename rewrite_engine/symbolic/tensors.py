"""Types and values with unknown parts. A scalar is treated as a tensor without dimensions."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import z3

from rewrite_engine.ir.definitions import Invalid, Registry
from rewrite_engine.ir.ops import Op
from rewrite_engine.ir.types import DYNAMIC, ComplexType, FloatType, IndexType, IntegerType, Type
from rewrite_engine.ir.verifier import verify_op
from rewrite_engine.symbolic import floats, integers
from rewrite_engine.symbolic.paths import Impossible, Path, Unmodelled
from rewrite_engine.symbolic.terms import (
    Term,
    Terms,
    all_equal,
    all_of,
    any_of,
    as_integer,
    both,
    either,
    equal,
    identity,
    is_below,
    when,
)

POINTWISE_SIZE = 2


class ElementType:
    """One of some `options`. Which one is left open until something computes with the elements."""

    def __init__(self, path: Path, options: Sequence[Type]) -> None:
        self.path = path
        self._options = list(options)
        self._merged: ElementType | None = None
        self._variable: Term = None

    @property
    def own(self) -> ElementType:
        return self._merged.own if self._merged else self

    @property
    def options(self) -> list[Type]:
        return self.own._options

    @property
    def known(self) -> Type | None:
        return self.options[0] if len(self.options) == 1 else None

    def satisfies(self, test: Callable[[Type], object]) -> Term:
        own, passing = self.own, [type for type in self.options if test(type)]
        if len(passing) in (0, len(own._options)):
            return bool(passing)
        if own._variable is None:
            own._variable = {type: z3.Bool(self.path.name("type")) for type in own._options}
            # True of a new variable whatever else holds, so even a guess may state it.
            self.path.facts.append(z3.PbEq([(case, 1) for case in own._variable.values()], 1))
        return any_of(own._variable[type] for type in passing)

    def narrow(self, test: Callable[[Type], object]) -> None:
        own, passing = self.own, [type for type in self.options if test(type)]
        if len(passing) < len(own._options):
            self.path.assume(self.satisfies(test) if own._variable else bool(passing))
            self.path.commit()
            own._options = passing

    def pick(self) -> Type:
        if self.known is None:
            type = self.path.choose(self.options)
            self.narrow(lambda option: option is type)
            if self.own._variable and not self.path.allows():
                raise Impossible
        return self.options[0]

    def merge(self, other: ElementType) -> None:
        """Assume that the two are the same."""
        a, b = sorted((self.own, other.own), key=lambda each: each._variable is None)
        if a is not b and b._variable:
            self.path.assume(a.pick() is b.pick())
        elif a is not b:
            self.path.commit()
            a.narrow(b._options.__contains__)
            b._merged = a

    def equals(self, other: ElementType) -> Term:
        if self.own is other.own:
            return True
        a, b = (other, self) if other.known else (self, other)
        return b.is_(a.pick())

    def is_(self, type: Type) -> Term:
        return self.satisfies(lambda option: option is type)

    def possible(self, besides: Collection[Type]) -> list[Type]:
        """The options that the facts leave."""
        asked = self.known is None and self.own._variable
        others = [type for type in self.options if type not in besides]
        return [type for type in others if not asked or self.path.allows(self.is_(type))]


class Shaped:
    """A scalar or ranked tensor type. A negative size is dynamic. `sizes` is None until the rank is chosen."""

    def __init__(self, element: ElementType, sizes: Terms | None = None, scalar: bool = False) -> None:
        self.element = element
        self.sizes = sizes
        self.scalar = scalar

    @property
    def declared(self) -> Terms:
        if self.sizes is None:
            raise Unmodelled("an operand of unknown rank")
        return self.sizes

    @property
    def is_static(self) -> Term:
        return all_of(size >= 0 for size in self.declared)

    def has_layout_of(self, other: Shaped) -> Term:
        return self.scalar == other.scalar and all_equal(self.declared, other.declared)

    def equals(self, other: Shaped) -> Term:
        layout = self.has_layout_of(other)
        return layout is not False and both(layout, self.element.equals(other.element))


class Element(NamedTuple):
    """`undefined` says that working it out has undefined behaviour.

    While its type is open, `value` is an integer that stands for the element, and is the number if it is one.
    """

    value: Term
    poison: Term = False
    undefined: Term = False
    # How an elementwise op computed it.
    step: object = None


def chosen(condition: Term, then: Element, otherwise: Element, type: ElementType) -> Element:
    """One of two elements. The other one may be poison."""
    a, b = then.value, otherwise.value
    if z3.is_fp(a) != z3.is_fp(b):
        a, b = floats.as_float(a, type.pick()), floats.as_float(b, type.pick())
    poison = when(condition, then.poison, otherwise.poison)
    return Element(when(condition, a, b), poison, when(condition, then.undefined, otherwise.undefined))


def width_of(type: Type) -> int:
    if isinstance(type, IntegerType | IndexType | FloatType) and type.width:
        return type.width
    if isinstance(type, ComplexType):
        return 2 * width_of(type.element)
    raise Unmodelled(f"the type {type}")


def from_size(size: Term, type: Type | None) -> Term:
    """A size as an element of an integer type, or of one that is still open."""
    return z3.Int2BV(as_integer(size), width_of(type)) if type else as_integer(size)


def parts(value: Term, type: ComplexType) -> Terms:
    """The bits of the real and the imaginary part."""
    half = value.size() // 2
    return z3.Extract(2 * half - 1, half, value), z3.Extract(half - 1, 0, value)


def is_same(a: Term, b: Term, type: Type | None) -> Term:
    """Whether two elements have the same bits, or are both NaN."""
    if isinstance(type, ComplexType):
        return all_of(is_same(x, y, type.element) for x, y in zip(parts(a, type), parts(b, type), strict=True))
    if isinstance(type, FloatType):
        a, b = floats.as_float(a, type), floats.as_float(b, type)
    return True if a.eq(b) else a == b


class Scope(NamedTuple):
    """The programs that a proof is about: their element types, and the most dimensions and listed operands.

    Where every op is `pointwise`, one element of a tensor of rank 1 stands for any element of any shape.
    """

    elements: tuple[Type, ...]
    rank: int
    operands: int
    pointwise: bool


class World:
    """What is known on one path, besides its facts."""

    def __init__(self, path: Path, registry: Registry, scope: Scope, verified: dict[object, bool]) -> None:
        self.path = path
        self.registry = registry
        self.scope = scope
        self.pointwise = scope.pointwise
        # What the verifier has said about forms of op, on this path or an earlier one.
        self.verified = verified
        self.tensors: list[Tensor] = []
        # The bits of each matched splat.
        self.constants: list[Term] = []
        # For each flag, the condition that some matched op has it.
        self.flags: dict[str, Term] = {}
        # No more will be learnt about where values come from.
        self.complete = False
        # What the matched ops leave open, such as the sign of a zero. The result must agree with one way to settle it.
        self.liberties: list[Term] = []
        # Whether a new op may have undefined behaviour, and whether one leaves out or moves elements.
        self.builds_undefined = self.builds_movement = False
        # The last op to be computed that the solver knows only by name.
        self.opaque = ""
        # Whether some op has a variable number of operands.
        self.has_lists = False
        # Whether the ops that are being built are the meaning of one that was matched, and so are known to be valid.
        self.assuming = False

    def open_value(self, may_be_poison: bool = False) -> Tensor:
        return Tensor(self, Shaped(ElementType(self.path, self.scope.elements)), may_be_poison)

    def accepts(self, form: object, build: Callable[[], Op]) -> bool:
        """Whether the op that stands for this form is valid."""
        if form not in self.verified:
            try:
                verify_op(build(), self.registry)
                self.verified[form] = True
            except Invalid:
                self.verified[form] = False
        return self.verified[form]

    def tie_numbers(self) -> None:
        for tensor in list(self.tensors):
            tensor.tie_numbers()


class Tensor:
    """A value. `shape` holds its sizes when it runs. Until it is given elements to `compute`, it may hold any."""

    def __init__(self, world: World, type: Shaped, may_be_poison: bool = False) -> None:
        self.world = world
        self.type = type
        self.shape: Terms = ()
        self.may_be_poison = may_be_poison
        # For each element that has been read, the condition that it is poison.
        self.poisons: list[Term] = []
        self.compute: Callable[[Terms], Element] | None = None
        self._name = world.path.name("x")
        self._elements: dict[tuple[object, ...], tuple[Terms, Element]] = {}
        self._numbers: dict[tuple[int, ...], Term] = {}
        world.tensors.append(self)

    def lay_out(self, shape: Terms, scalar: bool = False, sizes: Terms | None = None) -> None:
        """Give it a shape. Unless its type is to have these `sizes`, each may be static or dynamic."""
        path = self.world.path
        if sizes is None:
            sizes = tuple([path.size() for _ in shape])
            # Types that differ only in which sizes are dynamic must be able to differ at rank 1 too.
            dynamic = [size < 0 if self.world.pointwise else size == DYNAMIC for size in sizes]
            path.assume(all_of(map(either, dynamic, map(equal, sizes, shape))))
        self.shape, self.type.sizes, self.type.scalar = shape, sizes, scalar

    def lay_out_freely(self, rank: int, scalar: bool = False) -> None:
        path = self.world.path
        shape = tuple([POINTWISE_SIZE if self.world.pointwise else path.size() for _ in range(rank)])
        path.assume(all_of(size >= 0 for size in shape))
        self.lay_out(shape, scalar)

    def unknown(self, index: Terms) -> Element:
        type, arguments = self.type.element.known, [] if self.world.pointwise else list(map(as_integer, index))

        def read(name: str, sort: Term) -> Term:
            return z3.Function(name, *[z3.IntSort()] * len(arguments), sort)(*arguments)

        value = read(self._name, z3.BitVecSort(width_of(type)) if type else z3.IntSort())
        if not self.may_be_poison:
            return Element(value)
        self.poisons.append(read(f"{self._name}!poison", z3.BoolSort()))
        return Element(value, self.poisons[-1])

    def at(self, index: Terms) -> Element:
        """One element, which means nothing if the index is out of bounds."""
        if self.compute is None:
            return self.unknown(index)
        if not self.world.complete:
            return self.compute(index)
        if (key := identity(index)) not in self._elements:
            self._elements[key] = index, self.compute(index)
        return self._elements[key][1]

    def number(self, *index: int) -> Term:
        """An integer element, as a size. It can be read before a pattern has said where the value comes from."""
        if index not in self._numbers:
            self._numbers[index] = self.world.path.size()
        return self._numbers[index]

    def tie_numbers(self) -> None:
        """Assume that the numbers that were read are the elements, as far as those are known now."""
        for index, number in self._numbers.items():
            value, type = self.at(index).value, self.type.element.known
            if type is not None:
                least = -(integers.is_signed(type) << width_of(type) - 1)
                self.world.path.assume(is_below(number - least, 1 << width_of(type)))
            self.world.path.assume(value == from_size(number, type))
