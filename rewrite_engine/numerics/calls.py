"""What a kernel is given, and how it says that an element has no value."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, SupportsInt, TypeAlias

import numpy as np

from rewrite_engine.ir.definitions import Attrs, Registry
from rewrite_engine.ir.types import DYNAMIC, Type
from rewrite_engine.numerics.arrays import declared_shape, format_of
from rewrite_engine.numerics.formats import Array, Format, Shape, Unsupported

Function: TypeAlias = Callable[..., Any]
# `unportable` elements have the value that XLA gives, where the op's specification leaves it to the implementation.
# With `nan bits`, the result depends on the sign or the payload of a NaN.
HazardKind: TypeAlias = Literal["undefined", "poison", "free sign", "unportable", "nan bits"]

ALL = slice(None)
FIRST = slice(1)
FIRST_TWO = slice(2)


class Undefined(Exception):
    """The op's behaviour is undefined for these operands. The caller knows the place and adds it."""


class TooLarge(Exception):
    """An array would pass the limit on elements."""


class Hazard(NamedTuple):
    kind: HazardKind
    where: Array
    reason: str


class Kernel(NamedTuple):
    """`run(call, *operands)` gives an array, or a tuple with one for each result.

    - `moved` picks the operands whose elements are only copied. They may arrive marked.
    - `partial`: it moves elements, and is undefined for some indices or shapes that the verifier accepts.
    - `measures`: it gives one value, found from the shape of its first operand.
    - `overwrites`: its last operand is a destination, whose elements it ignores.
    - `broadcasts`: it is elementwise on operands of different shapes.
    - `repeats`: its result is a view that repeats the elements of its operand, and takes no memory.
    - `keeps_nans`: it works on bits. Any other op that computes a NaN may give it any sign and payload.
    - `reduces` is a ufunc that computes the same on floats and on integers of 8, 16, 32 or 64 bits.
    """

    run: Function
    elementwise: bool = False
    moved: slice | None = None
    partial: bool = False
    measures: bool = False
    overwrites: bool = False
    broadcasts: bool = False
    repeats: bool = False
    keeps_nans: bool = False
    reduces: np.ufunc | None = None

    def __hash__(self) -> int:
        """A slice has no hash in Python 3.11."""
        return hash(self.run)


def find_kernel(registry: Registry, name: str) -> Kernel | None:
    """The kernel of a region-free op without effects."""
    kernel: Kernel | None = registry.provided(name, "kernels")
    return kernel


class Call:
    """One op as its kernel sees it: plain attributes, formats and declared shapes."""

    def __init__(self, attrs: Attrs, operands: Sequence[Type], results: Sequence[Type], max_elements: int) -> None:
        self.attrs = attrs
        self.results = results
        self.inputs = [format_of(type) for type in operands]
        self.outputs = [format_of(type) for type in results]
        self.output = self.outputs[0]
        self.input: Format = self.inputs[0] if operands else self.output
        self.input_shapes = [declared_shape(type) for type in operands]
        self.shapes = [declared_shape(type) for type in results]
        self.max_elements = max_elements
        self.hazards: list[Hazard] = []
        # On an op that does not declare them, these are no flags.
        listed = [flags for flags in map(attrs.get, ("overflowFlags", "fastmath")) if isinstance(flags, tuple)]
        self.flags = {flag for flags in listed for flag in flags} - {"none"}
        if "fast" in self.flags:
            self.flags |= {"nnan", "ninf", "nsz"}
        self.wide = any(format.dtype.hasobject for format in (*self.inputs, *self.outputs))

    def fresh(self) -> Call:
        """A copy with hazards of its own."""
        twin = object.__new__(Call)
        twin.__dict__.update(self.__dict__, hazards=[])
        return twin

    @property
    def shape(self) -> Shape:
        """The declared shape of the first result, which must be static."""
        shape = self.shapes[0]
        if shape is None or DYNAMIC in shape:
            raise Unsupported("its result must have a static shape")
        return self.reserve(shape)

    def reserve(self, shape: Sequence[SupportsInt]) -> Shape:
        return reserve(shape, self.max_elements)

    def copy(self, array: Array) -> Array:
        self.reserve(array.shape)
        return array.copy()

    def report(self, kind: HazardKind, where: Array, reason: str = "") -> None:
        where = np.asarray(where, bool)
        if where.any():
            self.hazards.append(Hazard(kind, where, reason))

    def reads_bits(self, *operands: Array) -> None:
        """Report that the result depends on every bit of these operands."""
        self.report("nan bits", not self.input.integral and any((x != x).any() for x in operands))


def reserve(shape: Sequence[SupportsInt], max_elements: int = sys.maxsize) -> Shape:
    """A shape as Python integers, once it is known to be valid and affordable."""
    sizes = tuple(map(int, shape))
    if min(sizes, default=0) < 0:
        raise Undefined(f"the shape {list(sizes)} has a negative size")
    if math.prod(sizes) > max_elements:
        raise TooLarge(f"an array of shape {list(sizes)} is past the limit of {max_elements:,} elements")
    return sizes


def elementwise(table: Mapping[str, Any], broadcasts: bool = False) -> dict[str, Kernel]:
    """Elementwise kernels, from kernels or bare functions."""
    kernels = {name: item if isinstance(item, Kernel) else Kernel(item) for name, item in table.items()}
    return {name: kernel._replace(elementwise=True, broadcasts=broadcasts) for name, kernel in kernels.items()}


def plain(function: Function) -> Function:
    """A kernel that needs nothing but its operands."""
    return lambda call, *operands: function(*operands)


def choose(call: Call, condition: Array, if_true: Array, if_false: Array) -> Array:
    return np.where(condition, if_true, if_false)


SELECT = Kernel(choose, moved=slice(1, 3))
