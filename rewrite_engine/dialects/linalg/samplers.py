"""Samplers of the structured ops."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from rewrite_engine.dialects.linalg.loops import ARITIES, NAMED, UNARY, named_maps
from rewrite_engine.dialects.scf.samplers import combining
from rewrite_engine.ir.affine import AffineMapAttr
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import I1, INDEX, MemRefType, TensorType, Type
from rewrite_engine.sampling.draws import Shape
from rewrite_engine.sampling.general import by_name, elements_of
from rewrite_engine.sampling.sketch import Sketch, factor_maps, inserted


def _structured(s: Sketch, inputs: Sequence[Type], output: Shape | None = None) -> None:
    """The last operand is the destination. An op that nothing uses may work on buffers."""
    if s.element is INDEX:
        raise Invalid("linalg computes on integers and floats")
    types = [*inputs, TensorType(s.shape if output is None else output, s.element)]
    buffered = s.free and s.draws.chance(0.2)
    if buffered:
        types = [MemRefType(type.shape, type.element) if isinstance(type, TensorType) else type for type in types]
    s.operands(types[:-1])
    s.results = s.operands(types[-1:])[buffered:]


def _tensor(s: Sketch, shape: Sequence[int], element: Type | None = None) -> Type:
    return TensorType(shape, element or s.element)


def _cast_from(s: Sketch) -> Type:
    """The element type of the inputs of an op that converts them to that of its output."""
    return (
        s.draws.element([each for each in elements_of(s) if each is not INDEX]) if s.draws.chance(0.25) else s.element
    )


def _pointwise(count: int, s: Sketch) -> None:
    _structured(s, [_tensor(s, s.shape)] * count)


def _transpose(s: Sketch) -> None:
    order = s.choose("permutation", s.draws.permutation(s.rank))
    _structured(s, [_tensor(s, [s.shape[order.index(axis)] for axis in range(s.rank)])])


def _broadcast(s: Sketch) -> None:
    added = s.choose("dimensions", s.draws.subset(range(s.rank)))
    _structured(s, [_tensor(s, [size for axis, size in enumerate(s.shape) if axis not in added])])


def _shape_under(map: AffineMapAttr, sizes: Sequence[int]) -> Shape:
    """The least shape that loops of these sizes stay inside."""
    last = [size - 1 for size in sizes]
    return tuple([max(result.evaluate(last) + 1, 0) for result in map.results])


def _named(s: Sketch) -> None:
    """A product, a convolution or a pooling, whose shapes follow from the sizes of its loops."""
    named, windows = NAMED[s.definition.meaning], []
    for name in ("strides", "dilations") if named.strided else ():
        windows.append(s.choose(name, tuple([s.draws.pick((1, 1, 2)) for _ in range(named.window_rank)])))
    *reads, write = named_maps(named.loops, *windows)
    if "indexing_maps" in s.definition.attributes and s.draws.chance(0.3):
        # A factor may be transposed.
        turned = [(*map.results[:-2], *s.draws.shuffled(map.results[-2:])) for map in reads]
        *reads, write = s.choose("indexing_maps", (*[AffineMapAttr(write.dims, 0, each) for each in turned], write))
    sizes = list(s.draws.sizes(write.dims))
    for result, size in () if s.free else zip(write.results, s.shape, strict=True):
        sizes[result.dim or 0] = size
    element = _cast_from(s)
    inputs = [_tensor(s, _shape_under(map, sizes), element) if map.results else element for map in reads]
    _structured(s, inputs, _shape_under(write, sizes))


def _generic(s: Sketch) -> None:
    draws = s.draws
    loops = s.rank + draws.pick((0, 0, 0, 1))
    kept = draws.axes(loops, s.rank)
    kept = draws.shuffled(kept) if draws.chance(0.2) else kept
    sizes = [s.shape[kept.index(loop)] if loop in kept else draws.size() for loop in range(loops)]
    maps = []
    for index in range(s.count(1, 2)):
        read = draws.subset(range(loops), 0.7) if (index or loops == s.rank) and draws.chance(0.25) else range(loops)
        maps.append(AffineMapAttr.of_dims(loops, draws.shuffled(read) if draws.chance(0.35) else read))
    elements = [_cast_from(s) if index else s.element for index in range(len(maps))]
    _structured(s, [_tensor(s, _shape_under(map, sizes), each) for map, each in zip(maps, elements, strict=True)])
    kinds = tuple(["parallel" if loop in kept else "reduction" for loop in range(loops)])
    s.set(indexing_maps=(*maps, AffineMapAttr.of_dims(loops, kept)), iterator_types=kinds)
    steps = [combining(s.element, s, 0, len(maps))] * (loops > s.rank)
    s.region([*elements, s.element], "linalg.yield", [s.element], steps, "for each element")


def _elementwise(s: Sketch) -> None:
    """An input may be transposed or broadcast."""
    kind = s.choose("kind", s.draws.pick([kind for kind, count in ARITIES.items() if count < 3]))
    reads = [s.draws.permutation(s.rank)[s.draws.chance(0.2) :] for _ in range(ARITIES.get(kind, 1))]
    maps = [AffineMapAttr.of_dims(s.rank, loops) for loops in (*reads, range(s.rank))]
    s.set(indexing_maps=None if all(map.is_identity for map in maps) else tuple(maps))
    _structured(s, [_tensor(s, _shape_under(map, s.shape)) for map in maps[:-1]])


def _contract(s: Sketch) -> None:
    sizes, maps = (*s.shape, s.draws.size()), factor_maps(s)
    element = _cast_from(s)
    s.set(indexing_maps=maps)
    _structured(s, [_tensor(s, _shape_under(map, sizes), element) for map in maps[:2]])


def _map(s: Sketch) -> None:
    count = s.count(1, 2)
    _pointwise(count, s)
    s.region([s.element] * (count + 1), "linalg.yield", [s.element], runs="for each element")


def _reduce(s: Sketch) -> None:
    count = s.draws.pick((1, 1, 2, 0))
    axes = s.choose("dimensions", s.draws.axes(s.rank + count, count))
    _structured(s, [_tensor(s, inserted(s.shape, axes, s.draws.sizes(len(axes))))])
    s.region([s.element] * 2, "linalg.yield", [s.element], [combining(s.element, s, 0, 1)])


def _packing(s: Sketch) -> None:
    """Unless the op must give the result of the other, the last tile may be only partly filled."""
    draws, packs = s.draws, s.op_name == "pack"
    tiled = packs and not s.free
    count = 1 + draws.below(s.rank // 2 if tiled else min(s.rank, 2))
    rank = s.rank - count * tiled
    axes = s.choose("inner_dims_pos", draws.shuffled(range(rank))[:count])
    order = s.choose("outer_dims_perm", draws.shuffled(range(rank)) if draws.chance(0.4) else ()) or range(rank)
    tiles = s.choose("static_inner_tiles", s.shape[rank:] if tiled else tuple([draws.pick((2, 1, 3)) for _ in axes]))
    tile = dict.fromkeys(range(rank), 1) | dict(zip(axes, tiles, strict=True))
    plain = s.shape
    if tiled:
        plain = tuple([s.shape[order.index(axis)] * tile[axis] - draws.below(tile[axis]) for axis in range(rank)])
    packed = (*[-(-plain[axis] // tile[axis]) for axis in order], *tiles)
    for shape in (plain, packed) if packs else (packed, plain):
        s.results = [s.operand(_tensor(s, shape))]
    if packs:
        s.operands([s.element] * (any(plain[axis] % tile[axis] for axis in axes) or s.count(0, 1)))
    s.operands([])


SAMPLERS = by_name(
    {
        "fill": lambda s: _structured(s, [s.element]),
        "copy": lambda s: _structured(s, [_tensor(s, s.shape, _cast_from(s))]),
        " ".join(UNARY): partial(_pointwise, 1),
        "add sub mul div div_unsigned max min powf": partial(_pointwise, 2),
        "select": lambda s: _structured(s, [_tensor(s, s.shape, I1), *[_tensor(s, s.shape)] * 2]),
        "transpose": _transpose,
        "broadcast": _broadcast,
        " ".join(name.partition(".")[2] for name, named in NAMED.items() if named.loops): _named,
        "generic": _generic,
        "elementwise": _elementwise,
        "contract": _contract,
        "map": _map,
        "reduce": _reduce,
        "pack unpack": _packing,
    }
)
