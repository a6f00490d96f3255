"""Samplers for stablehlo, mhlo and chlo."""

from __future__ import annotations

from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import (
    I1,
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
from rewrite_engine.sampling.draws import Shape
from rewrite_engine.sampling.general import by_name, elements_of, from_signature
from rewrite_engine.sampling.sketch import (
    Sketch,
    Step,
    concatenating,
    inserted,
    padding,
    shape_in,
    transposing,
    window,
    with_element,
)


def _vectors(s: Sketch, *rows: Shape) -> None:
    """Operands that hold a shape or bounds."""
    element = s.draws.pick((I64, I32, INDEX))
    for numbers in rows:
        s.operand(TensorType([len(numbers)], element), numbers)


def ordering(s: Sketch, element: Type) -> None:
    if isinstance(element, FloatType | ComplexType):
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


def _broadcast_in_dim(s: Sketch) -> None:
    axes = s.draws.subset(range(s.rank), s.draws.pick((0.0, 0.6, 0.6, 1.0)))
    axes = s.choose(
        "broadcast_dimensions", s.draws.shuffled(axes) if s.draws.chance(0.7 if len(axes) == s.rank else 0.3) else axes
    )
    if not all(0 <= axis < s.rank for axis in axes):
        raise Invalid("the dimensions are for another rank")
    s.shaped_operand(s.draws.narrowed(tuple([s.shape[axis] for axis in axes])))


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
    s.operands([TensorType((), s.draws.pick((I32, I64)))] * rank)


def _dynamic_slice(s: Sketch) -> None:
    s.shaped_operand(window(s, strided=False)[0])
    s.set(slice_sizes=s.shape)
    _starts(s, s.rank)


def _dynamic_update_slice(s: Sketch) -> None:
    whole = s.shaped_operand(s.shape)
    s.shaped_operand([size - s.draws.below(size + 1) if s.draws.chance(0.4) else size for size in whole])
    _starts(s, len(whole))


def _pad(s: Sketch) -> None:
    inner, low, high, gaps = padding(s, general=True)
    s.shaped_operand(inner)
    s.shaped_operand(())
    if "interior_padding" in s.definition.attributes:
        s.set(edge_padding_low=low, edge_padding_high=high, interior_padding=gaps)
    else:
        _vectors(s, low, high, gaps)


def _gather(s: Sketch) -> None:
    draws = s.draws
    offsets = draws.subset(range(s.rank), 0.65)
    batch = tuple([size for axis, size in enumerate(s.shape) if axis not in offsets])
    rank = len(offsets) + draws.below(3)
    collapsed = draws.axes(rank, rank - len(offsets))
    sizes = inserted(tuple([s.shape[axis] for axis in offsets]), collapsed, [1] * len(collapsed))
    s.shaped_operand([size + draws.below(3) for size in sizes])
    targets = draws.shuffled(range(rank))[: 1 + draws.below(rank)]
    vector_axis = len(batch) - draws.below(len(batch) + 1)
    implicit = len(targets) == 1 and vector_axis == len(batch) and draws.chance(0.3)
    s.operand(TensorType(batch if implicit else inserted(batch, [vector_axis], [len(targets)]), draws.pick((I32, I64))))
    numbers = {"offset_dims": offsets, "collapsed_slice_dims": collapsed, "start_index_map": targets}
    s.set(dimension_numbers={**numbers, "index_vector_dim": vector_axis}, indices_are_sorted=None)
    if "slice_sizes" in s.definition.attributes:
        s.set(slice_sizes=sizes)
    else:
        _vectors(s, sizes)


def _combine(s: Sketch, count: int) -> None:
    """The region of a reduction, whose op must not care about the order of its terms."""
    scalars = [s.like(())] * count
    bitwise = () if isinstance(s.element, FloatType | ComplexType) else ("and", "or")
    names = [f"{s.dialect}.{name}" for name in ("add", "maximum", "minimum", "multiply", *bitwise)]
    steps = [Step(s.draws.pick(names), (lane, lane + count)) for lane in range(count)]
    s.region(scalars * 2, f"{s.dialect}.return", scalars, steps)


def _inputs_and_initial_values(s: Sketch, shape: Shape) -> None:
    count = s.count(s.position + 1, s.position + 1 + s.draws.chance(0.2))
    s.operands([s.like(shape)] * count)
    s.operands([s.like(())] * count)
    _combine(s, count)


def _reduce(s: Sketch) -> None:
    count = s.draws.pick((1, 1, 0, 2))
    axes = s.choose("dimensions", s.draws.shuffled(s.draws.axes(s.rank + count, count)))
    _inputs_and_initial_values(s, inserted(s.shape, axes, s.draws.sizes(len(axes))))


def _reduce_window(s: Sketch) -> None:
    sizes, strides = (tuple([s.draws.pick((1, 1, 2)) for _ in s.shape]) for _ in range(2))
    s.set(window_dimensions=sizes, window_strides=strides, base_dilations=None, window_dilations=None, padding=None)
    spans = zip(s.shape, sizes, strides, strict=True)
    _inputs_and_initial_values(s, tuple([count and (count - 1) * stride + size for count, size, stride in spans]))


def _scatter(s: Sketch) -> None:
    """Whole rows are combined into the input."""
    rows = s.draws.size()
    s.operands([s.result])
    s.operand(TensorType((rows, 1), I32))
    s.operands([s.like((rows, *s.shape[1:]))])
    numbers = {"update_window_dims": tuple(range(1, s.rank)), "inserted_window_dims": (0,), "index_vector_dim": 1}
    s.set(scatter_dimension_numbers={**numbers, "scatter_dims_to_operand_dims": (0,)})
    s.set(indices_are_sorted=None, unique_indices=None)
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
    """The last three values count the turns: a counter, its limit and its step."""
    count, counter = s.count(s.position + 4, s.position + 5) - 3, TensorType((), I32)
    types = s.operands([*[s.like(s.shape)] * count, *[counter] * 3], [*[None] * count, 0, s.draws.below(4), 1])
    ending, add = f"{s.dialect}.return", f"{s.dialect}.add"
    below = Step(f"{s.dialect}.compare", (count, count + 1), {"comparison_direction": "LT"})
    s.region(types, ending, [TensorType((), I1)], [below])
    steps = [Step(s.draws.pick((add, add, "")), (lane, s.draws.below(count))) for lane in range(count)]
    s.region(
        types, ending, types, [*steps, Step(add, (count, count + 2)), Step("", [count + 1]), Step("", [count + 2])]
    )


def _extents(s: Sketch) -> Shape:
    """The numbers in the result of an op of the shape dialect."""
    extents = s.value if isinstance(s.value, tuple) else s.draws.shape()
    if not s.free and s.result is not TensorType([len(extents)], INDEX):
        raise Invalid("a shape is a vector of indices")
    s.result = TensorType([len(extents)], INDEX)
    return extents


def _shape_of(s: Sketch) -> None:
    shape = s.operand(TensorType(_extents(s), s.draws.element([e for e in elements_of(s) if e is not INDEX])))
    s.result = TensorType([len(shape_in(shape))], INDEX)


def _ask_for_precision(s: Sketch) -> None:
    """Now and then, so that a rule which loses it is seen to."""
    if not s.mentions("precision_config") and s.draws.chance(0.2):
        s.set(precision_config=("HIGHEST", "HIGHEST"))


def _dot(s: Sketch) -> None:
    if s.rank > 2:
        raise Invalid("a dot gives at most a matrix")
    rows, inner = min(s.rank, 1), s.draws.size()
    s.shaped_operand((*s.shape[:rows], inner))
    s.shaped_operand((inner, *s.shape[rows:]))
    _ask_for_precision(s)


def _dot_general(s: Sketch) -> None:
    draws = s.draws
    batch = draws.below(s.rank + 1) if draws.chance(0.4) else 0
    split = batch + draws.parts(s.rank - batch, 2)[0]
    shared = (*s.shape[:batch], *draws.sizes(draws.pick((1, 1, 1, 0, 2))))
    numbers: dict[str, Shape] = {}
    for side, own in (("lhs", s.shape[batch:split]), ("rhs", s.shape[split:])):
        axes = tuple(range(len(shared) + len(own)))
        if draws.chance(0.5):
            axes = draws.shuffled(axes)
        elif side == "lhs":
            axes = (*axes[:batch], *axes[batch + len(own) :])
        axes = axes[: len(shared)]
        s.shaped_operand(inserted(own, axes, shared))
        numbers |= {f"{side}_batching_dimensions": axes[:batch], f"{side}_contracting_dimensions": axes[batch:]}
    s.set(dot_dimension_numbers=numbers, algorithm=None)
    _ask_for_precision(s)


def _convolution(s: Sketch) -> None:
    if s.rank < 2:
        raise Invalid("a convolution has batch and feature dimensions")
    _ask_for_precision(s)
    draws, spatial = s.draws, s.shape[1:-1]
    sizes, strides = (tuple([draws.pick((1, 1, 2)) for _ in spatial]) for _ in range(2))
    low, features = tuple([draws.below(size) for size in sizes]), draws.size()
    image = [(n - 1) * stride + size - pad for n, size, stride, pad in zip(spatial, sizes, strides, low, strict=True)]
    s.shaped_operand((s.shape[0], *[max(size, 0) for size in image], features))
    s.shaped_operand((*sizes, features, s.shape[-1]))
    last, middle = s.rank - 1, tuple(range(1, s.rank - 1))
    numbers = {
        f"{side}_{role}": axis
        for side in ("input", "output")
        for role, axis in (("batch_dimension", 0), ("feature_dimension", last), ("spatial_dimensions", middle))
    }
    numbers["kernel_spatial_dimensions"] = tuple(range(last - 1))
    numbers |= {"kernel_input_feature_dimension": last - 1, "kernel_output_feature_dimension": last}
    s.set(dimension_numbers=numbers, feature_group_count=1, batch_group_count=1, window_strides=strides)
    s.set(padding=tuple([(pad, 0) for pad in low]) or None, lhs_dilation=None, rhs_dilation=None, window_reversal=None)


def _tuple(s: Sketch) -> None:
    s.operands(s.result.types if isinstance(s.result, TupleType) else [s.like(s.shape)] * s.count(1, 3))


def _get_tuple_element(s: Sketch) -> None:
    count = 1 + s.draws.below(3)
    whole = s.operand(TupleType([s.like(s.shape)] * count))
    s.set(index=s.draws.below(len(getattr(whole, "types", ()))))


def _branches(s: Sketch) -> None:
    chosen = s.op_name == "case"
    s.operand(TensorType((), I32 if chosen else I1))
    s.results = [s.like(s.shape)] * (s.position + 1)
    for _ in range(1 + s.draws.below(3) if chosen else 2):
        s.region([], f"{s.dialect}.return", s.results)


SAMPLERS = by_name(
    {
        "compare": _compare,
        "select": _select,
        "clamp": _clamp,
        "bitcast_convert": lambda s: from_signature(s, converting=True),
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
        "scatter": _scatter,
        "reduce": _reduce,
        "reduce_window": _reduce_window,
        "sort": _sort,
        "while": _while,
        "dot": _dot,
        "dot_general": _dot_general,
        "convolution": _convolution,
        "tuple": _tuple,
        "get_tuple_element": _get_tuple_element,
        "if case": _branches,
    },
)
