"""Numbers. Integers are unbounded until they go into a constant or an attribute, where they wrap."""

from __future__ import annotations

import math
from typing import Any

from rewrite_engine.rules.functions.types import bit_width
from rewrite_engine.rules.runtime.values import Declined

MAX_SHIFT = 1 << 16


def abs_(number: Any) -> Any:
    """The magnitude."""
    return abs(number)


def min_(first: Any, *others: Any) -> Any:
    """The least of several numbers, or of one list."""
    return min(_several(first, others))


def max_(first: Any, *others: Any) -> Any:
    """The greatest of several numbers, or of one list."""
    return max(_several(first, others))


def _several(first: Any, others: tuple[Any, ...]) -> Any:
    if not others and first == ():
        raise Declined("the list is empty")
    return (first, *others) if others else first


def sum_(numbers: Any) -> Any:
    """The sum of a list."""
    return sum(numbers)


def product(numbers: Any) -> Any:
    """The product of a list."""
    return math.prod(numbers)


def sqrt(number: Any) -> float:
    """The square root, as a float."""
    if number < 0:
        raise Declined("{} has no square root", number)
    return math.sqrt(number)


def is_power_of_two(number: Any) -> bool:
    """Whether an integer or a float is a positive power of two, such as 1, 8 or 0.25."""
    if isinstance(number, int):
        return number > 0 and number.bit_count() == 1
    return isinstance(number, float) and math.frexp(number)[0] == 0.5


def log2(number: Any) -> int:
    """The base-2 logarithm, rounded down to an integer."""
    if not 0 < number < math.inf:
        raise Declined("{} has no logarithm", number)
    return number.bit_length() - 1 if isinstance(number, int) else math.frexp(number)[1] - 1


def is_nan(number: Any) -> bool:
    """Whether it is a NaN."""
    return isinstance(number, float) and math.isnan(number)


def is_finite(number: Any) -> bool:
    """Whether it is neither infinite nor a NaN."""
    return isinstance(number, int) or (math.isfinite(number.real) and math.isfinite(number.imag))


def unsigned(number: int, type: Any) -> int:
    """The integer's low bits, read as an unsigned number of this type's width."""
    return number & (1 << bit_width(type)) - 1


def signed(number: int, type: Any) -> int:
    """The integer's low bits, read as a signed number of this type's width. For i1, true is -1."""
    half = 1 << bit_width(type) >> 1
    return unsigned(number + half, type) - half


def bit_and(a: int, b: int) -> int:
    """Bitwise and."""
    return a & b


def bit_or(a: int, b: int) -> int:
    """Bitwise or."""
    return a | b


def bit_xor(a: int, b: int) -> int:
    """Bitwise exclusive or."""
    return a ^ b


def bit_not(a: int) -> int:
    """Every bit flipped."""
    return -1 - a


def shift_left(number: int, count: int) -> int:
    """The integer times 2 to the power of `count`."""
    return number << _count(count)


def shift_right(number: int, count: int) -> int:
    """The integer divided by 2 to the power of `count`, rounded down."""
    return number >> _count(count)


def _count(count: int) -> int:
    if not 0 <= count <= MAX_SHIFT:
        raise Declined("cannot shift by {}", count)
    return count
