"""One op, as its encoding sees it.

An encoding states what makes the op valid and defined, and what it gives. For an op that a rule matches, those
conditions are assumed. For one that it builds, they must be proved.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from rewrite_engine.ir.definitions import OpDef, Registry
from rewrite_engine.ir.types import IndexType, IntegerType, Type
from rewrite_engine.opdef.kinds import UNIT_KIND, EnumKind, FlagsKind
from rewrite_engine.sampling.domains import domain_of
from rewrite_engine.symbolic.paths import Fault, Unmodelled
from rewrite_engine.symbolic.solving import may_happen
from rewrite_engine.symbolic.tensors import Element, Tensor, World
from rewrite_engine.symbolic.terms import Term, Terms, all_equal, all_of, either, equal, is_term, negated


class Flags:
    """A set of flags, with the condition under which each is in it."""

    def __init__(self, present: dict[str, Term]) -> None:
        self.present = present


class Encoding(NamedTuple):
    """`pointwise`: the op takes any shape, and computes each element from those at the same place.

    An op with any number of `results` says how many it has for so many operands.
    """

    apply: Callable[[Site], None]
    pointwise: bool = False
    results: Callable[[int], int] | None = None


def find_encoding(registry: Registry, name: str) -> Encoding | None:
    encoding: Encoding | None = registry.provided(name, "encodings")
    return encoding


class Site:
    """`given` finds the attributes of an op that is built. Those of a matched op are unknowns."""

    def __init__(
        self,
        world: World,
        definition: OpDef,
        operands: Sequence[Tensor],
        results: Sequence[Tensor],
        given: Callable[[str], Any] | None = None,
    ) -> None:
        self.world, self.path = world, world.path
        self.definition = definition
        self.operands, self.results, self.result = tuple(operands), tuple(results), results[0]
        self.built = given is not None
        self.attributes: dict[str, Any] = {}
        self.domain = domain_of(world.registry, definition.name)
        self._given = given
        self._duties: list[Term] = []
        self._liberties: dict[str, Term] = {}

    def encode(self, encoding: Encoding) -> None:
        encoding.apply(self)
        self.discharge()

    def discharge(self) -> None:
        """Raises `Fault` unless what has been required of a new op always holds."""
        broken, self._duties = negated(all_of(self._duties)), []
        if broken is not False and may_happen(self.world, broken):
            self.path.assume(broken)
            self.refuse()

    def refuse(self) -> NoReturn:
        raise Fault(f"it may build a {self.definition.name} that is invalid or undefined")

    def require(self, *conditions: Term) -> None:
        condition = all_of(conditions)
        if not self.built or self.world.assuming:
            self.path.assume(condition)
        elif is_term(condition):
            self._duties.append(condition)
        elif not condition:
            self.refuse()

    def attribute(self, name: str) -> Any:
        """An enum, a bool or a set of flags, or what the encoding has already read. None if it is absent."""
        if name not in self.attributes:
            declared = self.definition.attributes.get(name)
            if declared is None:
                raise Unmodelled(f"the attribute '{name}'")
            default = declared.kind.decode(declared.default) if declared.default else None
            if self._given:
                value = self._given(name)
                self.attributes[name] = default if value is None else value
            elif isinstance(declared.kind, FlagsKind):
                self.attributes[name] = Flags({flag: self.path.boolean() for flag in declared.kind.choices})
            elif declared.kind is UNIT_KIND:
                self.attributes[name] = self.path.choose([None, True])
            elif isinstance(declared.kind, EnumKind) or declared.kind.name == "a bool":
                absent = [None] if declared.optional and default is None else []
                self.attributes[name] = self.path.choose([*absent, *(declared.kind.choices or (False, True))])
            else:
                raise Unmodelled(f"the attribute '{name}'")
        return self.attributes[name]

    def flag(self, attribute: str, flag: str) -> Term:
        flags = self.attribute(attribute) if attribute in self.definition.attributes else ()
        return flags.present.get(flag, False) if isinstance(flags, Flags) else flag in flags

    def integer(self, name: str) -> Term:
        if not self.built:
            self.attributes[name] = self.path.size()
        return self._as_size(self.attribute(name))

    def integers(self, name: str, *lengths: int) -> Terms:
        """A list of one of these lengths. That of a new op may have any, if none is named."""
        if not self.built:
            self.attributes[name] = tuple([self.path.size() for _ in range(self.path.choose(lengths))])
        items = self.attribute(name)
        self.require(isinstance(items, tuple) and (not lengths or len(items) in lengths))
        return tuple(map(self._as_size, items))

    def _as_size(self, number: Any) -> Term:
        if type(number) is not int and not (is_term(number) and number.sort().name() == "Int"):
            raise Unmodelled(f"such an attribute of {self.definition.name}")
        return number

    def shape(self, value: Tensor, *ranks: int) -> Terms:
        """The sizes of a tensor that has one of these ranks, or by default any."""
        if value.type.sizes is None:
            if self.built:
                self.refuse()
            value.lay_out_freely(self.path.choose(ranks or range(self.world.scope.rank + 1)))
        self.require(not value.type.scalar, not ranks or len(value.shape) in ranks)
        return value.shape

    def static_shape(self) -> Terms:
        """The shape of a result whose type must say it."""
        self.shape(self.result)
        self.require(self.result.type.is_static)
        return self.result.type.declared if self.built else self.result.shape

    def has_shape(self, value: Tensor, shape: Sequence[Term]) -> None:
        if value.type.sizes is None:
            value.lay_out(tuple(shape))
        self.require(not value.type.scalar)
        self._runs_as(value, tuple(shape))

    def _runs_as(self, value: Tensor, shape: Terms) -> None:
        """A new result has the shape that its op gives it, which its type must allow."""
        if self.built and value in self.results:
            sizes, value.shape = value.type.declared, shape
            self.require(len(sizes) == len(shape))
            self.require(*[either(size < 0, equal(size, n)) for size, n in zip(sizes, shape, strict=True)])
        else:
            self.require(all_equal(value.shape, shape))

    def alike(self, value: Tensor, other: Tensor, exactly: bool) -> None:
        """The two have one shape. With `exactly`, their types spell it in the same way."""
        if value.type.sizes is None:
            value.lay_out(other.shape, other.type.scalar, other.type.sizes if exactly else None)
        else:
            self.require(value.type.scalar == other.type.scalar)
            self._runs_as(value, other.shape)
            self.require(not exactly or value.type.has_layout_of(other.type))

    def same_elements(self, first: Tensor, *others: Tensor) -> None:
        element = first.type.element
        for other in others:
            if self.built and other.type.sizes is not None:
                self.require(element.equals(other.type.element))
                self.discharge()
            element.merge(other.type.element)
        if not self.built:
            element.narrow(self.domain.elements(self.world.scope.elements).__contains__)

    def holds(self, value: Tensor, test: Callable[[Type], object]) -> None:
        """The type of its elements passes the test."""
        if self.built and value.type.sizes is not None:
            self.require(value.type.element.satisfies(test))
        else:
            value.type.element.narrow(test)

    def numbers(self, value: Tensor, count: int) -> Terms:
        """The elements of a vector of integers."""
        self.has_shape(value, [count])
        self.holds(value, is_counting)
        return tuple([value.number(index) for index in range(count)])

    def liberty(self, name: str) -> Term:
        """A condition that is up to the implementation."""
        if self.built:
            return self.path.boolean()
        if name not in self._liberties:
            self._liberties[name] = self.path.boolean()
            self.world.liberties.append(self._liberties[name])
        return self._liberties[name]

    def gives(self, shape: Sequence[Term], compute: Callable[[Terms], Element]) -> None:
        """The one result of an op that moves elements."""
        self.has_shape(self.result, shape)
        self.result.compute = compute
        self.world.builds_movement |= self.built


def is_counting(type: Type) -> bool:
    return isinstance(type, IntegerType | IndexType) and type.width > 1
