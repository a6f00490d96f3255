"""StableHLO as solver terms: the elementwise ops, and the table of all."""

from __future__ import annotations

import operator

import z3

from rewrite_engine.dialects.stablehlo import layout_encodings, region_encodings
from rewrite_engine.ir.types import F64, I1, ComplexType, FloatType, Type
from rewrite_engine.symbolic import floats, integers
from rewrite_engine.symbolic.integers import Binary, bit
from rewrite_engine.symbolic.paths import Unmodelled
from rewrite_engine.symbolic.pointwise import (
    Function,
    Step,
    add,
    by_kind,
    fused,
    joined,
    multiply,
    plain,
    pointwise,
    rounding,
    select,
    subtract,
)
from rewrite_engine.symbolic.sites import Encoding, Site
from rewrite_engine.symbolic.tensors import parts, width_of
from rewrite_engine.symbolic.terms import Term, Terms, either


def _each_part(function: Function) -> Function:
    return lambda step, *pairs: [function(step, *column) for column in zip(*pairs, strict=True)]


def _complex_product(step: Step, a: Terms, b: Terms) -> list[Term]:
    real = subtract(step, multiply(step, a[0], b[0]), multiply(step, a[1], b[1]))
    return [real, add(step, multiply(step, a[0], b[1]), multiply(step, a[1], b[0]))]


def _dividing(signed: Binary, unsigned: Binary) -> Function:
    def compute(step: Step, a: Term, b: Term) -> Term:
        open = either(b == 0, step.signed and integers.division_overflows(a, b))
        return z3.If(open, step.unspecified(a, b), (signed if step.signed else unsigned)(a, b))

    return compute


def _extreme(relation: str, on_floats: Binary) -> Function:
    def one_of(step: Step, a: Terms, b: Terms) -> list[Term]:
        """Back ends order complex numbers in different ways."""
        first = step.path.boolean()
        return [z3.If(first, x, y) for x, y in zip(a, b, strict=True)]

    return by_kind(lambda step, a, b: integers.extreme(relation, a, b, step.signed), plain(on_floats), one_of)


_maximum, _minimum = _extreme("gt", floats.maximum), _extreme("lt", floats.minimum)


def _in_total_order(step: Step, x: Term) -> Term:
    bits = floats.as_bits(step.path, x)
    return z3.If(bits < 0, bits ^ (1 << bits.size() - 1) - 1, bits)


def _compare(step: Step, a: Term, b: Term) -> Term:
    """The specification ties `compare_type` to the element type."""
    site, type = step.site, step.input
    relation, order = site.attribute("comparison_direction").lower(), site.attribute("compare_type")
    if isinstance(type, ComplexType):
        site.require(order in (None, "NOTYPE", "FLOAT"))
        (x, i), (y, j) = ([floats.as_float(part, type.element) for part in parts(z, type)] for z in (a, b))
        return bit(z3.If(z3.fpEQ(x, y), integers.compare(relation, i, j), integers.compare(relation, x, y)))
    if isinstance(type, FloatType):
        site.require(order in (None, "NOTYPE", "FLOAT", "TOTALORDER"))
        a, b = (_in_total_order(step, x) if order == "TOTALORDER" else floats.as_float(x, type) for x in (a, b))
    else:
        site.require(order in (None, "NOTYPE", "SIGNED" if step.signed else "UNSIGNED"))
    return bit(integers.compare(relation, a, b, step.signed))


def convert(step: Step, x: Term) -> Term:
    return _converted(step, x, step.input, step.output)


def _converted(step: Step, x: Term, source: Type, target: Type) -> Term:
    if source is target:
        return x
    if isinstance(target, ComplexType):
        if isinstance(source, ComplexType):
            return joined(step, *[_converted(step, part, source.element, target.element) for part in parts(x, source)])
        return joined(step, _converted(step, x, source, target.element), z3.BitVecVal(0, width_of(target.element)))
    if isinstance(source, ComplexType):
        if target is I1:
            raise Unmodelled("converting complex numbers to booleans")
        return _converted(step, parts(x, source)[0], source.element, target)
    if not isinstance(source, FloatType):
        if isinstance(target, FloatType):
            return floats.from_integer(x, integers.is_signed(source), target)
        return bit(x != 0) if target is I1 else integers.resized(x, width_of(target), integers.is_signed(source))
    x = floats.as_float(x, source)
    if isinstance(target, FloatType):
        return floats.resized(x, target)
    if target is I1:
        return bit(z3.Not(z3.fpIsZero(x)))
    whole, fits = floats.to_integer(x, width_of(target), integers.is_signed(target))
    # What does not fit is up to the implementation, which treats a number alike in any float type.
    open = z3.Function(f"unfit {target}", z3.Float64(), whole.sort())
    return z3.If(fits, whole, open(floats.resized(x, F64)))


def _float_sign(step: Step, x: Term) -> Term:
    one = floats.number(1.0, x)
    return z3.If(either(z3.fpIsZero(x), z3.fpIsNaN(x)), x, z3.If(z3.fpIsNegative(x), -one, one))


def _shift(direction: str) -> Function:
    return lambda step, x, amount: integers.shift(direction, x, amount)


def _at_default_accuracy(function: Function) -> Encoding:
    inner = pointwise(function, "TT", "compatible")

    def apply(site: Site) -> None:
        if not site.built:
            site.attributes["result_accuracy"] = None
        elif site.attribute("result_accuracy") is not None:
            raise Unmodelled("the attribute 'result_accuracy'")
        inner.apply(site)

    return inner._replace(apply=apply)


_UNARY = {
    "ceil": rounding(z3.RTP),
    "floor": rounding(z3.RTN),
    "round_nearest_afz": rounding(z3.RNA),
    "round_nearest_even": rounding(z3.RNE),
    "count_leading_zeros": lambda step, x: integers.zeros(x, leading=True),
    "popcnt": plain(integers.population),
    "negate": by_kind(plain(operator.neg), plain(operator.neg), _each_part(plain(operator.neg))),
    "not": plain(operator.invert),
    "sign": by_kind(lambda step, x: z3.If(x > 0, z3.BitVecVal(1, x.size()), x >> x.size() - 1), _float_sign),
}
_INEXACT = "cbrt cosine exp2 exponential exponential_minus_one log log2 log_plus_one logistic rsqrt sine tan tanh"
_CASTS = {
    "abs": by_kind(plain(integers.absolute), plain(z3.fpAbs)),
    "convert": convert,
    "real": by_kind(real=lambda step, x: x, complex=lambda step, z: z[0]),
    "imag": by_kind(real=lambda step, x: z3.fpPlusZero(x.sort()), complex=lambda step, z: z[1]),
    "is_finite": by_kind(real=lambda step, x: bit(floats.is_finite(x))),
}
_BINARY = {
    "add": by_kind(lambda step, a, b: a | b if step.input is I1 else a + b, add, _each_part(add)),
    "subtract": by_kind(plain(operator.sub), subtract, _each_part(subtract)),
    "multiply": by_kind(plain(operator.mul), multiply, _complex_product),
    "divide": by_kind(_dividing(operator.truediv, z3.UDiv), plain(floats.divide)),
    "remainder": by_kind(_dividing(z3.SRem, z3.URem)),
    "power": by_kind(),
    "atan2": by_kind(),
    "maximum": _maximum,
    "minimum": _minimum,
    "and": plain(operator.and_),
    "or": plain(operator.or_),
    "xor": plain(operator.xor),
    "shift_left": _shift("left"),
    "shift_right_arithmetic": _shift("arithmetic"),
    "shift_right_logical": _shift("logical"),
}
_TABLES: dict[str, dict[str, Function]] = {
    "TT": _UNARY,
    "TU": _CASTS,
    "TTT": _BINARY,
    "TTU": {"compare": _compare, "complex": joined},
    "TTTT": {"fma": by_kind(real=fused)},
}

ENCODINGS = {
    **{name: pointwise(f, types, "compatible") for types, table in _TABLES.items() for name, f in table.items()},
    **dict.fromkeys(_INEXACT.split(), _at_default_accuracy(by_kind())),
    "sqrt": _at_default_accuracy(by_kind(real=lambda step, x: z3.fpSqrt(z3.RNE(), x))),
    "select": pointwise(select, "BTTT", "compatible", scalars=[0]),
    "clamp": pointwise(
        lambda step, least, x, most: _minimum(step, _maximum(step, x, least), most), "TTTT", "compatible", [0, 2]
    ),
    **layout_encodings.ENCODINGS,
    **region_encodings.ENCODINGS,
}
