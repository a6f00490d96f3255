"""Result types and checks of the stablehlo and mhlo ops that move elements about."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rewrite_engine.dialects.stablehlo.types.common import (
    Tensors,
    Types,
    agree,
    axis_of,
    dilated,
    per_dimension,
    ranked,
    replaced,
    require,
    require_one_element,
    require_types,
    shaped_like,
    tensors,
    when_ranked,
    without,
)
from rewrite_engine.ir.definitions import Invalid
from rewrite_engine.ir.types import DYNAMIC, I32, TensorType, TupleType, Type
from rewrite_engine.numerics.extents import Attrs, Shape, check_axes, compatible, concatenated, permuted, shape_of

if TYPE_CHECKING:
    from rewrite_engine.ir.ops import Op


def unchanged(types: Sequence[Type], attrs: Attrs) -> Types:
    return types


def first(types: Sequence[Type], attrs: Attrs) -> Types:
    return types[:1]


@ranked
def transpose(operands: Tensors, attrs: Attrs) -> Types:
    return shaped_like(operands[0], permuted(shape_of(operands[0]), attrs["permutation"]))


@ranked
def reverse(operands: Tensors, attrs: Attrs) -> Types:
    check_axes(attrs["dimensions"], len(shape_of(operands[0])), "dimensions")
    return operands


@ranked
def broadcast(operands: Tensors, attrs: Attrs) -> Types:
    require(all(size >= 0 for size in attrs["broadcast_sizes"]), "broadcast_sizes must not be negative")
    return shaped_like(operands[0], attrs["broadcast_sizes"] + shape_of(operands[0]))


@ranked
def concatenate(operands: Tensors, attrs: Attrs) -> Types:
    require_one_element(operands)
    shape = concatenated([shape_of(type) for type in operands], attrs["dimension"])
    return shaped_like(operands[0], shape)


@ranked
def static_slice(operands: Tensors, attrs: Attrs) -> Types:
    shape = shape_of(operands[0])
    bounds = (per_dimension(attrs, name, len(shape)) for name in ("start_indices", "limit_indices", "strides"))
    result = []
    for extent, start, limit, stride in zip(shape, *bounds, strict=True):
        if not 0 <= start <= limit or stride <= 0 or (limit > extent != DYNAMIC):
            raise Invalid(f"{start}:{limit}:{stride} is not a slice of a dimension of {operands[0]}")
        result.append(-((start - limit) // stride))
    return shaped_like(operands[0], result)


def _require_within(name: str, sizes: Sequence[int], operand: TensorType) -> None:
    shape = shape_of(operand)
    if len(sizes) != len(shape) or any(size > extent != DYNAMIC for size, extent in zip(sizes, shape, strict=True)):
        raise Invalid(f"{name} must fit within {operand}, but got {list(sizes)}")


def _slice_sizes(attrs: Attrs, operand: TensorType) -> Shape:
    sizes: Shape = attrs["slice_sizes"]
    require(all(size >= 0 for size in sizes), "slice_sizes must not be negative")
    _require_within("slice_sizes", sizes, operand)
    return sizes


def _require_starts(starts: Tensors, operand: TensorType) -> None:
    require(len(starts) == operand.rank, f"needs {operand.rank} start indices, but has {len(starts)}")
    require(all(type.shape == () for type in starts), "start indices must have rank 0")
    require_one_element(starts)


@ranked
def dynamic_slice(operands: Tensors, attrs: Attrs) -> Types:
    _require_starts(operands[1:], operands[0])
    return shaped_like(operands[0], _slice_sizes(attrs, operands[0]))


@ranked
def dynamic_update_slice(operands: Tensors, attrs: Attrs) -> Types:
    _require_starts(operands[2:], operands[0])
    require_one_element(operands[:2])
    _require_within("the update", shape_of(operands[1]), operands[0])
    return operands[:1]


@ranked
def pad(operands: Tensors, attrs: Attrs) -> Types:
    require_one_element(operands)
    require(operands[1].shape == (), "the padding value must have rank 0")
    shape = shape_of(operands[0])
    names = "edge_padding_low", "edge_padding_high", "interior_padding"
    result = []
    for extent, low, high, gap in zip(shape, *(per_dimension(attrs, name, len(shape)) for name in names), strict=True):
        require(gap >= 0, "interior_padding must not be negative")
        padded = low + dilated(extent, gap + 1) + high
        require(padded >= 0 or extent == DYNAMIC, f"padding would leave an extent of {padded}")
        result.append(DYNAMIC if extent == DYNAMIC else padded)
    return shaped_like(operands[0], result)


def get_dimension_size(types: Sequence[Type], attrs: Attrs) -> Types:
    rank = tensors(types)[0].rank
    if rank is not None:
        axis_of(attrs, "dimension", rank)
    return [TensorType((), I32)]


@ranked
def set_dimension_size(operands: Tensors, attrs: Attrs) -> Types:
    shape = shape_of(operands[0])
    return shaped_like(operands[0], replaced(shape, axis_of(attrs, "dimension", len(shape)), DYNAMIC))


def _index_batch(indices: TensorType, vector_axis: int, name: str, targets: Sequence[int]) -> Shape:
    """The shape of `indices` without the dimension that holds each index vector, which may be implicit."""
    shape = shape_of(indices)
    require(0 <= vector_axis <= len(shape), f"index_vector_dim must be from 0 to {len(shape)}")
    length = (*shape, 1)[vector_axis]
    require(agree(length, len(targets)), f"{name} must have {length} entries, but has {len(targets)}")
    return without(shape, [vector_axis])


def _require_pairs(operand: TensorType, axes: Sequence[int], indices: TensorType, partners: Sequence[int]) -> None:
    check_axes(partners, len(shape_of(indices)), "the batching dimensions of the indices")
    extents = [shape_of(operand)[axis] for axis in axes], [shape_of(indices)[axis] for axis in partners]
    require(compatible(*extents), "the batching dimensions of the operand and the indices must match")


@ranked
def gather(operands: Tensors, attrs: Attrs) -> Types:
    """Serves `dynamic_gather` too, whose slice sizes are a third operand."""
    operand, indices = operands[:2]
    numbers, rank = attrs["dimension_numbers"], len(shape_of(operand))
    sizes = _slice_sizes(attrs, operand) if len(operands) == 2 else (DYNAMIC,) * rank
    for given in operands[2:]:
        _require_rank_given(given, operand)
    batching, offsets = numbers["operand_batching_dims"], numbers["offset_dims"]
    dropped = numbers["collapsed_slice_dims"] + batching
    check_axes(dropped, rank, "collapsed_slice_dims and operand_batching_dims")
    check_axes(numbers["start_index_map"] + batching, rank, "start_index_map and operand_batching_dims")
    require(all(sizes[axis] <= 1 for axis in dropped), "a collapsed or batching dimension must have a slice size of 1")
    _require_pairs(operand, batching, indices, numbers["start_indices_batching_dims"])
    shape = list(_index_batch(indices, numbers["index_vector_dim"], "start_index_map", numbers["start_index_map"]))
    window = without(sizes, dropped)
    require(len(offsets) == len(window), f"offset_dims must have {len(window)} entries, but has {len(offsets)}")
    check_axes(offsets, len(shape) + len(window), "offset_dims")
    require(list(offsets) == sorted(offsets), "offset_dims must be sorted")
    for axis, size in zip(offsets, window, strict=True):
        shape.insert(axis, size)
    return shaped_like(operand, shape)


@ranked
def scatter(operands: Tensors, attrs: Attrs) -> Types:
    count = len(operands) // 2
    require(count and len(operands) % 2, "needs inputs, indices, and one update for each input")
    operand, indices, update = operands[0], operands[count], operands[-1]
    numbers, rank = attrs["scatter_dimension_numbers"], len(shape_of(operand))
    batching, window = numbers["input_batching_dims"], numbers["update_window_dims"]
    dropped, targets = numbers["inserted_window_dims"] + batching, numbers["scatter_dims_to_operand_dims"]
    check_axes(dropped, rank, "inserted_window_dims and input_batching_dims")
    check_axes(targets + batching, rank, "scatter_dims_to_operand_dims and input_batching_dims")
    check_axes(window, len(shape_of(update)), "update_window_dims")
    require(list(window) == sorted(window), "update_window_dims must be sorted")
    _require_pairs(operand, batching, indices, numbers["scatter_indices_batching_dims"])
    batch = _index_batch(indices, numbers["index_vector_dim"], "scatter_dims_to_operand_dims", targets)
    require(compatible(without(shape_of(update), window), batch), f"{update} must hold one window for each index")
    kept = operand.with_shape(without(shape_of(operand), dropped))
    _require_within("the update window", [shape_of(update)[axis] for axis in window], kept)
    return operands[:count]


def make_tuple(types: Sequence[Type], attrs: Attrs) -> Types:
    return [TupleType(types)]


def get_tuple_element(types: Sequence[Type], attrs: Attrs) -> Types:
    whole, index = types[0], attrs["index"]
    if not isinstance(whole, TupleType) or not 0 <= index < len(whole.types):
        raise Invalid(f"{whole} has no element {index}")
    return [whole.types[index]]


def check_same_element(op: Op, attrs: Attrs) -> None:
    operand, result = tensors([op.operands[0].type, op.type])
    require_types("the result", [result], [result.with_element(operand.element)])


def _require_rank_given(shape: TensorType, result: TensorType) -> None:
    require(compatible(shape.shape, [len(shape_of(result))]), f"{shape} cannot hold the shape of {result}")


@when_ranked
def check_reshape(operands: Tensors, results: Tensors, attrs: Attrs) -> None:
    before, after = operands[0].size, results[0].size
    require(None in (before, after) or before == after, f"cannot reshape {operands[0]} to {results[0]}")
    if len(operands) > 1:
        _require_rank_given(operands[1], results[0])


@when_ranked
def check_broadcast_in_dim(operands: Tensors, results: Tensors, attrs: Attrs) -> None:
    shape, result = shape_of(operands[0]), shape_of(results[0])
    axes = per_dimension(attrs, "broadcast_dimensions", len(shape))
    check_axes(axes, len(result), "broadcast_dimensions")
    for extent, axis in zip(shape, axes, strict=True):
        if extent != 1 and not agree(extent, result[axis]):
            raise Invalid(f"cannot broadcast {operands[0]} to {results[0]} along dimensions {list(axes)}")
    for given in operands[1:]:
        _require_rank_given(given, results[0])


@when_ranked
def check_expansion_hints(operands: Tensors, results: Tensors, attrs: Attrs) -> None:
    hints = [axis for name in ("expanding", "nonexpanding") for axis in attrs[f"known_{name}_dimensions"] or ()]
    check_axes(hints, len(shape_of(operands[0])), "the known expanding and nonexpanding dimensions")


@when_ranked
def check_dynamic_pad(operands: Tensors, results: Tensors, attrs: Attrs) -> None:
    require_one_element(operands[:2])
    require(operands[1].shape == (), "the padding value must have rank 0")
    require(operands[0].rank == results[0].rank, "the result must have the rank of the operand")


@when_ranked
def check_iota(operands: Tensors, results: Tensors, attrs: Attrs) -> None:
    axis_of(attrs, "iota_dimension", len(shape_of(results[0])))


@when_ranked
def check_dynamic_bounds(operands: Tensors, results: Tensors, attrs: Attrs) -> None:
    """The last three operands of `real_dynamic_slice` and `dynamic_pad` have an entry for each dimension."""
    for bounds in operands[-3:]:
        _require_rank_given(bounds, operands[0])


def check_static_result(op: Op, attrs: Attrs) -> None:
    result = tensors(op.result_types)[0]
    require(result.size is not None or result.encoding, f"the result must have a static shape, but is {result}")
