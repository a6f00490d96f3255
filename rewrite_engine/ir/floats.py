"""Between Python floats, the bits of each MLIR float type, and their text."""

from __future__ import annotations

import math
import struct
from typing import Any

from rewrite_engine.ir.types import FloatType

STRUCT_CODES = {"f16": "e", "f32": "f", "f64": "d"}
# Exponent bits and fraction bits of the IEEE-like types. f80 also stores the leading one.
_LAYOUTS = {
    "f16": (5, 10),
    "bf16": (8, 7),
    "tf32": (8, 10),
    "f32": (8, 23),
    "f64": (11, 52),
    "f80": (15, 63),
    "f128": (15, 112),
}


def small_dtype(type: FloatType) -> Any:
    """The ml_dtypes scalar type for a float of at most 8 bits."""
    import ml_dtypes

    return getattr(ml_dtypes, f"float{type.width}_{type.name[2:].lower()}")


def float_to_bits(value: float, type: FloatType) -> int:
    """The bits of the nearest value of this type, with ties to even."""
    if type.name not in _LAYOUTS:
        import numpy as np

        with np.errstate(all="ignore"):
            return int(np.array(value, np.float64).astype(small_dtype(type)).view(np.uint8))
    exponent_bits, fraction_bits = _LAYOUTS[type.name]
    bias = (1 << exponent_bits - 1) - 1
    infinity = (1 << exponent_bits) - 1 << fraction_bits
    if not math.isfinite(value):
        bits = infinity | math.isnan(value) << fraction_bits - 1
    elif value:
        exponent = max(math.frexp(value)[1] - 1, 1 - bias)
        significand = round(math.ldexp(abs(value), fraction_bits - exponent))
        bits = min((exponent + bias - 1 << fraction_bits) + significand, infinity)
    else:
        bits = 0
    if type.name == "f80" and bits:
        bits = bits >> 63 << 64 | 1 << 63 | bits & (1 << 63) - 1
    return bits | (math.copysign(1, value) < 0) << type.width - 1


def bits_to_float(bits: int, type: FloatType) -> float:
    """The value of these bits, rounded to a Python float for f80 and f128."""
    if type.name in STRUCT_CODES:
        return float(struct.unpack(f"<{STRUCT_CODES[type.name]}", bits.to_bytes(type.width // 8, "little"))[0])
    if type.name not in _LAYOUTS:
        import numpy as np

        return float(np.array(bits, np.uint8).view(small_dtype(type)))
    exponent_bits, fraction_bits = _LAYOUTS[type.name]
    top = (1 << exponent_bits) - 1
    exponent = bits >> type.width - 1 - exponent_bits & top
    fraction = bits & (1 << fraction_bits) - 1
    if exponent == top:
        value = math.nan if fraction else math.inf
    else:
        try:
            significand = fraction | bool(exponent) << fraction_bits
            value = math.ldexp(significand, max(exponent, 1) - (top >> 1) - fraction_bits)
        except OverflowError:
            value = math.inf
    return math.copysign(value, -1 if bits >> type.width - 1 else 1)


def float_text(bits: int, type: FloatType) -> str:
    """A literal that reads back as the same bits, in MLIR's style: six digits, or all that matter, or hex."""
    value = bits_to_float(bits, type)
    if math.isfinite(value):
        sign = "-" if math.copysign(1, value) < 0 else ""
        digits, power = _decimal(abs(value), 6)
        short = f"{sign}{digits[0]}.{digits[1:]:0<6}e{power:+03}"
        if float_to_bits(float(short), type) == bits:
            return short
        full = sign + _all_digits(abs(value), 2 + (_LAYOUTS.get(type.name, (0, 52))[1] + 1) * 59 // 196)
        if "." in full and float_to_bits(float(full), type) == bits:
            return full
    return f"0x{bits:0{(type.width + 3) // 4}X}"


def _decimal(value: float, precision: int) -> tuple[str, int]:
    """The leading digits and the power of ten of the first.

    Like MLIR, this cuts the exact number to about `precision` digits before it rounds, so that what MLIR printed is
    printed the same way again.
    """
    numerator, denominator = value.as_integer_ratio()
    places = denominator.bit_length() - 1
    exact = numerator * 5**places
    digits = str(exact)
    power = len(digits) - 1 - places
    digits = digits[: len(digits) - max(exact.bit_length() - (precision * 196 + 58) // 59, 0) * 59 // 196]
    if digits[precision : precision + 1] >= "5":
        digits = str(int(digits[:precision]) + 1)
        power += len(digits) - precision
    return digits[:precision].rstrip("0") or "0", power


def _all_digits(value: float, precision: int) -> str:
    digits, power = _decimal(value, precision)
    if not -4 < power < min(precision, len(digits) + 3):
        return f"{digits[0]}.{digits[1:] or 0}E{power:+}"
    if power < 0:
        return f"0.{'0' * (-power - 1)}{digits}"
    return f"{digits[: power + 1]}.{digits[power + 1 :]}".removesuffix(".")
