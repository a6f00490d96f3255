"""Between Python floats, the bits of each MLIR float type, and their text."""

import math
import struct
import sys
from typing import NamedTuple

from rewrite_engine.ir.types import FloatType

STRUCT_CODES = {"f16": "e", "f32": "f", "f64": "d"}


class _Layout(NamedTuple):
    """`most` is the bits of the greatest finite number, and `nan` those of the usual NaN, if the type has one."""

    fraction_bits: int
    bias: int
    most: int
    nan: int | None
    infinite: bool = False


def _ieee(exponent_bits: int, fraction_bits: int) -> _Layout:
    infinity = (1 << exponent_bits) - 1 << fraction_bits
    return _Layout(fraction_bits, (1 << exponent_bits - 1) - 1, infinity - 1, infinity | 1 << fraction_bits - 1, True)


# The only type without a sign or a zero: each of its numbers is a power of two.
_POWERS = "f8E8M0FNU"
# f80 is listed without the leading one that it also stores. The FNUZ types have their NaN in the place of -0.0.
_LAYOUTS = {
    "f16": _ieee(5, 10),
    "bf16": _ieee(8, 7),
    "tf32": _ieee(8, 10),
    "f32": _ieee(8, 23),
    "f64": _ieee(11, 52),
    "f80": _ieee(15, 63),
    "f128": _ieee(15, 112),
    "f8E3M4": _ieee(3, 4),
    "f8E4M3": _ieee(4, 3),
    "f8E5M2": _ieee(5, 2),
    "f8E4M3FN": _Layout(3, 7, 0x7E, 0x7F),
    "f8E4M3FNUZ": _Layout(3, 8, 0x7F, 0x80),
    "f8E4M3B11FNUZ": _Layout(3, 11, 0x7F, 0x80),
    "f8E5M2FNUZ": _Layout(2, 16, 0x7F, 0x80),
    "f6E2M3FN": _Layout(3, 1, 0x1F, None),
    "f6E3M2FN": _Layout(2, 3, 0x1F, None),
    "f4E2M1FN": _Layout(1, 1, 0x7, None),
    _POWERS: _Layout(0, 127, 0xFE, 0xFF),
}


def float_to_bits(value: float, type: FloatType) -> int:
    """The bits of the nearest value of this type, with ties to even.

    What is too large becomes infinity, or else NaN, or else the greatest number. A type that has only positive numbers
    gives NaN for the others.
    """
    fraction_bits, bias, most, nan, infinite = _LAYOUTS[type.name]
    sign = 1 << type.width - 1
    if math.isnan(value) or (type.name == _POWERS and value <= 0):
        bits = nan or 0
    elif value:
        size = min(abs(value), sys.float_info.max)
        exponent = max(math.frexp(size)[1] - 1, -bias if type.name == _POWERS else 1 - bias)
        bits = max((exponent + bias - 1 << fraction_bits) + round(math.ldexp(size, fraction_bits - exponent)), 0)
        if bits > most or math.isinf(value):
            bits = most + 1 if infinite else nan or most
    else:
        bits = 0
    if type.name == "f80" and bits:
        bits = bits >> 63 << 64 | 1 << 63 | bits & (1 << 63) - 1
    return bits | sign if math.copysign(1, value) < 0 and (bits or nan != sign) else bits


def float_limits(type: FloatType) -> dict[str, float]:
    """The least and greatest finite numbers, the least positive ones, and the gap above 1. They must fit in an f64."""
    fraction_bits, bias, most, _, _ = _LAYOUTS[type.name]
    greatest, powers = bits_to_float(most, type), type.name == _POWERS
    normal = math.ldexp(1, -bias if powers else 1 - bias)
    return {
        "min": normal if powers else -greatest,
        "max": greatest,
        "smallest": math.ldexp(normal, -fraction_bits),
        "smallest_normal": normal,
        "epsilon": math.ldexp(1, -fraction_bits),
    }


def literal_bits(literal: str, type: FloatType) -> int:
    """The bits that MLIR gives a decimal literal.

    In the type that has no zero or sign, MLIR takes zero as the least number, and sets the top bit for a minus.
    """
    value = float(literal)
    if type.name != _POWERS:
        return float_to_bits(value, type)
    bits = float_to_bits(abs(value), type) if value else 0
    return bits | 0x80 if value < -(2.0**-128) else bits


def bits_to_float(bits: int, type: FloatType) -> float:
    """The value of these bits, rounded to a Python float for f80 and f128."""
    if type.name in STRUCT_CODES:
        return float(struct.unpack(f"<{STRUCT_CODES[type.name]}", bits.to_bytes(type.width // 8, "little"))[0])
    fraction_bits, bias, most, nan, infinite = _LAYOUTS[type.name]
    if bits == nan:
        return math.nan
    if type.name == _POWERS:
        return math.ldexp(1, bits - bias)
    negative, size = divmod(bits, 1 << type.width - 1)
    if type.name == "f80":
        size = size >> 64 << 63 | size & (1 << 63) - 1
    exponent, fraction = divmod(size, 1 << fraction_bits)
    if size > most:
        value = math.inf if infinite and not fraction else math.nan
    else:
        try:
            value = math.ldexp(fraction | bool(exponent) << fraction_bits, max(exponent, 1) - bias - fraction_bits)
        except OverflowError:
            value = math.inf
    return -value if negative else value


def float_text(bits: int, type: FloatType) -> str:
    """A literal that reads back as the same bits, in MLIR's style: six digits, or all that matter, or hex."""
    value = bits_to_float(bits, type)
    if math.isfinite(value):
        sign = "-" if math.copysign(1, value) < 0 else ""
        digits, power = _decimal(abs(value), 6)
        short = f"{sign}{digits[0]}.{digits[1:]:0<6}e{power:+03}"
        if float_to_bits(float(short), type) == bits:
            return short
        full = sign + _all_digits(abs(value), 2 + (_LAYOUTS[type.name].fraction_bits + 1) * 59 // 196)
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
