"""Kernels of the math dialect."""

from __future__ import annotations

import numpy as np

from rewrite_engine.numerics import floats, integers
from rewrite_engine.numerics.calls import Call, Kernel, elementwise, plain
from rewrite_engine.numerics.formats import Array, integer_format, read, wrap
from rewrite_engine.numerics.functions import REAL


def _integer_power(call: Call, base: Array, exponent: Array) -> Array:
    base, exponent = read(base, call.input, True), read(exponent, call.input, True)
    call.report("undefined", (base == 0) & (exponent < 0), "zero to a negative power")
    return wrap(integers.power(base, exponent, integer_format(call.input.width)), call.output)


def _float_power(call: Call, base: Array, exponent: Array) -> Array:
    exponent = read(exponent, call.inputs[1], True)
    # Back ends multiply over and over, which floats of 8 bits are too coarse for.
    call.report("unportable", call.output.width <= 8)
    size = floats.power(np.abs(floats.widen(base)), floats.widen(exponent))
    return floats.result(call, np.where(np.signbit(base) & (exponent & 1 == 1), -size, size))


def _clamp(call: Call, x: Array, least: Array, most: Array) -> Array:
    """MLIR 22 describes and expands the op with its bounds swapped, so only a result that both readings give folds."""
    found, swapped = (floats.maximum(floats.minimum(x, a), b) for a, b in ((most, least), (least, most)))
    call.report("unportable", (found != swapped) | (np.signbit(found) != np.signbit(swapped)))
    return found


def _copy_sign(call: Call, size: Array, sign: Array) -> Array:
    """Some formats of 8 bits have one NaN, whose sign means nothing."""
    call.report("unportable", np.isnan(sign) & (call.output.width <= 8))
    call.reads_bits(sign)
    return np.copysign(size, sign)


_TABLE = REAL | {
    "absf": Kernel(plain(np.abs), keeps_nans=True),
    "absi": integers.on_bits(np.abs, True),
    "clampf": _clamp,
    "copysign": Kernel(_copy_sign, keeps_nans=True),
    "ctlz": integers.leading_zeros,
    "cttz": integers.trailing_zeros,
    "ctpop": integers.population,
    "fma": floats.fused_multiply_add,
    "fpowi": _float_power,
    "ipowi": _integer_power,
    "isfinite": plain(np.isfinite),
    "isinf": plain(np.isinf),
    "isnan": plain(np.isnan),
    "isnormal": lambda call, x: np.isfinite(x) & (np.abs(x) >= floats.limits(call.input).smallest_normal),
    "sincos": lambda call, x: (REAL["sin"](call, x), REAL["cos"](call, x)),
}

KERNELS = {name: floats.with_fastmath(kernel) for name, kernel in elementwise(_TABLE).items()}
