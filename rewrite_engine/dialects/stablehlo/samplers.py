"""Samplers for stablehlo, mhlo and chlo."""

from __future__ import annotations

from collections.abc import Sequence

from rewrite_engine.dialects.stablehlo.algebra_samplers import ALGEBRA, factor_element, slide_windows, unless_ones
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import (
    I1,
    I8,
    I32,
    I64,
    INDEX,
    ComplexType,
    FloatType,
    TensorType,
    TupleType,
    Type,
    element_type,
)
from rewrite_engine.sampling.domains import FLOATS, INTEGERS, UNSIGNED
from rewrite_engine.sampling.draws import Shape
from rewrite_engine.sampling.general import by_name, elements_of, from_signature
from rewrite_engine.sampling.sketch import (
    Sketch,
    Step,
    columns,
    concatenating,
    counting,
    inserted,
    padding,
    sliding,
    transposing,
    window,
    with_element,
    with_size,
)

_INDICES = (I32, I64, I32, I8, *UNSIGNED)


def _vectors(s: Sketch, *rows: Shape) -> None:
    """Operands that hold a shape or bounds."""
    element = s.draws.pick((I64, I32, INDEX))
    for numbers in rows:
        s.operand(TensorType([len(numbers)], element), numbers)


def ordering(s: Sketch, element: Type) -> None:
    if isinstance(element, (FloatType, ComplexType)):
        names = ["FLOAT", "TOTALORDER"] if isinstance(element, FloatType) else ["FLOAT"]
    else:
        names = ["UNSIGNED" if element is I1 or getattr(element, "signedness", "") == "unsigned" else "SIGNED"]
    s.set(compare_type=s.draws.pick([None, names[0], *names]))
    if isinstance(element, ComplexType):
        s.set(comparison_direction=s.draws.pick(("EQ", "NE")))


def _compare(s: Sketch) -> None:
    first = s.operand(with_element(s.result, s.draws.element(elements_of(s))))
    s.operand(first)
    ordering(s, element_type(first))


def _select(s: Sketch) -> None:
    s.operand(TensorType(() if s.draws.chance(0.2) else s.shape, I1))
    s.operand(s.operand(s.result))


def _clamp(s: Sketch) -> None:
    for whole in (not s.draws.chance(0.3), True, not s.draws.chance(0.3)):
        s.shaped_operand(s.shape if whole else ())


def _bitcast_convert(s: Sketch) -> None:
    """The narrower side has one more axis."""
    width, element = getattr(s.element, "width", 0), s.draws.element((*INTEGERS, *FLOATS))
    other = getattr(element, "width", 0)
    if s.draws.chance(0.6) or width == other or width < 8:
        from_signature(s, converting=True)
    elif other < width:
        s.operand(TensorType((*s.shape, width // other), element))
    else:
        s.result = s.like((*s.shape[:-1], other // width))
        s.operand(TensorType(s.shape[:-1], element))


def _broadcast_in_dim(s: Sketch) -> None:
    axes = s.draws.subset(range(s.rank), s.draws.pick((0.0, 0.6, 0.6, 1.0)))
    if s.draws.chance(0.25):  # It adds only axes of size 1.
        axes = tuple([axis for axis, size in enumerate(s.shape) if size != 1 or axis in axes])
    moves = s.draws.eventful or s.draws.chance(0.7 if len(axes) == s.rank else 0.3)
    axes = s.choose("broadcast_dimensions", s.draws.shuffled(axes) if moves else axes)
    if not all(0 <= axis < s.rank for axis in axes):
        raise Invalid("the dimensions are for another rank")
    whole = tuple([s.shape[axis] for axis in axes])
    given = s.shaped_operand(s.draws.narrowed(whole))
    if "known_expanding_dimensions" in s.definition.attributes and s.draws.chance(0.4):
        known = s.draws.subset(range(len(given)), 0.9)
        s.set(known_expanding_dimensions=tuple([axis for axis in known if given[axis] != whole[axis]]) or None)
        s.set(known_nonexpanding_dimensions=tuple([axis for axis in known if given[axis] == whole[axis]]))
    elif "known_expanding_dimensions" in s.definition.attributes:
        s.set(known_expanding_dimensions=None, known_nonexpanding_dimensions=None)


def _broadcast(s: Sketch) -> None:
    added = s.draws.below(s.rank + 1)
    s.set(broadcast_sizes=s.shape[:added])
    s.shaped_operand(s.shape[added:])


def _reshape(s: Sketch) -> None:
    s.shaped_operand(s.draws.reshaped(s.shape))


def _iota(s: Sketch) -> None:
    if s.element is I1:
        raise Invalid("an iota holds numbers")
    s.set(iota_dimension=s.draws.below(s.rank))


def _dynamic(s: Sketch) -> None:
    """The op that takes the shape of its result as a last operand."""
    SAMPLERS[s.op_name.removeprefix("dynamic_")](s)
    _vectors(s, s.shape)


def _reverse(s: Sketch) -> None:
    s.set(dimensions=s.draws.shuffled(s.draws.subset(range(len(s.shaped_operand(s.shape))))))


def _get_dimension_size(s: Sketch) -> None:
    s.set(dimension=s.draws.below(len(s.shaped_operand(s.draws.shape()))))


def _slice(s: Sketch) -> None:
    whole, starts, limits, strides = window(s)
    limits = tuple(map(min, limits, s.shaped_operand(whole)))
    s.set(start_indices=tuple(map(min, starts, limits)), limit_indices=limits, strides=strides)


def _real_dynamic_slice(s: Sketch) -> None:
    whole, *bounds = window(s)
    s.shaped_operand(whole)
    _vectors(s, *bounds)


def _starts(s: Sketch, rank: int) -> None:
    s.operands([TensorType((), s.draws.pick(_INDICES))] * rank)


def _dynamic_slice(s: Sketch) -> None:
    s.shaped_operand(window(s, strided=False)[0])
    s.set(slice_sizes=s.shape)
    _starts(s, s.rank)


def _dynamic_update_slice(s: Sketch) -> None:
    whole = s.shaped_operand(s.shape)
    s.shaped_operand([min(size, s.draws.pick((size, 1, size, 1, size, s.draws.below(size + 1)))) for size in whole])
    _starts(s, len(whole))


def _pad(s: Sketch) -> None:
    inner, low, high, gaps = padding(s, general=True)
    s.shaped_operand(inner)
    s.shaped_operand(())
    if "interior_padding" in s.definition.attributes:
        s.set(edge_padding_low=low, edge_padding_high=high, interior_padding=gaps)
    else:
        _vectors(s, low, high, gaps)


def _indexing(s: Sketch, windows: Shape, batch: Shape, fit: Shape | None) -> tuple[Shape, Shape, Shape, list[object]]:
    """What a gather and a scatter share, given the sizes of the windows and of their batch.

    Gives the shape of what is indexed, which `fit` may dictate, the sizes of a slice, the shape of the indices, and
    the dimension numbers after the first.
    """
    draws = s.draws
    rank = len(windows) + draws.below(3) if fit is None else len(fit)
    unit = draws.axes(rank, rank - len(windows))
    sizes = inserted(windows, unit, [1] * len(unit))
    # Now and then the indices could take every row, and each window is all of its axis.
    whole = list(inserted(windows, unit, [draws.pick(batch or (1,)) for _ in unit]) if fit is None else fit)
    if fit is None and draws.chance(0.6):
        whole = [size + draws.below(3) for size in sizes]
    paired = unit[:1] if unit and batch and draws.chance(0.2) else ()
    partner = tuple([draws.below(len(batch)) for _ in paired])
    for axis, other in zip(paired, partner, strict=True):
        whole[axis] = batch[other]
    targets = draws.shuffled([axis for axis in range(rank) if axis not in paired])[: 1 + draws.below(rank)]
    vector_axis = len(batch) - draws.below(len(batch) + 1)
    implicit = len(targets) == 1 and vector_axis == len(batch) and draws.chance(0.3)
    indices = batch if implicit else inserted(batch, [vector_axis], [len(targets)])
    partner = tuple([other + (other >= vector_axis) for other in partner])
    return tuple(whole), sizes, indices, [unit[len(paired) :], paired, partner, targets, vector_axis]


def _dimension_numbers(s: Sketch, name: str, fields: str, values: Sequence[object]) -> None:
    s.set(**{name: dict(zip([*fields.split(), "index_vector_dim"], values, strict=True))}, indices_are_sorted=None)


def _gather(s: Sketch) -> None:
    offsets = s.draws.subset(range(s.rank), 0.65)
    batch = tuple([size for axis, size in enumerate(s.shape) if axis not in offsets])
    whole, sizes, indices, numbers = _indexing(s, tuple([s.shape[axis] for axis in offsets]), batch, None)
    s.shaped_operand(whole)
    s.operand(TensorType(indices, s.draws.pick(_INDICES)))
    fields = "offset_dims collapsed_slice_dims operand_batching_dims start_indices_batching_dims start_index_map"
    _dimension_numbers(s, "dimension_numbers", fields, [offsets, *numbers])
    if "slice_sizes" in s.definition.attributes:
        s.set(slice_sizes=sizes)
    else:
        _vectors(s, sizes)


def _torch_index_select(s: Sketch) -> None:
    axis, rows = s.draws.below(s.rank), s.draws.size()
    s.set(dim=axis, batch_dims=0)
    s.shaped_operand(with_size(s.shape, axis, rows))
    taken = tuple([s.draws.below(rows) for _ in range(s.shape[axis])])
    s.operand(TensorType([len(taken)], s.draws.pick(_INDICES)), taken)


def _combine(s: Sketch, count: int) -> None:
    """The region of a reduction, whose op must not care about the order of its terms."""
    scalars = [s.like(())] * count
    bitwise = () if isinstance(s.element, (FloatType, ComplexType)) else ("and", "or")
    names = [f"{s.dialect}.{name}" for name in ("add", "maximum", "minimum", "multiply", *bitwise)]
    steps = [Step(s.draws.pick(names), (lane, lane + count)) for lane in range(count)]
    s.region(scalars * 2, f"{s.dialect}.return", scalars, steps)


def _inputs_and_initial_values(s: Sketch, shape: Shape) -> None:
    count = s.count(s.position + 1, s.position + 1 + s.draws.chance(0.2))
    # The region may work in a wider type than the operands have.
    element = factor_element(s)
    s.operands([TensorType(shape, element)] * count)
    s.operands([TensorType((), element)] * count)
    s.results = [s.result] * count
    _combine(s, count)


def _reduce(s: Sketch) -> None:
    count = s.draws.pick((1, 1, 0, 2))
    axes = s.choose("dimensions", s.draws.shuffled(s.draws.axes(s.rank + count, count)))
    _inputs_and_initial_values(s, inserted(s.shape, axes, s.draws.sizes(len(axes))))


def _reduce_window(s: Sketch) -> None:
    shape, sizes, spreads, dilations = slide_windows(s, s.shape)
    s.set(window_dimensions=sizes, base_dilations=unless_ones(spreads), window_dilations=unless_ones(dilations))
    _inputs_and_initial_values(s, shape)


def _scatter(s: Sketch) -> None:
    """Only a single update may overwrite, since the order of several is open."""
    draws = s.draws
    batch = draws.sizes(draws.pick((1, 1, 0, 2)))
    windows = tuple([size - draws.below(size) * draws.chance(0.3) for size in draws.subset(s.shape, 0.6)])
    whole, _, indices, numbers = _indexing(s, windows, batch, s.shape)
    axes = draws.axes(len(batch) + len(windows), len(windows))
    s.operands([s.like(whole)])
    s.operand(TensorType(indices, draws.pick(_INDICES)))
    s.operands([s.like(inserted(batch, axes, windows))])
    fields = "update_window_dims inserted_window_dims input_batching_dims scatter_indices_batching_dims"
    _dimension_numbers(s, "scatter_dimension_numbers", f"{fields} scatter_dims_to_operand_dims", [axes, *numbers])
    s.set(unique_indices=None)
    if set(batch) <= {1} and draws.chance(0.6):
        s.region([s.like(())] * 2, f"{s.dialect}.return", [s.like(())], [Step("", [1])])
    else:
        _combine(s, 1)


def _sort(s: Sketch) -> None:
    """It is stable, or else the order of equal keys would be open."""
    count, rank = s.count(s.position + 1, s.position + 3), s.rank
    s.operands([s.like(s.shape)] * count)
    s.set(dimension=s.draws.below(rank) - rank * s.draws.chance(0.3), is_stable=True)
    key = 2 * s.draws.below(count)
    order = {"compare_type": "TOTALORDER"} if isinstance(s.element, FloatType) else {}
    step = Step(f"{s.dialect}.compare", (key, key + 1), {**order, "comparison_direction": s.draws.pick(("LT", "GT"))})
    s.region([s.like(())] * 2 * count, f"{s.dialect}.return", [TensorType((), I1)], [step])


def _while(s: Sketch) -> None:
    below, ending = Step(f"{s.dialect}.compare", (), {"comparison_direction": "LT"}), f"{s.dialect}.return"
    types, test, steps = counting(s, below, f"{s.dialect}.add", TensorType((), I32))
    s.region(types, ending, [TensorType((), I1)], [test], "in order")
    s.region(types, ending, types, steps, "in order")


def _composite(s: Sketch) -> None:
    s.operands([s.result] * s.count(1, 2))
    s.set(name="my.op")
    s.callee("decomposition", s.some_results(1))


def _map(s: Sketch) -> None:
    count = len(s.operands([s.result] * s.count(1, 2)))
    s.set(dimensions=tuple(range(s.rank)))
    s.region([s.like(())] * count, f"{s.dialect}.return", [s.like(())], runs="for each element")


def _select_and_scatter(s: Sketch) -> None:
    counts = s.draws.sizes(s.rank)
    shape, sizes, strides, _, lows, highs = columns([sliding(s, count, dilating=False) for count in counts], 6)
    s.set(window_dimensions=sizes, window_strides=strides, padding=tuple(zip(lows, highs, strict=True)) or None)
    s.result, scalar = s.operand(s.like(shape)), s.like(())
    s.shaped_operand(counts)
    s.operand(scalar, 0)
    test = Step(f"{s.dialect}.compare", (0, 1), {"comparison_direction": s.draws.pick(("GE", "LE"))})
    s.region([scalar] * 2, f"{s.dialect}.return", [TensorType((), I1)], [test])
    s.region([scalar] * 2, f"{s.dialect}.return", [scalar], [Step(f"{s.dialect}.add", (0, 1))])


def _tuple(s: Sketch) -> None:
    s.operands(s.result.types if isinstance(s.result, TupleType) else [s.like(s.shape)] * s.count(1, 3))


def _get_tuple_element(s: Sketch) -> None:
    count = 1 + s.draws.below(3)
    whole = s.operand(TupleType([s.like(s.shape)] * count))
    s.set(index=s.draws.below(len(getattr(whole, "types", ()))))


def _branches(s: Sketch) -> None:
    chosen = s.op_name == "case"
    s.operand(TensorType((), I32 if chosen else I1))
    s.results = s.some_results(1)
    for _ in range(1 + s.draws.below(3) if chosen else 2):
        s.region([], f"{s.dialect}.return", s.results, runs="in order")


SAMPLERS = ALGEBRA | by_name(
    {
        "compare": _compare,
        "select": _select,
        "clamp": _clamp,
        "bitcast_convert": _bitcast_convert,
        "transpose": transposing("permutation"),
        "concatenate": concatenating("dimension"),
        "broadcast": _broadcast,
        "broadcast_in_dim": _broadcast_in_dim,
        "reshape": _reshape,
        "iota": _iota,
        "dynamic_broadcast_in_dim dynamic_reshape dynamic_iota": _dynamic,
        "reverse": _reverse,
        "get_dimension_size": _get_dimension_size,
        "slice": _slice,
        "real_dynamic_slice": _real_dynamic_slice,
        "dynamic_slice": _dynamic_slice,
        "dynamic_update_slice": _dynamic_update_slice,
        "pad dynamic_pad": _pad,
        "gather dynamic_gather": _gather,
        "torch_index_select": _torch_index_select,
        "scatter": _scatter,
        "reduce": _reduce,
        "reduce_window": _reduce_window,
        "sort": _sort,
        "while": _while,
        "composite": _composite,
        "map": _map,
        "optimization_barrier": lambda s: s.operands([s.result] * s.count(s.position + 1, s.position + 2)),
        "select_and_scatter": _select_and_scatter,
        "tuple": _tuple,
        "get_tuple_element": _get_tuple_element,
        "if case": _branches,
    },
)
