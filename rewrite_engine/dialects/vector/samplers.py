"""Samplers of the vector ops that move or reduce elements."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import FROM_OPERAND, INDEX, FloatType, Type, VectorType
from rewrite_engine.sampling.draws import Shape
from rewrite_engine.sampling.sketch import Sketch, inserted, shape_in, transposing, window


def _holding(s: Sketch, shape: Sequence[int]) -> Type:
    """A vector, or without sizes a scalar."""
    if 0 in shape:
        raise Invalid("no vector is empty")
    return VectorType(shape, s.element) if shape else s.element


def _broadcast(s: Sketch) -> None:
    s.operand(_holding(s, s.draws.narrowed(s.shape[s.draws.below(s.rank + 1) :])))


def _position(s: Sketch, sizes: Shape) -> None:
    numbers = [s.draws.below(size) for size in sizes]
    varying = s.draws.subset(range(len(sizes)), 0.2)
    s.set(static_position=tuple([FROM_OPERAND if axis in varying else n for axis, n in enumerate(numbers)]))
    s.operands([INDEX] * len(varying), [numbers[axis] for axis in varying])


def _extract(s: Sketch) -> None:
    whole = shape_in(s.operand(_holding(s, (*s.draws.sizes(1 + s.draws.below(2)), *s.shape))))
    _position(s, whole[: len(whole) - s.rank])


def _insert(s: Sketch) -> None:
    part = shape_in(s.operand(_holding(s, s.shape[1 + s.draws.below(s.rank) :])))
    s.operand(s.result)
    _position(s, s.shape[: s.rank - len(part)])


def _extract_strided_slice(s: Sketch) -> None:
    whole, starts, _, strides = window(s, strided=False)
    s.shaped_operand(whole)
    s.set(offsets=starts, sizes=s.shape, strides=strides)


def _insert_strided_slice(s: Sketch) -> None:
    part = s.shaped_operand([size - s.draws.below(size) for size in s.shape])
    s.operand(s.result)
    starts = tuple([s.draws.below(whole - size + 1) for whole, size in zip(s.shape, part, strict=True)])
    s.set(offsets=starts, strides=(1,) * s.rank)


def _shuffle(s: Sketch) -> None:
    rows = sum(s.shaped_operand((s.draws.pick((s.shape[0], 1, 2, 3)), *s.shape[1:]))[0] for _ in range(2))
    start = s.draws.below(rows)
    in_order = s.draws.chance(0.3)
    s.set(mask=tuple([(start + row) % rows if in_order else s.draws.below(rows) for row in range(s.shape[0])]))


def _kind(s: Sketch) -> None:
    floats, integers = ("minnumf", "maxnumf", "minimumf", "maximumf"), ("minui", "minsi", "maxui", "maxsi", "and", "or")
    kinds = ("add", "mul", *(floats if isinstance(s.element, FloatType) else (*integers, "xor")))
    if s.choose("kind", s.draws.pick(kinds)) not in kinds:
        raise Invalid("it combines other numbers")


def _reduction(s: Sketch) -> None:
    _kind(s)
    s.operand(_holding(s, s.draws.sizes(1)))
    s.operands([s.element] * s.count(0, 1))


def _multi_reduction(s: Sketch) -> None:
    _kind(s)
    count = s.draws.pick((1, 1, 2))
    axes = s.choose("reduction_dims", s.draws.axes(s.rank + count, count))
    s.operand(_holding(s, inserted(s.shape, axes, s.draws.sizes(len(axes)))))
    s.operand(_holding(s, s.shape))


SAMPLERS = {
    "broadcast": _broadcast,
    "shape_cast": lambda s: s.shaped_operand(s.draws.reshaped(s.shape)),
    "transpose": transposing("permutation"),
    "from_elements": lambda s: s.operands([s.element] * prod(s.shape)),
    "extract": _extract,
    "insert": _insert,
    "extract_strided_slice": _extract_strided_slice,
    "insert_strided_slice": _insert_strided_slice,
    "shuffle": _shuffle,
    "reduction": _reduction,
    "multi_reduction": _multi_reduction,
}
