"""What the type functions and checks of stablehlo, chlo and mhlo share.

They refuse only what StableHLO's own verifier refuses. It compares types loosely: `?` agrees with any extent, and
encodings and quantisation parameters may differ.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import DYNAMIC, DialectType, TensorType, TupleType, Type
from rewrite_engine.numerics.extents import Attrs, Shape, compatible

if TYPE_CHECKING:
    from rewrite_engine.ir.ops import Op, Region

Tensors: TypeAlias = Sequence[TensorType]
Types: TypeAlias = "Sequence[Type] | None"


def require(condition: object, message: str) -> None:
    if not condition:
        raise Invalid(message)


def tensors(types: Iterable[Type]) -> list[TensorType]:
    found = []
    for type in types:
        if not isinstance(type, TensorType):
            raise Invalid(f"expected a tensor, but got {type}")
        found.append(type)
    return found


def ranked(function: Callable[[Tensors, Attrs], Types]) -> Callable[[Sequence[Type], Attrs], Types]:
    """Make a type function of one that needs ranked tensors. Unranked operands determine nothing."""

    def infer(types: Sequence[Type], attrs: Attrs) -> Types:
        operands = tensors(types)
        return None if any(type.shape is None for type in operands) else function(operands, attrs)

    return infer


def when_ranked(function: Callable[[Tensors, Tensors, Attrs], None]) -> Callable[[Op, Attrs], None]:
    """Make a verifier of a check on ranked operand and result types."""

    def verify(op: Op, attrs: Attrs) -> None:
        operands, results = tensors(value.type for value in op.operands), tensors(op.result_types)
        if all(type.shape is not None for type in operands + results):
            function(operands, results, attrs)

    return verify


def shaped_like(type: TensorType, shape: Iterable[int]) -> list[Type]:
    """One result with the elements of `type`. An encoding describes one shape, so it stays only with that shape."""
    result = tuple(shape)
    require(all(-1 <= extent < 2**63 for extent in result), "the result would have an extent out of range")
    return [TensorType(result, type.element, type.encoding if result == type.shape else None)]


def agree(left: int, right: int) -> bool:
    return left == right or DYNAMIC in (left, right)


def elements_agree(left: Type, right: Type) -> bool:
    return left is right or isinstance(left, DialectType) or isinstance(right, DialectType)


def types_agree(left: Sequence[Type], right: Sequence[Type], *, elements: bool = True) -> bool:
    """Whether two lists of types may stand for the same values. Without `elements`, only shapes count."""

    def same(a: Type, b: Type) -> bool:
        if isinstance(a, TensorType) and isinstance(b, TensorType):
            return compatible(a.shape, b.shape) and (not elements or elements_agree(a.element, b.element))
        if isinstance(a, TupleType) and isinstance(b, TupleType):
            return types_agree(a.types, b.types, elements=elements)
        return a is b

    return len(left) == len(right) and all(map(same, left, right))


def listed(types: Iterable[Type]) -> str:
    return f"({', '.join(map(str, types))})"


def require_types(what: str, found: Sequence[Type], expected: Sequence[Type], *, elements: bool = True) -> None:
    if tuple(found) != tuple(expected) and not types_agree(found, expected, elements=elements):
        likeness = "types" if elements else "the shapes of"
        raise Invalid(f"{what} must have {likeness} {listed(expected)}, but got {listed(found)}")


def require_one_element(operands: Tensors) -> None:
    if not all(elements_agree(operands[0].element, type.element) for type in operands):
        raise Invalid(f"operands must have one element type, but got {listed(operands)}")


def common_shape(operands: Tensors) -> Shape | None:
    """The most specific shape that agrees with every operand's."""
    shape = None
    for type in operands:
        if not compatible(shape, type.shape):
            raise Invalid(f"operands must have one shape, but got {listed(operands)}")
        if type.shape is not None:
            shape = type.shape if shape is None else tuple(map(max, shape, type.shape))
    return shape


def axis_of(attrs: Attrs, name: str, rank: int) -> int:
    axis: int = attrs[name]
    require(0 <= axis < rank, f"{name} must be a dimension below {rank}, but got {axis}")
    return axis


def per_dimension(attrs: Attrs, name: str, rank: int, default: Any = None) -> tuple[Any, ...]:
    """An attribute with one entry for each of `rank` dimensions. With a default, it may be absent or empty."""
    entries: tuple[Any, ...] = attrs.get(name) or (() if default is None else (default,) * rank)
    require(len(entries) == rank, f"{name} must have {rank} entries, but has {len(entries)}")
    return entries


def without(shape: Sequence[int], axes: Sequence[int]) -> Shape:
    return tuple([extent for axis, extent in enumerate(shape) if axis not in axes])


def replaced(shape: Shape, axis: int, extent: int) -> Shape:
    return (*shape[:axis], extent, *shape[axis + 1 :])


def dilated(extent: int, dilation: int) -> int:
    return extent and (extent - 1) * dilation + 1


def window_counts(
    shape: Sequence[int], window: Sequence[int], attrs: Attrs, base_dilations: str, window_dilations: str
) -> list[int]:
    """How many places a window takes along each dimension, given the names of the two dilation attributes."""
    rank = len(shape)
    strides, spreads, gaps = (
        per_dimension(attrs, n, rank, 1) for n in ("window_strides", base_dilations, window_dilations)
    )
    require(all(step > 0 for step in strides + spreads + gaps), "strides and dilations must be positive")
    require(0 not in window, "a window must not be empty")
    counts = []
    for axis, (low, high) in enumerate(per_dimension(attrs, "padding", rank, (0, 0))):
        room = low + dilated(shape[axis], spreads[axis]) + high - dilated(window[axis], gaps[axis])
        counts.append(DYNAMIC if DYNAMIC in (shape[axis], window[axis]) else max(room // strides[axis] + 1, 0))
    return counts


def signature(region: Region) -> tuple[list[Type], list[Type]]:
    """The types that a region takes and returns."""
    last = region.blocks[0].last if len(region.blocks) == 1 else None
    if last is None:
        raise Invalid("each region must be one block that ends with a return")
    return [value.type for value in region.blocks[0].arguments], [value.type for value in last.operands]
