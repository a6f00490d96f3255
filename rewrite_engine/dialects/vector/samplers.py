"""Samplers of the vector dialect."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from rewrite_engine.dialects.tensor.samplers import indices
from rewrite_engine.dialects.vector.types import transfer_mask
from rewrite_engine.ir.affine import AffineExpr, AffineMapAttr
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import FROM_OPERAND, I1, I32, INDEX, FloatType, MemRefType, TensorType, Type, VectorType
from rewrite_engine.sampling.domains import FLOATS, INTEGERS
from rewrite_engine.sampling.draws import Shape
from rewrite_engine.sampling.general import by_name
from rewrite_engine.sampling.sketch import Sketch, factor_maps, inserted, shape_in, transposing, window


def _holding(s: Sketch, shape: Sequence[int]) -> Type:
    """A vector, or without sizes a scalar."""
    if 0 in shape:
        raise Invalid("no vector is empty")
    return VectorType(shape, s.element) if shape else s.element


def _broadcast(s: Sketch) -> None:
    s.operand(_holding(s, s.draws.narrowed(s.shape[s.draws.below(s.rank + 1) :])))


def _bitcast(s: Sketch) -> None:
    """The last axis makes up for another width."""
    bits = s.shape[-1] * getattr(s.element, "width", 0)
    element = s.draws.element([each for each in (*INTEGERS, *FLOATS) if bits % each.width == 0])
    s.operand(VectorType((*s.shape[:-1], bits // getattr(element, "width", 1)), element))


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


def _scan(s: Sketch) -> None:
    _kind(s)
    axis = s.choose("reduction_dim", s.draws.below(s.rank))
    s.set(inclusive=s.draws.chance(0.5))
    s.results = [s.operand(s.result), s.operand(s.like((*s.shape[:axis], *s.shape[axis + 1 :])))]


def _outerproduct(s: Sketch) -> None:
    if s.free and s.rank > 2:
        s.result = s.like(s.shape[:2])
    s.operand(_holding(s, s.shape[:1]))
    s.operand(_holding(s, s.shape[1:]))
    if s.operands([s.result] * s.count(0, 1)):
        _kind(s)
    else:
        s.set(kind="add")


def _contract(s: Sketch) -> None:
    sizes, maps = (*s.shape, s.draws.size()), factor_maps(s)
    for map in maps:
        s.operand(_holding(s, [result.evaluate(sizes) for result in map.results]))
    s.set(indexing_maps=maps)
    s.set(iterator_types=(*["parallel"] * s.rank, "reduction"))
    _kind(s)


def _mask_sizes(s: Sketch) -> Shape:
    return tuple([size - s.draws.below(size + 1) * s.draws.chance(0.5) for size in s.shape or (1,)])


def _constant_mask(s: Sketch) -> None:
    sizes = _mask_sizes(s)
    s.set(mask_dim_sizes=sizes if all(sizes) else (0,) * len(sizes))


def _moved(s: Sketch) -> Type:
    """The vector that an op loads or stores. One that gives nothing may have been asked for any type."""
    if s.free:
        s.result = _holding(s, s.shape[: 1 + s.draws.below(2)] or s.draws.sizes(1))
    return s.result


def _place(s: Sketch, tensors: bool = False, padded: bool = False) -> int:
    """The memory and the indices of an access, which may reach past the end if it is `padded`. Gives their rank."""
    extents = (*s.draws.sizes(s.draws.chance(0.3)), *[size + s.draws.below(3) for size in s.shape])
    kind = TensorType if tensors and s.draws.chance(0.6 if s.free else 1) else MemRefType
    extents = shape_in(s.operand(kind(extents, s.element)))
    spans = (1,) * (len(extents) - s.rank) + s.shape
    free = [extent if padded else extent - span + 1 for extent, span in zip(extents, spans, strict=True)]
    indices(s, [s.draws.below(count) for count in free])
    return len(extents)


def _load(s: Sketch) -> None:
    _moved(s)
    _place(s)


def _store(s: Sketch) -> None:
    s.result = s.operand(_moved(s))
    _place(s)


def _masked(s: Sketch) -> None:
    _load(s)
    if s.op_name in ("gather", "scatter"):
        # No element may be written twice.
        s.operand(VectorType(s.shape, I32), s.draws.shuffled(range(prod(s.shape))))
    s.operand(VectorType(s.shape, I1))
    s.operand(s.result)
    s.results = [s.result] * any(slot.arity == "one" for slot in s.definition.results)


def _transfer(s: Sketch) -> None:
    """The lanes may be transposed, masked or out of bounds, and those that are read may be broadcast."""
    reads, padded = s.op_name == "transfer_read", s.draws.chance(0.6)
    if reads:
        _moved(s)
    else:
        s.result = s.operand(_holding(s, s.shape[-1 - s.draws.below(2) :] or s.draws.sizes(1)))
    rank = _place(s, tensors=reads or not s.free or s.draws.chance(0.5), padded=padded)
    axes: list[int | None] = [rank - s.rank + axis for axis in s.draws.permutation(s.rank)]
    if reads:
        s.operand(s.element)
        axes = [None if s.draws.chance(0.1) else axis for axis in axes]
    lanes = [AffineExpr("constant", 0) if axis is None else AffineExpr("dim", axis) for axis in axes]
    map = s.choose("permutation_map", AffineMapAttr(rank, 0, lanes))
    s.set(in_bounds=tuple([axis is None or s.draws.chance(0.2 if padded else 0.7) for axis in axes]))
    s.operands([transfer_mask(s.result, map)] * s.count(0, s.draws.chance(0.4)))


SAMPLERS = by_name(
    {
        "broadcast": _broadcast,
        "bitcast": _bitcast,
        "shape_cast": lambda s: s.shaped_operand(s.draws.reshaped(s.shape)),
        "transpose": transposing("permutation"),
        "from_elements": lambda s: s.operands([s.element] * prod(s.shape)),
        "to_elements": lambda s: s.operand(_holding(s, s.draws.sizes(1 + s.draws.below(2)))),
        "constant_mask": _constant_mask,
        "create_mask": lambda s: indices(s, [size + s.draws.pick((0, 0, 0, 1, -1)) for size in _mask_sizes(s)]),
        "extract": _extract,
        "insert": _insert,
        "extract_strided_slice": _extract_strided_slice,
        "insert_strided_slice": _insert_strided_slice,
        "shuffle": _shuffle,
        "reduction": _reduction,
        "multi_reduction": _multi_reduction,
        "scan": _scan,
        "outerproduct": _outerproduct,
        "contract": _contract,
        "load": _load,
        "store": _store,
        "maskedload maskedstore expandload compressstore gather scatter": _masked,
        "transfer_read transfer_write": _transfer,
    }
)
