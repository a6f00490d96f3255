"""Arithmetic for dialects whose ops take any element type, and read an integer's sign from that type."""

from __future__ import annotations

import numpy as np

from rewrite_engine.numerics import floats, integers
from rewrite_engine.numerics.calls import Call, Function, Kernel
from rewrite_engine.numerics.formats import Array, wrap


def native(function: Function) -> Function:
    """A kernel from a NumPy function that is exact on every format, once integers are wrapped."""

    on_floats = floats.basic(function)

    def run(call: Call, *operands: Array) -> Array:
        return wrap(function(*operands), call.output) if call.output.integral else on_floats(call, *operands)

    return run


def make_complex(real: Array, imag: Array) -> Array:
    found = np.empty(np.broadcast_shapes(real.shape, imag.shape), f"c{2 * real.dtype.itemsize}")
    found.real, found.imag = real, imag
    return found


_real_product = native(np.multiply)


def _product(call: Call, a: Array, b: Array) -> Array:
    if call.output.kind != "complex":
        return _real_product(call, a, b)
    call.report("unportable", floats.wild(a) | floats.wild(b))
    # NumPy's own complex product fuses operations on some processors and not on others.
    return make_complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real)


def _extreme(on_floats: Function, on_others: np.ufunc) -> Kernel:
    def run(call: Call, a: Array, b: Array) -> Array:
        if call.output.kind == "complex":
            # XLA looks at the real parts alone, and the specification has no place for NaN.
            call.report("unportable", (a != a) | (b != b) | (a.real == b.real))
            # NumPy settles ties and NaNs by position, but the op is commutative.
            swap = np.where(
                _bits(a.real) == _bits(b.real), _bits(a.imag) < _bits(b.imag), _bits(a.real) < _bits(b.real)
            )
            a, b = np.where(swap, b, a), np.where(swap, a, b)
        return (on_floats if call.output.kind == "float" else on_others)(a, b)

    return Kernel(run, reduces=on_others)


def _bits(x: Array) -> Array:
    return np.asarray(x).view(f"u{x.dtype.itemsize}")


def power(call: Call, base: Array, exponent: Array) -> Array:
    if call.output.integral:
        # XLA reads only six bits of the exponent.
        call.report("unportable", (exponent >= 64) | (call.output.kind == "bool"))
        return integers.power(base, exponent, call.output)
    return floats.real(floats.power)(call, base, exponent)


def _absolute(call: Call, x: Array) -> Array:
    return (floats.real(np.abs, on_axes=True) if call.input.kind == "complex" else native(np.abs))(call, x)


ADD = Kernel(native(np.add), reduces=np.add)
SUBTRACT = Kernel(native(np.subtract))
MULTIPLY = Kernel(_product, reduces=np.multiply)
NEGATE = Kernel(native(np.negative), keeps_nans=True)
ABSOLUTE = Kernel(_absolute, keeps_nans=True)
MAXIMUM = _extreme(floats.maximum, np.maximum)
MINIMUM = _extreme(floats.minimum, np.minimum)
AND = Kernel(native(np.bitwise_and), reduces=np.bitwise_and)
OR = Kernel(native(np.bitwise_or), reduces=np.bitwise_or)
XOR = Kernel(native(np.bitwise_xor), reduces=np.bitwise_xor)
NOT = Kernel(native(np.invert))

COMPARISONS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


def reduce_leading(ufunc: np.ufunc, initial: Array, rows: Array) -> Array:
    """`initial` combined with each of `rows` in turn, as a loop over the kernel with this `reduces` would."""
    stack = np.concatenate([np.broadcast_to(initial, rows.shape[1:])[None], rows])
    if stack.dtype.kind in "biuO":
        return ufunc.reduce(stack, axis=0, dtype=stack.dtype, keepdims=True)[0, ...]
    if ufunc not in (np.maximum, np.minimum):
        # Unlike `reduce`, this keeps the order of the roundings.
        return ufunc.accumulate(stack, axis=0, dtype=stack.dtype)[-1, ...].copy()
    found = ufunc.reduce(stack, axis=0)
    if stack.dtype.kind == "c" or not (found == 0).any():
        return np.asarray(found)
    preferred = np.signbit(stack) == (ufunc is np.minimum)
    negative = ((stack == 0) & preferred).any(axis=0) == (ufunc is np.minimum)
    return np.where((found == 0) & (np.signbit(found) != negative), -found, found)
