"""Samplers for arith, scf, tensor, memref and linalg."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from math import prod

from rewrite_engine.ir.affine import AffineMapAttr
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import (
    DYNAMIC,
    FROM_OPERAND,
    I1,
    INDEX,
    FloatType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
)
from rewrite_engine.semantics.sampling.draws import Shape
from rewrite_engine.semantics.sampling.general import elements_of, qualified
from rewrite_engine.semantics.sampling.sketch import (
    Sketch,
    Step,
    concatenating,
    inserted,
    padding,
    shape_in,
    window,
    with_element,
)


def _holder(s: Sketch, shape: Sequence[int], element: Type) -> ShapedType:
    return (MemRefType if s.dialect == "memref" else TensorType)(shape, element)


def _numbers(s: Sketch, numbers: Sequence[int]) -> None:
    s.operands([INDEX] * len(numbers), numbers)


def _select(s: Sketch) -> None:
    s.operand(I1 if s.draws.chance(0.3) else with_element(s.result, I1))
    s.operand(s.operand(s.result))


def _combining(s: Sketch, first: int, second: int) -> list[Step]:
    element = s.element
    names = (
        ("addf", "mulf", "subf", "maximumf") if isinstance(element, FloatType) else ("addi", "muli", "subi", "maxsi")
    )
    return [Step(f"arith.{s.draws.pick(names)}", (first, second))]


def _if(s: Sketch) -> None:
    s.operand(I1)
    s.results = [s.result] * (s.position + 1)
    for _ in range(2):
        s.region([], "scf.yield", s.results)


def _for(s: Sketch) -> None:
    for numbers in ((0, 1, 2), (0, 1, 2, 3, 5), (1, 2)):
        s.operand(INDEX, s.draws.pick(numbers))
    s.results = s.operands([s.result] * s.count(s.position + 1, s.position + 1))
    s.region([INDEX, *s.results], "scf.yield", s.results, _combining(s, 1, 1) if s.draws.chance(0.6) else ())


def _same(s: Sketch) -> None:
    s.operand(s.result)


def _rank(s: Sketch) -> Shape:
    return shape_in(s.operand(_holder(s, s.draws.shape(), s.draws.element(elements_of(s)))))


def _dim(s: Sketch) -> None:
    s.operand(INDEX, s.draws.below(len(_rank(s))))


def _dynamic_sizes(s: Sketch) -> None:
    _numbers(s, [size for size, shown in zip(s.shape, shape_in(s.declared()), strict=False) if shown == DYNAMIC])


def _allocate(s: Sketch) -> None:
    _dynamic_sizes(s)
    s.operands([])


def _splat(s: Sketch) -> None:
    s.operand(s.element)
    _dynamic_sizes(s)


def _from_elements(s: Sketch) -> None:
    if s.free:
        count = s.count(1, 3)
        s.result = s.like([] if count == 1 and s.draws.chance(0.5) else [count])
    s.operands([s.element] * prod(s.shape), s.value if isinstance(s.value, tuple) else None)


def _element_of(s: Sketch, holder: Type) -> None:
    _numbers(s, [s.draws.below(size) for size in shape_in(s.operand(holder))])


def _extract(s: Sketch) -> None:
    _element_of(s, _holder(s, s.draws.shape()[:2], s.element))


def _insert(s: Sketch) -> None:
    s.operand(s.element)
    _element_of(s, _holder(s, s.shape, s.element))


def _copy(s: Sketch) -> None:
    s.operand(s.operand(_holder(s, s.shape, s.element)))


def _mixed(s: Sketch, name: str, numbers: Shape, may_vary: bool) -> None:
    varying = s.draws.subset(range(len(numbers)), 0.2 * may_vary)
    s.attributes[name] = tuple([FROM_OPERAND if axis in varying else n for axis, n in enumerate(numbers)])
    _numbers(s, [numbers[axis] for axis in varying])


def _placed_slice(s: Sketch, starts: Shape, sizes: Shape, strides: Shape) -> None:
    _mixed(s, "static_offsets", starts, True)
    _mixed(s, "static_sizes", sizes, False)
    _mixed(s, "static_strides", strides, True)


def _extract_slice(s: Sketch) -> None:
    whole, starts, _, strides = window(s)
    s.shaped_operand(whole)
    _placed_slice(s, starts, s.shape, strides)


def _insert_slice(s: Sketch) -> None:
    sizes = tuple([size - s.draws.below(size) if size else 0 for size in s.shape])
    s.shaped_operand(sizes)
    s.operand(s.result)
    starts = tuple([s.draws.below(whole - size + 1) for whole, size in zip(s.shape, sizes, strict=True)])
    _placed_slice(s, starts, sizes, (1,) * s.rank)


def _pad(s: Sketch) -> None:
    inner, low, high, _ = padding(s, general=False)
    s.shaped_operand(inner)
    _mixed(s, "static_low", low, False)
    _mixed(s, "static_high", high, False)
    s.region([INDEX] * s.rank, "tensor.yield", [s.element])


def _reshape(s: Sketch) -> None:
    s.shaped_operand(s.draws.reshaped(s.shape))
    s.operand(TensorType([s.rank], INDEX), s.shape)


def _reassociate(s: Sketch, counts: Sequence[int]) -> list[range]:
    groups = [range(end - count, end) for count, end in zip(counts, accumulate(counts), strict=True)]
    s.set(reassociation=tuple(map(tuple, groups)))
    return groups


def _collapse_shape(s: Sketch) -> None:
    groups = [s.draws.reshaped((size,)) or (1,) for size in s.shape]
    _reassociate(s, list(map(len, groups)))
    s.shaped_operand([size for group in groups for size in group])


def _expand_shape(s: Sketch) -> None:
    counts = [count for count in s.draws.parts(s.rank, 1 + s.draws.below(s.rank)) if count]
    s.shaped_operand([prod(s.shape[axis] for axis in group) for group in _reassociate(s, counts)])
    s.set(static_output_shape=tuple([FROM_OPERAND if n == DYNAMIC else n for n in shape_in(s.declared())]))
    _dynamic_sizes(s)


def _structured(s: Sketch, inputs: Sequence[Type]) -> None:
    """A linalg op on tensors, whose last operand is its destination."""
    if s.element is INDEX:
        raise Invalid("linalg computes on integers and floats")
    s.operands(inputs)
    s.results = s.operands([s.like(s.shape)])


def _fill(s: Sketch) -> None:
    _structured(s, [s.element])


def _linalg_unary(s: Sketch) -> None:
    _structured(s, [s.like(s.shape)])


def _linalg_binary(s: Sketch) -> None:
    _structured(s, [s.like(s.shape)] * 2)


def _linalg_transpose(s: Sketch) -> None:
    order = s.draws.shuffled(range(s.rank))
    s.set(permutation=order)
    _structured(s, [s.like([s.shape[order.index(axis)] for axis in range(s.rank)])])


def _linalg_broadcast(s: Sketch) -> None:
    added = s.draws.subset(range(s.rank))
    s.set(dimensions=added)
    _structured(s, [s.like([size for axis, size in enumerate(s.shape) if axis not in added])])


def _matmul(s: Sketch) -> None:
    if s.rank != 2 + ("batch" in s.definition.name):
        raise Invalid("it multiplies matrices")
    inner = [s.draws.size()]
    left, right = s.shape[:-1], (*s.shape[:-2], s.shape[-1])
    _structured(s, [s.like((*left, *inner)), s.like(inserted(right, [s.rank - 2], inner))])


def _generic(s: Sketch) -> None:
    count = s.count(1, 2)
    _structured(s, [s.like(s.shape)] * count)
    s.set(indexing_maps=(AffineMapAttr.identity(s.rank),) * (count + 1), iterator_types=("parallel",) * s.rank)
    s.region([s.element] * (count + 1), "linalg.yield", [s.element], _combining(s, 0, count - 1))


SAMPLERS = {
    "arith.select": _select,
    "scf.if": _if,
    "scf.for": _for,
    **qualified(("tensor", "memref"), {"cast": _same, "rank": _rank, "dim": _dim}),
    **qualified(("memref",), {"alloc alloca": _allocate, "load": _extract, "store": _insert, "copy": _copy}),
    **qualified(
        ("tensor",),
        {
            "empty": _dynamic_sizes,
            "splat": _splat,
            "from_elements": _from_elements,
            "extract": _extract,
            "insert": _insert,
            "extract_slice": _extract_slice,
            "insert_slice": _insert_slice,
            "pad": _pad,
            "concat": concatenating("dim"),
            "reshape": _reshape,
            "collapse_shape": _collapse_shape,
            "expand_shape": _expand_shape,
        },
    ),
    **qualified(
        ("linalg",),
        {
            "fill": _fill,
            "copy exp log abs ceil floor negf sqrt rsqrt square tanh erf reciprocal round": _linalg_unary,
            "add sub mul div max min powf": _linalg_binary,
            "transpose": _linalg_transpose,
            "broadcast": _linalg_broadcast,
            "matmul batch_matmul": _matmul,
            "generic": _generic,
        },
    ),
}
