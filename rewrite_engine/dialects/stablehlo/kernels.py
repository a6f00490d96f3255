"""Kernels of StableHLO: the elementwise ones, and the table of all.

Where the specification leaves a result to the implementation, it is the one that XLA gives.
"""

from __future__ import annotations

import numpy as np

from rewrite_engine.dialects.stablehlo import algebra_kernels, layout_kernels
from rewrite_engine.numerics import floats, integers, numbers
from rewrite_engine.numerics.calls import SELECT, Call, Function, Kernel, elementwise, plain
from rewrite_engine.numerics.conversions import converted, float_to_integer, from_bits, to_bits, total_order
from rewrite_engine.numerics.formats import Array, Unsupported, integer_format, part_format, wrap
from rewrite_engine.numerics.functions import REAL


def _divide_integers(call: Call, a: Array, b: Array, function: Function, by_zero: Array) -> Array:
    zero, overflow = integers.division_faults(a, b, call.output, call.output.kind == "int")
    call.report("unportable", zero | overflow | (call.output.kind == "bool"))
    return np.where(zero, wrap(by_zero, call.output), wrap(function(a, integers.nonzero(b)), call.output))


def _divide(call: Call, a: Array, b: Array) -> Array:
    if call.output.integral:
        return _divide_integers(call, a, b, integers.quotient, -1)
    return (floats.real if call.output.kind == "complex" else floats.basic)(np.divide)(call, a, b)


def _remainder(call: Call, a: Array, b: Array) -> Array:
    if call.output.integral:
        return _divide_integers(call, a, b, integers.remainder, a)
    return floats.real(np.fmod)(call, a, b)


def _shift(direction: str) -> Function:
    return lambda call, x, amount: integers.shift(x, amount, call.output, direction)[0]


def _compare(call: Call, a: Array, b: Array) -> Array:
    if call.attrs.get("compare_type") == "TOTALORDER" and call.input.kind == "float":
        # Some formats of 8 bits have one NaN, whose sign means nothing.
        call.report("unportable", ((a != a) | (b != b)) & (call.input.width <= 8))
        call.reads_bits(a, b)
        a, b = total_order(a, call.input), total_order(b, call.input)
    direction = call.attrs["comparison_direction"].lower()
    call.report("unportable", call.input.kind == "complex" and direction not in ("eq", "ne"))
    return numbers.COMPARISONS[direction](a, b)


def _convert(call: Call, x: Array) -> Array:
    if not call.input.integral and call.output.kind in ("int", "uint"):
        real = x.real if call.input.kind == "complex" else x
        call.report("unportable", float_to_integer(real, call.output.width, call.output.kind == "int")[1])
    return converted(call, x, call.input)


def _bitcast(call: Call, x: Array) -> Array:
    """Regroup bits. The narrower side has an extra last dimension, lowest bits first."""
    call.reads_bits(x)
    source, target = part_format(call.input), part_format(call.output)
    if call.input.kind == "complex":
        x = np.stack([x.real, x.imag], -1)
    widest = integer_format(max(source.width, target.width), False)
    bits = wrap(to_bits(x, source), widest)
    places = np.arange(0, widest.width, min(source.width, target.width)).astype(widest.dtype)
    if source.width > target.width:
        bits = bits[..., None] >> places
    elif source.width < target.width:
        bits = np.bitwise_or.reduce(bits << places, -1)
    found = from_bits(bits, target)
    if call.output.kind != "complex":
        return found.reshape(call.shape) if call.input.kind == "complex" else found
    found = found.reshape(*call.shape, 2)
    return numbers.make_complex(found[..., 0], found[..., 1])


def _top_k(call: Call, x: Array) -> tuple[Array, Array]:
    if call.input.kind == "complex":
        raise Unsupported("complex numbers have no order")
    call.reads_bits(x)
    keys = x if call.input.integral else total_order(x, call.input)
    order = np.argsort(~keys, axis=-1, kind="stable")[..., : call.attrs["k"]]
    return np.take_along_axis(x, order, -1), wrap(order, call.outputs[1])


TOP_K = Kernel(_top_k, keeps_nans=True)


def _sign(call: Call, x: Array) -> Array:
    if call.output.integral:
        return np.sign(x)
    return floats.real(lambda wide: np.where(wide == 0, wide, np.sign(wide)))(call, x)


def _clamp(call: Call, least: Array, x: Array, most: Array) -> Array:
    return numbers.MINIMUM.run(call, numbers.MAXIMUM.run(call, x, least), most)


def _reduce_precision(call: Call, x: Array) -> Array:
    own = floats.limits(call.output)
    exponent_bits, mantissa_bits = call.attrs["exponent_bits"], call.attrs["mantissa_bits"]
    # The op is defined on the bits of IEEE's formats, and a NaN needs a fraction.
    call.report("unportable", (call.output.width <= 8) | ((x != x) & (mantissa_bits == 0)))
    found = floats.widen(x)
    if mantissa_bits < own.nmant:
        scale = np.maximum(np.frexp(found)[1] - 1, own.minexp) - mantissa_bits
        scaled = np.ldexp(found, -scale)
        # With no fraction left, a tie goes to the even exponent.
        stays = (mantissa_bits == 0) & (np.abs(scaled) == 1.5) & ((scale - own.minexp) % 2 == 1)
        found = np.ldexp(np.where(stays, np.trunc(scaled), np.rint(scaled)), scale)
    if exponent_bits < own.nexp:
        bias = 2 ** (exponent_bits - 1) - 1
        size = np.abs(found)
        found = np.copysign(np.where(size >= 2.0 ** (bias + 1), np.inf, size * (size >= 2.0 ** (1 - bias))), found)
    return np.where(x != x, x, floats.rounded(found, call.output))


def _atan2(y: Array, x: Array) -> Array:
    return -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y)) if x.dtype.kind == "c" else np.arctan2(y, x)


def _log_plus_one(call: Call, x: Array) -> Array:
    if call.input.kind != "complex":
        return REAL["log1p"](call, x)
    call.report("unportable", floats.vanishes(x.imag) & (x.real <= -1))
    return floats.real(_complex_log_plus_one, on_axes=True)(call, x)


def _complex_log_plus_one(x: Array) -> Array:
    """NumPy's adds the 1 first, which loses a small real part."""
    near = np.log1p(x.real * (2 + x.real) + x.imag * x.imag) / 2
    size = np.where(np.abs(x) < 0.5, near, np.log(np.abs(1 + x)))
    return numbers.make_complex(size, np.arctan2(x.imag, 1 + x.real))


def _logistic(call: Call, x: Array) -> Array:
    """The formula in the specification overflows in floats of 8 bits."""
    call.report("unportable", x.imag == 0 if call.input.kind == "complex" else call.input.width <= 8)
    return floats.real(floats.logistic, on_axes=True)(call, x)


def _cube_root(x: Array) -> Array:
    return np.exp(np.log(x) / 3) if x.dtype.kind == "c" else np.cbrt(x)


ELEMENTWISE = elementwise(
    {name: REAL[name] for name in ("ceil", "exp2", "floor", "log", "log2", "rsqrt", "sqrt", "tan", "tanh")}
    | {
        "abs": numbers.ABSOLUTE,
        "add": numbers.ADD,
        "and": numbers.AND,
        "atan2": floats.real(_atan2),
        "cbrt": floats.real(_cube_root),
        "clamp": _clamp,
        "compare": _compare,
        "complex": plain(numbers.make_complex),
        "convert": _convert,
        "cosine": REAL["cos"],
        "count_leading_zeros": integers.leading_zeros,
        "divide": _divide,
        "exponential": REAL["exp"],
        "exponential_minus_one": REAL["expm1"],
        "fma": floats.fused_multiply_add,
        "imag": plain(lambda x: x.imag if x.dtype.kind == "c" else np.zeros_like(x)),
        "is_finite": plain(np.isfinite),
        "log_plus_one": _log_plus_one,
        "logistic": _logistic,
        "maximum": numbers.MAXIMUM,
        "minimum": numbers.MINIMUM,
        "multiply": numbers.MULTIPLY,
        "negate": numbers.NEGATE,
        "not": numbers.NOT,
        "or": numbers.OR,
        "popcnt": integers.population,
        "power": numbers.power,
        "real": plain(np.real),
        "reduce_precision": _reduce_precision,
        "remainder": _remainder,
        "round_nearest_afz": REAL["round"],
        "round_nearest_even": REAL["roundeven"],
        "select": SELECT,
        "shift_left": _shift("left"),
        "shift_right_arithmetic": _shift("arithmetic"),
        "shift_right_logical": _shift("logical"),
        "sign": _sign,
        "sine": REAL["sin"],
        "subtract": numbers.SUBTRACT,
        "xor": numbers.XOR,
    }
)

KERNELS = (
    ELEMENTWISE
    | layout_kernels.KERNELS
    | algebra_kernels.KERNELS
    | {"bitcast_convert": Kernel(_bitcast, keeps_nans=True)}
)
