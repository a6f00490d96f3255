"""Arithmetic on shapes that the tensor, memref, linalg and tosa dialects share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import TypeAlias, TypeVar

from rewrite_engine.ir.definitions import Attrs as Attrs
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import DYNAMIC, ShapedType, Type
from rewrite_engine.ir.types import FROM_OPERAND as FROM_OPERAND

Shape: TypeAlias = "tuple[int, ...]"
_Item = TypeVar("_Item")


def shaped(type: Type) -> ShapedType:
    if not isinstance(type, ShapedType):
        raise Invalid(f"needs a shaped type, not {type}")
    return type


def shape_of(type: Type) -> Shape:
    shape = shaped(type).shape
    if shape is None:
        raise Invalid(f"needs a ranked type, not {type}")
    return shape


def shape_text(shape: Iterable[int]) -> str:
    return f"[{', '.join(['?' if extent == DYNAMIC else str(extent) for extent in shape])}]"


def static_shape(sizes: Iterable[int]) -> Shape:
    """The shape that a list such as `static_sizes` describes."""
    shape = tuple(sizes)
    if any(FROM_OPERAND < size < 0 for size in shape):
        raise Invalid("sizes cannot be negative")
    return tuple([DYNAMIC if size == FROM_OPERAND else size for size in shape])


def total(extents: Sequence[int]) -> int:
    return DYNAMIC if DYNAMIC in extents else sum(extents)


def product(extents: Sequence[int]) -> int:
    return DYNAMIC if DYNAMIC in extents else prod(extents)


def compatible(a: Sequence[int] | None, b: Sequence[int] | None) -> bool:
    """Whether two shapes could be the same when the program runs."""
    if a is None or b is None or a == b:
        return True
    return len(a) == len(b) and all(x == y or DYNAMIC in (x, y) for x, y in zip(a, b, strict=True))


def common(extents: Iterable[int]) -> int:
    """The extent that all of these must have."""
    known = sorted(set(extents) - {DYNAMIC})
    if len(known) > 1:
        raise Invalid(f"has dimensions of sizes {known[0]} and {known[1]} that must be equal")
    return known[0] if known else DYNAMIC


def check_axes(axes: Sequence[int], rank: int, what: str) -> None:
    if len(set(axes)) != len(axes) or not all(0 <= axis < rank for axis in axes):
        raise Invalid(f"{what} {list(axes)} must name distinct dimensions below rank {rank}")


def permuted(items: Sequence[_Item], permutation: Sequence[int]) -> tuple[_Item, ...]:
    if sorted(permutation) != list(range(len(items))):
        raise Invalid(f"{list(permutation)} is not a permutation of {len(items)} dimensions")
    return tuple([items[position] for position in permutation])


def concatenated(shapes: Sequence[Shape], axis: int) -> Shape:
    if len({len(shape) for shape in shapes}) != 1:
        raise Invalid("needs one or more inputs, all of the same rank")
    check_axes([axis], len(shapes[0]), "axis")
    return tuple([total(sizes) if i == axis else common(sizes) for i, sizes in enumerate(zip(*shapes, strict=True))])


def collapsed(shape: Shape, groups: Sequence[Sequence[int]]) -> Shape:
    """The shape in which each group of neighbouring dimensions is one."""
    if groups and (not all(groups) or [dim for group in groups for dim in group] != list(range(len(shape)))):
        raise Invalid(f"reassociation {[list(group) for group in groups]} must list {len(shape)} dimensions in order")
    return tuple([product([shape[dim] for dim in group]) for group in groups])


def drops_only_ones(full: Shape, reduced: Shape) -> bool:
    """Whether `reduced` is `full` without some of its dimensions of size 1."""
    rest = list(reversed(reduced))
    for extent in full:
        if rest and rest[-1] == extent:
            rest.pop()
        elif extent != 1:
            return False
    return not rest
