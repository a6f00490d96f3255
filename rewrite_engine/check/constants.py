"""Draws the constants of a generated program."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from rewrite_engine.ir.attributes import Attribute
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import MemRefType, ShapedType, Type, element_type
from rewrite_engine.numerics.arrays import format_of
from rewrite_engine.numerics.floats import limits
from rewrite_engine.numerics.formats import Format, Unsupported, part_format
from rewrite_engine.rules.runtime.values import Declined, constant_of, number
from rewrite_engine.sampling.draws import Draws
from rewrite_engine.validation.inputs import Number, edge_numbers, notable_numbers

# The most elements in a constant that is no splat.
MAX_LISTED = 64
_WAYS = ("small", "edge", "edge", "edge", "edge", "small", "notable", "notable", "width", "earlier", "bits", "bits")
_REMEMBERED = 3
_ORDINARY = (1.0, 2.0, -1.0, 0.5, 3.0, 0.1, -2.5, 4.0)


class Constants:
    """A rule that is `approximate` gets only floats of ordinary size, since it may overflow at another point."""

    def __init__(self, draws: Draws, approximate: bool) -> None:
        self.draws = draws
        self.approximate = approximate
        self.earlier: list[Number] = []

    def redrawing(self, type: Type, small: bool) -> Callable[[Draws], Any]:
        """Draws another number for a constant, as a rule would read it."""

        def redraw(draws: Draws) -> Any:
            other = Constants(draws, self.approximate)
            other.earlier = self.earlier
            drawn = draws.below(12) - 3 if small else other.number(type)
            del self.earlier[:-_REMEMBERED]
            return number(constant_attribute(drawn, element_type(type)))

        return redraw

    def number(self, type: Type) -> Any:
        try:
            format = format_of(type)
        except Unsupported:
            return self.draws.below(3)
        if format.kind == "complex":
            return complex(self._real(format), self._real(format) if self.draws.chance(0.4) else 0)
        return self._real(format)

    def _real(self, format: Format) -> Number:
        draws = self.draws
        ordinary = self.approximate and not format.integral
        way = draws.pick(_WAYS)
        way = "hint" if draws.hints.numbers and draws.chance(0.2) else way
        known = {"hint": draws.hints.numbers, "earlier": self.earlier}.get(way)
        found: Number
        if known:
            base = draws.pick(known)
            opposite = (-base - 1, format.width - base) if format.integral else (1 / (base or 1),) * 2
            found = draws.pick((base, base, base, base, -base, base + 1, base - 1, *opposite, 2 * base))
        elif ordinary:
            found = draws.pick(_ORDINARY)
        elif way == "width" and format.integral:
            found = draws.pick((format.width - 1, format.width // 2, format.width, draws.below(format.width)))
        elif way == "bits":
            found = self._mask(format.width) if format.integral else self._scaled(format)
        elif way == "small":
            found = draws.pick((2, 3, 4, 1, 5, 6, 7, 8, -4))
        else:
            found = draws.pick(notable_numbers(format) if way == "notable" else edge_numbers(format))
        if format.integral:
            found = int(found) if math.isfinite(found) else 0
        self.earlier.append(found)
        return found

    def _mask(self, width: int) -> int:
        """A power of two or a neighbour of one, a run of ones, or any bits."""
        draws = self.draws
        low, high = sorted(1 << draws.below(width) for _ in range(2))
        return draws.pick((high, high - 1, -high, high + 1, high - low, high + low, draws.below(high * 2)))

    def _scaled(self, format: Format) -> float:
        """A power of two from anywhere in the range, or a small multiple of one."""
        info = limits(part_format(format))
        least, most = (math.frexp(float(size))[1] - 1 for size in (info.smallest_subnormal, info.max))
        exponent = self.draws.pick((self.draws.below(17) - 8, least + self.draws.below(most - least + 1)))
        return math.ldexp(self.draws.pick((1, 1, -1, 1.5, 1.25)), exponent)

    def numbers(self, type: Type) -> Any:
        """One number, or now and then one for each element."""
        count = type.size or 0 if isinstance(type, ShapedType) else 0
        if 1 < count <= MAX_LISTED and self.draws.chance(0.5):
            some = [self.number(type) for _ in range(min(count, 5))]
            return tuple([some[index] if index < len(some) else self.draws.pick(some) for index in range(count)])
        return self.number(type)


def constant_attribute(value: Any, type: Type) -> Attribute:
    """Raises `Invalid` if the type has no such constant."""
    if isinstance(type, MemRefType):
        raise Invalid("no constant is a buffer")
    try:
        attribute = value if isinstance(value, Attribute) else constant_of(value, type)
    except Declined as reason:
        raise Invalid(str(reason)) from None
    if getattr(attribute, "type", None) is None:
        raise Invalid(f"no constant has type {type}")
    return attribute
