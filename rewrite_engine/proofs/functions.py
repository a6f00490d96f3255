"""The built-in functions, on data that may be unknown. A method of `Functions` stands for the built-in of its name."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable
from functools import reduce

import z3

from rewrite_engine.ir.types import DYNAMIC, Type
from rewrite_engine.proofs import numbers
from rewrite_engine.proofs.graph import Graph
from rewrite_engine.proofs.operators import Operators, is_known, really
from rewrite_engine.rules.functions import Builtin
from rewrite_engine.rules.runtime.values import Data, Items
from rewrite_engine.symbolic import floats, terms
from rewrite_engine.symbolic.paths import Fault, Unmodelled
from rewrite_engine.symbolic.sites import Flags, is_counting
from rewrite_engine.symbolic.tensors import Shaped, Tensor, width_of
from rewrite_engine.symbolic.terms import Term, all_of, any_of, both, negated, when

# These only rearrange lists, so the real ones serve. Each has the positions of the arguments that are counts.
_REARRANGING = {
    **dict.fromkeys(("len", "reverse", "zip", "enumerate", "flatten"), ()),
    **dict.fromkeys(("repeat", "take", "drop", "combinations"), (1,)),
    "range": (0, 1),
}
# These look only at the element type, so the real ones are asked about each that it may be.
_ELEMENT_TESTS = ("is_integer", "is_index", "is_bool", "is_signed", "is_unsigned", "is_float", "is_complex")
_BITWISE = {"bit_and": operator.and_, "bit_or": operator.or_, "bit_xor": operator.xor}
# The widest shift by an unknown count.
MAX_SHIFT = 256


def call(operators: Operators, builtin: Builtin, arguments: Items) -> Data:
    name = builtin.name
    if not builtin.context and all(map(is_known, arguments)):
        return really(builtin.function, *arguments)
    if name in _REARRANGING:
        lists = [operators.items(each) if isinstance(each, Flags) else each for each in arguments]
        counted = [operators.known(each) if n in _REARRANGING[name] else each for n, each in enumerate(lists)]
        return really(builtin.function, *counted)
    if name in _ELEMENT_TESTS:
        return operators.type(arguments[0]).element.satisfies(builtin.function)
    if name in ("bit_width", "limits"):
        return really(builtin.function, operators.type(arguments[0]).element.pick())
    if name in _BITWISE:
        return _BITWISE[name](*numbers.vectors(*arguments))
    if name in ("has_one_use", "is_annotated"):
        return operators.graph.condition(name, arguments[0])
    method = vars(Functions).get(builtin.python_name)
    if method is None:
        raise Unmodelled(f"the function {name}")
    return method(Functions(operators), *arguments)


class Functions:
    def __init__(self, operators: Operators) -> None:
        self._operators = operators
        self._graph: Graph = operators.graph
        self._path = operators.path

    def _decline_unless(self, condition: Term) -> None:
        if self._path.allows(negated(condition)):
            self._path.assume(condition)

    # Types

    def type_of(self, value: Data) -> Shaped:
        return self._operators.type(value)

    def element_type(self, value: Data) -> Shaped:
        return Shaped(self.type_of(value).element, (), scalar=True)

    def shape(self, value: Data) -> Items:
        self._graph.needs_shapes()
        return self.type_of(value).declared

    def rank(self, value: Data) -> int:
        return len(self.shape(value))

    def size(self, value: Data) -> Term:
        self._decline_unless(self.is_static(value))
        return terms.product(self.shape(value))

    def is_dynamic(self, size: Data) -> Term:
        return self._operators.equal(size, DYNAMIC)

    def is_static(self, value: Data) -> Term:
        return self.type_of(value).is_static

    def is_ranked(self, value: Data) -> bool:
        return self.shape(value) is not None

    def is_scalar(self, value: Data) -> bool:
        return self.is_ranked(value) and self.type_of(value).scalar

    def is_tensor(self, value: Data) -> bool:
        return not self.is_scalar(value)

    def is_vector(self, value: Data) -> bool:
        return not self.is_ranked(value)

    is_memref = is_vector

    def encoding(self, value: Data) -> None:
        self.type_of(value)

    def with_element(self, value: Data, element: Data) -> Shaped:
        type, inner = self.type_of(value), self.type_of(element)
        if not inner.scalar:
            raise Unmodelled("a tensor of tensors")
        return Shaped(inner.element, type.declared, type.scalar)

    def tensor(self, sizes: Data, element: Data, encoding: Data = None) -> Shaped:
        self._graph.needs_shapes()
        if not isinstance(sizes, tuple) or encoding is not None or not self.type_of(element).scalar:
            raise Unmodelled("types other than scalars and plain ranked tensors")
        declared = tuple(map(numbers.as_size, sizes))
        if not self._path.decide(all_of(size >= DYNAMIC for size in declared)):
            raise Fault("it may raise an error")
        return Shaped(self.type_of(element).element, declared)

    def with_shape(self, value: Data, sizes: Data) -> Shaped:
        self._path.assume(self.is_tensor(value))
        return self.tensor(sizes, self.element_type(value))

    # Ops and constants

    def const(self, value: Data, type: Data = None) -> Tensor:
        if type is None:
            self._path.assume(len(self._graph.root.results) == 1)
        if not numbers.is_number(value):
            raise Unmodelled("a constant that is not made from one number")
        return really(self._graph.constant, value, self.type_of(self._graph.root.result if type is None else type))  # type: ignore[no-any-return]

    def is_constant(self, value: Data) -> bool:
        return self._graph.is_constant(value)

    def elements(self, constant: Data) -> Items:
        self._graph.needs_shapes()
        if not isinstance(constant, Tensor):
            raise Unmodelled("the elements of an attribute")
        self._path.assume(self.is_constant(constant))
        if constant.type.element.satisfies(is_counting) is not True:
            raise Unmodelled("the elements of a constant that need not hold integers")
        sizes = [range(self._operators.known(size)) for size in constant.shape]
        return tuple([constant.number(*index) for index in itertools.product(*sizes)])

    def annotated(self, value: Data) -> Data:
        return value

    def is_unused(self, value: Data) -> Term:
        return all_of(self._graph.condition("is_unused", each) for each in self._operators.items(value))

    def name_of(self, value: Data) -> str:
        return self._graph.site(value).definition.name

    def dialect_of(self, op: Data) -> str:
        return self.name_of(op).partition(".")[0]

    def operands(self, op: Data) -> Items:
        return self._graph.site(op).operands

    def results(self, op: Data) -> Items:
        return self._graph.site(op).results

    def result_types(self, op: Data) -> Items:
        return tuple(map(self.type_of, self.results(op)))

    def attribute(self, op: Data, name: str) -> Data:
        """An op is taken not to carry an attribute that belongs to other ops of its dialect."""
        site, ops = self._graph.site(op), getattr(self._graph.registry.part(self.dialect_of(op), "ops"), "OPS", {})
        foreign = name not in site.definition.attributes and any(name in ops[each].attributes for each in ops)
        return None if foreign else site.attribute(name)

    def decline(self, *reason: Data) -> None:
        self._path.assume(False)

    error = decline

    # Lists

    def _each(self, items: Data, function: Callable[[Data], Term]) -> list[Term]:
        if not isinstance(items, tuple | Flags):
            raise Unmodelled("something else in place of a list")
        return list(map(function, self._operators.items(items)))

    def all_(self, conditions: Data) -> Term:
        return all_of(self._each(conditions, self._operators.truth))

    def any_(self, conditions: Data) -> Term:
        return any_of(self._each(conditions, self._operators.truth))

    def index_of(self, items: Data, item: Data) -> Term:
        matches = self._each(items, lambda other: self._operators.equal(other, item))
        self._decline_unless(any_of(matches))
        return terms.position_of(matches, True)

    def sort(self, items: Data) -> Items:
        found = self._each(items, numbers.as_size)
        for end in reversed(range(len(found))):
            for at in range(end):
                found[at : at + 2] = terms.lowest(*found[at : at + 2]), terms.highest(*found[at : at + 2])
        return tuple(found)

    def _fold(self, symbol: str, items: Data, start: int) -> Data:
        return reduce(lambda a, b: self._operators.apply(symbol, a, b), self._operators.items(items), start)

    def sum_(self, items: Data) -> Data:
        return self._fold("+", items, 0)

    def product(self, items: Data) -> Data:
        return self._fold("*", items, 1)

    def _extreme(self, symbol: str, items: Items) -> Data:
        best, *others = self._operators.items(items[0]) if len(items) == 1 else items
        for other in others:
            better = self._operators.apply(symbol, other, best)
            one = numbers.merged(better, other, best)
            best = one if one is not None else other if self._path.decide(better) else best
        return best

    def min_(self, *items: Data) -> Data:
        self._path.assume(len(items) > 1 or self._operators.truth(items[0]))
        return self._extreme("<", items)

    def max_(self, *items: Data) -> Data:
        self._path.assume(len(items) > 1 or self._operators.truth(items[0]))
        return self._extreme(">", items)

    # Numbers

    def abs_(self, number: Data) -> Data:
        if isinstance(number, numbers.Real):
            return numbers.Real(z3.fpAbs(numbers.as_double(number)))
        return self.max_(number, self._operators.apply("negate", number))

    def is_nan(self, number: Data) -> Term:
        return isinstance(number, numbers.Real) and z3.fpIsNaN(numbers.as_double(number))

    def is_finite(self, number: Data) -> Term:
        return numbers.is_integer(number) or floats.is_finite(numbers.as_double(number))

    def is_power_of_two(self, number: Data) -> Term:
        if isinstance(number, numbers.Real):
            x = numbers.as_double(number)
            # Scaling makes a subnormal number normal, and the fraction of a normal power of two is 0.
            normal = z3.If(z3.fpIsSubnormal(x), z3.fpMul(z3.RNE(), x, floats.number(2.0**60, x)), x)
            return both(x > 0, floats.is_finite(x), z3.Extract(51, 0, z3.fpToIEEEBV(normal)) == 0)
        bits = numbers.as_vector(number)
        return both(bits > 0, bits & bits - 1 == 0)

    def log2(self, number: Data) -> Term:
        bits = numbers.as_vector(number)
        self._decline_unless(bits > 0)
        found = z3.BitVecVal(0, width := bits.size().bit_length() + 1)
        for place in range(1, bits.size()):
            found = when(z3.Extract(place, place, bits) == 1, z3.BitVecVal(place, width), found)
        return found

    def signed(self, number: Data, type: Data) -> Data:
        element: Type = self.type_of(type).element.pick()
        if not hasattr(element, "width"):
            self.decline()
        bits = numbers.low_bits(number, width_of(element))
        return z3.simplify(bits).as_signed_long() if is_known(number) else bits

    def unsigned(self, number: Data, type: Data) -> Data:
        bits, width = self.signed(number, type), width_of(self.type_of(type).element.pick())
        return bits % (1 << width) if is_known(bits) else z3.ZeroExt(1, bits)

    def bit_not(self, number: Data) -> Term:
        return ~numbers.as_vector(number)

    def _shifting(self, count: Data) -> int:
        """The most that the count may be."""
        self._decline_unless(self._operators.apply(">=", count, 0))
        if not self._path.decide(self._operators.apply("<=", count, MAX_SHIFT)):
            raise Unmodelled("a shift that may be very long")
        return int(count) if is_known(count) else MAX_SHIFT

    def shift_left(self, number: Data, count: Data) -> Term:
        most = self._shifting(count)
        return operator.lshift(*numbers.vectors(number, count, lambda m, n: max(m + most, n)))

    def shift_right(self, number: Data, count: Data) -> Term:
        self._shifting(count)
        return operator.rshift(*numbers.vectors(number, count))
