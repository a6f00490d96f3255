"""The elementwise ops of TOSA as solver terms, and those that move elements by attributes alone."""

from __future__ import annotations

import operator

import z3

from rewrite_engine.ir.types import I1, I8, FloatType
from rewrite_engine.symbolic import floats, integers, moving
from rewrite_engine.symbolic.integers import Binary, bit, resized
from rewrite_engine.symbolic.paths import Unmodelled
from rewrite_engine.symbolic.pointwise import Function, Step, add, by_kind, multiply, plain, pointwise, rounding, select
from rewrite_engine.symbolic.pointwise import subtract as subtract_floats
from rewrite_engine.symbolic.sites import Encoding, Site
from rewrite_engine.symbolic.terms import Term, both, either


def _extreme(relation: str, on_floats: Binary) -> Function:
    def real(step: Step, a: Term, b: Term) -> Term:
        found = on_floats(a, b)
        return floats.ignoring_nan(a, b, found) if step.site.attribute("nan_mode") == "IGNORE" else found

    return by_kind(lambda step, a, b: integers.extreme(relation, a, b, True), real)


def _comparison(relation: str) -> Function:
    compare = plain(lambda a, b: bit(integers.compare(relation, a, b)))
    return by_kind(compare, compare)


def _shift(direction: str) -> Function:
    def compute(step: Step, x: Term, amount: Term) -> Term:
        step.undefined.append(integers.is_oversized(amount))
        found = integers.shift(direction, x, amount)
        if direction == "arithmetic" and step.site.attribute("round"):
            return z3.If(amount == 0, found, found + (x >> amount - 1 & 1))
        return found

    return compute


def _divide(step: Step, a: Term, b: Term) -> Term:
    step.divides(a, b, overflows=True)
    return a / b


def _multiply(step: Step, a: Term, b: Term, shift: Term) -> Term:
    if isinstance(step.input, FloatType):
        step.site.require(shift == 0)
        return multiply(step, floats.as_float(a, step.input), floats.as_float(b, step.input))
    wide = max(2 * a.size(), step.width, 64) + 1
    exact = resized(a, wide, True) * resized(b, wide, True)
    rounded = (exact >> resized(shift, wide, False) - 1) + 1 >> 1
    overflows = resized(resized(rounded, step.width, True), wide, True) != rounded
    step.undefined.append(either(z3.UGT(shift, 63), both(shift != 0, overflows)))
    plain_product = resized(a, step.width, True) * resized(b, step.width, True)
    return z3.If(shift == 0, plain_product, resized(rounded, step.width, True))


def _negate(step: Step, x: Term, before: Term, after: Term) -> Term:
    """Integers saturate. Only i8 may have zero points."""
    if step.input is not I8:
        step.site.require(floats.as_bits(step.path, before) == 0, floats.as_bits(step.path, after) == 0)
    if isinstance(step.input, FloatType):
        return -floats.as_float(x, step.input)
    width, most = x.size() + 2, (1 << x.size() - 1) - 1
    found = resized(before, width, True) + resized(after, width, True) - resized(x, width, True)
    return resized(z3.If(found > most, most, z3.If(found < -most - 1, -most - 1, found)), x.size(), True)


def _cast(step: Step, x: Term) -> Term:
    source, target = step.input, step.output
    if not isinstance(source, FloatType):
        if isinstance(target, FloatType):
            return floats.from_integer(x, step.signed, target)
        return bit(x != 0) if target is I1 else resized(x, step.width, step.signed)
    x = floats.as_float(x, source)
    if isinstance(target, FloatType):
        return floats.resized(x, target)
    if target is I1 or not integers.is_signed(target):
        raise Unmodelled(f"tosa.cast from {source} to {target}")
    whole, fits = floats.to_integer(z3.fpRoundToIntegral(z3.RNE(), x), step.width, True)
    most = z3.BitVecVal((1 << step.width - 1) - 1, step.width)
    return z3.If(z3.fpIsNaN(x), step.unspecified(), z3.If(fits, whole, z3.If(z3.fpIsNegative(x), ~most, most)))


def _reverse(site: Site) -> None:
    moving.operand_shape(site)
    moving.reverse(site, [site.integer("axis")])


_UNARY = {
    "abs": by_kind(plain(integers.absolute), plain(z3.fpAbs)),
    "bitwise_not": plain(operator.invert),
    "ceil": rounding(z3.RTP),
    "clz": lambda step, x: integers.zeros(x, leading=True),
    "floor": rounding(z3.RTN),
    "identity": lambda step, x: x,
    "logical_not": plain(operator.invert),
    **dict.fromkeys(("cos", "erf", "exp", "log", "reciprocal", "rsqrt", "sigmoid", "sin", "tanh"), by_kind()),
}
_BITWISE = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_BINARY = {f"{kind}_{name}": plain(f) for kind in ("bitwise", "logical") for name, f in _BITWISE.items()} | {
    "add": by_kind(plain(operator.add), add),
    "arithmetic_right_shift": _shift("arithmetic"),
    "intdiv": _divide,
    "logical_left_shift": _shift("left"),
    "logical_right_shift": _shift("logical"),
    "maximum": _extreme("gt", floats.maximum),
    "minimum": _extreme("lt", floats.minimum),
    "sub": by_kind(plain(operator.sub), subtract_floats),
}
_RELATIONS = {"equal": "eq", "greater": "gt", "greater_equal": "ge"}

ENCODINGS = {
    **{name: pointwise(function, "TT", "stretching") for name, function in _UNARY.items()},
    **{name: pointwise(function, "TTT", "stretching") for name, function in _BINARY.items()},
    **{name: pointwise(_comparison(relation), "TTB", "stretching") for name, relation in _RELATIONS.items()},
    "cast": pointwise(_cast, "TU", "stretching"),
    "mul": pointwise(_multiply, "TTSU", "stretching", scalars=[2]),
    "negate": pointwise(_negate, "TTTT", "stretching", scalars=[1, 2]),
    "select": pointwise(select, "BTTT", "stretching"),
    "concat": Encoding(lambda site: moving.concatenate(site, "axis")),
    "reverse": Encoding(_reverse),
    "transpose": Encoding(lambda site: moving.transpose(site, "perms")),
}
