"""Kernels of the arith dialect."""

from __future__ import annotations

import operator

import numpy as np

from rewrite_engine.numerics import floats, integers, numbers
from rewrite_engine.numerics.calls import SELECT, Call, Function, Kernel, elementwise
from rewrite_engine.numerics.conversions import converted, float_to_integer, from_bits, to_bits
from rewrite_engine.numerics.formats import Array, integer_format, read, wrap
from rewrite_engine.numerics.integers import division, exact, on_bits, outside

WRAP_FLAGS = (("nsw", True, "signed overflow breaks its nsw flag"), ("nuw", False, "overflow breaks its nuw flag"))


def _overflowing(function: Function, reduces: np.ufunc | None = None) -> Kernel:
    wrapping = on_bits(function, True)

    def run(call: Call, a: Array, b: Array) -> Array:
        format = call.output
        for flag, signed, reason in WRAP_FLAGS if call.flags else ():
            if flag in call.flags:
                found = function(exact(a, format, signed), exact(b, format, signed))
                call.report("poison", outside(found, format.width, signed), reason)
        return wrapping(call, a, b)

    return Kernel(run, reduces=reduces)


def _shift(direction: str) -> Function:
    def run(call: Call, x: Array, amount: Array) -> Array:
        format = call.output
        found, oversized = integers.shift(x, amount, format, direction)
        call.report("poison", oversized, f"the shift amount is not below the width, {format.width}")
        undone = [
            ("arithmetic" if signed else "logical", why) for flag, signed, why in WRAP_FLAGS if flag in call.flags
        ]
        if call.attrs.get("isExact"):
            undone.append(("left", "the shift is not exact"))
        for back, reason in undone:
            call.report("poison", integers.shift(found, amount, format, back)[0] != x, reason)
        return found

    return run


def _truncate(call: Call, x: Array) -> Array:
    for flag, signed, reason in WRAP_FLAGS:
        if flag in call.flags:
            call.report("poison", outside(read(x, call.input, signed), call.output.width, signed), reason)
    return wrap(x, call.output)


def _add_extended(call: Call, a: Array, b: Array) -> tuple[Array, Array]:
    total = exact(a, call.input, False) + exact(b, call.input, False)
    return wrap(total, call.input), outside(total, call.input.width, False)


def _multiply_extended(signed: bool) -> Function:
    low = on_bits(operator.mul, signed)
    return lambda call, a, b: (low(call, a, b), integers.high_product(a, b, call.input, signed))


def _compare_integers(call: Call, a: Array, b: Array) -> Array:
    predicate = call.attrs["predicate"]
    signed = predicate[0] != "u"
    return numbers.COMPARISONS[predicate[-2:]](read(a, call.input, signed), read(b, call.input, signed))


def _compare_floats(call: Call, a: Array, b: Array) -> Array:
    predicate = call.attrs["predicate"]
    unordered = (a != a) | (b != b)
    if predicate in ("true", "false"):
        return np.full(unordered.shape, predicate == "true")
    if predicate in ("ord", "uno"):
        return unordered == (predicate == "uno")
    holds = numbers.COMPARISONS[predicate[1:]](a, b)
    return holds | unordered if predicate[0] == "u" else holds & ~unordered


def _number(function: Function) -> Function:
    """`maxnumf` or `minnumf`, which may pick either of two zeros."""

    def run(call: Call, a: Array, b: Array) -> Array:
        zeros = (a == b) & (np.signbit(a) != np.signbit(b))
        call.report("free sign", zeros)
        call.report("unportable", zeros)
        return floats.ignoring_nan(function)(a, b)

    return run


def _to_integer(signed: bool) -> Function:
    def run(call: Call, x: Array) -> Array:
        found, unfit = float_to_integer(x, call.output.width, signed)
        call.report("poison", unfit, "the float does not fit the integer type")
        return wrap(found, call.output)

    return run


def _to_float(signed: bool) -> Function:
    return lambda call, x: converted(call, read(x, call.input, signed), integer_format(call.input.width, signed))


def _resize_float(call: Call, x: Array) -> Array:
    nearest = converted(call, x, call.input)
    # MLIR takes this format's NaN for infinity.
    call.report("unportable", floats.is_positive_only(call.input) and x != x)
    mode = call.attrs.get("roundingmode")
    if mode in (None, "to_nearest_even"):
        return nearest
    x, near = floats.widen(x), floats.widen(nearest)
    # MLIR's lowerings ignore the mode.
    call.report("unportable", (x != near) & (x == x))
    limits = floats.limits(call.output)
    ends = floats.rounded(np.array([-np.inf, np.inf]), call.output)
    down, up = np.where(np.isnan(ends), np.array([limits.min, limits.max]), ends)
    other = np.nextafter(nearest, np.where(x > near, up, down))
    wrong = {
        "downward": near > x,
        "upward": near < x,
        "toward_zero": np.abs(near) > np.abs(x),
        "to_nearest_away": (np.abs(near) < np.abs(x)) & (x - near == floats.widen(other) - x),
    }[mode]
    return np.where(wrong, other, nearest)


def _bitcast(call: Call, x: Array) -> Array:
    call.reads_bits(x)
    return from_bits(to_bits(x, call.input), call.output)


def _signed_extreme(ufunc: np.ufunc) -> Kernel:
    return Kernel(on_bits(ufunc, True), reduces=ufunc)


_INTEGERS = {
    "addi": _overflowing(operator.add, np.add),
    "subi": _overflowing(operator.sub),
    "muli": _overflowing(operator.mul, np.multiply),
    "addui_extended": _add_extended,
    "mulsi_extended": _multiply_extended(True),
    "mului_extended": _multiply_extended(False),
    "divsi": division(integers.quotient, True),
    "divui": division(operator.floordiv, False),
    "ceildivsi": division(integers.ceiling, True),
    "ceildivui": division(integers.ceiling, False),
    "floordivsi": division(operator.floordiv, True),
    "remsi": division(integers.remainder, True, overflows=False),
    "remui": division(operator.mod, False),
    "andi": numbers.AND,
    "ori": numbers.OR,
    "xori": numbers.XOR,
    "shli": _shift("left"),
    "shrsi": _shift("arithmetic"),
    "shrui": _shift("logical"),
    "maxsi": _signed_extreme(np.maximum),
    "minsi": _signed_extreme(np.minimum),
    "maxui": on_bits(np.maximum, False),
    "minui": on_bits(np.minimum, False),
    "cmpi": _compare_integers,
    "extsi": on_bits(np.asarray, True),
    "extui": on_bits(np.asarray, False),
    "index_cast": on_bits(np.asarray, True),
    "index_castui": on_bits(np.asarray, False),
    "trunci": _truncate,
    "sitofp": _to_float(True),
    "uitofp": _to_float(False),
    "fptosi": _to_integer(True),
    "fptoui": _to_integer(False),
    "bitcast": Kernel(_bitcast, keeps_nans=True),
    "select": SELECT,
}

_FLOATS = {
    "addf": numbers.ADD,
    "subf": numbers.SUBTRACT,
    "mulf": numbers.MULTIPLY,
    "divf": floats.basic(np.divide),
    "remf": floats.real(np.fmod),
    "negf": numbers.NEGATE,
    "maximumf": numbers.MAXIMUM,
    "minimumf": numbers.MINIMUM,
    "maxnumf": _number(floats.maximum),
    "minnumf": _number(floats.minimum),
    "cmpf": _compare_floats,
    "extf": _resize_float,
    "truncf": _resize_float,
}

KERNELS = elementwise(_INTEGERS) | {name: floats.with_fastmath(item) for name, item in elementwise(_FLOATS).items()}
