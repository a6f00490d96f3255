"""IEEE arithmetic. Functions are computed in double precision and rounded once to the result's format."""

from __future__ import annotations

import math
from importlib import import_module
from typing import Any

import numpy as np

from rewrite_engine.numerics.calls import Call, Function, Kernel
from rewrite_engine.numerics.formats import Array, Format, Unsupported
from rewrite_engine.numerics.marks import join, split


def limits(format: Format) -> Any:
    """The `finfo` of any float format."""
    return import_module("ml_dtypes").finfo(format.dtype)


def widen(x: Array) -> Array:
    return x.astype(np.complex128 if x.dtype.kind == "c" else np.float64, copy=False)


def rounded(x: Array, format: Format) -> Array:
    """Doubles rounded to the nearest value of a format."""
    x = np.asarray(x)
    if format.kind == "float" and not issubclass(format.dtype.type, np.floating):
        # ml_dtypes converts by way of f32, which would round twice.
        single = x.astype(np.float32)
        x = _to_odd(single, x - single)
        if is_positive_only(format):
            # And it takes zero for NaN, and rounds up all that is just above the least number.
            least = np.float32(limits(format).tiny)
            x = np.where(~np.signbit(x) & (x < 1.5 * least), least, x)
    return x.astype(format.dtype, copy=False)


def is_positive_only(format: Format) -> bool:
    return format.dtype.name == "float8_e8m0fnu"


def lacks(format: Format, x: Array) -> Array:
    """Where doubles are of a kind that the format has no stand-in for. Back ends give those all sorts of values."""
    if is_positive_only(format):
        return np.signbit(x) & (x == x)
    return ~np.isfinite(x.astype(np.float32)) if format.width < 8 else np.False_


def result(call: Call, x: Array) -> Array:
    """Doubles as the result of a call."""
    if call.output.integral or (x.dtype.kind == "c" and call.output.kind != "complex"):
        raise Unsupported("it has no meaning for these element types")
    if call.output.width <= 8:
        call.report("unportable", lacks(call.output, x))
    return rounded(x, call.output)


def _to_odd(x: Array, error: Array) -> Array:
    """Round to odd, given the nearest value and its error, so that a second rounding is harmless."""
    bits = np.asarray(x).view(f"u{x.dtype.itemsize}")
    inexact = (error != 0) & np.isfinite(error)
    overshot = inexact & (np.signbit(error) != np.signbit(x))
    return np.asarray((bits - overshot) | inexact).view(x.dtype)


def real(function: Function, on_axes: bool = False) -> Function:
    """A kernel from a function on doubles.

    Back ends agree on a complex function only at tame numbers. Unless they also agree `on_axes`, where the branch cuts
    and the signs of zero are, no part of an operand or of the result may be zero.
    """

    def run(call: Call, *operands: Array) -> Array:
        found = result(call, function(*map(widen, operands)))
        if call.input.kind == "complex":
            for x in [x for x in (*operands, found) if x.dtype.kind not in "iu"]:
                call.report("unportable", wild(x) | (on_axis(x) & (not on_axes)))
        return found

    return run


def wild(x: Array) -> Array:
    """Where a number has a part that is NaN, or so large that its square overflows the format it is computed in."""
    x = x.astype(np.float32) if x.dtype.itemsize < 4 else x
    most = np.sqrt(np.finfo(x.dtype).max) / 4
    return ~((np.abs(x.real) < most) & (np.abs(x.imag) < most))


def on_axis(x: Array) -> Array:
    return vanishes(x.real) | vanishes(x.imag) if x.dtype.kind == "c" else np.False_


def vanishes(x: Array) -> Array:
    """Where a number is so small that its square underflows."""
    return np.abs(x) < np.sqrt(np.finfo(x.dtype).tiny)


def basic(function: Function) -> Function:
    """A kernel from one of IEEE's basic operations, which NumPy rounds rightly in the formats of 16 bits or more."""
    in_doubles = real(function)
    return lambda call, *xs: in_doubles(call, *xs) if call.output.width <= 8 else function(*xs)


def special(name: str) -> Function:
    """A function of SciPy's, which is imported when first called."""

    def run(*xs: Array) -> Any:
        try:
            return getattr(import_module("scipy.special"), name)(*xs)
        except TypeError:
            raise Unsupported("it is not defined here on complex numbers") from None

    return run


def maximum(a: Array, b: Array) -> Array:
    """NaN if either is, with -0.0 below 0.0."""
    return np.where((a > b) | (a != a) | ((a == b) & np.signbit(b)), a, b)


def minimum(a: Array, b: Array) -> Array:
    return np.where((a < b) | (a != a) | ((a == b) & np.signbit(a)), a, b)


def ignoring_nan(function: Function) -> Function:
    return lambda a, b: np.where(a != a, b, np.where(b != b, a, function(a, b)))


def round_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def rsqrt(x: Array) -> Array:
    return 1 / np.sqrt(x)


def logistic(x: Array) -> Array:
    """In the form whose exponential cannot overflow."""
    negative = x.real < 0
    small = np.exp(np.where(negative, x, -x))
    return np.where(negative & (small == 0), small, np.where(negative, small, 1) / (1 + small))


def power(base: Array, exponent: Array) -> Array:
    """C's `pow`. NumPy takes a square root for a lone exponent of 0.5, which differs at -0.0 and -inf."""
    found = np.power(base, exponent)
    if base.dtype.kind == "c":
        return found
    # Libraries disagree on whether these hold for a signalling NaN too.
    found = np.where((exponent == 0) | (base == 1), 1, found)
    # Some miss these by a unit in the last place, though compilers take them to be exact.
    found = np.where(exponent == 2, base * base, np.where(exponent == -1, 1 / base, found))
    return np.where((exponent == 0.5) & ((base == 0) | np.isinf(base)), np.abs(base), found)


def fused_multiply_add(call: Call, a: Array, b: Array, c: Array) -> Array:
    if call.output.width == 64:
        return np.asarray(np.frompyfunc(_fused_doubles, 3, 1)(a, b, c), np.float64)
    product, c = widen(a) * widen(b), widen(c)
    total = product + c
    share = total - product
    return result(call, _to_odd(total, (product - (total - share)) + (c - share)))


def _fused_doubles(a: float, b: float, c: float) -> float:
    if not (math.isfinite(a) and math.isfinite(b) and a and b):
        return a * b + c
    if not math.isfinite(c):
        return c
    (p, q), (r, s), (t, u) = a.as_integer_ratio(), b.as_integer_ratio(), c.as_integer_ratio()
    total = p * r * u + t * q * s
    try:
        return total / (q * s * u)
    except OverflowError:
        return math.inf if total > 0 else -math.inf


def with_nans(x: Array, form: str) -> Array:
    """The floats with each NaN in this form: `usual`, the `least` or `greatest` in total order, or `negated`."""
    data, marks = split(x)
    if data.dtype.kind not in "fV" or data.itemsize == 1:
        return x
    ones = np.array(-1, f"i{data.itemsize}").view(data.dtype)
    other = {"usual": np.array(np.nan, data.dtype), "least": ones, "greatest": -ones, "negated": -data}[form]
    return join(np.where(data != data, other, data), marks)


def with_fastmath(kernel: Kernel) -> Kernel:
    """The kernel, made to give poison where `nnan` or `ninf` is a false promise."""

    def run(call: Call, *operands: Array) -> Array:
        result = kernel.run(call, *operands)
        if call.flags:
            values = (*operands, *(result if isinstance(result, tuple) else [result]))
            for value, format in zip(values, (*call.inputs, *call.outputs), strict=True):
                if not format.integral and "nnan" in call.flags:
                    call.report("poison", np.isnan(value), "a NaN breaks its nnan flag")
                if not format.integral and "ninf" in call.flags:
                    call.report("poison", np.isinf(value), "an infinity breaks its ninf flag")
        return result

    return kernel._replace(run=run)
