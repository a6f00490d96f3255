"""Samplers of the tensor dialect. The public ones serve memrefs too."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from math import prod

from rewrite_engine.ir.types import (
    DYNAMIC,
    FROM_OPERAND,
    INDEX,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
)
from rewrite_engine.sampling.draws import Shape
from rewrite_engine.sampling.general import elements_of
from rewrite_engine.sampling.sketch import (
    Running,
    Sketch,
    concatenating,
    inserted,
    padding,
    shape_in,
    window,
    with_size,
)


def holder(s: Sketch, shape: Sequence[int], element: Type) -> ShapedType:
    return (MemRefType if s.dialect == "memref" else TensorType)(shape, element)


def indices(s: Sketch, numbers: Sequence[int]) -> None:
    s.operands([INDEX] * len(numbers), numbers)


def cast(s: Sketch) -> None:
    s.operand(s.result)


def rank_of(s: Sketch) -> Shape:
    return shape_in(s.operand(holder(s, s.draws.shape(), s.draws.element(elements_of(s)))))


def dim(s: Sketch) -> None:
    s.operand(INDEX, s.draws.below(len(rank_of(s))))


def dynamic_sizes(s: Sketch) -> None:
    indices(s, [size for size, shown in zip(s.shape, shape_in(s.declared()), strict=False) if shown == DYNAMIC])


def _splat(s: Sketch) -> None:
    s.operand(s.element)
    dynamic_sizes(s)


def _from_elements(s: Sketch) -> None:
    if s.free:
        count = s.count(1, 3)
        s.result = s.like([] if count == 1 and s.draws.chance(0.5) else [count])
    s.insists = True
    s.operands([s.element] * prod(s.shape), s.value if isinstance(s.value, tuple) else None)


def _element_of(s: Sketch, holder: Type) -> None:
    indices(s, [s.draws.below(size) for size in shape_in(s.operand(holder))])


def extract(s: Sketch) -> None:
    _element_of(s, holder(s, s.draws.shape()[:3], s.element))


def insert(s: Sketch) -> None:
    s.operand(s.element)
    _element_of(s, holder(s, s.shape, s.element))


def mixed(s: Sketch, name: str, numbers: Shape, dynamic: Sequence[int] | None = None) -> None:
    """A list of which the `dynamic` entries are operands, or else any may be."""
    wanted, axes = s.wanted(name), range(len(numbers))
    if isinstance(wanted, tuple):
        dynamic = [axis for axis in axes if wanted[axis] == FROM_OPERAND]
    elif dynamic is None:
        drawn = len(s.draws.subset(axes, s.draws.pick((0.0, 0.3, 0.3, 1.0))))
        dynamic = s.draws.axes(len(numbers), s.count(drawn, drawn))
    s.attributes[name] = tuple([FROM_OPERAND if axis in dynamic else n for axis, n in enumerate(numbers)])
    indices(s, [numbers[axis] for axis in dynamic])


def hidden(type: Type) -> list[int]:
    return [axis for axis, size in enumerate(shape_in(type)) if size == DYNAMIC]


def _placed_slice(s: Sketch, starts: Shape, part: Shape, shown: Type, strides: Shape, dropped: Shape) -> None:
    """The part lacks the axes `dropped`, on which the slice has size 1."""
    sizes, spelled = (inserted(shape, dropped, [1] * len(dropped)) for shape in (part, shape_in(shown)))
    mixed(s, "static_offsets", starts)
    mixed(s, "static_sizes", sizes, [axis for axis, size in enumerate(spelled) if size == DYNAMIC])
    mixed(s, "static_strides", strides, None if s.draws.chance(0.4) else ())


def extract_slice(s: Sketch) -> None:
    part, shown = s.shape, s.declared()
    dropped = (s.draws.below(s.rank + 1),) if s.draws.chance(0.2) else ()
    whole, starts, _, strides = window(s, shape=inserted(part, dropped, [1] * len(dropped)))
    s.operand(holder(s, whole, s.element))
    s.dropped = dropped
    _placed_slice(s, starts, part, shown, strides, dropped)


def _insert_slice(s: Sketch) -> None:
    draws = s.draws
    strides = tuple([draws.pick((1, 1, 1, 2)) for _ in s.shape])
    most = [-(-size // stride) for size, stride in zip(s.shape, strides, strict=True)]
    sizes = tuple([size - draws.below(size) * draws.chance(0.7) if size else 0 for size in most])
    dropped = draws.subset([axis for axis, size in enumerate(sizes) if size == 1], 0.2)
    part = s.shaped_operand([size for axis, size in enumerate(sizes) if axis not in dropped])
    shown = s.shown()
    spans = zip(s.shaped_operand(s.shape), inserted(part, dropped, [1] * len(dropped)), strides, strict=True)
    starts = tuple([draws.below(max(whole - max(size - 1, 0) * stride, 1)) for whole, size, stride in spans])
    _placed_slice(s, starts, part, shown, strides, dropped)


def _each_element(s: Sketch) -> None:
    runs: Running = "for each element" if s.op_name == "generate" or s.draws.chance(0.3) else "as a formula"
    s.region([INDEX] * s.rank, "tensor.yield", [s.element], runs=runs)


def _pad(s: Sketch) -> None:
    inner, low, high, _ = padding(s, general=False)
    s.shaped_operand(inner)
    for name, numbers in (("static_low", low), ("static_high", high)):
        mixed(s, name, numbers, s.draws.subset(hidden(s.declared())))
    _each_element(s)


def _generate(s: Sketch) -> None:
    dynamic_sizes(s)
    _each_element(s)


def reshape(s: Sketch) -> None:
    s.operand(holder(s, s.draws.reshaped(s.shape), s.element))
    s.operand(holder(s, [s.rank], INDEX), s.shape)


def _reassociate(s: Sketch, counts: Sequence[int]) -> list[range]:
    groups = [range(end - count, end) for count, end in zip(counts, accumulate(counts), strict=True)]
    s.set(reassociation=tuple(map(tuple, groups)))
    return groups


def collapse_shape(s: Sketch) -> None:
    groups = [s.draws.reshaped((size,)) or (1,) for size in s.shape]
    _reassociate(s, list(map(len, groups)))
    s.shaped_operand([size for group in groups for size in group])


def expand_shape(s: Sketch) -> None:
    counts = [count for count in s.draws.parts(s.rank, 1 + s.draws.below(s.rank)) if count]
    s.shaped_operand([prod(s.shape[axis] for axis in group) for group in _reassociate(s, counts)])
    s.set(static_output_shape=tuple([FROM_OPERAND if n == DYNAMIC else n for n in shape_in(s.declared())]))
    dynamic_sizes(s)


def _gather(s: Sketch) -> None:
    """Each row of the indices takes a slice, which lacks the gathered axes."""
    count = 1 + s.draws.below(2)
    axes = s.choose("gather_dims", s.draws.axes(s.rank - 1 + count, count))
    whole = s.shaped_operand(inserted(s.shape[1:], axes, s.draws.sizes(len(axes))))
    s.insists = True
    places = tuple([s.draws.below(whole[axis]) for _ in range(s.shape[0]) for axis in axes])
    s.operand(TensorType((s.shape[0], len(axes)), INDEX), places)


def _scatter(s: Sketch) -> None:
    """No slice is written twice."""
    (axis,) = s.choose("scatter_dims", (s.draws.below(s.rank),))
    places = s.draws.shuffled(range(s.shape[axis]))[: 1 + s.draws.below(3)]
    s.shaped_operand((len(places), *with_size(s.shape, axis, 1)))
    s.operand(s.result)
    s.operand(TensorType((len(places), 1), INDEX), places)
    s.set(unique=True)


SAMPLERS = {
    "gather": _gather,
    "scatter": _scatter,
    "cast": cast,
    "rank": rank_of,
    "dim": dim,
    "empty": dynamic_sizes,
    "splat": _splat,
    "from_elements": _from_elements,
    "extract": extract,
    "insert": insert,
    "extract_slice": extract_slice,
    "generate": _generate,
    "insert_slice": _insert_slice,
    "pad": _pad,
    "concat": concatenating("dim"),
    "reshape": reshape,
    "collapse_shape": collapse_shape,
    "expand_shape": expand_shape,
}
