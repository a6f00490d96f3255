"""Kernels of CHLO: special functions, and StableHLO's binary ops with broadcasting."""

from __future__ import annotations

import numpy as np

from rewrite_engine.dialects.stablehlo import kernels as stablehlo
from rewrite_engine.numerics import floats, integers, layout, numbers
from rewrite_engine.numerics.calls import Call, Function, Kernel, elementwise, plain
from rewrite_engine.numerics.floats import real, special
from rewrite_engine.numerics.formats import Array, Unsupported, wrap
from rewrite_engine.numerics.functions import REAL

MAX_ORDER = 20
MAX_ARGUMENT = 1e18
MAX_TERMS = 1000


def _constant_like(call: Call, x: Array) -> Array:
    value = call.attrs["value"]
    if not isinstance(value, (int, float)):
        raise Unsupported("its value must be an integer or a float")
    return np.broadcast_to((wrap if call.output.integral else floats.rounded)(value, call.output), x.shape)


def _digamma(x: Array) -> Array:
    """SciPy's loses digits near the negative poles, so those values are reflected here."""
    offset = x - np.rint(x)
    reflected = np.where(offset == 0, np.nan, special("digamma")(1 - x) - np.pi / np.tan(np.pi * offset))
    return np.where(x < 0, reflected, special("digamma")(np.abs(x)))


def _zeta(power: Array, x: Array) -> Array:
    """At a pole, the two sides have one limit only for an even power."""
    zeta, part = special("zeta"), x - np.floor(x)
    # SciPy adds the negative terms one by one, which takes days far below zero. They are a difference of two tails.
    far = (x < -MAX_TERMS) & (part > 0) & (power > 1)
    found = zeta(power, np.where(far, part, x))
    if far.any():
        negative = zeta(power, 1 - part) - zeta(power, np.where(far, 1 - x, 1))
        found = np.where(far, found + np.power(-1.0, power) * negative, found)
    pole = (x <= 0) & (x == np.floor(x))
    return np.where(pole & (power != 1), np.where(power % 2 == 0, np.inf, np.nan), found)


def _polygamma(n: Array, x: Array) -> Array:
    found = np.where(n == 0, _digamma(x), np.where(n % 2 == 0, -1, 1) * special("gamma")(n + 1) * _zeta(n + 1, x))
    return np.where((n < 0) | (n != np.floor(n)), np.nan, found)


def _of_low_order(function: Function) -> Function:
    """Back ends expand the op into a series, which overflows at high orders and far from zero."""

    def run(call: Call, order: Array, x: Array) -> Array:
        call.report("unportable", (np.abs(floats.widen(order)) > MAX_ORDER) | (np.abs(floats.widen(x)) > MAX_ARGUMENT))
        return real(function)(call, order, x)

    return run


def _odd(function: Function) -> Function:
    """SciPy drops the sign of zero."""
    return real(lambda x: np.where(x == 0, x, function(x)))


def _next_after(call: Call, a: Array, b: Array) -> Array:
    if call.output.kind != "float":
        raise Unsupported("it has no meaning for these element types")
    return np.where(a == b, b, np.nextafter(a, b))


def _expanded(kernel: Kernel) -> Kernel:
    """Back ends expand the op into arithmetic that floats of 8 bits or fewer are too coarse for."""

    def run(call: Call, *operands: Array) -> Array:
        call.report("unportable", call.input.kind == "float" and call.input.width <= 8)
        return kernel.run(call, *operands)

    return kernel._replace(run=run)


def _broadcasting(kernel: Kernel) -> Kernel:
    def run(call: Call, *operands: Array) -> Array:
        dimensions = call.attrs.get("broadcast_dimensions")
        rank = max(operand.ndim for operand in operands)
        placed = list(operands)
        for position, x in enumerate(operands):
            if dimensions and 0 < x.ndim < rank:
                sizes = dict(zip(dimensions, x.shape, strict=True))
                placed[position] = layout.broadcast(x, tuple(sizes.get(axis, 1) for axis in range(rank)), dimensions)
        return kernel.run(call, *placed)

    return kernel._replace(run=run, broadcasts=True, reduces=None)


_FUNCTIONS = elementwise(
    {name: REAL[name] for name in "acos acosh asin asinh atan atanh cosh erf erfc sinh tan".split()}  # noqa: SIM905
    | {
        "bessel_i1e": _odd(special("i1e")),
        "conj": plain(lambda x: x.conj() if x.dtype.kind == "c" else x),
        "digamma": real(_digamma),
        "erf_inv": _odd(special("erfinv")),
        "is_inf": plain(np.isinf),
        "is_neg_inf": plain(lambda x: np.isinf(x) & np.signbit(x)),
        "is_pos_inf": plain(lambda x: np.isinf(x) & ~np.signbit(x)),
        "lgamma": real(lambda x: np.where(np.isinf(x), np.inf, special("gammaln")(x))),
        "mulhi": lambda call, a, b: integers.high_product(a, b, call.output, call.output.kind == "int"),
        "next_after": _next_after,
        "polygamma": _of_low_order(_polygamma),
        "square": lambda call, x: numbers.MULTIPLY.run(call, x, x),
        "zeta": _of_low_order(_zeta),
    }
)
_OWN = {name: _expanded(kernel) for name, kernel in _FUNCTIONS.items()}

KERNELS = (
    _OWN
    | {f"broadcast_{name}": _broadcasting(kernel) for name, kernel in (stablehlo.ELEMENTWISE | _OWN).items()}
    | {"constant_like": Kernel(_constant_like, measures=True), "top_k": stablehlo.TOP_K}
)
