"""Makes up inputs: the values at which arithmetic breaks its usual laws, and ordinary ones."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from rewrite_engine.ir.types import DYNAMIC, Type
from rewrite_engine.numerics.arrays import declared_shape, format_of
from rewrite_engine.numerics.conversions import from_bits, to_bits
from rewrite_engine.numerics.floats import limits, rounded
from rewrite_engine.numerics.formats import Array, Format, Shape, part_format, wrap

# plain      of middling size
# positive   the same, and such that roots, logarithms and indices are defined
# large      the same as `plain`, but for floats at which an exponential overflows
# whole      small whole numbers and both zeros, whose sums are exact
# special    those, infinities and NaN
# edges      the few values that matter most
# any        of every size
# ties       next to half way between two numbers of a narrower float type, where rounding twice differs from once
# rows       `edges` in the first half of a batch, and `any` in the second
# indices    `plain` floats, with integers as in `rows`
Style: TypeAlias = Literal["plain", "positive", "large", "whole", "special", "edges", "any", "ties", "rows", "indices"]
Number: TypeAlias = int | float

_FINITE = (0.0, -0.0, -0.0, 0.0, 1.0, -1.0, 2.0, -3.0)
# A large array repeats after this many elements. It is a prime, so no two rows are alike.
_PERIOD = 65_521
_POOL = 192


class Parameter(NamedTuple):
    """An argument, its shape when run, and its value if only one will do."""

    type: Type
    shape: Shape
    value: object = None


def parameters_for(types: Iterable[Type], size: int, rank: int) -> list[Parameter]:
    """All dynamic dimensions get one size, which most often agrees with how they are used."""
    shapes = [(type, declared_shape(type)) for type in types]
    return [
        Parameter(type, (size,) * rank if shape is None else tuple([size if n == DYNAMIC else n for n in shape]))
        for type, shape in shapes
    ]


@lru_cache(maxsize=256)
def edge_numbers(format: Format) -> tuple[Number, ...]:
    """The values that most often break a rule, simplest first."""
    if format.integral:
        least, most = format.bounds
        return tuple(dict.fromkeys(n for n in (0, 1, -1, 2, least, most, -2, 3, most // 2 + 1) if least <= n <= most))
    info = limits(part_format(format))
    return 0.0, 1.0, -0.0, -1.0, 2.0, math.inf, math.nan, -math.inf, float(info.max), float(info.smallest_subnormal)


@lru_cache(maxsize=256)
def notable_numbers(format: Format) -> tuple[Number, ...]:
    """Further values near which something changes."""
    if format.integral:
        (least, most), width = format.bounds, format.width
        powers = [1 << bit for bit in (2, 3, 4, 7, 8, 11, 15, 16, 24, 31, 32, 53, width // 2, max(width - 2, 0))]
        near = [sign * power + step for power in powers for sign, step in ((1, 0), (1, -1), (1, 1), (-1, 0))]
        numbers = (width - 1, width, width // 2, 6, -3, 10, least + 1, most - 1, *near)
        return tuple(dict.fromkeys(n for n in numbers if least <= n <= most)) or (0,)
    info = limits(part_format(format))
    largest, least_normal, epsilon = float(info.max), float(info.smallest_normal), float(info.eps)
    sizes: tuple[float, ...] = (
        0.5,
        3.0,
        4.0,
        0.1,
        1.5,
        2.5,
        0.25,
        10.0,
        1 + epsilon,
        1 / epsilon,
        2 / epsilon,
        255.0,
        2.0**31,
    )
    # Where rounding to a whole number goes wrong, and where the ranges of other types end.
    sizes += (0.5 - epsilon / 4, 1 / epsilon + 1, 0.5 / epsilon + 0.5, 127.5, 128.0, 256.0, 65520.0, 2.0**-25, 2.0**63)
    extremes = (least_normal, float(info.smallest_subnormal), 2.0 ** (math.frexp(largest)[1] - 1), largest)
    return tuple([sign * size for size in (*sizes, *extremes) for sign in (1, -1)])


def array_of(numbers: object, format: Format) -> Array:
    """Python numbers in a format: integers wrap and floats round."""
    if format.integral:
        return wrap(np.array(numbers, object), format)
    with np.errstate(all="ignore"):
        return rounded(np.array(numbers, complex if format.kind == "complex" else float), format)


def _other_nans(format: Format, payload: bool) -> Array:
    """NaNs of either sign, with payloads, and signalling."""
    if format.integral or format.width not in (16, 32, 64):
        return array_of((), format)
    usual, sign = int(to_bits(array_of(math.nan, format), format)), 1 << format.width - 1
    signalling = int(to_bits(array_of(math.inf, format), format)) + 1
    payloads = (usual + 1, 2 * sign - 1, signalling, signalling | sign) if payload else ()
    return from_bits(np.array([usual | sign, *payloads], object), format)


@lru_cache(maxsize=256)
def _ties(format: Format, narrower: tuple[Format, ...]) -> Array:
    """Numbers that a wider type holds as a tie of a narrower one, but that lie to the odd side of it."""
    digits = format.width - 1 if format.integral else _digits(format)
    top = 1 << digits - 1
    halves = [top >> _digits(other) for other in narrower if _digits(other) < digits - 1]
    numbers = [sign * (top + offset) for half in halves for offset in (half + 1, 3 * half - 1) for sign in (1, -1)]
    return array_of(numbers if format.integral else [number / top for number in numbers], format)


def _digits(format: Format) -> int:
    return int(limits(format).nmant) + 1


@lru_cache(maxsize=256)
def _pool(format: Format, edges_only: bool) -> Array:
    edges = edge_numbers(format)
    if edges_only:
        return np.concatenate([array_of(edges, format), _other_nans(format, False)])
    random = np.random.default_rng(format.width)
    spread: list[Number]
    if format.integral:
        bits = random.integers(1, format.width + 1, _POOL).tolist()
        spread = [int.from_bytes(random.bytes(n // 8 + 1), "little") % (1 << n) - (1 << n >> 1) for n in bits]
    else:
        reach = math.frexp(float(limits(format).max))[1] - 3
        exponents = random.integers(-reach, reach, _POOL) * (random.random(_POOL) < 0.4)
        spread = np.ldexp(random.normal(size=_POOL), exponents).tolist()
    numbers = array_of([*edges * 4, *notable_numbers(format), *spread], format)
    return np.concatenate([numbers, *[_other_nans(format, True)] * 2])


class Inputs:
    """Draws arrays. `constants` are the program's own numbers, by format: it is likely to treat them specially.

    `floats` are its float types, and `largest` is the end of the range of the narrowest.
    """

    def __init__(
        self,
        seed: int | Sequence[int],
        constants: dict[Format, list[Number]],
        largest: float = math.inf,
        floats: tuple[Format, ...] = (),
    ) -> None:
        self.random = np.random.default_rng(seed)
        self._seed = seed
        self.constants = constants
        self.floats = floats
        self.largest = largest
        # Whether integers of middling size give way to 0 and 1.
        self.low = False

    def draw(self, parameter: Parameter, style: Style, rows: int | None = None) -> Array:
        format = format_of(parameter.type)
        shape = parameter.shape if rows is None else (rows, *parameter.shape)
        if parameter.value is not None:
            given = array_of(parameter.value, format)
            return np.broadcast_to(given.reshape(parameter.shape) if given.ndim else given, shape)
        size = math.prod(shape)
        count = min(size, _PERIOD)
        if format.kind == "complex":
            numbers = np.empty(count, format.dtype)
            numbers.real, numbers.imag = (self._numbers(part_format(format), count, style, size) for _ in range(2))
        else:
            numbers = self._numbers(format, count, style, math.prod(parameter.shape))
        return (numbers if count == size else np.tile(numbers, size // count + 1)[:size]).reshape(shape)

    def _numbers(self, format: Format, count: int, style: Style, size: int) -> Array:
        """So many elements for an argument of `size` elements."""
        random = self.random
        if format.kind == "bool":
            return random.random(count) < 0.5
        if style == "indices":
            style = "rows" if format.integral else "plain"
        if style == "large":
            plain = self._numbers(format, count, "plain", size)
            # A product of four must still fit.
            factor = max(1, min(100 if format.width < 64 else 400, self.largest**0.25 / 3))
            return plain if format.integral else rounded(plain * factor, format)
        if style == "rows":
            edges = self._numbers(format, count // 2, "edges", size)
            return np.concatenate([edges, self._numbers(format, count - len(edges), "any", size)])
        ties = _ties(format, self.floats) if style in ("ties", "any") and format.width > 2 else ()
        if style == "ties" and len(ties):
            return random.choice(ties, count)
        if style in ("edges", "any", "ties"):
            pool = _pool(format, style == "edges")
            pool = np.concatenate([pool, ties, ties]) if len(ties) else pool
            if style != "edges" and (own := self.constants.get(format)):
                near = array_of([n + step for n in own for step in (0, 1, -1)] + [-n for n in own], format)
                pool = np.concatenate([pool, *[near] * max(1, _POOL // 3 // len(near))])
            return pool[random.integers(len(pool), size=count)]
        if format.integral:
            least, most = {"plain": (-9, 40), "positive": (1, 4)}.get("" if self.low else style, (0, 2))
            return wrap(random.integers(least if format.kind == "int" else max(least, 0), most, count), format)
        if style in ("whole", "special"):
            pool = array_of(_FINITE if style == "whole" else (*_FINITE, math.inf, -math.inf, math.nan), format)
            return pool[random.integers(len(pool), size=count)]
        numbers = random.uniform(0.1, 1 if style == "positive" else 3, count)
        if style == "plain":
            numbers *= random.integers(2, size=count) * 2 - 1
        # A large array is likely to be a matrix of weights, and should not saturate what follows.
        return rounded(numbers / size**0.25 if size > 1024 else numbers, format)

    @cached_property
    def _nudges(self) -> np.random.Generator:
        """Apart from `random`, so that the inputs are the same with nudges and without."""
        return np.random.default_rng(self._seed).spawn(1)[0]

    def nudged(self, array: Array, parameter: Parameter, epsilon: float) -> Array:
        """The array with each float changed by a few rounding errors."""
        format = format_of(parameter.type)
        if format.integral or parameter.value is not None:
            return array
        with np.errstate(all="ignore"):
            return rounded(array * (1 + epsilon * self._nudges.choice((-4.0, -2.0, 2.0, 4.0), array.shape)), format)
