"""The ops of StableHLO and MHLO that have regions, tuples or tokens, or that call something."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rewrite_engine.dialects.stablehlo.expectations import custom_call
from rewrite_engine.dialects.stablehlo.kernels import TOP_K
from rewrite_engine.dialects.stablehlo.layout_kernels import window_elements, window_starts
from rewrite_engine.interpreter.control import body_of, call, run_if, run_while
from rewrite_engine.interpreter.lanes import accumulation, map_region
from rewrite_engine.interpreter.machine import Attrs, Frame, Handler, Values
from rewrite_engine.ir.ops import Op, Region, Value
from rewrite_engine.numerics import floats, layout
from rewrite_engine.numerics.applying import apply
from rewrite_engine.numerics.arrays import format_of
from rewrite_engine.numerics.calls import Call, Undefined
from rewrite_engine.numerics.conversions import convert
from rewrite_engine.numerics.formats import Array, Shape
from rewrite_engine.numerics.marks import alike, assigned, join, settled, split
from rewrite_engine.numerics.numbers import reduce_leading
from rewrite_engine.numerics.windows import pad_windows, window_counts, window_taps

# A reduction of more rows than this combines neighbours in pairs, as the specification allows, until it is not.
SEQUENTIAL_ROWS = 1024


def _promoted(region: Region, operands: Sequence[Value], values: Values) -> list[Array]:
    """The values in the element types of the region's arguments, which may be wider."""
    found = []
    for argument, operand, value in zip(region.blocks[0].arguments, operands, values, strict=True):
        source, target = format_of(operand.type), format_of(argument.type)
        data, marks = split(value)
        found.append(value if source == target else join(convert(data, source, target), marks))
    return found


def _common_shape(values: Values) -> Shape:
    shape: Shape = values[0].shape
    if any(value.shape != shape for value in values):
        raise Undefined("its operands have different shapes")
    return shape


def _reduce(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    region, count, axes = op.regions[0], len(values) // 2, sorted(attrs["dimensions"])
    values = _promoted(region, op.operands, values)
    whole, totals = _common_shape(values[:count]), values[count:]
    kept = [axis for axis in range(len(whole)) if axis not in axes]
    length, shape = math.prod(whole[axis] for axis in axes), tuple(whole[axis] for axis in kept)
    rows = [x.transpose(axes + kept).reshape(length, *shape) for x in values[:count]]
    frame.machine.spend_on(math.prod(whole))
    direct = [_directly(frame, op, lane, totals[lane], rows[lane]) for lane in range(count)]
    if all(result is not None for result in direct):
        return list(map(frame.machine.computed, direct))
    while length > SEQUENTIAL_ROWS:
        even = length - length % 2
        pairs = map_region(frame, region, [x[side:even:2] for side in (0, 1) for x in rows], (even // 2, *shape))
        rows = [np.concatenate(alike([paired, x[even:]])) for paired, x in zip(pairs, rows, strict=True)]
        length = len(rows[0])
    for row in range(length):
        totals = map_region(frame, region, [*totals, *[x[row, ...] for x in rows]], shape)
    return [np.broadcast_to(total, shape) if own is None else own for total, own in zip(totals, direct, strict=True)]


def _directly(frame: Frame, op: Op, lane: int, initial: Array, rows: Array) -> Array | None:
    """One result of a reduction, if a ufunc gives it. It then rounds the same whatever the other results are."""
    arguments, format = op.regions[0].blocks[0].arguments, format_of(op.results[lane].type)
    summed = accumulation(frame.machine, op.regions[0], arguments[lane], lane)
    if not summed or summed[1] is not arguments[lane + len(op.results)] or initial.dtype.names or rows.dtype.names:
        return None
    if format.kind == "float" and summed[0] is np.add:
        return floats.rounded(reduce_leading(np.add, floats.widen(initial), floats.widen(rows)), format)
    return reduce_leading(summed[0], initial, rows)


def _windows(frame: Frame, attrs: Attrs, arrays: Values, fills: Values) -> tuple[Shape, Iterator[list[Array]]]:
    """The shape of the grid of windows, and for each position in a window the elements of `arrays` there."""
    window = attrs["window_dimensions"]
    ones = [1] * len(window)
    strides, spread, dilations = (
        attrs.get(name) or ones for name in ("window_strides", "base_dilations", "window_dilations")
    )
    padding, limit = attrs.get("padding") or [(0, 0)] * len(window), frame.machine.limits.elements
    padded = [pad_windows(x, fill, padding, spread, limit) for x, fill in map(alike, zip(arrays, fills, strict=True))]
    counts = window_counts(_common_shape(padded), window, strides, dilations)
    frame.machine.foresee(0 if 0 in counts else math.prod(window))
    return tuple(counts), ([x[picked] for x in padded] for _, picked in window_taps(counts, window, strides, dilations))


def _reduce_window(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    return _reduced_windows(frame, op.regions[0], attrs, _promoted(op.regions[0], op.operands, values))


def _reduced_windows(frame: Frame, region: Region, attrs: Attrs, values: Values) -> Values:
    count = len(values) // 2
    totals = values[count:]
    shape, taps = _windows(frame, attrs, values[:count], totals)
    for elements in taps:
        totals = map_region(frame, region, [*totals, *elements], shape)
    return [np.broadcast_to(total, shape) for total in totals]


def _update(frame: Frame, region: Region, targets: Values, places: Array, updates: Values) -> Values:
    """Combine flat `updates` into `targets` at flat `places`, in order. Each round takes every place at most once."""
    flat = [np.array(target).reshape(-1) for target in targets]
    order = np.argsort(places, kind="stable")
    ordered = places[order]
    repeats = np.arange(len(places)) - np.searchsorted(ordered, ordered)
    order = order[np.argsort(repeats, kind="stable")]
    for chosen in np.split(order, np.cumsum(np.bincount(repeats))[:-1]):
        at = places[chosen]
        found = map_region(frame, region, [x[at] for x in flat] + [x[chosen] for x in updates], at.shape)
        flat = [assigned(x, at, new) for x, new in zip(flat, found, strict=True)]
    return [settled(x.reshape(target.shape)) for x, target in zip(flat, targets, strict=True)]


def _scatter(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    region, count, numbers = op.regions[0], len(values) // 2, attrs["scatter_dimension_numbers"]
    indices = frame.definite(values[count])
    data = _promoted(region, op.operands[:count] + op.operands[count + 1 :], [*values[:count], *values[count + 1 :]])
    targets, shape, axes = data[:count], _common_shape(data[:count]), numbers["update_window_dims"]
    batching = dict(zip(numbers["input_batching_dims"], numbers["scatter_indices_batching_dims"], strict=True))
    indexed = numbers["scatter_dims_to_operand_dims"]
    batch, starts = window_starts(indices, numbers["index_vector_dim"], indexed, batching, len(shape))
    extents, dropped = (data[count].shape[axis] for axis in axes), {*numbers["inserted_window_dims"], *batching}
    sizes = [1 if axis in dropped else next(extents) for axis in range(len(shape))]
    # As in XLA, a window that is partly out of bounds is skipped whole.
    inside = np.ones(batch, bool)
    for start, size, whole in zip(starts, sizes, shape, strict=True):
        inside &= (start >= 0) & (start <= whole - size)
    places = np.broadcast_to(window_elements(shape, starts, sizes), (*batch, *sizes))[inside].reshape(-1)
    updates = [np.moveaxis(x, axes, range(-len(axes), 0))[inside].reshape(-1) for x in data[count:]]
    frame.machine.spend_on(math.prod(shape))
    return _update(frame, region, targets, places, updates)


def _select_and_scatter(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    select, scatter = op.regions
    x, (source, initial) = values[0], _promoted(scatter, op.operands[1:], values[1:])
    numbered = np.arange(x.size).reshape(x.shape)
    shape, taps = _windows(frame, attrs, [x, numbered], [np.zeros((), x.dtype), np.int64(-1)])
    best, chosen = np.zeros(shape, x.dtype), np.full(shape, -1)
    for element, place in taps:
        keep = frame.definite(map_region(frame, select, [best, element], shape)[0])
        replace = (place >= 0) & ((chosen < 0) | ~keep)
        best, chosen = np.where(replace, element, best), np.where(replace, place, chosen)
    return _update(frame, scatter, [np.broadcast_to(initial, x.shape)], chosen[chosen >= 0], [source[chosen >= 0]])


def _comparators(length: int) -> Iterator[tuple[Array, Array]]:
    """The rounds of a sorting network: the positions of each pair to put in order."""
    positions = np.arange(length)
    for level in range(max(length - 1, 0).bit_length()):
        for flip in [(2 << level) - 1, *[1 << bit for bit in reversed(range(level))]]:
            partners = positions ^ flip
            paired = (positions < partners) & (partners < length)
            yield positions[paired], partners[paired]


def _sort(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    """A stable sort: elements that the comparator does not tell apart keep their order."""
    shape, axis = _common_shape(values), attrs["dimension"]
    rows = [
        np.moveaxis(x, axis, 0).copy()
        for x in (*values, np.broadcast_to(layout.positions(shape, axis % len(shape)), shape))
    ]

    def precedes(first: Values, second: Values) -> Array:
        arguments = [x for pair in zip(first[:-1], second[:-1], strict=True) for x in pair]
        return frame.definite(map_region(frame, op.regions[0], arguments, first[0].shape)[0])

    for low, high in _comparators(shape[axis]):
        left, right = [x[low] for x in rows], [x[high] for x in rows]
        backward = precedes(right, left)
        swap = np.where(backward != precedes(left, right), backward, right[-1] < left[-1])
        for x, a, b in zip(rows, left, right, strict=True):
            x[low], x[high] = np.where(swap, b, a), np.where(swap, a, b)
    return [np.moveaxis(x, 0, axis) for x in rows[:-1]]


def _case(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    (index,) = frame.integers(values)
    return frame.run(op.regions[index if 0 <= index < len(op.regions) else -1])


def _custom_call(frame: Frame, op: Op, attrs: Attrs, values: Values) -> Values:
    """Where sizes are symbolic, JAX calls these in place of the ops whose attributes would have to hold sizes."""
    target, reducers = attrs["call_target_name"], attrs.get("called_computations") or []
    if target == "stablehlo.dynamic_top_k" and len(values) == len(op.results) == 2:
        (count,), types = frame.integers(values[1:]), op.result_types
        top_k = Call({"k": count}, [op.operands[0].type], types, frame.machine.limits.elements)
        return apply(TOP_K, top_k, values[:1], lambda hazard: 0)
    if target == "stablehlo.dynamic_reduce_window" and len(values) == 2 * len(op.results) + 5 and len(reducers) == 1:
        names = ("window_dimensions", "window_strides", "base_dilations", "window_dilations", "padding")
        window = {name: frame.definite(x).tolist() for name, x in zip(names, values[-5:], strict=True)}
        return _reduced_windows(Frame(frame.machine), body_of(frame, op, reducers[0]), window, values[:-5])
    return custom_call(frame, op, attrs, values)


HANDLERS: dict[str, Handler] = {
    "after_all": lambda frame, op, attrs, values: [()],
    "case": _case,
    "composite": lambda frame, op, attrs, values: call(frame, op, attrs["decomposition"], values),
    "create_token": lambda frame, op, attrs, values: [()],
    "custom_call": _custom_call,
    "get_tuple_element": lambda frame, op, attrs, values: [values[0][attrs["index"]]],
    "if": run_if,
    "map": lambda frame, op, attrs, values: map_region(frame, op.regions[0], values, _common_shape(values)),
    "optimization_barrier": lambda frame, op, attrs, values: values,
    "reduce": _reduce,
    "reduce_window": _reduce_window,
    "scatter": _scatter,
    "select_and_scatter": _select_and_scatter,
    "sort": _sort,
    "tuple": lambda frame, op, attrs, values: [tuple(values)],
    "while": run_while,
}
